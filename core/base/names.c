#include "base/names.h"

#include "base/hash.h"

#include <string.h>

struct ob_name_slot {
    const char *name;
    uint32_t index;
};

bool ob_names_init(ob_names *names, ob_arena *arena, size_t capacity)
{
    size_t size = 4;

    while (size < 2 * capacity) {
        size *= 2;
    }
    names->slots = OB_ARENA_NEW(arena, struct ob_name_slot, size);
    names->mask = (uint32_t)(size - 1);
    return names->slots != NULL;
}

// The slot that holds `name`, or else the empty one where it belongs.
static struct ob_name_slot *probe(const ob_names *names, const char *name)
{
    uint32_t at = (uint32_t)ob_hash_mix(ob_hash_text(name)) & names->mask;

    while (names->slots[at].name != NULL && strcmp(names->slots[at].name, name) != 0) {
        at = (at + 1) & names->mask;
    }
    return &names->slots[at];
}

bool ob_names_add(ob_names *names, const char *name, uint32_t index)
{
    struct ob_name_slot *slot = probe(names, name);

    if (slot->name != NULL) {
        return false;
    }
    *slot = (struct ob_name_slot){name, index};
    return true;
}

uint32_t ob_names_find(const ob_names *names, const char *name)
{
    if (names->slots == NULL) {
        return OB_NONE;
    }

    const struct ob_name_slot *slot = probe(names, name);
    return slot->name != NULL ? slot->index : OB_NONE;
}
