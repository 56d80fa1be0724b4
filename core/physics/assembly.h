// One substep of a linkage: its joints, and its contacts with itself and with obstacles.
#pragma once

#include "physics/obstacle.h"
#include "physics/rows.h"

// What the solver lends to each assembly in turn.
typedef struct ob_bench {
    const ob_obstacle *obstacles;
    uint32_t obstacle_count;
    ob_mover *movers; // for the largest linkage, and one more
    ob_row *rows;
} ob_bench;

// How many rows it may use. Contacts that find no room in them are missed for that substep.
uint32_t ob_linkage_row_count(const ob_linkage *linkage);

// `left` is how many seconds of the tick are still to come after this substep.
void ob_assembly_solve(const ob_assembly *assembly, ob_body *bodies, const ob_bench *bench, float h,
                       float left);
