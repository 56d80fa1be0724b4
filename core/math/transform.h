// Poses, and the affine matrices that kernels apply.
#pragma once

#include "math/quat.h"

// Scales, then turns, then shifts.
typedef struct ob_transform {
    ob_vec3 position;
    ob_quat rotation;
    ob_vec3 scale;
} ob_transform;

// Three rows, for column vectors: the fourth column is the shift.
typedef struct ob_matrix {
    float m[3][4];
} ob_matrix;

#define OB_MATRIX_IDENTITY ((ob_matrix){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})
#define OB_TRANSFORM_IDENTITY ((ob_transform){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}})

static inline ob_vec3 ob_transform_point(const ob_transform *transform, ob_vec3 point)
{
    ob_vec3 turned = ob_rotate(transform->rotation, ob_mul(transform->scale, point));

    return ob_add(transform->position, turned);
}

// An axis that is scaled to nothing comes back as 0, here and in ob_matrix_into.
ob_vec3 ob_transform_point_back(const ob_transform *transform, ob_vec3 point);

// A child's pose in the space that its parent's pose is given in. As in game engines, the shear
// of a turned child under an unevenly scaled parent is dropped.
ob_transform ob_transform_compose(const ob_transform *parent, const ob_transform *child);

// From the transform's own space to the outer one, and back.
ob_matrix ob_matrix_from(const ob_transform *transform);
ob_matrix ob_matrix_into(const ob_transform *transform);

// First b, then a.
ob_matrix ob_matrix_mul(const ob_matrix *a, const ob_matrix *b);
ob_vec3 ob_matrix_point(const ob_matrix *matrix, ob_vec3 point);

// Without the shift; and for a normal, which comes back as a unit vector.
ob_vec3 ob_matrix_direction(const ob_matrix *matrix, ob_vec3 direction);
ob_vec3 ob_matrix_normal(const ob_matrix *matrix, ob_vec3 normal);

bool ob_matrix_mirrors(const ob_matrix *matrix);

// False, and `inverse` is untouched, if it flattens space.
bool ob_matrix_invert(const ob_matrix *matrix, ob_matrix *inverse);

// Drops any shear. A mirror becomes a negative scale on X. Always finite, for a finite matrix.
ob_transform ob_matrix_decompose(const ob_matrix *matrix);
