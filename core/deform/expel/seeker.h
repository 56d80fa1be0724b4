// A point whose nearest exit is blocked, on its way to another.
#pragma once

#include "physics/solids.h"

enum {
    OB_WALL_LIMIT = 4
};

typedef struct ob_seeker {
    ob_vec3 origin;
    ob_vec3 place; // the best so far
    bool free;     // is that place
    bool exact;    // it is on a crease, and nothing that is much nearer has been seen
    float skin;    // a distance that rounding cannot hide

    // The solids that it has run into.
    const ob_solid *walls[OB_WALL_LIMIT];
    uint32_t wall_count;

    ob_vec3 guess;  // unit: where the way out is likely to be
    ob_vec3 across; // the crease that it expects there
} ob_seeker;

static inline float ob_skin_at(const ob_solid *solid, ob_vec3 place)
{
    float size = ob_vec3_largest(solid->center) + (isinf(solid->bound) ? 0 : solid->bound);

    return 1e-6f * ob_max(1, ob_max(size, ob_vec3_largest(place)));
}

// Each of these takes up to OB_BATCH seekers, and gives a seeker only a free place that is nearer.

// For those that are not exact and have several walls: the nearest place where the walls meet.
void ob_follow_creases(ob_solids solids, ob_seeker *seekers, uint32_t count);

// By trial and error, which works on any solids.
void ob_search_for_room(ob_solids solids, ob_seeker *seekers, uint32_t count);
