#include "physics/angles.h"

// Near the turns at which three angles stop making sense, their axes would grow without bound.
#define LEAST_DIVISOR 0.05f

// Good to a float's last digits, at a tenth of the cost of ob_atan2. The polynomial is 4.4.49 of
// Abramowitz and Stegun.
static float quick_atan2(float y, float x)
{
    static const float terms[] = {0.0028662257f, -0.0161657367f, 0.0429096138f, -0.0752896400f,
                                  0.1065626393f, -0.1420889944f, 0.1999355085f, -0.3333314528f};
    float across = fabsf(x);
    float up = fabsf(y);
    float ratio = ob_min(across, up) / ob_max(ob_max(across, up), 1e-30f);
    float sum = 0;

    for (int i = 0; i < 8; i++) {
        sum = (sum + terms[i]) * (ratio * ratio);
    }

    float angle = ratio + ratio * sum;
    angle = up > across ? (float)(OB_PI / 2) - angle : angle;
    return copysignf(x < 0 ? (float)OB_PI - angle : angle, y);
}

static ob_bearing swing_bearing(ob_quat turn)
{
    ob_vec3 bone = ob_rotate(turn, OB_AXIS_X);
    float sine = sqrtf(bone.y * bone.y + bone.z * bone.z);
    float swing = quick_atan2(sine, bone.x);
    float twist = 2 * quick_atan2(turn.w < 0 ? -turn.x : turn.x, fabsf(turn.w));

    // A spin about `hinge` swings it further, and one about `around` turns the hinge itself.
    ob_vec3 hinge = sine > 1e-6f ? (ob_vec3){0, -bone.z / sine, bone.y / sine} : OB_AXIS_Y;
    float leverage = swing < 0.1f ? 1 : swing / ob_max(sine, LEAST_DIVISOR);
    ob_vec3 around = ob_scale(ob_cross(bone, hinge), leverage);

    return (ob_bearing){
        .angles = {twist, swing * hinge.y, swing * hinge.z},
        .axes = {ob_scale(ob_add(OB_AXIS_X, bone), 1 / ob_max(1 + bone.x, LEAST_DIVISOR)),
                 ob_add_scaled(ob_scale(hinge, hinge.y), around, -hinge.z),
                 ob_add_scaled(ob_scale(hinge, hinge.z), around, hinge.y)},
    };
}

static ob_bearing euler_bearing(ob_quat turn)
{
    ob_vec3 x = ob_rotate(turn, OB_AXIS_X);
    ob_vec3 up = ob_rotate(ob_quat_inverse(turn), OB_AXIS_Z);
    float cosine = sqrtf(x.x * x.x + x.y * x.y);
    ob_vec3 level = ob_normalize((ob_vec3){x.x, x.y, 0}, OB_AXIS_X);
    ob_vec3 first = ob_scale(level, 1 / ob_max(cosine, LEAST_DIVISOR));

    return (ob_bearing){
        .angles = {quick_atan2(up.y, up.z), quick_atan2(-x.z, cosine), quick_atan2(x.y, x.x)},
        .axes = {first, {-level.y, level.x, 0}, ob_add_scaled(OB_AXIS_Z, first, -x.z)},
    };
}

ob_bearing ob_bearing_of(ob_quat turn, ob_angles kind)
{
    return kind == OB_ANGLES_SWING ? swing_bearing(turn) : euler_bearing(turn);
}
