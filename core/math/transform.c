#include "math/transform.h"

static float reciprocal(float value)
{
    return fabsf(value) > 1e-15f ? 1 / value : 0;
}

static ob_vec3 inverse_scale(const ob_transform *transform)
{
    ob_vec3 scale = transform->scale;

    return (ob_vec3){reciprocal(scale.x), reciprocal(scale.y), reciprocal(scale.z)};
}

ob_vec3 ob_transform_point_back(const ob_transform *transform, ob_vec3 point)
{
    ob_vec3 offset = ob_sub(point, transform->position);
    ob_vec3 turned = ob_rotate(ob_quat_inverse(transform->rotation), offset);

    return ob_mul(turned, inverse_scale(transform));
}

// How much a parent's scale lengthens a unit direction.
static float stretch_along(ob_vec3 scale, ob_quat rotation, ob_vec3 axis)
{
    return ob_length(ob_mul(scale, ob_rotate(rotation, axis)));
}

ob_transform ob_transform_compose(const ob_transform *parent, const ob_transform *child)
{
    ob_vec3 scale = parent->scale;
    ob_quat turn = child->rotation;

    if (scale.x != scale.y || scale.y != scale.z) {
        // A mirror passes through the child's turn, and reverses the turn as it does.
        ob_vec3 sign = {copysignf(1, scale.x), copysignf(1, scale.y), copysignf(1, scale.z)};

        scale = (ob_vec3){
            sign.x * stretch_along(parent->scale, turn, OB_AXIS_X),
            sign.y * stretch_along(parent->scale, turn, OB_AXIS_Y),
            sign.z * stretch_along(parent->scale, turn, OB_AXIS_Z),
        };
        turn.x *= sign.y * sign.z;
        turn.y *= sign.z * sign.x;
        turn.z *= sign.x * sign.y;
    }
    return (ob_transform){
        .position = ob_transform_point(parent, child->position),
        .rotation = ob_quat_mul(parent->rotation, turn),
        .scale = ob_mul(scale, child->scale),
    };
}

ob_matrix ob_matrix_from(const ob_transform *transform)
{
    ob_vec3 x = ob_scale(ob_rotate(transform->rotation, OB_AXIS_X), transform->scale.x);
    ob_vec3 y = ob_scale(ob_rotate(transform->rotation, OB_AXIS_Y), transform->scale.y);
    ob_vec3 z = ob_scale(ob_rotate(transform->rotation, OB_AXIS_Z), transform->scale.z);
    ob_vec3 shift = transform->position;

    return (ob_matrix){{
        {x.x, y.x, z.x, shift.x},
        {x.y, y.y, z.y, shift.y},
        {x.z, y.z, z.z, shift.z},
    }};
}

ob_matrix ob_matrix_into(const ob_transform *transform)
{
    ob_vec3 shrink = inverse_scale(transform);
    ob_vec3 x = ob_scale(ob_rotate(transform->rotation, OB_AXIS_X), shrink.x);
    ob_vec3 y = ob_scale(ob_rotate(transform->rotation, OB_AXIS_Y), shrink.y);
    ob_vec3 z = ob_scale(ob_rotate(transform->rotation, OB_AXIS_Z), shrink.z);

    return (ob_matrix){{
        {x.x, x.y, x.z, -ob_dot(x, transform->position)},
        {y.x, y.y, y.z, -ob_dot(y, transform->position)},
        {z.x, z.y, z.z, -ob_dot(z, transform->position)},
    }};
}

ob_matrix ob_matrix_mul(const ob_matrix *a, const ob_matrix *b)
{
    ob_matrix product;

    for (int row = 0; row < 3; row++) {
        const float *left = a->m[row];

        for (int column = 0; column < 4; column++) {
            product.m[row][column] =
                left[0] * b->m[0][column] + left[1] * b->m[1][column] + left[2] * b->m[2][column];
        }
        product.m[row][3] += left[3];
    }
    return product;
}

static float row_times(const float row[4], ob_vec3 point)
{
    return row[0] * point.x + row[1] * point.y + row[2] * point.z + row[3];
}

ob_vec3 ob_matrix_point(const ob_matrix *matrix, ob_vec3 point)
{
    return (ob_vec3){
        row_times(matrix->m[0], point),
        row_times(matrix->m[1], point),
        row_times(matrix->m[2], point),
    };
}

