// A point's weights, as other programs want them.
#pragma once

#include "model/model.h"

// The most that any point has.
uint32_t ob_weights_most(const ob_model *model);

// Whether some point has weight on no joint. A file needs one more joint for those.
bool ob_weights_need_anchor(const ob_model *model);

// Heaviest first, since many programs keep only four; each joint once; and summing to 1 as nearly
// as floats can. `sorted` has room for ob_weights_most. Gives their number.
uint32_t ob_weights_sort(const ob_rig *rig, uint32_t point, ob_influence *sorted);
