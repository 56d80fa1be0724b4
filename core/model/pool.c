#include "model/pool.h"

#include "base/hash.h"

#include <stdlib.h>

struct ob_pool_slot {
    uint32_t hash;
    uint32_t number; // the item's index plus 1; 0 in an empty slot
};

static uint32_t hash_words(const char *item, size_t size)
{
    uint64_t hash = OB_HASH_START;

    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t word;

        memcpy(&word, item + at, sizeof word);
        hash = (hash ^ hash >> 32 ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return (uint32_t)ob_hash_mix(hash);
}

static bool grow(ob_pool *pool, size_t item_count)
{
    uint32_t count = 64;

    while (count < 2 * item_count) {
        count *= 2;
    }

    struct ob_pool_slot *slots = calloc(count, sizeof *slots);
    if (slots == NULL) {
        return false;
    }
    for (uint32_t i = 0; i < pool->slot_count; i++) {
        if (pool->slots[i].number == 0) {
            continue;
        }

        uint32_t at = pool->slots[i].hash & (count - 1);
        while (slots[at].number != 0) {
            at = (at + 1) & (count - 1);
        }
        slots[at] = pool->slots[i];
    }
    free(pool->slots);
    pool->slots = slots;
    pool->slot_count = count;
    return true;
}

uint32_t ob_pool_add(ob_pool *pool, const void *item, size_t size)
{
    size_t count = pool->items.size / size;
    bool crowded = 4 * count >= 3 * (size_t)pool->slot_count;

    if (pool->items.failed || count >= 1u << 30 || (crowded && !grow(pool, count))) {
        pool->items.failed = true;
        return OB_NONE;
    }

    uint32_t hash = hash_words(item, size);
    uint32_t mask = pool->slot_count - 1;
    uint32_t at = hash & mask;

    for (; pool->slots[at].number != 0; at = (at + 1) & mask) {
        uint32_t index = pool->slots[at].number - 1;

        if (pool->slots[at].hash == hash &&
            memcmp(pool->items.data + index * size, item, size) == 0) {
            return index;
        }
    }

    ob_buffer_append(&pool->items, item, size);
    if (pool->items.failed) {
        return OB_NONE;
    }
    pool->slots[at] = (struct ob_pool_slot){hash, (uint32_t)count + 1};
    return (uint32_t)count;
}

void ob_pool_free(ob_pool *pool)
{
    ob_buffer_free(&pool->items);
    free(pool->slots);
    *pool = (ob_pool){0};
}
