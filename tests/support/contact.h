// What the tests of `collide` share.
#pragma once

#include "support/meshes.h"

// For a document: an entity `soft` that the colliders dent, and `rest`, the same with no deformer.
#define SOFT(fields, colliders, parameters)                                                      \
    "'rest': {" fields "}, 'soft': {" fields ", 'deformers': [{'type': 'collide', 'colliders': " \
    "[" colliders "]" parameters "}]}"

typedef struct pressed {
    mesh rest, soft;
} pressed;

pressed pressed_in(ob_scene *scene);

// The same, and destroys the scene.
pressed take_pressed(ob_scene *scene);

void pressed_free(pressed *self);

static inline double moved_by(const pressed *self, uint32_t point)
{
    return ob_distance(self->rest.points[point], self->soft.points[point]);
}

double furthest_move(const pressed *self);

// Between the points with the same index.
double furthest_apart(const mesh *a, const mesh *b);

bool same_bits(const mesh *a, const mesh *b);

// A field of what the mesh route says of the entity's first contact, and how many warnings it has.
double contact_of(ob_scene *scene, const char *name, const char *field);
int contact_warnings(ob_scene *scene, const char *name);

// The plan's, joined.
const char *warnings_of(const ob_scene *scene);
