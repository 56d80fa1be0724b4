// The solver's search for what may touch.
#pragma once

#include "physics/solver.h"

// The most pairs that one body adds. Equal spheres cannot pack so tightly as to need more.
enum {
    OB_BODY_PAIR_LIMIT = 24,
    OB_OBSTACLE_PAIR_LIMIT = 8
};

// Fills the solver's lists of pairs for the next `seconds`, and finds room for arriving bodies.
void ob_find_pairs(ob_solver *solver, float seconds);
