// Solids for models that are made by code. Each goes into the builder's present part, and shares
// the points that it has in common with earlier ones.
#pragma once

#include "model/builder.h"

enum {
    OB_FACE_LIMIT = 64 // corners of ob_build_face, and steps of a profile
};

// A circle about the Y axis of `turn`.
typedef struct ob_ring {
    ob_vec3 center;
    ob_quat turn;
    float radius; // 0: a pole
    uint32_t sides;
    ob_vec3 color;
    bool crease; // a hard edge runs along it
} ob_ring;

// A step of a lathe's profile.
typedef struct ob_step {
    float radius;
    float y;
    bool crease;
} ob_step;

static inline ob_transform ob_placed(ob_vec3 position, ob_quat rotation)
{
    return (ob_transform){position, rotation, {1, 1, 1}};
}

static inline ob_vec3 ob_grey(float value)
{
    return (ob_vec3){value, value, value};
}

// A flat polygon, anticlockwise as seen from outside. Without `colors` it is white.
void ob_build_face(ob_builder *builder, const ob_vec3 *positions, const ob_vec3 *colors,
                   uint32_t count);

// A skin over the rings, which faces outward where they follow each other along their +Y.
// Neighbours may differ in their number of sides.
void ob_build_tube(ob_builder *builder, const ob_transform *place, const ob_ring *rings,
                   uint32_t count);

// Turns the profile about Y. It faces outward where it rises.
void ob_build_lathe(ob_builder *builder, const ob_transform *place, const ob_step *profile,
                    uint32_t count, uint32_t sides);

// A sphere of radius 1, before `place` scales it.
void ob_build_ball(ob_builder *builder, const ob_transform *place, uint32_t sides);

// A box with hard edges and two opposite corners at `lower` and `upper`.
void ob_build_box(ob_builder *builder, const ob_transform *place, ob_vec3 lower, ob_vec3 upper,
                  ob_vec3 color);
