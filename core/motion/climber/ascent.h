// The automatic climber: it moves one limb at a time, as a client would by its inputs.
#pragma once

#include "motion/climber/climber.h"

// One tick.
void ob_ascent_advance(const ob_climber *self, ob_random *random);

// Gives up the move that a limb is making, if it is making one.
void ob_ascent_interrupt(const ob_climber *self, ob_limb limb);

// After an edit, finds the holds that the limbs are on among the new ones.
void ob_ascent_retune(const ob_climber *self, ob_point_list former_holds);
