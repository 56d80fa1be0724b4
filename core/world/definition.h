// An entity as its document describes it, compiled. Immutable, and shared by its instances.
#pragma once

#include "model/pose.h"
#include "physics/solver.h"

typedef struct ob_kind ob_kind;
typedef struct ob_surface ob_surface;

#define OB_EVERY_INSTANCE (OB_NONE - 1)

// A reference to another entity.
typedef struct ob_link {
    const char *name;   // as the document has it; NULL for no link
    const char *field;  // that holds it
    const char *motion; // that the target must have, or NULL

    // One of a list of colliders, and which. It may stand for several entities, or for none.
    bool is_collider;
    uint32_t item;

    // Found when the plan is finished.
    uint32_t definition;
    uint32_t instance; // OB_NONE: the same as that of the entity that refers to it
} ob_link;

// One entry of a stack.
typedef struct ob_entry {
    const ob_kind *kind;
    void *parameters;
    ob_link *links;
    uint32_t link_count;

    // Set by its kind's `compile`, in bytes: each instance's store, and what `press` works in.
    size_t store_size;
    size_t scratch_size;
} ob_entry;

// The most motions, and the most deformers, of one entity.
enum {
    OB_STACK_LIMIT = 16
};

typedef struct ob_definition {
    const char *name;
    bool per_player;
    bool numbered;  // it has a `count`, so its instances are named "name.0", ...
    uint32_t count; // 1 unless numbered

    ob_transform pose; // relative to the parent
    ob_link parent;
    const char *parent_joint_name; // or NULL
    const ob_model *model;         // or NULL
    const ob_matrix *fit;          // the model's transform, or NULL
    ob_collider collider;

    ob_entry *entries; // the motions, and then the deformers
    uint32_t motion_count;
    uint32_t entry_count;

    // Found when the plan is finished.
    uint32_t first; // its first instance's place among the shared entities, or a player's
    uint32_t parent_joint;
    float size;             // the most that its scale and its parents' can lengthen anything
    ob_matrix unfit;        // the inverse of `fit`
    ob_points shape;        // the model's points through its transform, if bent or deformed at rest
    float shape_end;        // their largest z
    const ob_rig *bent_rig; // that a motion bends the shape by, in place of its skeleton; or NULL
    const ob_surface *surface; // of its model, if that is used as a collider; or NULL
    ob_solver_size needs;      // of each instance
    bool can_be_held;          // a motion lets other entities take hold of it
} ob_definition;

// The joints that can be posed and hung on, or NULL.
static inline const ob_rig *ob_skeleton(const ob_definition *definition)
{
    return definition->model != NULL && definition->bent_rig == NULL ? definition->model->rig
                                                                     : NULL;
}
