#include "physics/collider.h"

ob_solid ob_solid_from(const ob_collider *collider, const ob_transform *pose)
{
    ob_solid solid = {.center = pose->position, .rotation = pose->rotation};
    ob_vec3 scale = ob_vec3_abs(pose->scale);

    switch (collider->shape) {
    case OB_SHAPE_NONE:
        break;
    case OB_SHAPE_PLANE:
        if (pose->scale.y < 0) {
            solid.rotation = ob_quat_mul(solid.rotation, (ob_quat){1, 0, 0, 0});
        }
        solid.bound = INFINITY;
        return solid;
    case OB_SHAPE_SPHERE:
        solid.rounding = collider->radius * ob_max(scale.x, ob_max(scale.y, scale.z));
        break;
    case OB_SHAPE_CAPSULE:
        solid.rounding = collider->radius * ob_max(scale.x, scale.z);
        solid.half_size.y = ob_max(0, collider->height * scale.y / 2 - solid.rounding);
        break;
    case OB_SHAPE_BOX:
        solid.half_size = ob_scale(ob_mul(collider->size, scale), 0.5f);
        break;
    }
    solid.bound = ob_length(solid.half_size) + solid.rounding;
    return solid;
}

// For a point with no negative coordinate, `beyond` is how far it lies past each face.
static float box_distance(ob_vec3 beyond, ob_vec3 *normal)
{
    float nearest = ob_max(beyond.x, ob_max(beyond.y, beyond.z));

    if (nearest > 0) {
        ob_vec3 outside = ob_vec3_max(beyond, OB_ZERO);

        *normal = ob_normalize(outside, OB_AXIS_Y);
        return ob_length(outside);
    }
    *normal = nearest == beyond.x ? OB_AXIS_X : nearest == beyond.y ? OB_AXIS_Y : OB_AXIS_Z;
    return nearest;
}

float ob_solid_distance(const ob_solid *solid, ob_vec3 point, ob_vec3 *normal)
{
    ob_vec3 local = ob_rotate(ob_quat_inverse(solid->rotation), ob_sub(point, solid->center));

    if (isinf(solid->bound)) {
        *normal = ob_rotate(solid->rotation, OB_AXIS_Y);
        return local.y;
    }

    ob_vec3 side = {copysignf(1, local.x), copysignf(1, local.y), copysignf(1, local.z)};
    float distance = box_distance(ob_sub(ob_vec3_abs(local), solid->half_size), normal);

    *normal = ob_rotate(solid->rotation, ob_mul(*normal, side));
    return distance - solid->rounding;
}
