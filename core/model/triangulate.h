// Cuts a polygon, convex or not, into triangles between its own corners.
#pragma once

#include "math/vec3.h"

#include <stdint.h>

// A corner. The caller sets `position`; the rest is working space.
typedef struct ob_ear {
    ob_vec3 position;
    double x, y;
    uint32_t previous, next;
} ob_ear;

// Square to the polygon, toward the side that sees it anticlockwise, and twice its area long.
ob_vec3 ob_polygon_area(const ob_ear *corners, uint32_t count);

// Writes `count` - 2 triples of corners, which turn as the polygon does. A convex polygon takes
// linear time. A concave one takes up to cubic time, so its steps are taken out of `budget`. If
// that runs out, the rest becomes a fan, and the result is false.
bool ob_triangulate(ob_ear *corners, uint32_t count, uint32_t *triples, int64_t *budget);
