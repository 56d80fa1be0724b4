// Constraints between bodies, solved on their positions (XPBD).
#pragma once

#include "physics/rope.h"

// Keeps an anchor on each of two bodies `length` apart. With a length of 0 it is a ball joint.
typedef struct ob_rod {
    uint32_t bodies[2];
    ob_vec3 anchors[2]; // in each body's own space
    float length;
    float compliance; // 1 / stiffness; 0 is rigid
} ob_rod;

typedef struct ob_constraint {
    enum {
        OB_CONSTRAINT_ROD,
        OB_CONSTRAINT_ROPE
    } type;
    union {
        ob_rod rod;
        ob_rope rope;
    };
} ob_constraint;

// One correction, for a substep of `h` seconds.
void ob_constraint_solve(const ob_constraint *constraint, ob_body *bodies, float h);
