// Joints between bodies, solved on their positions (XPBD).
#pragma once

#include "physics/body.h"

typedef enum ob_constraint_type {
    // Keeps an anchor on each of two bodies `length` apart. With a length of 0 it is a ball joint.
    OB_CONSTRAINT_ROD,

    // Pulls the second of three bodies toward the midpoint of the others.
    OB_CONSTRAINT_BEND,
} ob_constraint_type;

typedef struct ob_constraint {
    ob_constraint_type type;
    uint32_t bodies[3];
    ob_vec3 anchors[2]; // in each body's own space
    float length;
    float compliance; // 1 / stiffness; 0 is rigid
} ob_constraint;

// One correction, for a substep of `h` seconds.
void ob_constraint_solve(const ob_constraint *constraint, ob_body *bodies, float h);
