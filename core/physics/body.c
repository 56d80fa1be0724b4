#include "physics/body.h"

ob_vec3 ob_spin_between(ob_quat from, ob_quat to, float seconds)
{
    ob_quat turn = ob_quat_mul(to, ob_quat_inverse(from));
    ob_vec3 axis = {turn.x, turn.y, turn.z};
    float sine = ob_length(axis);

    if (sine < 1e-7f) {
        return OB_ZERO;
    }

    float angle = 2 * (float)ob_atan2(sine, fabsf(turn.w));
    return ob_scale(axis, copysignf(angle, turn.w) / (sine * seconds));
}
