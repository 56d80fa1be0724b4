// Each edge of a footprint is a flat wall. It is cut into cells along the gaps between its holes,
// first into bays and then into floors, so that a cell seldom has more than one hole. Such a cell
// has room for the window's light, which is painted on a ring around the hole.
#include "model/building/facade.h"

#include <stdlib.h>

#define HALO 0.95f

enum {
    CUT_DEPTH = 4,
    CROWD = 64 // more holes in one cell than this are taken as rectangles, which cannot cross
};

// The ends are exact, so that walls meet without a crack.
ob_vec3 ob_facade_point(const ob_facade *wall, ob_vec3 point)
{
    ob_vec3 foot =
        point.x == wall->length ? wall->end : ob_add_scaled(wall->start, wall->heading, point.x);

    return ob_at_height(foot, point.y);
}

// Darker toward the eaves. It is linear, so that cells agree wherever they meet.
ob_vec3 ob_facade_color(const ob_facade *wall, float y)
{
    const ob_vec3 low = {0.34f, 0.18f, 0.16f};
    const ob_vec3 high = {0.19f, 0.13f, 0.17f};
    float t = (y - wall->block->base) / ob_max(wall->block->eaves - wall->block->base, 1);

    return ob_mix(low, high, ob_clamp(t, 0, 1));
}

static ob_vec3 hole_corner(const ob_hole *gap, uint32_t index, float margin, const ob_area *cell)
{
    ob_vec3 corner = ob_opening_corner(gap->opening, index, margin);
    float x = gap->center.x + corner.x * gap->stretch;

    return (ob_vec3){ob_clamp(x, cell->from[0], cell->to[0]),
                     ob_clamp(gap->center.y + corner.y, cell->from[1], cell->to[1]), 0};
}

static void build_halo(const ob_facade *wall, const ob_hole *gap, const ob_area *cell)
{
    ob_vec3 light = ob_mul(gap->opening->light, (ob_vec3){1, 0.75f, 0.35f});

    for (uint32_t i = 0; i < gap->opening->count; i++) {
        ob_vec3 corners[4];
        ob_vec3 colors[4];

        for (int k = 0; k < 4; k++) {
            bool outer = k == 1 || k == 2;
            ob_vec3 corner = hole_corner(gap, i + (k >= 2), outer ? HALO : 0, cell);

            corners[k] = ob_facade_point(wall, corner);
            colors[k] = ob_add_scaled(ob_facade_color(wall, corner.y), light, outer ? 0 : 0.65f);
        }
        ob_build_face(&wall->site->builder, corners, colors, 4);
    }
}

static void add_rectangle(ob_fill *fill, const ob_area *box, bool solid)
{
    float start = solid ? box->from[1] : box->to[1];
    float end = solid ? box->to[1] : box->from[1];

    ob_fill_edge(fill, (ob_vec3){box->to[0], start, 0}, (ob_vec3){box->to[0], end, 0});
    ob_fill_edge(fill, (ob_vec3){box->from[0], end, 0}, (ob_vec3){box->from[0], start, 0});
}

static void build_cell(const ob_facade *wall, const ob_area *cell, const ob_hole *holes,
                       size_t count)
{
    ob_site *site = wall->site;
    bool lit = count == 1 && holes->opening->convex && !site->plain;
    float margin = lit ? HALO : 0;

    ob_builder_use(&site->builder, &ob_wall_material);
    if (lit) {
        build_halo(wall, holes, cell);
    }
    add_rectangle(&site->fill, cell, true);
    for (const ob_hole *gap = holes; gap < holes + count; gap++) {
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
            corners[k] = ob_facade_point(wall, pieces[i + k]);
            colors[k] = ob_facade_color(wall, corners[k].y);
        }
        ob_build_face(&site->builder, corners, colors, 4);
    }
}

static int compare_holes(const void *first, const void *second)
{
    const ob_hole *a = first;
    const ob_hole *b = second;

    if (a->key != b->key) {
        return a->key < b->key ? -1 : 1;
    }
    return (a->opening > b->opening) - (a->opening < b->opening);
}

void ob_sort_holes(ob_hole *holes, size_t count, int axis)
{
    for (size_t i = 0; i < count; i++) {
        holes[i].key = holes[i].bounds.from[axis];
    }
    qsort(holes, count, sizeof *holes, compare_holes);
}

static void cut(const ob_facade *wall, const ob_area *whole, ob_hole *holes, size_t count,
                int depth)
{
    int axis = depth % 2;
    ob_area part = *whole;
    float reach = -INFINITY;

    if (depth == CUT_DEPTH || count <= 1) {
        build_cell(wall, whole, holes, count);
        return;
    }
    ob_sort_holes(holes, count, axis);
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
static void find_holes(const ob_facade *wall, ob_buffer *holes)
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
        ob_area bounds = {{center.x + opening->lower.x * stretch, opening->bottom},
                          {center.x + opening->upper.x * stretch, opening->top}};
        if (bounds.to[0] > 0 && bounds.from[0] < wall->length && bounds.to[1] > wall->block->base &&
            bounds.from[1] < wall->block->eaves) {
            ob_buffer_append(holes, &(ob_hole){opening, center, stretch, bounds, 0},
                             sizeof(ob_hole));
        }
    }
}

static void build_wall(ob_site *site, const ob_block *block, ob_loop loop, uint32_t index,
                       ob_buffer *all)
{
    ob_facade wall = {site, block, loop.corners[index], ob_loop_corner(loop, index + 1),
                      .heading = ob_loop_heading(loop, index)};
    size_t first = OB_BUFFER_COUNT(all, ob_hole);

    wall.normal = ob_sideways(wall.heading);
    wall.length = ob_distance(wall.start, wall.end);
    wall.place = ob_placed(wall.start, ob_quat_facing(wall.normal));
    find_holes(&wall, all);

    size_t count = OB_BUFFER_COUNT(all, ob_hole) - first;
    ob_hole *holes = OB_BUFFER_ITEMS(all, ob_hole) + first;
    cut(&wall, &(ob_area){{0, block->base}, {wall.length, block->eaves}}, holes, count, 0);
    if (!site->bare) {
        ob_build_trim(&wall, holes, count, loop, index + 1);
    }
}

void ob_build_facades(ob_site *site, const ob_block *block)
{
    ob_buffer holes = {0};

    if (ob_buffer_reserve(&holes, sizeof(ob_hole))) {
        for (uint32_t i = 0; i < block->loop_count; i++) {
            for (uint32_t k = 0; k < block->loops[i].count; k++) {
                build_wall(site, block, block->loops[i], k, &holes);
            }
        }
        ob_build_bands(site, block, OB_BUFFER_ITEMS(&holes, ob_hole),
                       OB_BUFFER_COUNT(&holes, ob_hole));
    }
    site->failed = site->failed || holes.failed;
    ob_buffer_free(&holes);
}
