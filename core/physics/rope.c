// Both halves are one XPBD step, (J W J' + compliance / h^2) lambda = -C, for all their constraints
// at once. For the kinks that matrix has five diagonals, and for the links three.
#include "physics/rope.h"

#include <assert.h>

// A symmetric positive definite matrix: rows[i][k] is its element (i, i + k).
typedef struct banded {
    double rows[OB_ROPE_BODY_LIMIT][3];
    uint32_t size;
} banded;

// Gaussian elimination, in place. Each row is left with its pivot's reciprocal, and its
// multipliers.
static void factor(banded *matrix)
{
    for (uint32_t i = 0; i < matrix->size; i++) {
        double *row = matrix->rows[i];
        double inverse = 1 / row[0];

        matrix->rows[i + 1][0] -= row[1] * row[1] * inverse;
        matrix->rows[i + 1][1] -= row[1] * row[2] * inverse;
        matrix->rows[i + 2][0] -= row[2] * row[2] * inverse;
        row[0] = inverse;
        row[1] *= inverse;
        row[2] *= inverse;
    }
}

// `values` has room for two more than the matrix's size.
static void substitute(const banded *matrix, double *values)
{
    for (uint32_t i = 0; i < matrix->size; i++) {
        values[i + 1] -= matrix->rows[i][1] * values[i];
        values[i + 2] -= matrix->rows[i][2] * values[i];
    }
    values[matrix->size] = 0;
    values[matrix->size + 1] = 0;

    for (uint32_t i = matrix->size; i-- > 0;) {
        const double *row = matrix->rows[i];

        values[i] = values[i] * row[0] - row[1] * values[i + 1] - row[2] * values[i + 2];
    }
}

static void solve_kinks(const ob_rope *rope, ob_body *bodies, float h)
{
    double softness = 1 / ((double)rope->stiffness * h * h);
    banded matrix = {.size = rope->count - 2};

    // For each axis, the multipliers, with two zeros on either side.
    double pushes[3][OB_ROPE_BODY_LIMIT + 2] = {{0}};

    for (uint32_t i = 0; i < matrix.size; i++) {
        const ob_body *three = &bodies[i];
        ob_vec3 middle = three[1].now.position;
        ob_vec3 kink =
            ob_add(ob_sub(three[0].now.position, middle), ob_sub(three[2].now.position, middle));

        matrix.rows[i][0] =
            softness + three[0].inverse_mass + 4 * three[1].inverse_mass + three[2].inverse_mass;
        matrix.rows[i][1] = -2 * (three[1].inverse_mass + three[2].inverse_mass);
        matrix.rows[i][2] = three[2].inverse_mass;
        pushes[0][i + 2] = -kink.x;
        pushes[1][i + 2] = -kink.y;
        pushes[2][i + 2] = -kink.z;
    }

    factor(&matrix);
    for (int axis = 0; axis < 3; axis++) {
        substitute(&matrix, pushes[axis] + 2);
    }

    for (uint32_t i = 0; i < rope->count; i++) {
        float push[3];

        for (int axis = 0; axis < 3; axis++) {
            push[axis] = (float)(pushes[axis][i] - 2 * pushes[axis][i + 1] + pushes[axis][i + 2]);
        }
        ob_body_shift(&bodies[i], (ob_vec3){push[0], push[1], push[2]}, h);
    }
}

static void solve_links(const ob_rope *rope, ob_body *bodies, float h)
{
    // A little give, without which a rope pulled straight between two pins has no solution.
    const double softness = 0.01;
    banded matrix = {.size = rope->count - 1};
    ob_vec3 directions[OB_ROPE_BODY_LIMIT];
    double pulls[OB_ROPE_BODY_LIMIT + 2] = {0};

    for (uint32_t i = 0; i < matrix.size; i++) {
        ob_vec3 span = ob_sub(bodies[i + 1].now.position, bodies[i].now.position);

        directions[i] = ob_normalize(span, OB_AXIS_Y);
        pulls[i] = ob_length(span) - rope->link_length;
        matrix.rows[i][0] = softness + bodies[i].inverse_mass + bodies[i + 1].inverse_mass;
        if (i > 0) {
            matrix.rows[i - 1][1] =
                -bodies[i].inverse_mass * ob_dot(directions[i - 1], directions[i]);
        }
    }

    factor(&matrix);
    substitute(&matrix, pulls);
    for (uint32_t i = 0; i < matrix.size; i++) {
        ob_body_shift(&bodies[i], ob_scale(directions[i], (float)pulls[i]), h);
        ob_body_shift(&bodies[i + 1], ob_scale(directions[i], (float)-pulls[i]), h);
    }
}

void ob_rope_solve(const ob_rope *rope, ob_body *bodies, float h)
{
    assert(rope->count >= 3 && rope->count <= OB_ROPE_BODY_LIMIT - 2);

    if (rope->stiffness > 0) {
        solve_kinks(rope, bodies + rope->first, h);
    }
    solve_links(rope, bodies + rope->first, h);
}
