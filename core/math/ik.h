// The geometry of a limb of two bones.
#pragma once

#include "math/quat.h"

// A limb that is laid out from its root along an axis, and bent to one side of it.
typedef struct ob_fold {
    float span;  // from the root to the end
    float along; // from the root to the middle joint, on the axis
    float aside; // and off it; never negative
} ob_fold;

// The span is as near to `distance` as the bones allow.
ob_fold ob_fold_limb(float upper, float lower, float distance);

// Slows the last `share` of a limb's `length`, so that it does not snap straight. The result
// reaches `length` when `distance` is past it by that share.
float ob_soften_reach(float distance, float length, float share);

// What of `v` is at right angles to a unit axis, as a unit vector. Any such, if there is nothing.
ob_vec3 ob_across(ob_vec3 v, ob_vec3 axis);

// The turn that takes +X along `bone`, and +Y as near to `hinge` as it can then be.
ob_quat ob_bone_frame(ob_vec3 bone, ob_vec3 hinge);

// The signed angle from one vector to another about a unit axis, which both are at right angles to.
float ob_angle_about(ob_vec3 axis, ob_vec3 from, ob_vec3 to);
