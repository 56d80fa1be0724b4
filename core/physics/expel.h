// Takes points out of solids.
#pragma once

#include "physics/solids.h"

// Fills `moved` with those of the points that are inside any solid, each at the nearest place that
// is outside them all, and tagged with its index in `points`. Where the solids leave no room at
// all, that is the nearest place outside the one that it is deepest in.
void ob_solids_expel(ob_solids solids, ob_batch *points, ob_batch *moved);
