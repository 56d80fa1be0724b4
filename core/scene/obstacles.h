// Hands the entities' colliders to the solver, with how they are moving.
#pragma once

#include "world/world.h"

// Before anything moves in a tick.
void ob_note_obstacles(ob_world *world);

// Once every entity is placed.
void ob_submit_obstacles(ob_world *world);
