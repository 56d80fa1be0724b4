// The automatic climber's choice of its next move.
#pragma once

#include "motion/climber/climber.h"

// The move's limb is OB_NONE if there is none to make.
ob_move ob_choose_move(const ob_climber *climber, ob_random *random);

// Whether both feet are on the ground that it started on.
bool ob_climber_stands(const ob_climber *self);
