#include "model/building/building.h"

#include "model/building/site.h"

// The vertices carry the wall's colour, since the windows' light is painted on it.
const ob_material ob_wall_material = {
    .name = "wall", .color = {1, 1, 1}, .opacity = 1, .roughness = 0.95f};
const ob_material ob_stone_material = {
    .name = "stone", .color = {0.72f, 0.62f, 0.52f}, .opacity = 1, .roughness = 0.85f};
const ob_material ob_slate_material = {
    .name = "slate", .color = {0.1f, 0.17f, 0.22f}, .opacity = 1, .roughness = 0.55f};
const ob_material ob_glow_material = {
    .name = "window-glow", .color = {1, 1, 1}, .opacity = 1, .roughness = 1, .unlit = true};

static bool build(ob_site *site, const ob_windows *windows)
{
    if (!ob_survey_openings(site, windows) || !ob_find_walls(site) || !ob_plan_blocks(site)) {
        return false;
    }
    site->bare = OB_BUFFER_COUNT(&site->blocks, ob_block) > OB_ORNAMENT_LIMIT;
    for (size_t i = 0; i < OB_BUFFER_COUNT(&site->blocks, ob_block); i++) {
        const ob_block *block = OB_BUFFER_ITEMS(&site->blocks, ob_block) + i;

        ob_build_facades(site, block);
        ob_build_roof(site, block);
    }
    for (uint32_t i = 0; i < site->opening_count; i++) {
        ob_build_casement(site, &site->openings[i]);
    }
    return !site->failed;
}

static void scale_model(ob_model *model, float factor)
{
    for (uint32_t i = 0; i < model->points.count; i++) {
        ob_points_set(&model->points, i, ob_scale(ob_points_get(&model->points, i), factor));
    }
    model->lower = ob_scale(model->lower, factor);
    model->upper = ob_scale(model->upper, factor);
}

const ob_model *ob_building_model(ob_arena *arena, const ob_windows *windows)
{
    ob_site site = {.scratch = ob_arena_create()};
    ob_model *model = NULL;

    if (site.scratch != NULL && build(&site, windows)) {
        model = ob_builder_finish(&site.builder, arena);
    }
    if (model != NULL) {
        scale_model(model, site.unit);
    }
    ob_builder_free(&site.builder);
    ob_fill_free(&site.fill);
    ob_buffer_free(&site.blocks);
    ob_arena_release(site.scratch);
    return model;
}
