// The humanoid's joints. At rest none is turned, so each has the model's own axes.
#pragma once

#include "model/draft/draft.h"

enum {
    OB_FINGERS = 5, // from the thumb outward
    OB_PHALANGES = 3
};

// The middle, then the left side. The right side follows, in the same order.
enum {
    OB_HUMAN_ROOT,
    OB_HUMAN_PELVIS,
    OB_HUMAN_SPINE_1,
    OB_HUMAN_SPINE_2,
    OB_HUMAN_SPINE_3,
    OB_HUMAN_NECK,
    OB_HUMAN_HEAD,
    OB_HUMAN_CLAVICLE,
    OB_HUMAN_UPPER_ARM,
    OB_HUMAN_LOWER_ARM,
    OB_HUMAN_HAND,
    OB_HUMAN_THUMB,
    OB_HUMAN_THIGH = OB_HUMAN_THUMB + OB_FINGERS * OB_PHALANGES,
    OB_HUMAN_CALF,
    OB_HUMAN_FOOT,
    OB_HUMAN_BALL,
    OB_HUMAN_HALF,
    OB_HUMAN_JOINTS = 2 * OB_HUMAN_HALF - OB_HUMAN_CLAVICLE
};

typedef enum ob_side {
    OB_LEFT,
    OB_RIGHT,
} ob_side;

// A straight finger of the left hand. It runs along the X of `turn`, with its nail toward Y.
typedef struct ob_finger {
    ob_vec3 knuckle;
    ob_quat turn;
    float reach[OB_PHALANGES + 1]; // from the knuckle to each joint, and to the tip
    float radius;
} ob_finger;

// For a joint of the middle or the left: the same joint of `side`.
static inline uint32_t ob_human_joint(uint32_t joint, ob_side side)
{
    bool across = side == OB_RIGHT && joint >= OB_HUMAN_CLAVICLE;

    return across ? joint + OB_HUMAN_HALF - OB_HUMAN_CLAVICLE : joint;
}

// For a place on the left: the same place on `side`.
static inline ob_vec3 ob_on_side(ob_vec3 v, ob_side side)
{
    return (ob_vec3){side == OB_RIGHT ? -v.x : v.x, v.y, v.z};
}

uint32_t ob_human_parent(uint32_t joint);

// In the model's space.
ob_vec3 ob_human_rest(uint32_t joint);

// X goes along a limb of the left side, Z forward, and so Y up or outward.
ob_quat ob_limb_turn(ob_vec3 along);

// At the left wrist, with the back of the hand toward Y and the thumb toward Z.
ob_transform ob_human_palm(void);

ob_finger ob_human_finger(uint32_t finger);

// Adds the joints as a new draft's nodes, and starts a mesh that is bound to them in that order.
void ob_human_skeleton(ob_draft *draft);
