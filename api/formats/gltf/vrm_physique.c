// Takes a VRM's spring bones and colliders out of their nodes' spaces, and into the model's.
#include "formats/gltf/vrm.h"

#include "model/pose.h"
#include "model/roles.h"

// VRM 0.x makes a bone with no child this long, in metres.
#define LAST_BONE 0.07f

typedef struct finisher {
    ob_gltf *file;
    const ob_model *model;
    const uint32_t *joints;
    ob_pose rest;
} finisher;

static uint32_t joint_of(const finisher *self, uint32_t node)
{
    return self->joints[self->file->tree[node].drafted];
}

static ob_vec3 place_of(const finisher *self, uint32_t joint)
{
    return joint != OB_NONE ? ob_matrix_point(&self->rest.joints[joint], OB_ZERO) : OB_ZERO;
}

static ob_vec3 tail_of(const finisher *self, uint32_t joint, const cJSON *index)
{
    const ob_joint *joints = self->model->rig->joints;

    if (index == NULL) {
        ob_vec3 onward = ob_sub(place_of(self, joint), place_of(self, joints[joint].parent));

        return ob_add_scaled(place_of(self, joint), ob_normalize(onward, OB_ZERO), LAST_BONE);
    }

    uint32_t end = joint_of(self, (uint32_t)index->valueint);
    if (end == joint || !ob_joint_is_under(joints, end, joint)) {
        ob_gltf_fail(self->file, index, "Node %d is not under the spring's joint before it.",
                     index->valueint);
    }
    return place_of(self, end);
}

static void fill_springs(const finisher *self, ob_model_spring *springs, uint32_t *nodes)
{
    const ob_vrm *vrm = self->file->vrm;

    // Counted from 1.
    for (uint32_t i = 0; i < self->file->nodes.count; i++) {
        if (vrm->nodes[i].spring != NULL) {
            nodes[joint_of(self, i)] = i + 1;
        }
    }
    for (uint32_t joint = 0; joint < ob_joint_count(self->model); joint++) {
        if (nodes[joint] > 0) {
            const ob_vrm_node *node = &vrm->nodes[nodes[joint] - 1];

            *springs = *node->spring;
            springs->joint = joint;
            springs->tail = tail_of(self, joint, node->tail);
            springs++;
        }
    }
}

static ob_model_guard guard_of(const finisher *self, const ob_vrm_guard *guard)
{
    uint32_t joint = joint_of(self, guard->node);
    const ob_matrix *space = &self->rest.joints[joint];
    ob_vec3 start = ob_matrix_point(space, guard->ends[0]);
    ob_vec3 end = ob_matrix_point(space, guard->ends[1]);
    float radius = guard->radius * ob_vec3_largest(ob_matrix_decompose(space).scale);

    return (ob_model_guard){
        .joint = joint,
        .collider = {OB_SHAPE_CAPSULE, radius, .height = ob_distance(start, end) + 2 * radius},
        .position = ob_mix(start, end, 0.5f),
        .rotation = ob_quat_between(OB_AXIS_Y, ob_normalize(ob_sub(end, start), OB_AXIS_Y)),
    };
}

bool ob_vrm_finish(ob_gltf *file, ob_model *model, const uint32_t *joints)
{
    const ob_vrm *vrm = file->vrm;
    ob_arena *arena = file->import->asset->arena;
    finisher self = {file, model, .joints = joints};

    if (vrm == NULL || vrm->spring_count == 0) {
        return true;
    }

    uint32_t *nodes = OB_GLTF_NEW(file, uint32_t, ob_joint_count(model));
    if (nodes == NULL || !ob_gltf_charge(file, vrm->spring_count, sizeof(ob_model_spring)) ||
        !ob_gltf_charge(file, vrm->guard_count, sizeof(ob_model_guard))) {
        return false;
    }

    ob_model_spring *springs = OB_ARENA_NEW(arena, ob_model_spring, vrm->spring_count);
    ob_model_guard *guards = OB_ARENA_NEW(arena, ob_model_guard, vrm->guard_count);
    if (springs == NULL || guards == NULL || !ob_pose_init(&self.rest, file->scratch, model)) {
        return ob_fail_memory(file->error);
    }

    fill_springs(&self, springs, nodes);
    for (uint32_t i = 0; i < vrm->guard_count; i++) {
        guards[i] = guard_of(&self, &vrm->guards[i]);
    }
    model->physique =
        (ob_physique){.springs = springs, vrm->spring_count, guards, vrm->guard_count};
    return !file->failed;
}
