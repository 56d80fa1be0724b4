// Several solids taken as one, and asked about a batch of points at a time.
#pragma once

#include "physics/collider.h"

typedef struct ob_solids {
    const ob_solid *items;
    uint32_t count;
    ob_simd simd;
} ob_solids;

// False only if none of them can be within the bounds.
bool ob_solids_may_touch(ob_solids solids, ob_bounds bounds);

// All of these pad the batch, and give an answer for each of its points.

// Whether it is inside any of them. Unless `ignored` is NULL, it has one for each point to leave
// out.
void ob_solids_contain(ob_solids solids, ob_batch *points, const ob_solid *const *ignored,
                       bool *inside);

// For points that are outside: the distance to the nearest, or `reach` if that is less.
void ob_solids_distance(ob_solids solids, ob_batch *points, float reach, float *distances);

// The shortest way out of the solid that a point is deepest in.
typedef struct ob_exit {
    const ob_solid *solid; // NULL for a point that is in none; then the rest is not set
    float depth;
    ob_vec3 position; // on the surface
    ob_vec3 normal;   // unit. On a mesh it is the triangle's, on the far side from the point
    ob_vec3 middle;   // of that triangle
} ob_exit;

// Returns whether any point is inside. If none is, `exits` is not set.
bool ob_solids_find_exits(ob_solids solids, ob_batch *points, ob_exit *exits);
