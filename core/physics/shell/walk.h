// What the queries on a shell share.
#pragma once

#include "physics/shell/shell.h"

// A node that a walk has yet to visit, with its level in the low four bits.
typedef uint32_t ob_visit;

static inline ob_visit ob_visit_of(uint32_t level, uint32_t index)
{
    return index << 4 | level;
}

static inline uint32_t ob_visit_level(ob_visit visit)
{
    return visit & 15;
}

static inline uint32_t ob_visit_index(ob_visit visit)
{
    return visit >> 4;
}

// One of the four vectors that three quads hold.
static inline ob_vec3 ob_quads_at(const ob_quad axes[3], uint32_t lane)
{
    return (ob_vec3){axes[0][lane], axes[1][lane], axes[2][lane]};
}
