// A layout in the making. All of it is in the model's space at rest, until it is finished.
#pragma once

#include "motion/doll/layout.h"
#include "world/kind.h"

#define OB_GRAVITY 9.81f

enum {
    OB_PART_LIMIT = 1024,
    OB_FIGURE_LIMIT = 32 // the most parts that a body is divided into
};

typedef struct ob_piece {
    ob_doll_part part; // but for its offset and turn
    ob_member member;
    ob_vec3 center;
    ob_quat rotation;
    uint32_t parent;  // the piece that it was hung on, or OB_NONE
    ob_bounds extent; // of its share of the mesh, from its joint and in its own axes
} ob_piece;

typedef struct ob_sketch {
    ob_compiler *compiler;
    ob_arena *scratch;
    const ob_model *model;
    const ob_joint *joints;
    uint32_t joint_count;

    ob_transform *rests; // of each joint
    bool *loose;         // for each joint: it is hair, cloth or a tail, and no part of the body
    ob_points points;
    uint32_t *holders; // for each point, the joint that moves it most, or OB_NONE
    ob_vec3 down;
    float span; // the diagonal of the model's bounds

    ob_piece *pieces;
    uint32_t piece_count;
    ob_pivot *pivots; // their mounts too are in the model's space
    uint32_t pivot_count;
    uint32_t own_pivot_count;
    ob_tie *ties;
    bool *marks; // scratch, for each piece or joint
    ob_buffer encounters;
    const char *source;
} ob_sketch;

// What hangs beyond a pivot, as seen from there.
typedef struct ob_load {
    ob_vec3 lever; // the sum of mass * offset
    float moment;  // the sum of mass * distance
    float inertia;
} ob_load;

// sketch.c

// `type` names the motion, for the errors. Free it, whether or not this succeeds.
bool ob_sketch_begin(ob_sketch *sketch, ob_compiler *compiler, const char *type);
void ob_sketch_free(ob_sketch *sketch);

// At its joint, with no shape and no mass.
ob_piece *ob_sketch_piece(ob_sketch *sketch, uint32_t joint, ob_quat rotation);

// The same, and it turns that joint.
ob_piece *ob_sketch_bone(ob_sketch *sketch, uint32_t joint, ob_quat rotation);

// Hangs a piece on an earlier one, by a pivot at its joint that is locked in every way.
ob_pivot *ob_sketch_hang(ob_sketch *sketch, ob_piece *piece, uint32_t parent);

// Keeps two pieces from sinking into each other any further than they do at rest.
void ob_sketch_meet(ob_sketch *sketch, uint32_t a, uint32_t b);

// The piece that turns the nearest joint from this one upward, or OB_NONE.
uint32_t ob_sketch_piece_over(const ob_sketch *sketch, uint32_t joint);

ob_load ob_sketch_load(const ob_sketch *sketch, const ob_pivot *pivot);

// A frame with X along a bone, and Y as near to `toward` as it can be.
ob_quat ob_frame_along(ob_vec3 bone, ob_vec3 toward);

static inline uint32_t ob_piece_index(const ob_sketch *sketch, const ob_piece *piece)
{
    return (uint32_t)(piece - sketch->pieces);
}

// shapes.c

// Sets the extent of each piece from `first` on, from the points that are `loose`, or else from
// those that are not. False if memory ran out.
bool ob_sketch_measure(ob_sketch *sketch, uint32_t first, bool loose);

// Widens its extent to at least `half` on either side of its middle.
void ob_piece_thicken(ob_piece *piece, float half);

// Fills the piece's extent with a box that is rounded by that share of its thinnest side.
void ob_piece_fill(ob_piece *piece, float roundness);

// A capsule along its X, within its extent.
void ob_piece_fill_round(ob_piece *piece);

void ob_piece_shape_like(ob_piece *piece, const ob_collider *collider);

// finish.c

// Adds what the linkage needs to the definition's needs. NULL, with the error, if it fails.
const ob_layout *ob_sketch_finish(ob_sketch *sketch);
