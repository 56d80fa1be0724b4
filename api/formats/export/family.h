// A skeleton's joints, from the top down.
#pragma once

#include "model/rig.h"

typedef struct ob_family {
    uint32_t first_child; // or OB_NONE
    uint32_t next_sibling;
} ob_family;

// One for each joint, and a last one whose children are the roots. NULL if memory ran out.
const ob_family *ob_rig_families(const ob_rig *rig, ob_arena *arena);
