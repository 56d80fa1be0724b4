// Takes points out of solids.
#pragma once

#include "physics/solids.h"

// Fills `moved` with those of the points that are inside any solid, each at the nearest place that
// is outside them all, and tagged with its index in `points`. Returns for how many it found no such
// place. Those only leave the solid that they are deepest in.
uint32_t ob_solids_expel(ob_solids solids, ob_batch *points, ob_batch *moved);
