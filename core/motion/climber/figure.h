// A humanoid as the climber measures it, once for each document.
//
// All of it is at rest and in the figure's space: the entity's, turned so that the figure stands
// along +Y and faces +Z, with the centre of mass at the origin.
#pragma once

#include "model/roles.h"
#include "world/parameter.h"

enum {
    OB_STRETCHED,
    OB_CROUCHED,
    OB_KEY_POSES
};

// The rigid pieces that the climber places: the pelvis, the spine, and then each limb's.
enum {
    OB_TRUNK_LIMIT = 1 + OB_SPINE_LIMIT,
    OB_CLAVICLE = OB_LIMB_PARTS,
    OB_LIMB_BONES,
    OB_BONE_COUNT = OB_TRUNK_LIMIT + OB_LIMB_COUNT * OB_LIMB_BONES
};

static inline uint32_t ob_limb_bone(ob_limb limb, uint32_t part)
{
    return OB_TRUNK_LIMIT + limb * OB_LIMB_BONES + part;
}

typedef struct ob_figure_limb {
    uint32_t joints[OB_LIMB_PARTS];
    bool has_clavicle;
    float side; // 1 at +X, or -1
    float upper, lower;

    // As ob_bone_frame has them. A hand's is of its fingers and its palm's normal.
    ob_quat frames[OB_LIMB_PARTS];

    // How far the wrist or ankle is above a hold that it is on, and off the wall.
    float rise, standoff;
} ob_figure_limb;

typedef struct ob_figure_joint {
    ob_matrix rest;
    uint32_t bone; // that carries it; or OB_NONE, and then it follows its parent
    float twist;   // the share of the hand's that it takes, if it lies along a forearm

    ob_vec3 curl_axis; // of a finger's joint, in its parent's space; zero for any other
    float curls[2];    // radians, open and closed

    bool keyed;                 // a key pose of the document's turns it
    ob_quat keys[OB_KEY_POSES]; // relative to its parent
} ob_figure_joint;

// A ball that keeps a part of the trunk off the wall.
typedef struct ob_bumper {
    uint32_t bone;
    float rise; // of its centre above the bone's joint
    float radius;
} ob_bumper;

enum {
    OB_BUMPERS = 3
};

typedef struct ob_figure {
    ob_quat facing; // from the figure's space to the entity's
    ob_vec3 centre; // in the entity's space
    ob_matrix from_model;
    float stature; // 1 for an adult in metres

    ob_vec3 places[OB_BONE_COUNT];
    uint32_t chest, head;                       // among the bones; the pelvis is the first
    ob_quat keys[OB_TRUNK_LIMIT][OB_KEY_POSES]; // each bone's turn against the one before
    ob_bumper bumpers[OB_BUMPERS];
    ob_figure_limb limbs[OB_LIMB_COUNT];

    ob_figure_joint *joints;
} ob_figure;

// `roles` are in the space that `fit`, which may be NULL, leads to. False if memory ran out.
bool ob_figure_measure(ob_figure *figure, const ob_model *model, const ob_matrix *fit,
                       const ob_roles *roles, ob_arena *arena);

// Replaces a key pose. The joints that `turns` leaves out are at rest in it.
void ob_figure_set_key(ob_figure *figure, const ob_rig *rig, uint32_t key, ob_turn_list turns);

static inline float ob_figure_limb_length(const ob_figure *figure, ob_limb limb)
{
    return figure->limbs[limb].upper + figure->limbs[limb].lower;
}
