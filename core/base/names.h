// A map from names to indices, of a capacity that is fixed when it is made.
#pragma once

#include "base/arena.h"

#include <stdint.h>

// The index of nothing.
#define OB_NONE UINT32_MAX

typedef struct ob_names {
    struct ob_name_slot *slots;
    uint32_t mask;
} ob_names;

bool ob_names_init(ob_names *names, ob_arena *arena, size_t capacity);

// Borrows `name`. False if it is there already, and then nothing changes.
bool ob_names_add(ob_names *names, const char *name, uint32_t index);

// OB_NONE if the name is not there. A zeroed map is empty.
uint32_t ob_names_find(const ob_names *names, const char *name);
