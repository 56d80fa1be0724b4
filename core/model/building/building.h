// Makes a night-time building around any set of windows.
#pragma once

#include "model/model.h"
#include "model/windows.h"

// Walls pass through the windows, and each opening has a pane of the material "window-glow" set
// back in it, from which ghosts emerge. There is no ground. NULL if memory ran out.
const ob_model *ob_building_model(ob_arena *arena, const ob_windows *windows);
