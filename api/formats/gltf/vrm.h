// What a VRM adds to a glTF: which bones are a humanoid's, and which swing. Both versions are read
// into these, before the nodes become joints.
#pragma once

#include "formats/gltf/reader.h"

typedef struct ob_vrm_node {
    const char *role;              // or NULL
    const ob_model_spring *spring; // but for its joint and its tail; or NULL
    const cJSON *tail;             // the index of the node at its end, or NULL
} ob_vrm_node;

// A capsule in its node's space. A sphere has both ends on one spot.
typedef struct ob_vrm_guard {
    uint32_t node;
    ob_vec3 ends[2];
    float radius;
} ob_vrm_guard;

typedef struct ob_vrm {
    ob_vrm_node *nodes; // one for each of the file's
    ob_vrm_guard *guards;
    uint32_t guard_count;
    uint32_t spring_count;
} ob_vrm;

// vrm.c

// Sets the file's `vrm` if it is one, and marks the nodes that must be joints. `order` lists them
// all, parents first.
bool ob_vrm_read(ob_gltf *file, const uint32_t *order);

// The node with that index, which is made a joint. OB_NONE for NULL, for the -1 that VRM 0.x writes
// in place of none, and after any failure.
uint32_t ob_vrm_joint(ob_gltf *file, const cJSON *index);

// vrm_springs.c: VRM 0.x's "secondaryAnimation", and the extension VRMC_springBone.
void ob_vrm_read_old_springs(ob_gltf *file, const cJSON *json, const uint32_t *order);
void ob_vrm_read_springs(ob_gltf *file, const cJSON *json);

// vrm_physique.c: `joints` has the joint of each of the draft's nodes.
bool ob_vrm_finish(ob_gltf *file, ob_model *model, const uint32_t *joints);
