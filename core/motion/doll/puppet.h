// One entity's bodies for a layout: what a ragdoll and a head of hair have in common.
#pragma once

#include "motion/doll/layout.h"
#include "world/archive.h"
#include "world/world.h"

// It is followed by its linkage's memory, and then by a mount for each pivot.
typedef struct ob_puppet {
    bool ticked;            // since it last followed its entity
    ob_transform place;     // of the model in the world, then; with an even scale
    ob_body_state bodies[]; // one for each part
} ob_puppet;

// A pose of the model, in the world.
typedef struct ob_stance {
    const ob_pose *pose;
    ob_matrix matrix;
    ob_transform place; // the same, with an even scale
} ob_stance;

ob_stance ob_stance_of(const ob_entity *entity, const ob_pose *pose);

// Where that pose has the part. It is at rest.
ob_body_state ob_stance_part(const ob_stance *stance, const ob_doll_part *part);

size_t ob_puppet_size(const ob_layout *layout);

ob_memory *ob_puppet_memory(const ob_layout *layout, ob_puppet *puppet);
ob_mount *ob_puppet_mounts(const ob_layout *layout, ob_puppet *puppet);

// The mount on a pivot's first body that agrees with where the two bodies are.
ob_mount ob_mount_between(const ob_pivot *pivot, const ob_body_state *first,
                          const ob_body_state *second, float size);

// Takes a body from one place to another, as if it had always been there.
void ob_body_carry(ob_body_state *body, const ob_transform *from, const ob_transform *to);

// Starts a tick. If the entity was teleported, the bodies go with it.
void ob_puppet_begin(const ob_layout *layout, ob_puppet *puppet, const ob_entity *entity);

// For the `follow` hook. If an edit has moved or resized the entity, the bodies go with it.
void ob_puppet_follow(const ob_layout *layout, ob_puppet *puppet, const ob_entity *entity);

void ob_puppet_submit(const ob_layout *layout, ob_puppet *puppet, const ob_slot *slot,
                      float gravity);

// False if a body is no longer finite, as can come of a file's absurd masses and springs.
bool ob_puppet_is_sound(const ob_layout *layout, const ob_puppet *puppet);

// Without the mounts.
void ob_puppet_archive(const ob_layout *layout, ob_puppet *puppet, ob_archive *archive);

// From the world to the model's space.
typedef struct ob_homing {
    ob_matrix points;
    ob_quat turn;
} ob_homing;

// The local pose that puts a joint where its tie's body is. `parent` is its parent's matrix.
ob_transform ob_tie_pose(const ob_tie *tie, const ob_puppet *puppet, const ob_homing *homing,
                         const ob_matrix *parent, ob_transform local);

// Moves `local` toward `goal`, all the way at a weight of 1.
void ob_local_blend(ob_transform *local, const ob_transform *goal, float weight);
