// Rigid bodies with shapes, held together by joints: a ragdoll, or a head of hair.
//
// A linkage is described once, at a size of 1, and is shared by all that use it. Its members meet
// the solver's obstacles and each other, but no other bodies.
#pragma once

#include "physics/body.h"
#include "physics/collider.h"

// A box with rounded edges, around its body's centre: so also a sphere or a capsule. One with
// no rounding touches nothing.
typedef struct ob_member {
    ob_vec3 half_size; // without the rounding
    float rounding;
    float friction;
} ob_member;

// One of the six ways in which a joint can move. `low` equal to `high` locks it.
typedef struct ob_freedom {
    float low, high;

    // A force or torque of stiffness * (rest - value) - damping * speed, and dry friction.
    float rest;
    float stiffness;
    float damping;
    float friction;
} ob_freedom;

// How the turn from a joint's first frame to its second is told as three angles.
typedef enum ob_angles {
    OB_ANGLES_SWING, // a twist about X, and then a swing whose rotation vector is (0, y, z)
    OB_ANGLES_EULER, // about the first frame's X, then its Y, then its Z
} ob_angles;

// Where a joint is on a body, in the body's space.
typedef struct ob_mount {
    ob_vec3 anchor;
    ob_quat frame;
} ob_mount;

typedef struct ob_pivot {
    uint32_t members[2];
    ob_mount mounts[2];
    ob_angles angles;
    ob_freedom shifts[3]; // along the first frame's axes
    ob_freedom turns[3];
} ob_pivot;

// Whether its two anchors are held on the same spot.
static inline bool ob_pivot_is_pinned(const ob_pivot *pivot)
{
    bool pinned = true;

    for (int i = 0; i < 3; i++) {
        pinned = pinned && pivot->shifts[i].low == 0 && pivot->shifts[i].high == 0;
    }
    return pinned;
}

// Two members that may not pass through each other.
typedef struct ob_encounter {
    uint32_t members[2];
    float slack; // how deep they may overlap
} ob_encounter;

typedef struct ob_linkage {
    const ob_member *members;
    uint32_t member_count;
    const ob_pivot *pivots;
    uint32_t pivot_count;
    const ob_encounter *encounters;
    uint32_t encounter_count;
    uint32_t row_count; // from ob_linkage_row_count
} ob_linkage;

typedef struct ob_impulse {
    uint64_t key;
    float impulse;
} ob_impulse;

// What held an assembly together in its last substep, and is the first guess for the next. Like the
// bodies, it belongs to the motion. It has room for the linkage's `row_count`, and may be emptied.
typedef struct ob_memory {
    uint32_t count;
    ob_impulse items[];
} ob_memory;

// A linkage in the solver, for one tick.
typedef struct ob_assembly {
    const ob_linkage *linkage;
    const ob_mount *mounts; // for each pivot, in place of its first one
    ob_memory *memory;
    uint32_t first; // its bodies follow each other, one for each member

    // Multiplies lengths; a negative one turns the linkage inside out, as a mirror does. Springs
    // are scaled so that gravity bends it alike at any size.
    float size;
} ob_assembly;

static inline ob_solid ob_member_solid(const ob_member *member, ob_vec3 center, ob_quat rotation,
                                       float size)
{
    ob_vec3 half_size = ob_scale(member->half_size, fabsf(size));
    float rounding = member->rounding * fabsf(size);
    float bound = ob_length(half_size) + rounding;
    ob_bounds bounds = ob_bounds_grown((ob_bounds){center, center}, bound);

    return (ob_solid){center, rotation, half_size, rounding, bound, bounds, NULL};
}
