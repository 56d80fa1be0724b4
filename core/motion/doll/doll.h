// A ragdoll, for a motion to keep in its store.
//
// While the body is animated, the motion has the doll track it. From any tick on it may submit the
// doll instead, which then falls from that pose with its velocities, and show it by
// ob_doll_animate. The doll lives in world space, so nothing that moves the entity drags it, but
// for a teleport or an edit. Its store is ob_doll_size bytes, aligned to 8, and starts out zeroed.
#pragma once

#include "motion/doll/layout.h"
#include "world/kind.h"

typedef struct ob_doll_options {
    const uint32_t *roles; // NULL, or what ob_roles_find takes as `chosen`
    float tone;            // how firm its joints are; 1 for a person who has fainted
    float friction;        // against colliders
} ob_doll_options;

#define OB_DOLL_DEFAULTS ((ob_doll_options){.tone = 1, .friction = 0.8f})

typedef struct ob_doll ob_doll;

// Adds to the definition's needs. NULL, with the error, if it fails.
const ob_layout *ob_doll_compile(ob_compiler *compiler, ob_doll_options options);

size_t ob_doll_size(const ob_layout *layout);

// Puts it in that pose of the entity, whose matrices must be up to date. Its velocities are how far
// it has moved in the `seconds` since it was last there; for 0 seconds it is at rest.
void ob_doll_track(const ob_layout *layout, ob_doll *doll, const ob_entity *entity,
                   const ob_pose *pose, float seconds);

// Adds to its velocities those of a rigid body whose centre is at `position`.
void ob_doll_throw(const ob_layout *layout, ob_doll *doll, const ob_body_state *motion);

// For the `submit` hook, while it is limp. Gravity is downward. Once it has come to rest it costs
// the solver nothing, until a collider near it changes.
void ob_doll_submit(const ob_layout *layout, ob_doll *doll, const ob_slot *slot, float gravity);

// For the `follow` hook, while it is limp.
void ob_doll_follow(const ob_layout *layout, ob_doll *doll, const ob_entity *entity);

// For the `follow` hook too, while it is shown by a weight between 0 and 1. `pose` is what it is
// blended over. Without this a blend goes the short way round, and jumps when that changes sides.
void ob_doll_heed(const ob_layout *layout, ob_doll *doll, const ob_entity *entity,
                  const ob_pose *pose);

// For the `animate` hook. The joints that have no body stay as they were when it last tracked.
void ob_doll_animate(const ob_layout *layout, const ob_doll *doll, const ob_entity *entity,
                     float weight, const ob_pose *pose);

// The same, with the weight times a `share` that runs from 1 to 0. A person gets up through a
// crouch, where a plain blend would raise them like a plank.
void ob_doll_rise(const ob_layout *layout, const ob_doll *doll, const ob_entity *entity,
                  float weight, float share, const ob_pose *pose);

// For the `retune` hook. False if the former doll was of another build; this one must then track.
bool ob_doll_inherit(const ob_layout *layout, ob_doll *doll, const ob_layout *former_layout,
                     const ob_doll *former);

void ob_doll_archive(const ob_layout *layout, ob_doll *doll, ob_archive *archive);

// Its centre of mass and the velocity of that, with the rotation and the spin of its root.
ob_body_state ob_doll_center(const ob_layout *layout, const ob_doll *doll);

bool ob_doll_is_resting(const ob_doll *doll);
