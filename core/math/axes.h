// Other programs' axes and units.
#pragma once

#include "base/error.h"
#include "math/transform.h"

#include <stdint.h>

// Their axis i is `signs[i]` times our axis `from[i]`, and our metre is `units` of theirs.
typedef struct ob_axes {
    int from[3];
    float signs[3];
    float units;
} ob_axes;

enum {
    OB_AXES_COUNT = 6
};

// Indexed alike. The names end with NULL, and the first is ours.
extern const char *const ob_axes_names[OB_AXES_COUNT + 1];
extern const ob_axes ob_axes_systems[OB_AXES_COUNT];

bool ob_axes_find(const char *name, uint32_t *index, ob_error *error);

// The system that leads back to ours.
ob_axes ob_axes_inverse(const ob_axes *axes);

// Whether it has the other handedness, so that triangles turn over.
bool ob_axes_mirror(const ob_axes *axes);

ob_vec3 ob_axes_point(const ob_axes *axes, ob_vec3 point);
ob_vec3 ob_axes_direction(const ob_axes *axes, ob_vec3 direction);
ob_quat ob_axes_rotation(const ob_axes *axes, ob_quat rotation);

// M T M^-1, where M is the matrix below.
ob_transform ob_axes_transform(const ob_axes *axes, const ob_transform *transform);
ob_matrix ob_axes_matrix(const ob_axes *axes);
