#include "model/humanoid/skeleton.h"

#include "model/solids.h"

#include <stdio.h>

// Without the fingers.
static const struct {
    const char *name;
    uint32_t parent;
    ob_vec3 position;
} joints[OB_HUMAN_HALF] = {
    [OB_HUMAN_ROOT] = {"root", OB_NONE, {0, 0, 0}},
    [OB_HUMAN_PELVIS] = {"pelvis", OB_HUMAN_ROOT, {0, 0.94f, 0}},
    [OB_HUMAN_SPINE_1] = {"spine_01", OB_HUMAN_PELVIS, {0, 1.03f, -0.005f}},
    [OB_HUMAN_SPINE_2] = {"spine_02", OB_HUMAN_SPINE_1, {0, 1.13f, -0.01f}},
    [OB_HUMAN_SPINE_3] = {"spine_03", OB_HUMAN_SPINE_2, {0, 1.24f, -0.015f}},
    [OB_HUMAN_NECK] = {"neck_01", OB_HUMAN_SPINE_3, {0, 1.42f, -0.015f}},
    [OB_HUMAN_HEAD] = {"head", OB_HUMAN_NECK, {0, 1.5f, -0.005f}},
    [OB_HUMAN_CLAVICLE] = {"clavicle", OB_HUMAN_SPINE_3, {0.03f, 1.375f, -0.005f}},
    [OB_HUMAN_UPPER_ARM] = {"upperarm", OB_HUMAN_CLAVICLE, {0.175f, 1.355f, -0.01f}},
    [OB_HUMAN_LOWER_ARM] = {"lowerarm", OB_HUMAN_UPPER_ARM, {0.366f, 1.164f, -0.025f}},
    [OB_HUMAN_HAND] = {"hand", OB_HUMAN_LOWER_ARM, {0.535f, 0.995f, 0.03f}},
    [OB_HUMAN_THIGH] = {"thigh", OB_HUMAN_PELVIS, {0.088f, 0.9f, 0}},
    [OB_HUMAN_CALF] = {"calf", OB_HUMAN_THIGH, {0.104f, 0.495f, 0.022f}},
    [OB_HUMAN_FOOT] = {"foot", OB_HUMAN_CALF, {0.12f, 0.09f, -0.015f}},
    [OB_HUMAN_BALL] = {"ball", OB_HUMAN_FOOT, {0.12f, 0.025f, 0.105f}},
};

// In the palm's space. The angles turn a finger toward the thumb's side, toward the palm's, and
// about itself.
static const struct {
    const char *name;
    ob_vec3 knuckle;
    float spread, droop, roll;
    float length, radius;
} fingers[OB_FINGERS] = {
    {"thumb", {0.022f, -0.006f, 0.022f}, 0.8f, 0.3f, 0.7f, 0.108f, 0.0128f},
    {"index", {0.095f, 0, 0.033f}, 0.14f, 0.05f, 0, 0.09f, 0.0106f},
    {"middle", {0.098f, 0, 0.011f}, 0.02f, 0.05f, 0, 0.097f, 0.0108f},
    {"ring", {0.095f, 0, -0.011f}, -0.1f, 0.05f, 0, 0.091f, 0.0104f},
    {"pinky", {0.089f, 0, -0.032f}, -0.25f, 0.05f, 0, 0.076f, 0.0096f},
};

static ob_side side_of(uint32_t joint)
{
    return joint < OB_HUMAN_HALF ? OB_LEFT : OB_RIGHT;
}

static uint32_t left_of(uint32_t joint)
{
    return joint < OB_HUMAN_HALF ? joint : joint - OB_HUMAN_HALF + OB_HUMAN_CLAVICLE;
}

static bool is_phalanx(uint32_t left)
{
    return left >= OB_HUMAN_THUMB && left < OB_HUMAN_THIGH;
}

uint32_t ob_human_parent(uint32_t joint)
{
    uint32_t left = left_of(joint);
    uint32_t parent = joints[left].parent;

    if (is_phalanx(left)) {
        parent = (left - OB_HUMAN_THUMB) % OB_PHALANGES == 0 ? OB_HUMAN_HAND : left - 1;
    }
    return ob_human_joint(parent, side_of(joint));
}

ob_vec3 ob_human_rest(uint32_t joint)
{
    uint32_t left = left_of(joint);
    ob_vec3 position = joints[left].position;

    if (is_phalanx(left)) {
        ob_finger finger = ob_human_finger((left - OB_HUMAN_THUMB) / OB_PHALANGES);
        float reach = finger.reach[(left - OB_HUMAN_THUMB) % OB_PHALANGES];

        position = ob_add_scaled(finger.knuckle, ob_rotate(finger.turn, OB_AXIS_X), reach);
    }
    return ob_on_side(position, side_of(joint));
}

ob_quat ob_limb_turn(ob_vec3 along)
{
    ob_vec3 x = ob_normalize(along, OB_AXIS_X);
    ob_vec3 y = ob_normalize(ob_cross(OB_AXIS_Z, x), OB_AXIS_Y);

    return ob_quat_from_axes(x, y, ob_cross(x, y));
}

ob_transform ob_human_palm(void)
{
    ob_vec3 wrist = joints[OB_HUMAN_HAND].position;

    return ob_placed(wrist, ob_limb_turn(ob_sub(wrist, joints[OB_HUMAN_LOWER_ARM].position)));
}

ob_finger ob_human_finger(uint32_t finger)
{
    ob_transform palm = ob_human_palm();
    ob_quat turn = ob_quat_mul(palm.rotation, ob_quat_about(OB_AXIS_Y, -fingers[finger].spread));
    float length = fingers[finger].length;

    turn = ob_quat_mul(turn, ob_quat_about(OB_AXIS_Z, -fingers[finger].droop));
    return (ob_finger){
        .knuckle = ob_transform_point(&palm, fingers[finger].knuckle),
        .turn = ob_quat_mul(turn, ob_quat_about(OB_AXIS_X, fingers[finger].roll)),
        .reach = {0, 0.45f * length, 0.73f * length, length},
        .radius = fingers[finger].radius,
    };
}

static void write_name(uint32_t joint, char *name, size_t size)
{
    uint32_t left = left_of(joint);
    const char *suffix = left < OB_HUMAN_CLAVICLE ? "" : side_of(joint) == OB_LEFT ? "_l" : "_r";

    if (is_phalanx(left)) {
        snprintf(name, size, "%s_%02u%s", fingers[(left - OB_HUMAN_THUMB) / OB_PHALANGES].name,
                 (left - OB_HUMAN_THUMB) % OB_PHALANGES + 1, suffix);
    } else {
        snprintf(name, size, "%s%s", joints[left].name, suffix);
    }
}

void ob_human_skeleton(ob_draft *draft)
{
    ob_bind binds[OB_HUMAN_JOINTS];

    for (uint32_t i = 0; i < OB_HUMAN_JOINTS; i++) {
        uint32_t parent = ob_human_parent(i);
        ob_vec3 origin = parent != OB_NONE ? ob_human_rest(parent) : OB_ZERO;
        ob_transform bound = ob_placed(ob_human_rest(i), OB_QUAT_IDENTITY);
        ob_transform rest = ob_placed(ob_sub(bound.position, origin), OB_QUAT_IDENTITY);
        char name[16];

        write_name(i, name, sizeof name);
        ob_draft_node(draft, name, parent, &rest, true);
        binds[i] = (ob_bind){i, ob_matrix_into(&bound)};
    }
    ob_draft_skinned_mesh(draft, NULL, binds, OB_HUMAN_JOINTS);
}
