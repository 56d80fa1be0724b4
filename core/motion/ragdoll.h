// `ragdoll`: what a path needs to know of a body that may fall.
#pragma once

#include "world/kind.h"

extern const ob_kind ob_ragdoll_kind;

// How much of its usual way the entity makes: from 0 while it lies limp, to 1 when it stands.
float ob_ragdoll_pace(const ob_entity *entity);
