// A hashed uniform grid of spheres, which can be asked while it is being filled.
#pragma once

#include "base/arena.h"
#include "math/vec3.h"

#include <stdint.h>

typedef struct ob_grid {
    struct ob_grid_sphere *spheres;
    uint32_t count;
    uint32_t *buckets; // each holds the latest of its spheres, counted from 1
    uint32_t mask;
    float cells_per_metre;
} ob_grid;

bool ob_grid_init(ob_grid *grid, ob_arena *arena, uint32_t capacity);

// Empties it. No sphere that is added or asked about may then be larger than `largest_radius`.
void ob_grid_reset(ob_grid *grid, float largest_radius);

void ob_grid_add(ob_grid *grid, ob_vec3 center, float radius, uint32_t id);

// The ids of up to `capacity` spheres that overlap this one, in an order that depends only on what
// was added. In a crush it gives up early, so that the time for each question has a bound.
uint32_t ob_grid_find(const ob_grid *grid, ob_vec3 center, float radius, uint32_t *ids,
                      uint32_t capacity);
