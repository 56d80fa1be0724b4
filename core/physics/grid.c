// A cell is twice as wide as the farthest that two overlapping centres can be apart. All that a
// sphere overlaps then lies in the eight cells around the nearest corner.
#include "physics/grid.h"

#include <string.h>

enum {
    LOOKS_LIMIT = 512
};

typedef struct cell {
    int32_t x, y, z;
} cell;

struct ob_grid_sphere {
    ob_vec3 center;
    float radius;
    uint32_t key;  // tells apart the cells that share a bucket
    uint32_t next; // in its bucket, counted from 1
    uint32_t id;
};

bool ob_grid_init(ob_grid *grid, ob_arena *arena, uint32_t capacity)
{
    uint32_t size = 16;

    while (size < 8 * (size_t)capacity) {
        size *= 2;
    }
    *grid = (ob_grid){
        .spheres = OB_ARENA_NEW(arena, struct ob_grid_sphere, capacity),
        .buckets = OB_ARENA_NEW(arena, uint32_t, size),
        .mask = size - 1,
    };
    return grid->spheres != NULL && grid->buckets != NULL;
}

void ob_grid_reset(ob_grid *grid, float largest_radius)
{
    if (grid->count > 0) {
        memset(grid->buckets, 0, ((size_t)grid->mask + 1) * sizeof *grid->buckets);
    }
    grid->count = 0;
    grid->cells_per_metre = 1 / ob_max(4 * largest_radius, 1e-6f);
}

static int32_t round_down(float value)
{
    float bounded = ob_clamp(value, -1e9f, 1e9f);
    int32_t whole = (int32_t)bounded;

    return whole - (bounded < (float)whole);
}

static cell cell_at(const ob_grid *grid, ob_vec3 point, float shift)
{
    ob_vec3 scaled = ob_scale(point, grid->cells_per_metre);

    return (cell){round_down(scaled.x + shift), round_down(scaled.y + shift),
                  round_down(scaled.z + shift)};
}

// Neighbours along X get neighbouring keys, and so share a cache line of buckets.
static uint32_t key_of(int32_t x, int32_t y, int32_t z)
{
    return (uint32_t)x + (uint32_t)y * 0x9E3779B1u + (uint32_t)z * 0x85EBCA77u;
}

void ob_grid_add(ob_grid *grid, ob_vec3 center, float radius, uint32_t id)
{
    cell home = cell_at(grid, center, 0);
    uint32_t key = key_of(home.x, home.y, home.z);
    uint32_t *bucket = &grid->buckets[key & grid->mask];

    grid->spheres[grid->count++] = (struct ob_grid_sphere){center, radius, key, *bucket, id};
    *bucket = grid->count;
}

uint32_t ob_grid_find(const ob_grid *grid, ob_vec3 center, float radius, uint32_t *ids,
                      uint32_t capacity)
{
    cell low = cell_at(grid, center, -0.5f);
    uint32_t found = 0;
    uint32_t looks = 0;

    for (int corner = 0; corner < 8; corner++) {
        uint32_t key =
            key_of(low.x + (corner & 1), low.y + (corner >> 1 & 1), low.z + (corner >> 2));

        for (uint32_t at = grid->buckets[key & grid->mask]; at != 0;) {
            const struct ob_grid_sphere *other = &grid->spheres[at - 1];
            ob_vec3 span = ob_sub(other->center, center);
            float touching = radius + other->radius;

            if (ob_dot(span, span) < touching * touching && other->key == key) {
                ids[found++] = other->id;
            }
            if (found == capacity || ++looks == LOOKS_LIMIT) {
                return found;
            }
            at = other->next;
        }
    }
    return found;
}
