// What the ways of finding a humanoid's joints share.
#pragma once

#include "model/roles.h"

typedef struct ob_role_search {
    const ob_model *model;
    const ob_joint *joints;
    uint32_t count;

    // For each joint.
    ob_vec3 *places;
    float *skin;      // the sum of its weights
    float *carried;   // the same, with those of the joints below it
    ob_vec3 *centres; // the sum of the points that it carries, each times its weight

    uint32_t found[OB_ROLE_COUNT]; // OB_NONE until then
} ob_role_search;

// Each fills in only roles that are still open. False if memory ran out.
bool ob_roles_by_name(ob_role_search *search, ob_arena *arena);
void ob_limbs_by_shape(ob_role_search *search);

// Derives all the rest from the roles that were found. False if memory ran out.
bool ob_roles_complete(ob_roles *roles, const ob_role_search *search, ob_arena *arena);

// Which digit a joint's name or role says that it is a part of, or OB_NONE.
uint32_t ob_digit_by_name(const ob_joint *joint);

static inline uint32_t *ob_found_limb(ob_role_search *search, ob_limb limb)
{
    return &search->found[limb * OB_LIMB_PARTS];
}

// From a joint to the middle of the skin that it carries; zero if there is none.
static inline ob_vec3 ob_toward_skin(const ob_role_search *search, uint32_t joint)
{
    float weight = search->carried[joint];

    return weight > 0 ? ob_sub(ob_scale(search->centres[joint], 1 / weight), search->places[joint])
                      : OB_ZERO;
}

static inline ob_vec3 ob_found_place(const ob_role_search *search, ob_limb limb, ob_limb_part part)
{
    return search->places[search->found[limb * OB_LIMB_PARTS + part]];
}

// Halfway between a left limb's joint and the right one's.
static inline ob_vec3 ob_between_limbs(const ob_role_search *search, ob_limb left,
                                       ob_limb_part part)
{
    return ob_mix(ob_found_place(search, left, part), ob_found_place(search, left + 1, part), 0.5f);
}
