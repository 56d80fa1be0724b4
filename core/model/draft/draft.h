// What a file describes, on its way to becoming a model. Start from `{0}`.
//
// A reader copies the file's tree of nodes, its meshes and its animation as they are, in the file's
// own spaces. Finishing reduces that to one mesh and one skeleton:
//
// - The joints are the nodes marked as such or bound to, and the animated nodes that carry
//   something. The other nodes are folded into the joints and points below them.
// - Each mesh's points are carried into the model's space, so that one inverse bind matrix serves
//   each joint. A mesh that disagrees with the others about a joint gets a twin of that joint.
// - Names become unique, by a suffix, and weights are normalised.
//
// When memory runs out, later calls do nothing, and finishing says so. Indices must be in range and
// numbers finite: checking those is the reader's job, since only it can say where they came from.
#pragma once

#include "base/error.h"
#include "model/builder.h"

typedef struct ob_draft {
    ob_builder builder; // for the points and polygons of the present mesh

    ob_buffer nodes, meshes, binds, weights, morphs, offsets, clips, tracks, keys, names;
} ob_draft;

// Each of these copies what it is given. Names are UTF-8, and not empty.

// `parent` is an earlier node, or OB_NONE. Joints keep the order of their nodes.
uint32_t ob_draft_node(ob_draft *draft, const char *name, uint32_t parent, const ob_transform *rest,
                       bool is_joint);

// Of the node that was added last: see ob_joint.
void ob_draft_role(ob_draft *draft, const char *role);

typedef struct ob_bind {
    uint32_t node;
    ob_matrix inverse_bind;
} ob_bind;

// The points that are added from now on move with `node` (or, for OB_NONE, with nothing). A polygon
// may use the points of only one mesh.
void ob_draft_rigid_mesh(ob_draft *draft, uint32_t node);

// They are skinned instead: sum of weight * node's world matrix * inverse bind * `shape` * point.
// A point with no weights stays at `shape` * point. `shape` may be NULL.
void ob_draft_skinned_mesh(ob_draft *draft, const ob_matrix *shape, const ob_bind *binds,
                           uint32_t count);

// For a point of the present mesh, in any order. `bind` indexes that mesh's binds. Weights that are
// not positive are left out.
void ob_draft_weight(ob_draft *draft, uint32_t point, uint32_t bind, float weight);

// `weight` is the one that it has at rest. An offset is in its point's mesh's space; offsets for
// one morph and point add up.
uint32_t ob_draft_morph(ob_draft *draft, const char *name, float weight);
void ob_draft_offset(ob_draft *draft, uint32_t morph, uint32_t point, ob_vec3 offset);

// The tracks that are added from now on are this clip's. A track's target is a node or a morph, and
// a clip has at most one track for each target and channel.
void ob_draft_clip(ob_draft *draft, const char *name, float start, float end);
void ob_draft_track(ob_draft *draft, const ob_track *track);

// `root` takes the file's space to ours, by a turn and an even, positive scale; or it is NULL.
// Unless `joints` is NULL it gets, for each node, its joint or OB_NONE. Frees the draft. Fails past
// OB_JOINT_LIMIT, and if the model at rest is not finite.
ob_model *ob_draft_finish(ob_draft *draft, ob_arena *arena, const ob_transform *root,
                          uint32_t *joints, ob_error *error);

void ob_draft_free(ob_draft *draft);
