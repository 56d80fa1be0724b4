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

// A motion's own rule. It is called in each substep, after the bodies have moved, with all of the
// solver's bodies. The context must last until the solver has stepped.
typedef struct ob_custom {
    void (*solve)(void *context, ob_body *bodies, float h);
    void *context;
} ob_custom;

typedef struct ob_constraint {
    enum {
        OB_CONSTRAINT_ROD,
        OB_CONSTRAINT_ROPE,
        OB_CONSTRAINT_CUSTOM
    } type;
    union {
        ob_rod rod;
        ob_rope rope;
        ob_custom custom;
    };
} ob_constraint;

// One correction, for a substep of `h` seconds.
void ob_constraint_solve(const ob_constraint *constraint, ob_body *bodies, float h);
