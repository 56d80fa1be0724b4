// Wide floats, for kernels.
//
// A file that includes this header is compiled once for each instruction set. It names its kernel
// with OB_KERNEL, and keeps everything else under `#if OB_FIRST_PASS`. No lane's result may depend
// on another lane, and each operation is a correctly rounded one, so the width cannot change a
// result.
#pragma once

#include "math/batch.h"
#include "math/quad.h"
#include "math/simd.h"
#include "math/transform.h"

#include <string.h>

#ifndef OB_LANES
#define OB_LANES 4
#endif

#define OB_FIRST_PASS (OB_LANES == 4)

#if OB_LANES == 16
#define OB_KERNEL(name) name##_avx512
#elif OB_LANES == 8
#define OB_KERNEL(name) name##_avx2
#else
#define OB_KERNEL(name) name##_baseline
#endif

// Every build of a kernel: as a list for a declaration, and as a table indexed by ob_simd.
#ifdef __x86_64__
#define OB_KERNELS(name) name##_baseline, name##_avx2, name##_avx512
#else
#define OB_KERNELS(name) name##_baseline
#endif

#if OB_LANES == 16 && defined(__AVX512F__)
#define OB_X86(operation) _mm512_##operation##_ps
#elif OB_LANES == 8 && defined(__AVX2__)
#define OB_X86(operation) _mm256_##operation##_ps
#elif OB_LANES == 4 && defined(__SSE2__)
#define OB_X86(operation) _mm_##operation##_ps
#endif

#ifdef OB_X86
#include <immintrin.h>
#endif

typedef float ob_wide __attribute__((vector_size(4 * OB_LANES)));
typedef int32_t ob_wide_bits __attribute__((vector_size(4 * OB_LANES)));

typedef struct ob_wide3 {
    ob_wide x, y, z;
} ob_wide3;

static inline ob_wide ob_wide_all(float value)
{
    return value - (ob_wide){0};
}

static inline ob_wide ob_wide_load(const float *values)
{
    ob_wide wide;

    memcpy(&wide, values, sizeof wide);
    return wide;
}

static inline void ob_wide_store(float *values, ob_wide wide)
{
    memcpy(values, &wide, sizeof wide);
}

static inline ob_wide ob_wide_select(ob_wide_bits mask, ob_wide yes, ob_wide no)
{
    return (ob_wide)((mask & (ob_wide_bits)yes) | (~mask & (ob_wide_bits)no));
}

static inline ob_wide ob_wide_min(ob_wide a, ob_wide b)
{
#ifdef OB_X86
    return OB_X86(min)(a, b);
#else
    return ob_wide_select(a < b, a, b);
#endif
}

static inline ob_wide ob_wide_max(ob_wide a, ob_wide b)
{
#ifdef OB_X86
    return OB_X86(max)(a, b);
#else
    return ob_wide_select(a > b, a, b);
#endif
}

static inline ob_wide ob_wide_sqrt(ob_wide value)
{
#ifdef OB_X86
    return OB_X86(sqrt)(value);
#else
    for (int lane = 0; lane < OB_LANES; lane++) {
        value[lane] = sqrtf(value[lane]);
    }
    return value;
#endif
}

static inline ob_wide ob_wide_abs(ob_wide value)
{
    return (ob_wide)((ob_wide_bits)value & INT32_MAX);
}

// Bit i is set where lane i is true.
static inline uint32_t ob_wide_mask(ob_wide_bits mask)
{
#if defined(OB_X86) && OB_LANES == 16
    return _mm512_test_epi32_mask((__m512i)mask, (__m512i)mask);
#elif defined(OB_X86)
    return (uint32_t)OB_X86(movemask)((ob_wide)mask);
#else
    uint32_t bits = 0;

    for (int lane = 0; lane < OB_LANES; lane++) {
        bits |= (uint32_t)(mask[lane] & 1) << lane;
    }
    return bits;
#endif
}

// The least of the lanes, and the greatest.
static inline float ob_wide_least(ob_wide value)
{
    ob_quad quads[OB_LANES / 4];

    memcpy(quads, &value, sizeof quads);
    for (int i = 1; i < OB_LANES / 4; i++) {
        quads[0] = ob_quad_min(quads[0], quads[i]);
    }
    return ob_quad_least(quads[0]);
}

static inline float ob_wide_most(ob_wide value)
{
    return -ob_wide_least(-value);
}

// Clamps to [0, 1].
static inline ob_wide ob_wide_saturate(ob_wide value)
{
    return ob_wide_min(ob_wide_max(value, ob_wide_all(0)), ob_wide_all(1));
}

