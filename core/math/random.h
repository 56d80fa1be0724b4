// A seeded generator (SplitMix64). Its whole state is one number, which a checkpoint holds.
#pragma once

#include "base/hash.h"

typedef struct ob_random {
    uint64_t state;
} ob_random;

static inline uint64_t ob_random_next(ob_random *random)
{
    random->state += UINT64_C(0x9e3779b97f4a7c15);
    return ob_hash_mix(random->state);
}

// In [0, bound).
static inline uint32_t ob_random_below(ob_random *random, uint32_t bound)
{
    return (uint32_t)((ob_random_next(random) >> 32) * bound >> 32);
}

// Evenly between `low` and `high`.
static inline float ob_random_between(ob_random *random, float low, float high)
{
    float unit = (float)(ob_random_next(random) >> 40) * 0x1p-24f;

    return low + (high - low) * unit;
}
