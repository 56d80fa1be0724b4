// Boxes along the axes.
#pragma once

#include "math/vec3.h"

typedef struct ob_bounds {
    ob_vec3 lower, upper;
} ob_bounds;

#define OB_NOWHERE ((ob_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline ob_bounds ob_bounds_with(ob_bounds bounds, ob_vec3 point)
{
    return (ob_bounds){ob_vec3_min(bounds.lower, point), ob_vec3_max(bounds.upper, point)};
}

static inline ob_bounds ob_bounds_grown(ob_bounds bounds, float margin)
{
    ob_vec3 all = {margin, margin, margin};

    return (ob_bounds){ob_sub(bounds.lower, all), ob_add(bounds.upper, all)};
}

// Touching counts.
static inline bool ob_bounds_overlap(ob_bounds a, ob_bounds b)
{
    return (a.lower.x <= b.upper.x) & (b.lower.x <= a.upper.x) & (a.lower.y <= b.upper.y) &
           (b.lower.y <= a.upper.y) & (a.lower.z <= b.upper.z) & (b.lower.z <= a.upper.z);
}

static inline bool ob_bounds_hold(ob_bounds bounds, ob_vec3 point)
{
    return ob_bounds_overlap(bounds, (ob_bounds){point, point});
}

static inline ob_vec3 ob_bounds_center(ob_bounds bounds)
{
    return ob_scale(ob_add(bounds.lower, bounds.upper), 0.5f);
}

static inline ob_vec3 ob_bounds_size(ob_bounds bounds)
{
    return ob_sub(bounds.upper, bounds.lower);
}
