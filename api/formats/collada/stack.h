// A node's stack of transforms, each applied in the space of the one before.
#pragma once

#include "formats/collada/document.h"

typedef enum ob_collada_step_kind {
    OB_COLLADA_MATRIX,
    OB_COLLADA_TRANSLATE,
    OB_COLLADA_ROTATE,
    OB_COLLADA_SCALE,
    OB_COLLADA_LOOKAT,
    OB_COLLADA_SKEW,
} ob_collada_step_kind;

typedef struct ob_collada_step {
    ob_collada_step_kind kind;
    const char *sid;
    uint32_t width;
    float values[16];
} ob_collada_step;

typedef struct ob_collada_stack {
    ob_collada_step *steps;
    uint32_t count;
} ob_collada_stack;

bool ob_collada_stack_read(ob_collada *dae, const ob_xml *node, ob_collada_stack *stack);

ob_matrix ob_collada_stack_matrix(const ob_collada_stack *stack);

// The same without its shear. Where the stack allows, scales keep their signs and a scale of 0
// keeps the turn, which a matrix would forget.
ob_transform ob_collada_stack_pose(const ob_collada_stack *stack);

bool ob_collada_pose_finite(const ob_transform *pose);

bool ob_collada_shears(const ob_matrix *matrix);

// Any matrix is a turn, `inner`, and then a transform without shear, which this gives.
ob_transform ob_collada_unshear(const ob_matrix *matrix, ob_quat *inner);
