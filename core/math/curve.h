// A curve that a user draws: keys, joined by smoothstep.
#pragma once

#include "math/scalar.h"

#include <stdint.h>

enum {
    OB_CURVE_KEY_LIMIT = 32
};

typedef struct ob_curve_key {
    float x, y;
} ob_curve_key;

typedef struct ob_curve {
    uint32_t count;                        // at least 1
    ob_curve_key keys[OB_CURVE_KEY_LIMIT]; // x never falls; at two equal ones the curve jumps
} ob_curve;

// Before its first key and after its last, it is level.
static inline float ob_curve_at(const ob_curve *curve, float x)
{
    uint32_t next = 0;

    while (next < curve->count && curve->keys[next].x <= x) {
        next++;
    }
    if (next == 0 || next == curve->count) {
        return curve->keys[next > 0 ? next - 1 : 0].y;
    }

    ob_curve_key from = curve->keys[next - 1];
    ob_curve_key to = curve->keys[next];
    return ob_lerp(from.y, to.y, ob_smoothstep((x - from.x) / (to.x - from.x)));
}
