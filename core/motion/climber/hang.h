// Four effectors, and whether a body can hang between them. This is all that planning knows of it.
//
// Points are in the space of an upright body that is where the real one is: +X is to its left, +Y
// up the wall and +Z into it.
#pragma once

#include "motion/climber/climber.h"

typedef struct ob_hang {
    const ob_climber *climber;
    ob_transform space; // to the world's
    bool strained;      // it will fold and stretch as far as a person can
    float depth;        // the largest z that the body may have

    bool counts[OB_LIMB_COUNT];
    ob_vec3 ends[OB_LIMB_COUNT];
    ob_vec3 roots[OB_LIMB_COUNT]; // from the centre of mass
    ob_vec3 easy[OB_LIMB_COUNT];  // from there to where the end is most at ease
} ob_hang;

// Of the limbs that grip now, but for one that an input has put out of reach.
ob_hang ob_hang_of(const ob_climber *climber);

// Where the body is most at ease between the limbs that count, leaving out `but` (or OB_NONE).
ob_vec3 ob_hang_middle(const ob_hang *self, uint32_t but);

// The place nearest to `lift` above that from which every limb can reach. False if there is none,
// or if the limbs would be cramped or crossed there.
bool ob_hang_fit(const ob_hang *self, float lift, ob_vec3 *centre);

static inline float ob_hang_side(const ob_hang *self, ob_limb limb)
{
    return self->roots[limb].x < 0 ? -1 : 1;
}

static inline ob_vec3 ob_hang_point(const ob_hang *self, ob_vec3 world)
{
    return ob_rotate(ob_quat_inverse(self->space.rotation), ob_sub(world, self->space.position));
}
