// With no grip left the climber falls, as a ragdoll that it keeps in its store, and later gets up.
#pragma once

#include "motion/climber/climber.h"

// Before anything else in a tick: lets go, or gets up. True if the limbs are its own to move.
bool ob_fall_advance(const ob_climber *self, ob_slot *slot);

// In place of the rigid body, while it has fallen as a ragdoll.
void ob_fall_submit(const ob_climber *self, ob_slot *slot);

// Brings the rigid body, and so the entity, to where the ragdoll is.
void ob_fall_follow(const ob_climber *self, const ob_slot *slot);

void ob_fall_animate(const ob_climber *self, const ob_slot *slot, const ob_pose *pose);
void ob_fall_retune(const ob_climber *self, ob_slot *slot, const ob_slot *former);

static inline bool ob_is_limp(const ob_climber *self)
{
    return self->state->fallen && self->settings->doll != NULL;
}
