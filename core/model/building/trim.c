// The stonework and brickwork that stand out from a facade, wherever they hide no window.
#include "model/building/facade.h"

#include "math/random.h"

static bool is_clear(const ob_site *site, ob_vec3 point, float room)
{
    ob_nearby near = ob_site_near(site, point, point, room + 0.5f);

    for (const ob_opening *opening = near.first; opening < near.end; opening++) {
        ob_vec3 offset = ob_sub(point, opening->place.position);
        float along = ob_turn(opening->normal, offset);

        if (opening->upright && fabsf(ob_dot(offset, opening->normal)) < 1 &&
            along > opening->lower.x - room && along < opening->upper.x + room) {
            return false;
        }
    }
    return true;
}

// A pier of long and short stones, or on a large building one shaft.
static void build_pier(const ob_facade *wall, ob_vec3 foot, ob_vec3 normal, bool corner)
{
    ob_site *site = wall->site;
    ob_transform place = ob_placed(foot, ob_quat_facing(normal));
    float base = wall->block->base;
    float top = wall->block->eaves - 0.3f;

    if (!is_clear(site, foot, 0.5f)) {
        return;
    }
    ob_builder_use(&site->builder, &ob_stone_material);
    ob_build_box(&site->builder, &place, (ob_vec3){-0.23f, base, -0.23f},
                 (ob_vec3){0.23f, top, corner ? 0.2f : 0.24f}, ob_grey(0.6f));
    if (site->plain) {
        return;
    }
    ob_build_box(&site->builder, &place, (ob_vec3){-0.36f, base, -0.36f},
                 (ob_vec3){0.36f, base + 1, 0.36f}, ob_grey(0.5f));
    ob_build_box(&site->builder, &place, (ob_vec3){-0.33f, top - 0.75f, -0.33f},
                 (ob_vec3){0.33f, top - 0.5f, 0.33f}, ob_grey(0.7f));
    for (int i = 0; corner && i < 40 && base + 2.5f + 0.9f * (float)i < top; i++) {
        float y = base + 1.35f + 0.9f * (float)i;

        ob_build_box(&site->builder, &place, (ob_vec3){-0.45f, y, -0.45f},
                     (ob_vec3){0.3f, y + 0.45f, 0.25f}, ob_grey(0.7f));
    }
}

// Between `from` and `to` there is no hole. A stretch that ends at a corner has a pier there.
static void build_piers(const ob_facade *wall, float from, float to)
{
    int ends = (from <= 0) + (to >= wall->length);
    int count = (int)ob_min((to - from) / 4.5f + (ends == 0 ? 0.75f : -0.4f), 32);

    for (int i = 1; i <= count; i++) {
        float x = ob_lerp(from, to, (float)i / (float)(count + 1));

        build_pier(wall, ob_facade_point(wall, (ob_vec3){x, 0, 0}), wall->normal, false);
    }
}

// The plinth stops short of every hole that reaches down to it. `holes` run from left to right.
static void build_plinth(const ob_facade *wall, const ob_hole *holes, size_t count)
{
    float top = wall->block->base + 0.7f;
    float from = 0;

    ob_builder_use(&wall->site->builder, &ob_stone_material);
    for (size_t i = 0; i <= count; i++) {
        float to = i < count ? holes[i].bounds.from[0] - 0.1f : wall->length;

        if (i < count && holes[i].bounds.from[1] > top + 0.05f) {
            continue;
        }
        if (to > from) {
            ob_build_box(&wall->site->builder, &wall->place,
                         (ob_vec3){from, wall->block->base, -0.05f}, (ob_vec3){to, top, 0.16f},
                         ob_grey(0.38f));
        }
        from = i < count ? ob_max(from, holes[i].bounds.to[0] + 0.1f) : from;
    }
}

