// A handful of points that are asked about together. It is small enough for the stack and the
// nearest cache. Queries are quickest when neighbours in it are neighbours in space.
#pragma once

#include "math/bounds.h"
#include "math/points.h"

enum {
    OB_BATCH = 256
};

// Only `count` needs setting before it is filled.
typedef struct ob_batch {
    uint32_t count;
    _Alignas(64) float x[OB_BATCH], y[OB_BATCH], z[OB_BATCH];
    uint32_t tags[OB_BATCH]; // for whoever fills it, to tell where each point came from
} ob_batch;

static inline ob_vec3 ob_batch_get(const ob_batch *batch, uint32_t index)
{
    return (ob_vec3){batch->x[index], batch->y[index], batch->z[index]};
}

static inline void ob_batch_set(ob_batch *batch, uint32_t index, ob_vec3 point)
{
    batch->x[index] = point.x;
    batch->y[index] = point.y;
    batch->z[index] = point.z;
}

static inline void ob_batch_add(ob_batch *batch, ob_vec3 point, uint32_t tag)
{
    ob_batch_set(batch, batch->count, point);
    batch->tags[batch->count++] = tag;
}

// Repeats the last point up to the end of its block, which kernels need.
static inline void ob_batch_pad(ob_batch *batch)
{
    for (uint32_t i = batch->count; i % OB_BLOCK != 0; i++) {
        ob_batch_set(batch, i, ob_batch_get(batch, i - 1));
    }
}
