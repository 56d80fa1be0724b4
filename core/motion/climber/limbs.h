// Puts the wrists and ankles on their effectors, with the limbs bent as a person's are.
#pragma once

#include "motion/climber/trunk.h"

// Completes `bones`, whose trunk is shaped. Returns how far the hand is twisted against the
// forearm, in radians; 0 for a leg.
float ob_limb_shape(const ob_climber *self, ob_bones *bones, ob_limb which);

bool ob_limb_reaches(const ob_climber *self, const ob_bones *bones, ob_limb which);