static ob_vec3 column_of(const ob_matrix *matrix, int column)
{
    return (ob_vec3){matrix->m[0][column], matrix->m[1][column], matrix->m[2][column]};
}

static ob_vec3 combine(ob_vec3 x, ob_vec3 y, ob_vec3 z, ob_vec3 amounts)
{
    return ob_add_scaled(ob_add_scaled(ob_scale(x, amounts.x), y, amounts.y), z, amounts.z);
}

ob_vec3 ob_matrix_direction(const ob_matrix *matrix, ob_vec3 direction)
{
    return combine(column_of(matrix, 0), column_of(matrix, 1), column_of(matrix, 2), direction);
}

bool ob_matrix_mirrors(const ob_matrix *matrix)
{
    return ob_dot(ob_cross(column_of(matrix, 0), column_of(matrix, 1)), column_of(matrix, 2)) < 0;
}

ob_vec3 ob_matrix_normal(const ob_matrix *matrix, ob_vec3 normal)
{
    ob_vec3 x = column_of(matrix, 0);
    ob_vec3 y = column_of(matrix, 1);
    ob_vec3 z = column_of(matrix, 2);
    ob_vec3 turned = combine(ob_cross(y, z), ob_cross(z, x), ob_cross(x, y), normal);

    return ob_normalize(ob_scale(turned, ob_matrix_mirrors(matrix) ? -1 : 1), normal);
}

static double cofactor(const ob_matrix *matrix, int row, int column)
{
    const float *a = matrix->m[(row + 1) % 3];
    const float *b = matrix->m[(row + 2) % 3];
    int i = (column + 1) % 3;
    int k = (column + 2) % 3;

    return (double)a[i] * b[k] - (double)a[k] * b[i];
}

bool ob_matrix_invert(const ob_matrix *matrix, ob_matrix *inverse)
{
    double determinant = 0;
    double volume = 1; // that the columns would span at right angles
    ob_matrix result;

    for (int i = 0; i < 3; i++) {
        determinant += matrix->m[0][i] * cofactor(matrix, 0, i);
        volume *= ob_length(column_of(matrix, i));
    }
    if (!(fabs(determinant) > 1e-6 * volume && fabs(determinant) > 1e-30)) {
        return false;
    }

    for (int row = 0; row < 3; row++) {
        double shift = 0;

        for (int i = 0; i < 3; i++) {
            double element = cofactor(matrix, i, row) / determinant;

            result.m[row][i] = (float)element;
            shift -= element * matrix->m[i][3];
        }
        result.m[row][3] = (float)shift;
    }
    *inverse = result;
    return true;
}

ob_transform ob_matrix_decompose(const ob_matrix *matrix)
{
    ob_vec3 axes[3] = {column_of(matrix, 0), column_of(matrix, 1), column_of(matrix, 2)};
    float sizes[3] = {ob_length(axes[0]), ob_length(axes[1]), ob_length(axes[2])};

    if (ob_matrix_mirrors(matrix)) {
        axes[0] = ob_scale(axes[0], -1);
        sizes[0] = -sizes[0];
    }

    // Start from the longest axis, so that one that is scaled to nothing is made from the others.
    int first = fabsf(sizes[0]) >= sizes[1] && fabsf(sizes[0]) >= sizes[2] ? 0
                : sizes[1] >= sizes[2]                                     ? 1
                                                                           : 2;
    ob_vec3 *a = &axes[first];
    ob_vec3 *b = &axes[(first + 1) % 3];
    ob_vec3 *c = &axes[(first + 2) % 3];

    *a = ob_normalize(*a, OB_AXIS_X);
    ob_vec3 spare = ob_normalize(ob_cross(*c, *a), ob_cross(ob_sideways(*a), *a));
    *c = ob_normalize(ob_cross(*a, *b), ob_cross(*a, spare));
    *b = ob_cross(*c, *a);

    return (ob_transform){
        .position = column_of(matrix, 3),
        .rotation = ob_quat_from_axes(axes[0], axes[1], axes[2]),
        .scale = {sizes[0], sizes[1], sizes[2]},
    };
}
