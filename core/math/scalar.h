// Scalar helpers, and trigonometry that gives the same bits everywhere.
//
// libm's sin, cos, atan2 and pow differ between versions and processors, so the core never calls
// them. Square roots, floor, ceil and fmod are exact, and are safe.
#pragma once

#include <math.h>

#define OB_PI 3.14159265358979323846
#define OB_E 2.71828182845904523536

// Within 1e-14 of the true value, for angles up to 1e6.
double ob_sin(double angle);
double ob_cos(double angle);
double ob_atan2(double y, double x);         // in (-pi, pi]; 0 at the origin
double ob_pow(double base, double exponent); // relative error under 1e-12; 0 for a base <= 0

static inline float ob_min(float a, float b)
{
    return a < b ? a : b;
}

static inline float ob_max(float a, float b)
{
    return a > b ? a : b;
}

static inline float ob_clamp(float value, float low, float high)
{
    return ob_min(ob_max(value, low), high);
}

static inline float ob_lerp(float a, float b, float t)
{
    return a + (b - a) * t;
}

// Eases from 0 at t <= 0 to 1 at t >= 1.
static inline float ob_smoothstep(float t)
{
    t = ob_clamp(t, 0, 1);
    return t * t * (3 - 2 * t);
}
