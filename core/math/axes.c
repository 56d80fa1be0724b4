#include "math/axes.h"

#include <string.h>

const char *const ob_axes_names[] = {"gltf", "unity", "unreal", "blender", "maya", "directx", NULL};

const ob_axes ob_axes_systems[] = {
    {{0, 1, 2}, {1, 1, 1}, 1},   // gltf
    {{0, 1, 2}, {-1, 1, 1}, 1},  // unity
    {{0, 2, 1}, {1, 1, 1}, 100}, // unreal
    {{0, 2, 1}, {1, -1, 1}, 1},  // blender
    {{0, 1, 2}, {1, 1, 1}, 100}, // maya
    {{0, 1, 2}, {1, 1, -1}, 1},  // directx
};

bool ob_axes_find(const char *name, uint32_t *index, ob_error *error)
{
    for (*index = 0; *index < OB_AXES_COUNT; ++*index) {
        if (strcmp(name, ob_axes_names[*index]) == 0) {
            return true;
        }
    }
    return ob_fail(error, OB_INVALID_VALUE,
                   "\"axes\" must be gltf, unity, unreal, blender, maya or directx, not \"%s\".",
                   name);
}

ob_axes ob_axes_inverse(const ob_axes *axes)
{
    ob_axes inverse = {.units = 1 / axes->units};

    for (int i = 0; i < 3; i++) {
        inverse.from[axes->from[i]] = i;
        inverse.signs[axes->from[i]] = axes->signs[i];
    }
    return inverse;
}

bool ob_axes_mirror(const ob_axes *axes)
{
    bool swapped = axes->from[1] != (axes->from[0] + 1) % 3;

    return swapped != (axes->signs[0] * axes->signs[1] * axes->signs[2] < 0);
}

static ob_vec3 reorder(const ob_axes *axes, ob_vec3 v)
{
    const float ours[3] = {v.x, v.y, v.z};

    return (ob_vec3){ours[axes->from[0]], ours[axes->from[1]], ours[axes->from[2]]};
}

ob_vec3 ob_axes_direction(const ob_axes *axes, ob_vec3 direction)
{
    return ob_mul(reorder(axes, direction),
                  (ob_vec3){axes->signs[0], axes->signs[1], axes->signs[2]});
}

ob_vec3 ob_axes_point(const ob_axes *axes, ob_vec3 point)
{
    return ob_scale(ob_axes_direction(axes, point), axes->units);
}

// A mirror takes the axis along, and reverses the turn about it.
ob_quat ob_axes_rotation(const ob_axes *axes, ob_quat rotation)
{
    ob_vec3 axis = ob_axes_direction(axes, (ob_vec3){rotation.x, rotation.y, rotation.z});

    axis = ob_scale(axis, ob_axes_mirror(axes) ? -1 : 1);
    return (ob_quat){axis.x, axis.y, axis.z, rotation.w};
}

ob_transform ob_axes_transform(const ob_axes *axes, const ob_transform *transform)
{
    return (ob_transform){
        .position = ob_axes_point(axes, transform->position),
        .rotation = ob_axes_rotation(axes, transform->rotation),
        .scale = reorder(axes, transform->scale),
    };
}

ob_matrix ob_axes_matrix(const ob_axes *axes)
{
    ob_matrix matrix = {{{0}}};

    for (int i = 0; i < 3; i++) {
        matrix.m[i][axes->from[i]] = axes->signs[i] * axes->units;
    }
    return matrix;
}
