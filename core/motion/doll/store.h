// What is in a doll's store.
#pragma once

#include "motion/doll/doll.h"
#include "motion/doll/puppet.h"

// It is followed in memory by its puppet, and then by each joint's pose when it last tracked.
struct ob_doll {
    uint64_t surroundings; // a hash of what it lay among
    float still_for;       // seconds
};

static inline ob_puppet *ob_doll_puppet(const ob_doll *doll)
{
    return (ob_puppet *)(doll + 1);
}

static inline ob_transform *ob_doll_held(const ob_layout *layout, const ob_doll *doll)
{
    return (ob_transform *)((char *)ob_doll_puppet(doll) + ob_puppet_size(layout));
}
