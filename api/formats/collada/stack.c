#include "formats/collada/stack.h"

#include "base/text.h"
#include "formats/collada/numbers.h"

#include <string.h>

static const struct {
    const char *name;
    uint32_t width;
} kinds[] = {
    [OB_COLLADA_MATRIX] = {"matrix", 16}, [OB_COLLADA_TRANSLATE] = {"translate", 3},
    [OB_COLLADA_ROTATE] = {"rotate", 4},  [OB_COLLADA_SCALE] = {"scale", 3},
    [OB_COLLADA_LOOKAT] = {"lookat", 9},  [OB_COLLADA_SKEW] = {"skew", 7},
};

static int kind_of(const ob_xml *element)
{
    for (int i = 0; i < (int)OB_COUNT_OF(kinds); i++) {
        if (ob_xml_is(element, kinds[i].name)) {
            return i;
        }
    }
    return -1;
}

bool ob_collada_stack_read(ob_collada *dae, const ob_xml *node, ob_collada_stack *stack)
{
    uint32_t count = 0;

    for (const ob_xml *child = node->child; child != NULL; child = child->sibling) {
        count += kind_of(child) >= 0;
    }
    *stack = (ob_collada_stack){OB_COLLADA_NEW(dae, ob_collada_step, count), 0};
    for (ob_xml *child = node->child; stack->steps && child != NULL; child = child->sibling) {
        int kind = kind_of(child);

        if (kind >= 0) {
            ob_collada_step *step = &stack->steps[stack->count++];

            step->kind = (ob_collada_step_kind)kind;
            step->sid = ob_xml_attribute(child, "sid");
            step->width = kinds[kind].width;
            if (!ob_collada_values(dae, child, step->values, step->width)) {
                return false;
            }
        }
    }
    return stack->steps != NULL;
}

static ob_vec3 vector_at(const ob_collada_step *step, int first)
{
    return (ob_vec3){step->values[first], step->values[first + 1], step->values[first + 2]};
}

static double radians(float degrees)
{
    return fmod(degrees, 720) * (OB_PI / 180);
}

// The node stands at the eye, with its -Z toward the point of interest.
static ob_quat look(const ob_collada_step *step)
{
    ob_vec3 z = ob_normalize(ob_sub(vector_at(step, 0), vector_at(step, 3)), OB_AXIS_Z);
    ob_vec3 x = ob_normalize(ob_cross(vector_at(step, 6), z), ob_sideways(z));

    return ob_quat_from_axes(x, ob_cross(z, x), z);
}

// As in RenderMan: points slide along the second axis, so far that the first turns by the angle.
static ob_matrix skew(const ob_collada_step *step)
{
    ob_vec3 turning = vector_at(step, 1);
    ob_vec3 along = ob_normalize(vector_at(step, 4), OB_ZERO);
    ob_vec3 across = ob_add_scaled(turning, along, -ob_dot(turning, along));
    double before = ob_atan2(ob_dot(turning, along), ob_length(across));
    double after = before + radians(step->values[0]);
    ob_matrix matrix = OB_MATRIX_IDENTITY;

    if (fabs(ob_cos(before)) > 1e-6 && fabs(ob_cos(after)) > 1e-6) {
        double slope = ob_sin(after) / ob_cos(after) - ob_sin(before) / ob_cos(before);
        const float slide[3] = {along.x, along.y, along.z};

        across = ob_scale(ob_normalize(across, OB_ZERO), (float)slope);
        for (int row = 0; row < 3; row++) {
            matrix.m[row][0] += slide[row] * across.x;
            matrix.m[row][1] += slide[row] * across.y;
            matrix.m[row][2] += slide[row] * across.z;
        }
    }
    return matrix;
}

