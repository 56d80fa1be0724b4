// The climber's state, for checkpoints and for clients.
#pragma once

#include "motion/climber/climber.h"

void ob_climber_archive(const ob_climber *self, ob_archive *archive);
void ob_climber_report(const ob_climber *self, const ob_rig *rig, ob_report *report);
