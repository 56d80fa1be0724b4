// What is in a doll's store.
#pragma once

#include "motion/doll/doll.h"
#include "motion/doll/puppet.h"

// Where a body was when the doll last moved.
typedef struct ob_spot {
    ob_vec3 position;
    ob_quat rotation;
} ob_spot;

// It is followed by its puppet, a spot for each body, and each joint's pose when it last tracked.
struct ob_doll {
    uint64_t surroundings; // a hash of what it lay among
    ob_quat tumble;  // from the animation's root to its own, with the sign that it has come to by
                     // turning
    float still_for; // seconds
};

static inline ob_puppet *ob_doll_puppet(const ob_doll *doll)
{
    return (ob_puppet *)(doll + 1);
}

static inline ob_spot *ob_doll_spots(const ob_layout *layout, const ob_doll *doll)
{
    return (ob_spot *)((char *)ob_doll_puppet(doll) + ob_puppet_size(layout));
}

static inline ob_transform *ob_doll_held(const ob_layout *layout, const ob_doll *doll)
{
    return (ob_transform *)(ob_doll_spots(layout, doll) + layout->linkage.member_count);
}
