// Rotations, as unit quaternions.
#pragma once

#include "math/vec3.h"

typedef struct ob_quat {
    float x, y, z, w;
} ob_quat;

#define OB_QUAT_IDENTITY ((ob_quat){0, 0, 0, 1})

// First b, then a.
static inline ob_quat ob_quat_mul(ob_quat a, ob_quat b)
{
    return (ob_quat){
        a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
        a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
        a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
        a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
    };
}

static inline ob_quat ob_quat_inverse(ob_quat q)
{
    return (ob_quat){-q.x, -q.y, -q.z, q.w};
}

static inline float ob_quat_dot(ob_quat a, ob_quat b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

static inline bool ob_quat_equal(ob_quat a, ob_quat b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

static inline ob_vec3 ob_rotate(ob_quat q, ob_vec3 v)
{
    ob_vec3 axis = {q.x, q.y, q.z};
    ob_vec3 twice = ob_scale(ob_cross(axis, v), 2);

    return ob_add(ob_add_scaled(v, twice, q.w), ob_cross(axis, twice));
}

// The identity if `q` is too short to be a rotation.
ob_quat ob_quat_normalize(ob_quat q);

// By a small rotation vector.
static inline ob_quat ob_quat_turned(ob_quat rotation, ob_vec3 angle)
{
    ob_quat turn = {angle.x / 2, angle.y / 2, angle.z / 2, 1};

    return ob_quat_normalize(ob_quat_mul(turn, rotation));
}

// About a unit axis, anticlockwise as seen from its tip.
ob_quat ob_quat_about(ob_vec3 axis, double angle);

// The shortest turn from one unit vector to another. Opposites turn about the axis nearest +Y.
ob_quat ob_quat_between(ob_vec3 from, ob_vec3 to);

// Turns `q` the shortest way until its +Z is the unit vector `forward`.
ob_quat ob_quat_steer(ob_quat q, ob_vec3 forward);

// Points +Z along a unit vector, with +Y as upright as it can be.
ob_quat ob_quat_facing(ob_vec3 forward);

// Blends the short way round. The speed is even only over small turns.
ob_quat ob_quat_mix(ob_quat a, ob_quat b, float t);

// The same at an even speed, which costs more.
ob_quat ob_quat_slerp(ob_quat a, ob_quat b, float t);

// The turn that takes the axes to these, which are unit, at right angles and right-handed.
ob_quat ob_quat_from_axes(ob_vec3 x, ob_vec3 y, ob_vec3 z);
