// Which joint of a humanoid is which.
//
// Each is looked for in turn among the caller's choices, the roles that the file gives, the usual
// names (Unreal, Mixamo, VRM, Rigify, MMD), and last by the skeleton's shape.
#pragma once

#include "model/model.h"

typedef enum ob_limb {
    OB_LEFT_ARM,
    OB_RIGHT_ARM,
    OB_LEFT_LEG,
    OB_RIGHT_LEG,
    OB_LIMB_COUNT
} ob_limb;

// The joints of a limb, each below the one before. There may be twist joints between them.
typedef enum ob_limb_part {
    OB_LIMB_ROOT,   // shoulder or hip
    OB_LIMB_MIDDLE, // elbow or knee
    OB_LIMB_END,    // wrist or ankle
    OB_LIMB_PARTS
} ob_limb_part;

enum {
    // The roles that a caller can choose: each limb's parts in order, and then these two.
    OB_ROLE_PELVIS = OB_LIMB_COUNT * OB_LIMB_PARTS,
    OB_ROLE_HEAD,
    OB_ROLE_COUNT,

    OB_SPINE_LIMIT = 12,
    OB_DIGITS = 5, // of a hand, from the thumb
    OB_DIGIT_JOINTS = 3,
};

// Both end with NULL. A limb is named after its end, as in "left_hand".
extern const char *const ob_limb_names[OB_LIMB_COUNT + 1];
extern const char *const ob_role_names[OB_ROLE_COUNT + 1];

typedef struct ob_limb_roles {
    uint32_t joints[OB_LIMB_PARTS];
    uint32_t clavicle;                           // of an arm, or OB_NONE
    uint32_t toes;                               // of a leg, or OB_NONE
    uint32_t digits[OB_DIGITS][OB_DIGIT_JOINTS]; // of an arm, or OB_NONE

    // Unit, at rest: where the elbow or knee points, at right angles to the line from the root to
    // the end; and the axis about which a positive turn bends it.
    ob_vec3 pole;
    ob_vec3 hinge;
} ob_limb_roles;

typedef struct ob_roles {
    // It carries the legs. It need not be above the spine: in MMD the two hang side by side.
    uint32_t pelvis;

    // From above the pelvis up to the head, which is the last. The first `back_count` are the back,
    // whose last carries the arms, and the others but the head are the neck.
    uint32_t spine[OB_SPINE_LIMIT];
    uint32_t spine_count;
    uint32_t back_count;
    uint32_t head;

    ob_limb_roles limbs[OB_LIMB_COUNT];

    // For each joint, the joint of a limb that it doubles, or OB_NONE. A double lies on its
    // original but hangs elsewhere, and must be moved with it: the skin may follow either.
    const uint32_t *originals;

    const ob_vec3 *places; // of each joint, at rest
    ob_quat facing;        // takes +Y to the figure's up, and +Z to its front
} ob_roles;

// Places and directions are in the space that `fit` leads to, or the model's own if that is NULL.
// `chosen` is NULL, or a joint or OB_NONE for each role. The arrays live in `arena`. The error
// lists the roles that were not found.
bool ob_roles_find(ob_roles *roles, const ob_model *model, const ob_matrix *fit,
                   const uint32_t *chosen, ob_arena *arena, ob_error *error);

static inline bool ob_limb_is_arm(ob_limb limb)
{
    return limb < OB_LEFT_LEG;
}

// Whether `joint` is `top` or hangs somewhere below it. False if either is OB_NONE.
bool ob_joint_is_under(const ob_joint *joints, uint32_t joint, uint32_t top);

// The lowest joint that both are under, or OB_NONE.
uint32_t ob_joints_fork(const ob_joint *joints, uint32_t a, uint32_t b);
