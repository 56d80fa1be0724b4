// From the climber's few bones to the joints of its model.
#pragma once

#include "motion/climber/climber.h"

// Joints that the climber has no use for stay as they are in `pose`. Uses `pose->joints` as
// scratch.
void ob_skeleton_pose(const ob_climber *self, const ob_rig *rig, const ob_pose *pose);
