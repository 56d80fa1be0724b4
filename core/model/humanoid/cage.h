// The left half of a closed surface of quads, with skin weights. Its open edge lies on x = 0.
#pragma once

#include "model/humanoid/skeleton.h"

enum {
    OB_CAGE_LIMIT = 2400 // of points, and of quads
};

typedef struct ob_cage_point {
    ob_vec3 position;
    float weights[OB_HUMAN_HALF];
} ob_cage_point;

typedef struct ob_cage_quad {
    uint32_t points[4]; // anticlockwise, seen from outside
    const ob_material *material;
} ob_cage_quad;

typedef struct ob_cage {
    ob_cage_point points[OB_CAGE_LIMIT];
    ob_cage_quad quads[OB_CAGE_LIMIT];
    uint32_t point_count;
    uint32_t quad_count;
} ob_cage;

// Adds a point that moves with one joint, and gives its index.
uint32_t ob_cage_add(ob_cage *cage, ob_vec3 position, uint32_t joint);

// Takes `share` of each of a point's weights, and gives it to `joint`.
void ob_cage_share(ob_cage *cage, uint32_t point, uint32_t joint, float share);

void ob_cage_face(ob_cage *cage, const ob_cage_quad *quad);

// Joins two loops of `count` points, but for the quad that starts at point `gap` (or OB_NONE), and
// makes `loop` the next one. They run anticlockwise as seen from beyond `next`.
void ob_cage_extend(ob_cage *cage, uint32_t *loop, const uint32_t *next, uint32_t count,
                    uint32_t gap, const ob_material *material);

// One step of Catmull-Clark, for positions and weights alike, into a zeroed cage. False if memory
// ran out.
bool ob_cage_subdivide(const ob_cage *coarse, ob_cage *fine);
