// Finds a model's seams.
#pragma once

#include "model/model.h"

// For each point, the first one that is in the same place and that joints and morphs move alike.
// The result lives in `arena`. NULL if memory ran out.
uint32_t *ob_weld_points(const ob_model *model, float extent, ob_arena *arena);
