// Each edge of a footprint is a flat wall. It is cut into cells along the gaps between its holes,
// first into bays and then into floors, so that a cell seldom has more than one hole. Such a cell
// has room for the window's light, which is painted on a ring around the hole.
#include "model/building/site.h"

#include "math/random.h"

#include <stdlib.h>

#define HALO 0.95f

enum {
    CUT_DEPTH = 4,
    CROWD = 64 // more holes in one cell than this are taken as rectangles, which cannot cross
};

// In a wall's space, x runs along it and y is the height.
typedef struct area {
    float from[2], to[2];
} area;

typedef struct hole {
    const ob_opening *opening;
    ob_vec3 center;
    float stretch; // of its width, as it is projected on the wall
    area bounds;
    float key;
} hole;

typedef struct facade {
    ob_site *site;
    const ob_block *block;
    ob_vec3 start, end, heading, normal;
    float length;
    ob_transform place;
} facade;

// The ends are exact, so that walls meet without a crack.
static ob_vec3 in_world(const facade *wall, ob_vec3 point)
{
    ob_vec3 foot =
        point.x == wall->length ? wall->end : ob_add_scaled(wall->start, wall->heading, point.x);

    return ob_at_height(foot, point.y);
}

// Darker toward the eaves. It is linear, so that cells agree wherever they meet.
static ob_vec3 wall_color(const facade *wall, float y)
{
    const ob_vec3 low = {0.34f, 0.18f, 0.16f};
    const ob_vec3 high = {0.19f, 0.13f, 0.17f};
    float t = (y - wall->block->base) / ob_max(wall->block->eaves - wall->block->base, 1);

    return ob_mix(low, high, ob_clamp(t, 0, 1));
}

static ob_vec3 hole_corner(const hole *gap, uint32_t index, float margin, const area *cell)
{
    ob_vec3 corner = ob_opening_corner(gap->opening, index, margin);
    float x = gap->center.x + corner.x * gap->stretch;

    return (ob_vec3){ob_clamp(x, cell->from[0], cell->to[0]),
                     ob_clamp(gap->center.y + corner.y, cell->from[1], cell->to[1]), 0};
}

static void build_halo(const facade *wall, const hole *gap, const area *cell)
{
    ob_vec3 light = ob_mul(gap->opening->light, (ob_vec3){1, 0.75f, 0.35f});

    for (uint32_t i = 0; i < gap->opening->count; i++) {
        ob_vec3 corners[4];
        ob_vec3 colors[4];

        for (int k = 0; k < 4; k++) {
            bool outer = k == 1 || k == 2;
            ob_vec3 corner = hole_corner(gap, i + (k >= 2), outer ? HALO : 0, cell);

            corners[k] = in_world(wall, corner);
            colors[k] = ob_add_scaled(wall_color(wall, corner.y), light, outer ? 0 : 0.7f);
        }
        ob_build_face(&wall->site->builder, corners, colors, 4);
    }
}

static void add_rectangle(ob_fill *fill, const area *box, bool solid)
{
    float start = solid ? box->from[1] : box->to[1];
    float end = solid ? box->to[1] : box->from[1];

    ob_fill_edge(fill, (ob_vec3){box->to[0], start, 0}, (ob_vec3){box->to[0], end, 0});
    ob_fill_edge(fill, (ob_vec3){box->from[0], end, 0}, (ob_vec3){box->from[0], start, 0});
}

