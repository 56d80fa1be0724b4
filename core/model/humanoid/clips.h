// The humanoid's clips. Each is a loop, made from a function of its phase, from 0 to 1.
#pragma once

#include "model/humanoid/figure.h"

#define OB_WALK_SECONDS 1.0f
#define OB_WALK_SPEED 1.2f // at which the ground passes under the feet, in m/s

// The left heel strikes at phase 0, and the right at 0.5.
void ob_human_walk(ob_figure *figure, float phase);

// The same, with the feet lifted clear of snow.
void ob_human_trudge(ob_figure *figure, float phase);

// Adds "walk", "idle", "wave" and "trudge" to a draft that has the skeleton.
void ob_human_clips(ob_draft *draft);