// sin(2 pi turns), within 3e-7, and exactly 0 at every half turn. |turns| must be under 2^22.
static inline ob_wide ob_wide_sin_turns(ob_wide turns)
{
    const float no_fraction = 0x1.8p23f; // adding this rounds to a whole number

    ob_wide rest = turns - ((turns + no_fraction) - no_fraction);
    ob_wide folded = ob_wide_max(ob_wide_min(rest, 0.5f - rest), -0.5f - rest);
    ob_wide x = folded * (float)(2 * OB_PI);
    ob_wide square = x * x;

    ob_wide series = 1.0f / 362880 - square * (1.0f / 39916800);
    series = 1.0f / 5040 - square * series;
    series = 1.0f / 120 - square * series;
    series = 1.0f / 6 - square * series;
    return x - x * square * series;
}

// The angle of (x, y) for a y that is not negative, within 2e-5. It is 0 at the origin.
static inline ob_wide ob_wide_angle(ob_wide y, ob_wide x)
{
    ob_wide size = ob_wide_abs(x);
    ob_wide t = ob_wide_min(y, size) / ob_wide_max(ob_wide_max(y, size), ob_wide_all(1e-37f));
    ob_wide square = t * t;

    // Abramowitz and Stegun, 4.4.47.
    ob_wide series = 0.1801410f + square * (square * 0.0208351f - 0.0851330f);
    ob_wide angle = t * (0.9998660f + square * (square * series - 0.3302995f));

    angle = ob_wide_select(y > size, (float)(OB_PI / 2) - angle, angle);
    return ob_wide_select(x < 0, (float)OB_PI - angle, angle);
}

static inline ob_wide3 ob_wide3_all(ob_vec3 v)
{
    return (ob_wide3){ob_wide_all(v.x), ob_wide_all(v.y), ob_wide_all(v.z)};
}

static inline ob_wide3 ob_wide3_sub(ob_wide3 a, ob_wide3 b)
{
    return (ob_wide3){a.x - b.x, a.y - b.y, a.z - b.z};
}

// a + b * factor.
static inline ob_wide3 ob_wide3_add_scaled(ob_wide3 a, ob_wide3 b, ob_wide factor)
{
    return (ob_wide3){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static inline ob_wide ob_wide3_dot(ob_wide3 a, ob_wide3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline ob_wide3 ob_wide3_cross(ob_wide3 a, ob_wide3 b)
{
    return (ob_wide3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// A point that is not a number is left out.
static inline ob_bounds ob_wide3s_bounds(const ob_wide3 *points, uint32_t count)
{
    ob_wide3 lower = ob_wide3_all(OB_NOWHERE.lower);
    ob_wide3 upper = ob_wide3_all(OB_NOWHERE.upper);

    for (const ob_wide3 *p = points; p < points + count; p++) {
        lower = (ob_wide3){ob_wide_min(p->x, lower.x), ob_wide_min(p->y, lower.y),
                           ob_wide_min(p->z, lower.z)};
        upper = (ob_wide3){ob_wide_max(p->x, upper.x), ob_wide_max(p->y, upper.y),
                           ob_wide_max(p->z, upper.z)};
    }
    return (ob_bounds){
        {ob_wide_least(lower.x), ob_wide_least(lower.y), ob_wide_least(lower.z)},
        {ob_wide_most(upper.x), ob_wide_most(upper.y), ob_wide_most(upper.z)},
    };
}

static inline ob_wide3 ob_wide3_from_batch(const ob_batch *batch, uint32_t first)
{
    return (ob_wide3){
        ob_wide_load(batch->x + first),
        ob_wide_load(batch->y + first),
        ob_wide_load(batch->z + first),
    };
}

static inline ob_wide3 ob_wide3_load(const ob_points *points, uint32_t first)
{
    return (ob_wide3){
        ob_wide_load(points->x + first),
        ob_wide_load(points->y + first),
        ob_wide_load(points->z + first),
    };
}

static inline void ob_wide3_store(const ob_points *points, uint32_t first, ob_wide3 wide)
{
    ob_wide_store(points->x + first, wide.x);
    ob_wide_store(points->y + first, wide.y);
    ob_wide_store(points->z + first, wide.z);
}

static inline ob_wide ob_wide3_row(const float row[4], ob_wide3 point)
{
    return row[0] * point.x + row[1] * point.y + row[2] * point.z + row[3];
}

static inline ob_wide3 ob_wide3_transform(const ob_matrix *matrix, ob_wide3 point)
{
    return (ob_wide3){
        ob_wide3_row(matrix->m[0], point),
        ob_wide3_row(matrix->m[1], point),
        ob_wide3_row(matrix->m[2], point),
    };
}
