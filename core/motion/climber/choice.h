// The automatic climber's choice of its next move.
#pragma once

#include "motion/climber/climber.h"

// The move's limb is OB_NONE if there is none to make.
ob_move ob_choose_move(const ob_climber *self, ob_random *random);

// Where the wrist or ankle is when it is on a hold.
ob_vec3 ob_end_on_hold(const ob_climber *self, ob_limb limb, ob_vec3 hold);
