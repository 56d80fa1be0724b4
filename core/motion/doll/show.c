// Poses a skeleton as its doll lies, or part of the way there.
#include "motion/doll/store.h"

#include "world/posture.h"

#define DEEPEST_CROUCH 0.85f

// What a blend must keep hold of, or the body would swing about the model's origin and through the
// floor. In world space.
typedef struct footing {
    ob_vec3 root;
    float lowest;
} footing;

static float lowest_of(const ob_member *member, const ob_body_state *body, float size)
{
    ob_vec3 down = ob_vec3_abs(ob_rotate(ob_quat_inverse(body->rotation), OB_AXIS_Y));

    return body->position.y - (ob_dot(member->half_size, down) + member->rounding) * fabsf(size);
}

// Of the stance; or, for NULL, of the bodies.
static footing footing_of(const ob_layout *layout, const ob_puppet *puppet, const ob_stance *stance)
{
    footing found = {.lowest = INFINITY};

    for (uint32_t i = 0; i < layout->linkage.member_count; i++) {
        ob_body_state body =
            stance != NULL ? ob_stance_part(stance, &layout->parts[i]) : puppet->bodies[i];

        found.root = i == 0 ? body.position : found.root;
        found.lowest = ob_min(found.lowest,
                              lowest_of(&layout->linkage.members[i], &body, puppet->place.scale.x));
    }
    return found;
}

// What takes the whole skeleton from the pose that it holds to where its root body is. Joints above
// the root, and beside it, may carry some of the mesh too.
static ob_matrix displacement_of(const ob_layout *layout, const ob_doll *doll,
                                 const ob_homing *homing)
{
    const ob_joint *joints = layout->model->rig->joints;
    uint32_t root = layout->parts[0].joint;
    ob_matrix held = OB_MATRIX_IDENTITY;

    for (uint32_t joint = root; joint != OB_NONE; joint = joints[joint].parent) {
        ob_matrix local = ob_matrix_from(&ob_doll_held(layout, doll)[joint]);

        held = ob_matrix_mul(&local, &held);
    }

    ob_tie tie = layout->ties[root];
    ob_transform from = ob_even_transform(&held);

    tie.moves = true;
    from.scale = OB_TRANSFORM_IDENTITY.scale;

    ob_transform to = ob_tie_pose(&tie, ob_doll_puppet(doll), homing, &OB_MATRIX_IDENTITY, from);
    ob_matrix out = ob_matrix_from(&to);
    ob_matrix back = ob_matrix_into(&from);
    return ob_matrix_mul(&out, &back);
}

// The matrices are left as the doll has them, whatever the weight.
static void blend_joints(const ob_layout *layout, const ob_doll *doll, const ob_homing *homing,
                         float weight, const ob_pose *pose)
{
    ob_matrix moved = displacement_of(layout, doll, homing);
    ob_quat turned = ob_matrix_decompose(&moved).rotation;

    for (uint32_t i = 0; i < ob_joint_count(layout->model); i++) {
        uint32_t parent = layout->model->rig->joints[i].parent;
        ob_matrix outer = parent != OB_NONE ? pose->joints[parent] : OB_MATRIX_IDENTITY;
        ob_transform local = ob_doll_held(layout, doll)[i];

        if (parent == OB_NONE) {
            local.position = ob_matrix_point(&moved, local.position);
            local.rotation = ob_quat_normalize(ob_quat_mul(turned, local.rotation));
        }
        if (layout->ties[i].part != OB_NONE) {
            local = ob_tie_pose(&layout->ties[i], ob_doll_puppet(doll), homing, &outer, local);
        }

        ob_matrix inner = ob_matrix_from(&local);
        pose->joints[i] = ob_matrix_mul(&outer, &inner);
        ob_local_blend(&pose->locals[i], &local, weight);
    }
}

static void bend_to_crouch(const ob_layout *layout, const ob_pose *pose, float amount)
{
    for (uint32_t i = 0; amount > 0 && i < ob_joint_count(layout->model); i++) {
        const ob_tie *tie = &layout->ties[i];

        if (tie->crouch != 0) {
            ob_quat bend = ob_quat_about(ob_rotate(tie->turn, OB_AXIS_Z), tie->crouch);
            ob_quat bent = ob_quat_mul(layout->model->rig->joints[i].rest.rotation, bend);

            pose->locals[i].rotation = ob_quat_slerp(pose->locals[i].rotation, bent, amount);
        }
    }
}

static void shift_skeleton(const ob_model *model, const ob_pose *pose, ob_vec3 shift)
{
    for (uint32_t i = 0; i < ob_joint_count(model); i++) {
        if (model->rig->joints[i].parent == OB_NONE) {
            pose->locals[i].position = ob_add(pose->locals[i].position, shift);
        }
    }
}

static void show(const ob_layout *layout, const ob_doll *doll, const ob_entity *entity,
                 float weight, float crouch, const ob_pose *pose)
{
    const ob_puppet *puppet = ob_doll_puppet(doll);
    ob_stance stance = ob_stance_of(entity, pose);
    ob_homing homing = {.turn = ob_quat_inverse(stance.place.rotation)};

    if (weight <= 0 || !ob_matrix_invert(&stance.matrix, &homing.points)) {
        return;
    }
    if (weight >= 1) {
        blend_joints(layout, doll, &homing, 1, pose);
        return;
    }

    ob_pose_update(pose, layout->model);
    footing standing = footing_of(layout, puppet, &stance);
    footing lying = footing_of(layout, puppet, NULL);

    blend_joints(layout, doll, &homing, weight, pose);
    bend_to_crouch(layout, pose, crouch);
    ob_pose_update(pose, layout->model);

    footing blended = footing_of(layout, puppet, &stance);
    ob_vec3 shift = ob_sub(ob_mix(standing.root, lying.root, weight), blended.root);

    shift.y = ob_lerp(standing.lowest, lying.lowest, weight) - blended.lowest;
    shift_skeleton(layout->model, pose, ob_matrix_direction(&homing.points, shift));
}

void ob_doll_animate(const ob_layout *layout, const ob_doll *doll, const ob_entity *entity,
                     float weight, const ob_pose *pose)
{
    show(layout, doll, entity, weight, 0, pose);
}

void ob_doll_rise(const ob_layout *layout, const ob_doll *doll, const ob_entity *entity,
                  float weight, float share, const ob_pose *pose)
{
    show(layout, doll, entity, weight * share, weight * DEEPEST_CROUCH * 4 * share * (1 - share),
         pose);
}
