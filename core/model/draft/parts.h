// What a draft's buffers hold, and the steps of finishing it.
#pragma once

#include "model/draft/draft.h"

// A name is an offset into the draft's `names`.
typedef struct draft_node {
    size_t name;
    uint32_t parent;
    ob_transform rest;
    bool is_joint;
    size_t role; // 0 for none, since the first name is a node's
} draft_node;

typedef struct draft_mesh {
    uint32_t first_point;
    bool skinned;
    uint32_t node; // of a rigid one
    ob_matrix shape;
    size_t first_bind;
    uint32_t bind_count;
} draft_mesh;

typedef struct draft_weight {
    uint32_t point;
    uint32_t bind; // among all the draft's
    float weight;
} draft_weight;

typedef struct draft_morph {
    size_t name;
    float weight;
} draft_morph;

typedef struct draft_offset {
    uint32_t morph;
    uint32_t point;
    ob_vec3 offset;
} draft_offset;

typedef struct draft_clip {
    size_t name;
    float start, end;
    size_t first_track;
} draft_clip;

typedef struct draft_track {
    ob_track track;
    size_t first_key; // of the draft's `keys`: the times, and then the values
} draft_track;

#define DRAFT_ITEMS(draft, buffer, type) OB_BUFFER_ITEMS(&(draft)->buffer, type)
#define DRAFT_COUNT(draft, buffer, type) ((uint32_t)OB_BUFFER_COUNT(&(draft)->buffer, type))

// Where a node ends up.
typedef struct node_place {
    uint32_t joint;      // its own, or OB_NONE
    uint32_t carrier;    // the nearest joint above it, or OB_NONE
    ob_transform folded; // from its parent's space to the carrier's, or to the model's
    ob_matrix world;     // at rest
    ob_matrix to_joint;  // from its space to that of the joint that it is, or hangs on
} node_place;

typedef struct finisher {
    const ob_draft *draft;
    ob_arena *arena;
    ob_arena *scratch;
    ob_transform root;
    ob_error *error;
    ob_model *model;

    node_place *places;
    ob_joint *joints; // with room for OB_JOINT_LIMIT
    uint32_t joint_count;
    ob_names joint_names;

    // For each point, the matrix that took it from its mesh's space to the model's.
    const ob_matrix **carried_by;
} finisher;

// In this order.
bool ob_draft_find_joints(finisher *self);
bool ob_draft_bind_meshes(finisher *self);
bool ob_draft_gather_morphs(finisher *self);
bool ob_draft_gather_clips(finisher *self);

// OB_NONE, with the error, past the limit or the memory.
uint32_t ob_draft_add_joint(finisher *self, const char *name, uint32_t parent,
                            const ob_transform *rest);

// `name`, cut to the limit and given a suffix if `taken` has it, and then added there. NULL if
// memory ran out.
const char *ob_unique_name(ob_arena *arena, ob_names *taken, const char *name, uint32_t index);
