#include "math/ik.h"

// In doubles, since a limb that is nearly straight takes the root of a small difference.
ob_fold ob_fold_limb(float upper, float lower, float distance)
{
    double a = upper;

    // Bones that differ only by rounding would swing through a right angle as the end meets the
    // root.
    double b = fabsf(upper - lower) > 1e-5f * upper ? lower : upper;
    double span = fmin(fmax(distance, fabs(a - b)), a + b);
    double along = span > 0 ? (span + (a - b) * (a + b) / span) / 2 : 0;

    return (ob_fold){(float)span, (float)along, (float)sqrt(fmax(0, (a - along) * (a + along)))};
}

float ob_soften_reach(float distance, float length, float share)
{
    float width = share * length;
    float excess = distance - (length - width);

    if (excess <= 0 || width <= 0) {
        return distance;
    }
    return excess < 2 * width ? distance - excess * excess / (4 * width) : length;
}

ob_vec3 ob_across(ob_vec3 v, ob_vec3 axis)
{
    ob_vec3 normal = ob_cross(axis, v);

    // Less than this is what rounding left, and points nowhere in particular.
    if (ob_length(normal) <= 1e-6f * ob_length(v)) {
        normal = ob_sideways(axis);
    }
    return ob_normalize(ob_cross(normal, axis), ob_sideways(axis));
}

ob_quat ob_bone_frame(ob_vec3 bone, ob_vec3 hinge)
{
    ob_vec3 x = ob_normalize(bone, OB_AXIS_X);
    ob_vec3 y = ob_across(hinge, x);

    return ob_quat_from_axes(x, y, ob_cross(x, y));
}

float ob_angle_about(ob_vec3 axis, ob_vec3 from, ob_vec3 to)
{
    return (float)ob_atan2(ob_dot(ob_cross(from, to), axis), ob_dot(from, to));
}
