// Which windows a ghost flies between, and the points that its line passes through.
#pragma once

#include "base/error.h"
#include "base/names.h"
#include "math/random.h"
#include "model/windows.h"
#include "world/parameter.h"

// A route is three points at each window, and at most eleven between them.
enum {
    OB_ROUTE_LIMIT = 17
};
#define OB_LEAST_ARC_STEP 0.27 // radians; half a turn then has at most twelve steps

typedef struct ob_routes {
    const ob_windows *windows;
    ob_optional_vec3 origin;
    float inset;     // behind a window, where a line starts and ends
    float outset;    // in front of it
    float clearance; // from the wall, between the two windows
    float wide_turn;
    float arc_step;

    // Found by ob_routes_compile.
    ob_names names;
    const uint32_t *groups;   // for each window, the first window in its group
    const uint32_t *starters; // the windows that have a partner
    uint32_t starter_count;
} ob_routes;

// Fails if no two windows can be paired.
bool ob_routes_compile(ob_routes *routes, ob_arena *arena, ob_error *error);

void ob_routes_pick(const ob_routes *routes, ob_random *random, uint32_t *from, uint32_t *to);

// Returns the number of points. The second and the last but one are the windows' centres.
uint32_t ob_routes_trace(const ob_routes *routes, uint32_t from, uint32_t to,
                         ob_vec3 points[OB_ROUTE_LIMIT]);
