// Sorts things so that neighbours in the list are neighbours in space.
#pragma once

#include "math/vec3.h"

#include <stdint.h>

typedef struct ob_site {
    ob_vec3 position;
    uint32_t index; // of the thing that is there; no two are the same
} ob_site;

// Afterwards, each run of 2^k sites that starts at a multiple of 2^k is a cell of a k-d tree.
void ob_order_by_place(ob_site *sites, uint32_t count);
