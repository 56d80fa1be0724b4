// One flat wall of a block, and the holes in it.
#pragma once

#include "model/building/site.h"

// In a wall's space, x runs along it and y is the height.
typedef struct ob_area {
    float from[2], to[2];
} ob_area;

typedef struct ob_hole {
    const ob_opening *opening;
    ob_vec3 center;
    float stretch; // of its width, as it is projected on the wall
    ob_area bounds;
    float key;
} ob_hole;

typedef struct ob_facade {
    ob_site *site;
    const ob_block *block;
    ob_vec3 start, end, heading, normal;
    float length;
    ob_transform place;
} ob_facade;

// From the wall's space to the world.
ob_vec3 ob_facade_point(const ob_facade *wall, ob_vec3 point);

ob_vec3 ob_facade_color(const ob_facade *wall, float y);

// By their left edges (axis 0) or their bottoms (1).
void ob_sort_holes(ob_hole *holes, size_t count, int axis);

// The plinth, the piers and some bricks. The wall ends at `corner` of `loop`.
void ob_build_trim(const ob_facade *wall, ob_hole *holes, size_t count, ob_loop loop,
                   uint32_t corner);

// A band runs round the block wherever there is room between two floors.
void ob_build_bands(ob_site *site, const ob_block *block, ob_hole *holes, size_t count);