static void build_cell(const facade *wall, const area *cell, const hole *holes, size_t count)
{
    ob_site *site = wall->site;
    bool lit = count == 1 && holes->opening->convex && !site->plain;
    float margin = lit ? HALO : 0;

    ob_builder_use(&site->builder, &ob_wall_material);
    if (lit) {
        build_halo(wall, holes, cell);
    }
    add_rectangle(&site->fill, cell, true);
    for (const hole *gap = holes; gap < holes + count; gap++) {
        if (count > CROWD) {
            add_rectangle(&site->fill, &gap->bounds, false);
        }
        for (uint32_t i = 0; count <= CROWD && i < gap->opening->count; i++) {
            ob_fill_edge(&site->fill, hole_corner(gap, i + 1, margin, cell),
                         hole_corner(gap, i, margin, cell));
        }
    }
    site->failed = !ob_fill_cover(&site->fill) || site->failed;

    const ob_vec3 *pieces = OB_BUFFER_ITEMS(&site->fill.pieces, ob_vec3);
    for (size_t i = 0; i < OB_BUFFER_COUNT(&site->fill.pieces, ob_vec3); i += 4) {
        ob_vec3 corners[4];
        ob_vec3 colors[4];

        for (int k = 0; k < 4; k++) {
            corners[k] = in_world(wall, pieces[i + k]);
            colors[k] = wall_color(wall, corners[k].y);
        }
        ob_build_face(&site->builder, corners, colors, 4);
    }
}

static int compare_holes(const void *first, const void *second)
{
    const hole *a = first;
    const hole *b = second;

    if (a->key != b->key) {
        return a->key < b->key ? -1 : 1;
    }
    return (a->opening > b->opening) - (a->opening < b->opening);
}

static void sort_holes(hole *holes, size_t count, int axis)
{
    for (size_t i = 0; i < count; i++) {
        holes[i].key = holes[i].bounds.from[axis];
    }
    qsort(holes, count, sizeof *holes, compare_holes);
}

static void cut(const facade *wall, const area *whole, hole *holes, size_t count, int depth)
{
    int axis = depth % 2;
    area part = *whole;
    float reach = -INFINITY;

    if (depth == CUT_DEPTH || count <= 1) {
        build_cell(wall, whole, holes, count);
        return;
    }
    sort_holes(holes, count, axis);
    for (size_t first = 0, i = 0; i < count; i++) {
        reach = ob_max(reach, holes[i].bounds.to[axis]);

        float next = i + 1 < count ? holes[i + 1].bounds.from[axis] : INFINITY;
        if (next > reach) {
            part.to[axis] = ob_min((reach + next) / 2, whole->to[axis]);
            cut(wall, &part, holes + first, i + 1 - first, depth + 1);
            part.from[axis] = part.to[axis];
            first = i + 1;
        }
    }
}

// An opening in a neighbouring wall may reach round a slight bend. One that is some way behind the
// wall gets a hole too, for the rare block that had to stand in front of it.
static void find_holes(const facade *wall, ob_buffer *holes)
{
    ob_nearby near = ob_site_near(wall->site, wall->start, wall->end, 3);

    for (const ob_opening *opening = near.first; opening < near.end; opening++) {
        ob_vec3 offset = ob_sub(opening->place.position, wall->start);
        float stretch = ob_dot(opening->normal, wall->normal);
        float out = ob_dot(offset, wall->normal);

        if (!opening->upright || stretch < 0.85f || out > 0.5f || out < -2.5f) {
            continue;
        }

        ob_vec3 center = {ob_dot(offset, wall->heading), opening->place.position.y, 0};
        area bounds = {{center.x + opening->lower.x * stretch, opening->bottom},
                       {center.x + opening->upper.x * stretch, opening->top}};
        if (bounds.to[0] > 0 && bounds.from[0] < wall->length && bounds.to[1] > wall->block->base &&
            bounds.from[1] < wall->block->eaves) {
            ob_buffer_append(holes, &(hole){opening, center, stretch, bounds, 0}, sizeof(hole));
        }
    }
}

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
static void build_pier(const facade *wall, ob_vec3 foot, ob_vec3 normal, bool corner)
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
static void build_piers(const facade *wall, float from, float to)
{
    int ends = (from <= 0) + (to >= wall->length);
    int count = (int)ob_min((to - from) / 4.5f + (ends == 0 ? 0.75f : -0.4f), 32);

    for (int i = 1; i <= count; i++) {
        float x = ob_lerp(from, to, (float)i / (float)(count + 1));

        build_pier(wall, in_world(wall, (ob_vec3){x, 0, 0}), wall->normal, false);
    }
}

