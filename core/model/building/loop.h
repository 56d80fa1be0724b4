// Closed polygons. A plan lies in XZ, and y is ignored. The inside is on the left: an outer loop
// turns anticlockwise as seen from above, and a courtyard clockwise.
#pragma once

#include "math/vec3.h"

#include <stdint.h>

typedef struct ob_loop {
    const ob_vec3 *corners;
    uint32_t count;
} ob_loop;

static inline ob_vec3 ob_loop_corner(ob_loop loop, uint32_t index)
{
    return loop.corners[index % loop.count];
}

static inline ob_vec3 ob_at_height(ob_vec3 point, float y)
{
    return (ob_vec3){point.x, y, point.z};
}

// Positive if `b` is a left turn from `a`.
static inline float ob_turn(ob_vec3 a, ob_vec3 b)
{
    return a.z * b.x - a.x * b.z;
}

// The unit direction of the edge that starts at a corner.
ob_vec3 ob_loop_heading(ob_loop loop, uint32_t index);

// How a corner moves when every edge moves outward by 1.
ob_vec3 ob_loop_mitre(ob_loop loop, uint32_t index);

// Negative for a courtyard.
float ob_loop_area(ob_loop loop);

// 1 inside an outer loop, -1 inside a courtyard, and 0 outside either.
int ob_loop_winding(ob_loop loop, ob_vec3 point);

// Whether an edge of one crosses an edge of the other. They may be the same loop.
bool ob_loops_cross(ob_loop a, ob_loop b);
