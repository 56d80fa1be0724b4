// Space is right-handed, Y up, in metres. Forward is +Z.
#pragma once

#include "math/scalar.h"

#include <stdbool.h>

typedef struct ob_vec3 {
    float x, y, z;
} ob_vec3;

#define OB_ZERO ((ob_vec3){0, 0, 0})
#define OB_AXIS_X ((ob_vec3){1, 0, 0})
#define OB_AXIS_Y ((ob_vec3){0, 1, 0})
#define OB_AXIS_Z ((ob_vec3){0, 0, 1})

static inline ob_vec3 ob_add(ob_vec3 a, ob_vec3 b)
{
    return (ob_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline ob_vec3 ob_sub(ob_vec3 a, ob_vec3 b)
{
    return (ob_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

// Component by component.
static inline ob_vec3 ob_mul(ob_vec3 a, ob_vec3 b)
{
    return (ob_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline ob_vec3 ob_scale(ob_vec3 v, float factor)
{
    return (ob_vec3){v.x * factor, v.y * factor, v.z * factor};
}

// a + b * factor.
static inline ob_vec3 ob_add_scaled(ob_vec3 a, ob_vec3 b, float factor)
{
    return ob_add(a, ob_scale(b, factor));
}

static inline ob_vec3 ob_mix(ob_vec3 a, ob_vec3 b, float t)
{
    return ob_add_scaled(a, ob_sub(b, a), t);
}

static inline float ob_dot(ob_vec3 a, ob_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline ob_vec3 ob_cross(ob_vec3 a, ob_vec3 b)
{
    return (ob_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float ob_length(ob_vec3 v)
{
    return sqrtf(ob_dot(v, v));
}

static inline float ob_distance(ob_vec3 a, ob_vec3 b)
{
    return ob_length(ob_sub(a, b));
}

// `fallback` if `v` is too short to have a direction.
static inline ob_vec3 ob_normalize(ob_vec3 v, ob_vec3 fallback)
{
    float length = ob_length(v);

    return length > 1e-15f ? (ob_vec3){v.x / length, v.y / length, v.z / length} : fallback;
}

// Shortened to `limit`, if it is longer.
static inline ob_vec3 ob_vec3_capped(ob_vec3 v, float limit)
{
    float length = ob_length(v);

    return length > limit ? ob_scale(v, limit / length) : v;
}

// A unit vector at right angles to `v`: horizontal, and to the right of one who looks along `v`.
static inline ob_vec3 ob_sideways(ob_vec3 v)
{
    return ob_normalize(ob_cross(v, OB_AXIS_Y), (ob_vec3){v.y > 0 ? 1.0f : -1.0f, 0, 0});
}

static inline ob_vec3 ob_vec3_min(ob_vec3 a, ob_vec3 b)
{
    return (ob_vec3){ob_min(a.x, b.x), ob_min(a.y, b.y), ob_min(a.z, b.z)};
}

static inline ob_vec3 ob_vec3_max(ob_vec3 a, ob_vec3 b)
{
    return (ob_vec3){ob_max(a.x, b.x), ob_max(a.y, b.y), ob_max(a.z, b.z)};
}

static inline ob_vec3 ob_vec3_abs(ob_vec3 v)
{
    return (ob_vec3){fabsf(v.x), fabsf(v.y), fabsf(v.z)};
}

// By its axis: 0, 1 or 2.
static inline float ob_vec3_at(ob_vec3 v, int axis)
{
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

// The size of its largest coordinate.
static inline float ob_vec3_largest(ob_vec3 v)
{
    return ob_max(fabsf(v.x), ob_max(fabsf(v.y), fabsf(v.z)));
}

static inline bool ob_vec3_equal(ob_vec3 a, ob_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}
