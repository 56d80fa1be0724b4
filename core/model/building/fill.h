// Covers a flat region, which may have holes, with trapezoids. Start from `{0}`.
#pragma once

#include "base/buffer.h"
#include "math/vec3.h"

typedef struct ob_fill {
    ob_buffer edges;
    ob_buffer levels;
    ob_buffer active;
    ob_buffer pieces; // the result: four ob_vec3 for each trapezoid, anticlockwise
} ob_fill;

// An edge in XY, with the region on its left. Holes may overlap each other and the boundary.
void ob_fill_edge(ob_fill *fill, ob_vec3 from, ob_vec3 to);

// Replaces `pieces` by the cover of the edges so far, and forgets those. False if memory ran out.
bool ob_fill_cover(ob_fill *fill);

void ob_fill_free(ob_fill *fill);
