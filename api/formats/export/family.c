#include "formats/export/family.h"

const ob_family *ob_rig_families(const ob_rig *rig, ob_arena *arena)
{
    ob_family *families = OB_ARENA_NEW(arena, ob_family, rig->joint_count + 1);

    for (uint32_t i = 0; families != NULL && i <= rig->joint_count; i++) {
        families[i].first_child = OB_NONE;
    }
    for (uint32_t i = rig->joint_count; families != NULL && i-- > 0;) {
        uint32_t parent = rig->joints[i].parent;
        ob_family *above = &families[parent == OB_NONE ? rig->joint_count : parent];

        families[i].next_sibling = above->first_child;
        above->first_child = i;
    }
    return families;
}