// A few bricks stand proud of the wall, and suggest the rest.
static void build_bricks(const ob_facade *wall, const ob_hole *holes, size_t count)
{
    float height = wall->block->eaves - wall->block->base - 2;
    ob_random random = {ob_builder_point_count(&wall->site->builder)};
    int tries = wall->length > 2 ? (int)ob_min(wall->length * height * 0.9f, 200) : 0;

    ob_builder_use(&wall->site->builder, &ob_wall_material);
    for (int i = 0; i < tries; i++) {
        float x = floorf(ob_random_between(&random, 0.3f, wall->length - 0.7f) * 2) / 2;
        float row = floorf(ob_random_between(&random, 1, 1 + height) * 5);
        float y = wall->block->base + row / 5;
        float tone = ob_random_between(&random, 0.6f, 1.7f);
        bool free = true;

        x += fmodf(row, 2) / 4;
        for (const ob_hole *gap = holes; gap < holes + count; gap++) {
            free = free && (x > gap->bounds.to[0] + 0.35f || x < gap->bounds.from[0] - 0.8f ||
                            y > gap->bounds.to[1] + 0.35f || y < gap->bounds.from[1] - 0.5f);
        }

        ob_vec3 color = ob_scale(ob_facade_color(wall, y), tone);
        const ob_vec3 colors[] = {color, color, color, color};
        ob_vec3 corners[] = {{x, y, 0.03f},
                             {x + 0.45f, y, 0.03f},
                             {x + 0.45f, y + 0.16f, 0.02f},
                             {x, y + 0.16f, 0.02f}};
        for (int k = 0; k < 4; k++) {
            corners[k] = ob_transform_point(&wall->place, corners[k]);
        }
        if (free) {
            ob_build_face(&wall->site->builder, corners, colors, 4);
        }
    }
}

void ob_build_trim(const ob_facade *wall, ob_hole *holes, size_t count, ob_loop loop,
                   uint32_t corner)
{
    float from = 0;

    if (count > 0) {
        ob_sort_holes(holes, count, 0);
    }
    build_plinth(wall, holes, count);
    for (size_t i = 0; i <= count; i++) {
        build_piers(wall, from, i < count ? holes[i].bounds.from[0] : wall->length);
        from = i < count ? ob_max(from, holes[i].bounds.to[0]) : from;
    }
    if (!wall->site->plain) {
        build_bricks(wall, holes, count);
    }

    float turn = ob_turn(wall->heading, ob_loop_heading(loop, corner));
    ob_vec3 mitre = ob_normalize(ob_loop_mitre(loop, corner), wall->normal);
    if (fabsf(turn) > 0.7f || wall->length > 1.5f) {
        build_pier(wall, wall->end, fabsf(turn) > 0.7f ? wall->normal : mitre, turn > 0.7f);
    }
}

void ob_build_bands(ob_site *site, const ob_block *block, ob_hole *holes, size_t count)
{
    static const ob_course band[] = {{0, -0.16f, 0.25f},   {0.1f, -0.1f, 0.5f},
                                     {0.1f, 0.02f, 0.6f},  {0.19f, 0.06f, 0.8f},
                                     {0.19f, 0.14f, 0.9f}, {0, 0.2f, 0.7f}};
    float reach = -INFINITY;

    // A spiral has as many floors and walls as windows, so their product needs a limit.
    size_t bands_left = site->bare ? 0 : (64 + 4 * count) / block->loops[0].count;

    ob_sort_holes(holes, count, 1);
    ob_builder_use(&site->builder, &ob_stone_material);
    for (size_t i = 0; i + 1 < count && bands_left > 0; i++) {
        reach = ob_max(reach, holes[i].bounds.to[1]);
        if (holes[i + 1].bounds.from[1] > reach + 0.8f) {
            float y = ob_lerp(reach, holes[i + 1].bounds.from[1], 0.55f);

            ob_build_moulding(site, block, y, band + (site->plain ? 3 : 0), site->plain ? 3 : 6);
            bands_left--;
        }
    }
}
