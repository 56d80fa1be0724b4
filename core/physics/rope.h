// A run of particles that keeps its length and resists bending.
//
// Correcting link by link would need as many passes as there are links, and shakes without them. A
// rope's equations are banded, so they are solved outright instead.
#pragma once

#include "physics/body.h"

enum {
    OB_ROPE_BODY_LIMIT = 72
};

// Two pinned bodies in a row at an end clamp the rope's direction there.
typedef struct ob_rope {
    uint32_t first; // its bodies follow each other
    uint32_t count;
    float link_length;
    float stiffness; // of the spring on each kink, which is a - 2 b + c for three bodies in a row
} ob_rope;

// One correction, for a substep of `h` seconds.
void ob_rope_solve(const ob_rope *rope, ob_body *bodies, float h);
