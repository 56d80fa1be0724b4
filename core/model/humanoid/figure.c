#include "model/humanoid/figure.h"

#include "math/ik.h"

#include <assert.h>

#define REST_RAISE 45 // of the upper arm

static ob_quat turn_on_side(ob_quat turn, ob_side side)
{
    return side == OB_RIGHT ? (ob_quat){turn.x, -turn.y, -turn.z, turn.w} : turn;
}

static void set_turn(ob_figure *figure, uint32_t joint, ob_side side, ob_quat turn)
{
    figure->turns[ob_human_joint(joint, side)] = turn_on_side(turn, side);
}

// From a joint of a limb to the next, at rest.
static ob_vec3 bone_of(uint32_t joint)
{
    return ob_sub(ob_human_rest(joint + 1), ob_human_rest(joint));
}

// Turning about it bends the elbow or the knee that ends this bone.
static ob_vec3 hinge_after(uint32_t joint)
{
    return ob_normalize(ob_cross(bone_of(joint), bone_of(joint + 1)), OB_AXIS_X);
}

ob_figure ob_figure_at_rest(void)
{
    ob_figure figure = {0};

    for (uint32_t i = 0; i < OB_HUMAN_JOINTS; i++) {
        figure.turns[i] = OB_QUAT_IDENTITY;
    }
    return figure;
}

void ob_figure_bend(ob_figure *figure, uint32_t joint, float forward, float left, float lean)
{
    ob_quat tilt =
        ob_quat_mul(ob_degrees_about(OB_AXIS_X, forward), ob_degrees_about(OB_AXIS_Z, lean));

    figure->turns[joint] = ob_quat_mul(ob_degrees_about(OB_AXIS_Y, left), tilt);
}

// A slack hand is more closed toward its little finger. The fingers gather as they start to curl.
static void curl_fingers(ob_figure *figure, ob_side side, float curl)
{
    static const float fist[2][OB_PHALANGES] = {{15, 35, 50}, {75, 90, 55}};
    static const float gather[OB_FINGERS] = {11, 5, 1, -3, -8};
    ob_vec3 back = ob_rotate(ob_human_palm().rotation, OB_AXIS_Y);

    for (uint32_t i = 0; i < OB_FINGERS; i++) {
        ob_vec3 hinge = ob_rotate(ob_human_finger(i).turn, OB_AXIS_Z);
        float amount = curl + (i - 2.0f) * 0.25f * curl * (1 - curl);

        for (uint32_t k = 0; k < OB_PHALANGES; k++) {
            ob_quat inward = ob_degrees_about(back, k == 0 ? gather[i] * ob_min(1, 3 * curl) : 0);
            ob_quat bend = ob_degrees_about(hinge, -amount * fist[i > 0][k]);

            set_turn(figure, OB_HUMAN_THUMB + i * OB_PHALANGES + k, side,
                     ob_quat_mul(inward, bend));
        }
    }
}

void ob_figure_arm(ob_figure *figure, ob_side side, const ob_arm_pose *arm)
{
    ob_quat palm = ob_human_palm().rotation;
    ob_vec3 upper = ob_normalize(bone_of(OB_HUMAN_UPPER_ARM), OB_AXIS_X);
    ob_quat raise = ob_degrees_about(OB_AXIS_Z, arm->raise - arm->shrug - REST_RAISE);
    ob_quat aim = ob_quat_mul(ob_degrees_about(OB_AXIS_X, -arm->swing), raise);
    ob_quat elbow = ob_degrees_about(hinge_after(OB_HUMAN_UPPER_ARM), arm->elbow);
    ob_quat wag = ob_degrees_about(ob_rotate(palm, OB_AXIS_Y), -arm->wag);

    // The elbow and the wrist take half of the roll each, so that neither is wrung thin.
    ob_quat roll = ob_degrees_about(ob_rotate(palm, OB_AXIS_X), -arm->roll / 2);

    set_turn(figure, OB_HUMAN_CLAVICLE, side, ob_degrees_about(OB_AXIS_Z, arm->shrug));
    set_turn(figure, OB_HUMAN_UPPER_ARM, side,
             ob_quat_mul(aim, ob_degrees_about(upper, -arm->twist)));
    set_turn(figure, OB_HUMAN_LOWER_ARM, side, ob_quat_mul(elbow, roll));
    set_turn(figure, OB_HUMAN_HAND, side, ob_quat_mul(roll, wag));
    curl_fingers(figure, side, arm->curl);
}

static ob_quat frame_of(ob_vec3 bone, ob_vec3 hinge)
{
    ob_vec3 along = ob_normalize(bone, OB_AXIS_Y);

    return ob_quat_from_axes(hinge, along, ob_cross(hinge, along));
}

// In the model's space: what takes a bone of the leg from its rest to `bone`, and the knee's hinge
// to `hinge`.
static ob_quat aim_bone(uint32_t joint, ob_vec3 bone, ob_vec3 hinge)
{
    ob_quat rest = frame_of(bone_of(joint), hinge_after(OB_HUMAN_THIGH));

    return ob_quat_mul(frame_of(bone, hinge), ob_quat_inverse(rest));
}

// The right leg is solved as the left one of the figure's mirror image.
void ob_figure_leg(ob_figure *figure, ob_side side, const ob_foot_pose *foot)
{
    ob_quat pelvis = turn_on_side(figure->turns[OB_HUMAN_PELVIS], side);
    ob_vec3 origin = ob_human_rest(OB_HUMAN_PELVIS);
    ob_vec3 socket = ob_rotate(pelvis, ob_sub(ob_human_rest(OB_HUMAN_THIGH), origin));
    ob_vec3 hip = ob_add(ob_add(origin, ob_on_side(figure->shift, side)), socket);
    ob_vec3 reach = ob_sub(foot->ankle, hip);
    ob_quat splay = ob_degrees_about(OB_AXIS_Y, foot->splay);

    float distance = ob_length(reach);
    ob_fold fold = ob_fold_limb(ob_length(bone_of(OB_HUMAN_THIGH)),
                                ob_length(bone_of(OB_HUMAN_CALF)), distance);
    assert(fold.aside > 0);

    ob_vec3 line = ob_scale(reach, 1 / distance);
    ob_vec3 hinge = ob_normalize(ob_cross(ob_rotate(splay, OB_AXIS_Z), line), OB_AXIS_X);
    ob_vec3 knee = ob_add_scaled(ob_scale(line, fold.along), ob_cross(line, hinge), fold.aside);
    ob_quat thigh = aim_bone(OB_HUMAN_THIGH, knee, hinge);
    ob_quat calf = aim_bone(OB_HUMAN_CALF, ob_sub(reach, knee), hinge);
    ob_quat sole = ob_quat_mul(splay, ob_degrees_about(OB_AXIS_X, foot->pitch));

    set_turn(figure, OB_HUMAN_THIGH, side, ob_quat_mul(ob_quat_inverse(pelvis), thigh));
    set_turn(figure, OB_HUMAN_CALF, side, ob_quat_mul(ob_quat_inverse(thigh), calf));
    set_turn(figure, OB_HUMAN_FOOT, side, ob_quat_mul(ob_quat_inverse(calf), sole));
    set_turn(figure, OB_HUMAN_BALL, side, ob_degrees_about(OB_AXIS_X, -foot->toes));
}
