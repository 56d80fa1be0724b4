// Four floats, on every instruction set: for the four children of a tree's node.
#pragma once

#include <math.h>
#include <stdint.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef float ob_quad __attribute__((vector_size(16)));
typedef int32_t ob_quad_bits __attribute__((vector_size(16)));

static inline ob_quad ob_quad_all(float value)
{
    return (ob_quad){value, value, value, value};
}

static inline ob_quad ob_quad_select(ob_quad_bits mask, ob_quad yes, ob_quad no)
{
    return (ob_quad)((mask & (ob_quad_bits)yes) | (~mask & (ob_quad_bits)no));
}

static inline ob_quad ob_quad_min(ob_quad a, ob_quad b)
{
#ifdef __SSE2__
    return _mm_min_ps(a, b);
#else
    return ob_quad_select(a < b, a, b);
#endif
}

static inline ob_quad ob_quad_max(ob_quad a, ob_quad b)
{
#ifdef __SSE2__
    return _mm_max_ps(a, b);
#else
    return ob_quad_select(a > b, a, b);
#endif
}

static inline ob_quad ob_quad_sqrt(ob_quad quad)
{
#ifdef __SSE2__
    return _mm_sqrt_ps(quad);
#else
    return (ob_quad){sqrtf(quad[0]), sqrtf(quad[1]), sqrtf(quad[2]), sqrtf(quad[3])};
#endif
}

static inline float ob_quad_least(ob_quad quad)
{
    quad = ob_quad_min(quad, (ob_quad){quad[2], quad[3], quad[0], quad[1]});
    return ob_quad_min(quad, (ob_quad){quad[1], quad[0], quad[3], quad[2]})[0];
}

static inline float ob_quad_most(ob_quad quad)
{
    quad = ob_quad_max(quad, (ob_quad){quad[2], quad[3], quad[0], quad[1]});
    return ob_quad_max(quad, (ob_quad){quad[1], quad[0], quad[3], quad[2]})[0];
}

// Bit i is set where lane i is true.
static inline uint32_t ob_quad_mask(ob_quad_bits mask)
{
#ifdef __SSE2__
    return (uint32_t)_mm_movemask_ps((ob_quad)mask);
#else
    return (uint32_t)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

// Takes the lowest bit out of a mask that has one, and gives its number.
static inline uint32_t ob_take_bit(uint32_t *mask)
{
    uint32_t bit = (uint32_t)__builtin_ctz(*mask);

    *mask &= *mask - 1;
    return bit;
}
