// The ways of filling a sketch. Those that give a bool fail only with an error.
#pragma once

#include "model/roles.h"
#include "motion/doll/sketch.h"

// human.c: sets `roles` to NULL if the model is no humanoid. `chosen` is as for ob_roles_find.
bool ob_sketch_find_roles(ob_sketch *sketch, const uint32_t *chosen, const ob_roles **roles);

// human.c and creature.c: a whole body, whose first piece is its root. It leaves out what is loose.
bool ob_sketch_human(ob_sketch *sketch, const ob_roles *roles);
bool ob_sketch_creature(ob_sketch *sketch);

// range.c: widens the pivots' limits to all that the model's clips do.
bool ob_sketch_widen_to_clips(ob_sketch *sketch);

// authored.c: the model's own rigid bodies and joints.

// Whether they hold the whole model together. `roles` is NULL for what is no humanoid.
bool ob_sketch_has_own_doll(const ob_sketch *sketch, const ob_roles *roles);

// Makes all that are joined to each other fall, with the root first.
void ob_sketch_own_doll(ob_sketch *sketch);

// Makes those swing that the file simulates, if their joints are `wanted`.
void ob_sketch_own_strands(ob_sketch *sketch, const bool *wanted);

// loose.c

// Marks the joints that the file swings, and says whether there are any.
bool ob_sketch_mark_own(const ob_sketch *sketch, bool *marks);

// Marks all joints that are under a marked one.
void ob_sketch_spread(const ob_sketch *sketch, bool *marks);

// Sets `loose` for what the file swings, and gives true; or else for what is named like hair.
bool ob_sketch_find_loose(ob_sketch *sketch);

// links.c

// The piece that is exactly that joint, and has no shape.
uint32_t ob_sketch_carrier(ob_sketch *sketch, uint32_t joint);

// Whether a bone that ends at `tail` is long enough to swing.
bool ob_sketch_has_length(const ob_sketch *sketch, uint32_t joint, ob_vec3 tail);

// A piece that swings about its joint by up to that angle, with no shape and no springs yet.
ob_pivot *ob_sketch_link(ob_sketch *sketch, uint32_t joint, ob_vec3 tail, float swing);

// `stiffness` is the acceleration that bends it by a radian, and `ratio` is 1 for critical damping.
void ob_pivot_spring(ob_pivot *pivot, ob_load load, float stiffness, float ratio);

// spring_bones.c
void ob_sketch_spring_bones(ob_sketch *sketch, const bool *wanted);

// strands.c: for the joints that are `derived`. They meet the first `body_count` pieces.
bool ob_sketch_strands(ob_sketch *sketch, const bool *derived, uint32_t body_count);
