// Solid shapes.
#pragma once

#include "math/transform.h"
#include "physics/shell/shell.h"

typedef enum ob_shape {
    OB_SHAPE_NONE,
    OB_SHAPE_PLANE, // XZ, endless, solid below
    OB_SHAPE_SPHERE,
    OB_SHAPE_CAPSULE, // along Y
    OB_SHAPE_BOX,
    OB_SHAPE_MESH, // its entity's model
} ob_shape;

// In its entity's space, around the origin.
typedef struct ob_collider {
    ob_shape shape;
    float radius; // sphere, capsule
    float height; // capsule, with its caps
    ob_vec3 size; // box
} ob_collider;

// A collider in the world. All but the plane and the mesh are a box with rounded edges.
typedef struct ob_solid {
    ob_vec3 center;
    ob_quat rotation;
    ob_vec3 half_size;
    float rounding;
    float bound; // the radius that holds it all; infinite for a plane
    ob_bounds bounds;
    const ob_shell *shell; // of a mesh, or NULL
} ob_solid;

// Under an uneven scale, a sphere or a capsule stays round and takes the larger radius.
ob_solid ob_solid_from(const ob_collider *collider, const ob_transform *pose);

// Borrows the shell.
ob_solid ob_solid_from_shell(const ob_shell *shell);

// The distance to the surface, negative inside, and the unit direction that leads out. For a point
// that is further outside than `reach`, a mesh gives only `reach`.
float ob_solid_distance(const ob_solid *solid, ob_vec3 point, float reach, ob_vec3 *normal);
