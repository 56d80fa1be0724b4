#include "model/building/building.h"

#include "model/solids.h"

static const ob_material wall = {
    .name = "wall", .color = {0.4f, 0.3f, 0.3f}, .opacity = 1, .roughness = 1};
static const ob_material glow = {
    .name = "window-glow", .color = {1, 0.6f, 0.2f}, .opacity = 1, .unlit = true};

const ob_model *ob_building_model(ob_arena *arena, const ob_windows *windows)
{
    ob_builder builder = {0};

    for (uint32_t i = 0; i < windows->count; i++) {
        ob_transform place =
            ob_placed(windows->items[i].center, ob_quat_facing(windows->items[i].normal));

        ob_builder_use(&builder, &wall);
        ob_build_box(&builder, &place, (ob_vec3){-2, -2, -6}, (ob_vec3){2, 1.6f, -0.1f}, OB_WHITE);
        ob_builder_use(&builder, &glow);
        ob_build_box(&builder, &place, (ob_vec3){-1, -1, -1}, (ob_vec3){1, 1, 0}, OB_WHITE);
    }
    return ob_builder_finish(&builder, arena);
}
