// `cleaner`: what a ghost needs to know of the vacuum cleaners.
#pragma once

#include "world/kind.h"

extern const ob_kind ob_cleaner_kind;

// The nearest cleaner that is on and has the ghost in its cone, or NULL.
ob_entity *ob_cleaner_catching(const ob_world *world, const ob_entity *ghost, ob_vec3 position);

// NULL if the entity with that id is gone, or is no longer a cleaner.
ob_entity *ob_cleaner_find(const ob_world *world, uint32_t id);

// The rest take a cleaner as `entity`.

// The seconds from a capture to the swallow.
float ob_cleaner_duration(const ob_entity *entity);

// Where a ghost that was caught at `caught` is, at the fraction `t` of the way in. In world space.
ob_vec3 ob_cleaner_spiral(const ob_entity *entity, ob_vec3 caught, double t);

void ob_cleaner_swallow(ob_world *world, ob_entity *entity, const ob_entity *ghost);
