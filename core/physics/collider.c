#include "physics/collider.h"

ob_solid ob_solid_from(const ob_collider *collider, const ob_transform *pose)
{
    ob_solid solid = {.center = pose->position, .rotation = pose->rotation};
    ob_vec3 scale = ob_vec3_abs(pose->scale);

    switch (collider->shape) {
    case OB_SHAPE_NONE:
    case OB_SHAPE_MESH:
        break;
    case OB_SHAPE_PLANE:
        if (pose->scale.y < 0) {
            solid.rotation = ob_quat_mul(solid.rotation, (ob_quat){1, 0, 0, 0});
        }
        solid.bound = INFINITY;
        solid.bounds = ob_bounds_grown((ob_bounds){OB_ZERO, OB_ZERO}, INFINITY);
        return solid;
    case OB_SHAPE_SPHERE:
        solid.rounding = collider->radius * ob_vec3_largest(scale);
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
    solid.bounds = ob_bounds_grown((ob_bounds){solid.center, solid.center}, solid.bound);
    return solid;
}

ob_solid ob_solid_from_shell(const ob_shell *shell)
{
    ob_solid solid = {.rotation = OB_QUAT_IDENTITY, .bounds = OB_NOWHERE, .shell = shell};
    float bound = ob_length(ob_bounds_size(shell->bounds)) / 2;

    // One that is empty, or too large for a float, is nowhere.
    if (isfinite(bound)) {
        solid.center = ob_bounds_center(shell->bounds);
        solid.bound = bound;
        solid.bounds = shell->bounds;
    }
    return solid;
}

static float mesh_distance(const ob_solid *solid, ob_vec3 point, float reach, ob_vec3 *normal)
{
    bool inside[OB_BLOCK] = {false};
    uint32_t triangles[OB_BLOCK] = {UINT32_MAX};
    float squares[OB_BLOCK];
    ob_batch batch;

    batch.count = 0;
    ob_batch_add(&batch, point, 0);
    ob_batch_pad(&batch);
    if (ob_bounds_hold(solid->bounds, point)) {
        ob_shell_contains(OB_SIMD_BASELINE, solid->shell, &batch, inside);
    }
    if (ob_bounds_hold(ob_bounds_grown(solid->bounds, reach), point)) {
        ob_shell_nearest(OB_SIMD_BASELINE, solid->shell, &batch, inside[0] ? INFINITY : reach,
                         triangles, squares);
    }

    *normal = OB_AXIS_Y;
    if (triangles[0] == UINT32_MAX) {
        return reach;
    }

    ob_shell_spot spot = ob_shell_spot_on(solid->shell, triangles[0], point);
    float sign = inside[0] ? -1 : 1;

    // Close to the surface, the way from it is mostly rounding.
    ob_vec3 way = ob_scale(ob_sub(point, spot.position), sign);
    ob_vec3 face = ob_scale(spot.normal, copysignf(1, ob_dot(way, spot.normal)));

    *normal = spot.on_face ? face : ob_normalize(way, ob_normalize(face, OB_AXIS_Y));
    return sign * sqrtf(squares[0]);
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

float ob_solid_distance(const ob_solid *solid, ob_vec3 point, float reach, ob_vec3 *normal)
{
    if (solid->shell != NULL) {
        return mesh_distance(solid, point, reach, normal);
    }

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
