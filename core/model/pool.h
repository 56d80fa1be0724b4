// A growing array of items of one size, in which equal items are kept once. Start from `{0}`.
#pragma once

#include "base/buffer.h"
#include "base/names.h"

typedef struct ob_pool {
    ob_buffer items; // `failed` is set when memory runs out
    struct ob_pool_slot *slots;
    uint32_t slot_count; // 0, or a power of two
} ob_pool;

// The index of the item with these bytes, which is added if it is new. `size` is a multiple of 4,
// and an item has no padding. OB_NONE if memory ran out.
uint32_t ob_pool_add(ob_pool *pool, const void *item, size_t size);

void ob_pool_free(ob_pool *pool);