// False for the kinds that may shear.
static bool step_pose(const ob_collada_step *step, ob_transform *pose)
{
    *pose = OB_TRANSFORM_IDENTITY;
    switch (step->kind) {
    case OB_COLLADA_TRANSLATE:
        pose->position = vector_at(step, 0);
        return true;
    case OB_COLLADA_SCALE:
        pose->scale = vector_at(step, 0);
        return true;
    case OB_COLLADA_ROTATE:
        if (step->values[3] != 0 && ob_length(vector_at(step, 0)) > 1e-12f) {
            pose->rotation = ob_quat_about(ob_normalize(vector_at(step, 0), OB_AXIS_Y),
                                           radians(step->values[3]));
        }
        return true;
    case OB_COLLADA_LOOKAT:
        pose->position = vector_at(step, 0);
        pose->rotation = look(step);
        return true;
    default:
        return step->kind == OB_COLLADA_SKEW && step->values[0] == 0;
    }
}

ob_matrix ob_collada_stack_matrix(const ob_collada_stack *stack)
{
    ob_matrix product = OB_MATRIX_IDENTITY;

    for (uint32_t i = 0; i < stack->count; i++) {
        const ob_collada_step *step = &stack->steps[i];
        ob_transform pose;
        ob_matrix matrix = step_pose(step, &pose)          ? ob_matrix_from(&pose)
                           : step->kind == OB_COLLADA_SKEW ? skew(step)
                                                           : ob_collada_matrix(step->values);

        product = ob_matrix_mul(&product, &matrix);
    }
    return product;
}

ob_transform ob_collada_stack_pose(const ob_collada_stack *stack)
{
    ob_transform pose = OB_TRANSFORM_IDENTITY;

    for (uint32_t i = 0; i < stack->count; i++) {
        bool even = pose.scale.x == pose.scale.y && pose.scale.y == pose.scale.z;
        ob_transform step;

        if (!step_pose(&stack->steps[i], &step) ||
            !(even || ob_quat_equal(step.rotation, OB_QUAT_IDENTITY))) {
            ob_matrix matrix = ob_collada_stack_matrix(stack);

            return ob_matrix_decompose(&matrix);
        }
        pose.position = ob_transform_point(&pose, step.position);
        pose.rotation = ob_quat_mul(pose.rotation, step.rotation);
        pose.scale = ob_mul(pose.scale, step.scale);
    }
    pose.rotation = ob_quat_normalize(pose.rotation);
    return pose;
}

bool ob_collada_pose_finite(const ob_transform *pose)
{
    return isfinite(ob_length(pose->position) + ob_length(pose->scale) +
                    ob_quat_dot(pose->rotation, pose->rotation));
}

static ob_vec3 axis_of(int index)
{
    return (ob_vec3){index == 0, index == 1, index == 2};
}

// Matrices that were printed to three or four places are a little out of square.
bool ob_collada_shears(const ob_matrix *matrix)
{
    for (int i = 0; i < 3; i++) {
        ob_vec3 a = ob_matrix_direction(matrix, axis_of(i));
        ob_vec3 b = ob_matrix_direction(matrix, axis_of((i + 1) % 3));

        if (fabsf(ob_dot(a, b)) > 2e-3f * ob_length(a) * ob_length(b)) {
            return true;
        }
    }
    return false;
}

// Jacobi's way to the singular values: turn pairs of axes until their images are square.
ob_transform ob_collada_unshear(const ob_matrix *matrix, ob_quat *inner)
{
    ob_transform turn = OB_TRANSFORM_IDENTITY;

    for (int i = 0; i < 24; i++) {
        ob_vec3 a = ob_matrix_direction(matrix, ob_rotate(turn.rotation, axis_of((i + 1) % 3)));
        ob_vec3 b = ob_matrix_direction(matrix, ob_rotate(turn.rotation, axis_of((i + 2) % 3)));
        float excess = ob_dot(a, a) - ob_dot(b, b);
        double angle = ob_atan2(copysignf(2, excess) * ob_dot(a, b), fabsf(excess)) / 2;

        turn.rotation = ob_quat_mul(turn.rotation, ob_quat_about(axis_of(i % 3), angle));
        turn.rotation = ob_quat_normalize(turn.rotation);
    }

    ob_matrix turned = ob_matrix_from(&turn);
    ob_matrix square = ob_matrix_mul(matrix, &turned);
    *inner = ob_quat_inverse(turn.rotation);
    return ob_matrix_decompose(&square);
}
