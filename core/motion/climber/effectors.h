// What inputs do to the effectors, and what follows from where those are.
#pragma once

#include "motion/climber/trunk.h"

void ob_effectors_input(const ob_climber *self, const ob_input *input);

// If all the effectors that grip have gone far off together, takes the body there, and says so.
bool ob_effectors_fetch_body(const ob_climber *self);

// Once the body has moved for a tick.
void ob_effectors_follow(const ob_climber *self, const ob_bones *bones);
