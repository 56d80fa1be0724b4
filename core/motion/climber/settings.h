// The climber's parameters.
#pragma once

#include "motion/climber/climber.h"

extern const ob_parameter ob_climber_parameters[];

bool ob_climber_compile(void *settings, ob_compiler *compiler);
