// How a model's skeleton and a linkage go together. Immutable, and shared by all instances.
#pragma once

#include "model/pose.h"
#include "physics/linkage.h"

// What a member of the linkage weighs, and where it is on the skeleton.
typedef struct ob_doll_part {
    uint32_t joint; // or OB_NONE, for the model itself
    ob_vec3 offset; // from the joint to its centre, in the joint's axes and the model's units
    ob_quat turn;   // its axes, in the joint's

    float mass; // 0: it follows its joint, whatever pushes it
    ob_vec3 inertia;
    float damping; // of its velocity, in 1/s
    float spin_damping;
    ob_vec3 pull; // its acceleration in world space, as a multiple of gravity's

    // Of hair and the like: the part that is exactly the joint that its strand hangs from.
    uint32_t carrier;
} ob_doll_part;

// What physics does to one joint.
typedef struct ob_tie {
    uint32_t part; // that turns it, or OB_NONE
    bool moves;    // the part sets its position too
    ob_vec3 offset;
    ob_quat turn; // both as for a part
    float crouch; // how far it bends from its rest, about its part's Z, for the body to get up
} ob_tie;

typedef struct ob_layout {
    const ob_model *model;
    ob_linkage linkage;
    const ob_doll_part *parts; // one for each member
    const ob_tie *ties;        // one for each joint

    uint32_t own_pivot_count; // the first ones, which are the model's own
    const char *source;       // "bodies", "spring_bones" or "skeleton"

    // Two layouts with the same one have the same parts in the same places, and can share a state.
    uint64_t signature;
} ob_layout;

// The nearest turn and even scale. A mirror becomes a scale that is negative on all three axes,
// which leaves every rotation as it is.
static inline ob_transform ob_even_transform(const ob_matrix *matrix)
{
    ob_transform even = ob_matrix_decompose(matrix);
    float size = ob_max((fabsf(even.scale.x) + even.scale.y + even.scale.z) / 3, 1e-6f);

    if (even.scale.x < 0) {
        even.rotation = ob_quat_mul(even.rotation, (ob_quat){1, 0, 0, 0});
        size = -size;
    }
    even.scale = (ob_vec3){size, size, size};
    return even;
}
