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

// In the model's space.
static void move_skeleton(const ob_model *model, const ob_pose *pose, ob_quat turn, ob_vec3 shift)
{
    for (uint32_t i = 0; i < ob_joint_count(model); i++) {
        ob_transform *local = &pose->locals[i];

        if (model->rig->joints[i].parent == OB_NONE) {
            local->position = ob_add(ob_rotate(turn, local->position), shift);
            local->rotation = ob_quat_normalize(ob_quat_mul(turn, local->rotation));
        }
    }
}

static ob_quat root_turn_of(const ob_layout *layout, const ob_stance *stance)
{
    return ob_stance_part(stance, &layout->parts[0]).rotation;
}

static ob_quat tumble_from(const ob_doll *doll, ob_quat animated)
{
    ob_quat turn = ob_quat_mul(ob_quat_inverse(animated), ob_doll_puppet(doll)->bodies[0].rotation);

    return ob_quat_dot(turn, doll->tumble) >= 0 ? turn
                                                : (ob_quat){-turn.x, -turn.y, -turn.z, -turn.w};
}

void ob_doll_heed(const ob_layout *layout, ob_doll *doll, const ob_entity *entity,
                  const ob_pose *pose)
{
    ob_stance stance = ob_stance_of(entity, pose);

    doll->tumble = tumble_from(doll, root_turn_of(layout, &stance));
}

// Turns the whole skeleton, so that its root has come that share of the way that the doll tumbled.
static void turn_root(const ob_layout *layout, const ob_doll *doll, const ob_stance *stance,
                      ob_quat animated, float weight)
{
    ob_quat tumble = tumble_from(doll, animated);
    ob_vec3 axis = {tumble.x, tumble.y, tumble.z};
    double angle = 2 * ob_atan2(ob_length(axis), tumble.w);
    ob_quat wanted =
        ob_quat_mul(animated, ob_quat_about(ob_normalize(axis, OB_AXIS_X), angle * weight));

    ob_pose_update(stance->pose, layout->model);

    ob_quat place = stance->place.rotation;
    ob_quat turn = ob_quat_mul(wanted, ob_quat_inverse(root_turn_of(layout, stance)));
    move_skeleton(layout->model, stance->pose,
                  ob_quat_mul(ob_quat_inverse(place), ob_quat_mul(turn, place)), OB_ZERO);
}

static void show(const ob_layout *layout, const ob_doll *doll, const ob_entity *entity,
                 float weight, float crouch, const ob_pose *pose)
{
    const ob_puppet *puppet = ob_doll_puppet(doll);
    ob_stance stance = ob_stance_of(entity, pose);
    ob_homing homing = {.turn = ob_quat_inverse(stance.place.rotation)};

    if (weight <= 0 || !ob_puppet_is_sound(layout, puppet) ||
        !ob_matrix_invert(&stance.matrix, &homing.points)) {
        return;
    }
    if (weight >= 1) {
        blend_joints(layout, doll, &homing, 1, pose);
        return;
    }

    ob_pose_update(pose, layout->model);
    footing standing = footing_of(layout, puppet, &stance);
    ob_quat animated = root_turn_of(layout, &stance);
    footing lying = footing_of(layout, puppet, NULL);

    blend_joints(layout, doll, &homing, weight, pose);
    bend_to_crouch(layout, pose, crouch);
    turn_root(layout, doll, &stance, animated, weight);
    ob_pose_update(pose, layout->model);

    footing blended = footing_of(layout, puppet, &stance);
    ob_vec3 shift = ob_sub(ob_mix(standing.root, lying.root, weight), blended.root);

    shift.y = ob_lerp(standing.lowest, lying.lowest, weight) - blended.lowest;
    move_skeleton(layout->model, pose, OB_QUAT_IDENTITY,
                  ob_matrix_direction(&homing.points, shift));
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