// The plinth stops short of every hole that reaches down to it. `holes` run from left to right.
static void build_plinth(const facade *wall, const hole *holes, size_t count)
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
static void build_bricks(const facade *wall, const hole *holes, size_t count)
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
        for (const hole *gap = holes; gap < holes + count; gap++) {
            free = free && (x > gap->bounds.to[0] + 0.35f || x < gap->bounds.from[0] - 0.8f ||
                            y > gap->bounds.to[1] + 0.35f || y < gap->bounds.from[1] - 0.5f);
        }

        ob_vec3 color = ob_scale(wall_color(wall, y), tone);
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

static void build_trim(const facade *wall, hole *holes, size_t count)
{
    float from = 0;

    if (count > 0) {
        sort_holes(holes, count, 0);
    }
    build_plinth(wall, holes, count);
    for (size_t i = 0; i <= count; i++) {
        build_piers(wall, from, i < count ? holes[i].bounds.from[0] : wall->length);
        from = i < count ? ob_max(from, holes[i].bounds.to[0]) : from;
    }
    if (!wall->site->plain) {
        build_bricks(wall, holes, count);
    }
}

static void build_wall(ob_site *site, const ob_block *block, ob_loop loop, uint32_t index,
                       ob_buffer *all)
{
    facade wall = {site, block, loop.corners[index], ob_loop_corner(loop, index + 1),
                   .heading = ob_loop_heading(loop, index)};
    size_t first = OB_BUFFER_COUNT(all, hole);

    wall.normal = ob_sideways(wall.heading);
    wall.length = ob_distance(wall.start, wall.end);
    wall.place = ob_placed(wall.start, ob_quat_facing(wall.normal));
    find_holes(&wall, all);

    size_t count = OB_BUFFER_COUNT(all, hole) - first;
    hole *holes = OB_BUFFER_ITEMS(all, hole) + first;
    cut(&wall, &(area){{0, block->base}, {wall.length, block->eaves}}, holes, count, 0);
    if (site->bare) {
        return;
    }
    build_trim(&wall, holes, count);

    float turn = ob_turn(wall.heading, ob_loop_heading(loop, index + 1));
    ob_vec3 mitre = ob_normalize(ob_loop_mitre(loop, index + 1), wall.normal);
    if (fabsf(turn) > 0.7f || wall.length > 1.5f) {
        build_pier(&wall, wall.end, fabsf(turn) > 0.7f ? wall.normal : mitre, turn > 0.7f);
    }
}

// A band runs round the block wherever there is room between two floors.
static void build_bands(ob_site *site, const ob_block *block, hole *holes, size_t count)
{
    static const ob_course band[] = {{0, -0.16f, 0.25f},   {0.1f, -0.1f, 0.5f},
                                     {0.1f, 0.02f, 0.6f},  {0.19f, 0.06f, 0.8f},
                                     {0.19f, 0.14f, 0.9f}, {0, 0.2f, 0.7f}};
    float reach = -INFINITY;

    // A spiral has as many floors and walls as windows, so their product needs a limit.
    size_t bands_left = site->bare ? 0 : (64 + 4 * count) / block->loops[0].count;

    sort_holes(holes, count, 1);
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

void ob_build_facades(ob_site *site, const ob_block *block)
{
    ob_buffer holes = {0};

    if (ob_buffer_reserve(&holes, sizeof(hole))) {
        for (uint32_t i = 0; i < block->loop_count; i++) {
            for (uint32_t k = 0; k < block->loops[i].count; k++) {
                build_wall(site, block, block->loops[i], k, &holes);
            }
        }
        build_bands(site, block, OB_BUFFER_ITEMS(&holes, hole), OB_BUFFER_COUNT(&holes, hole));
    }
    site->failed = site->failed || holes.failed;
    ob_buffer_free(&holes);
}
