// Nearly always, a point's nearest exit is in the open, and that is all.
//
// Otherwise it leads into another solid, or into another part of a mesh that passes through itself.
// Going on from exit to exit can circle for ever, so such a point follows the crease, and searches
// if that fails.
#include "deform/expel/expel.h"

#include "deform/expel/seeker.h"

// A point that is no deeper than this only rests on the surface.
#define RESTING 1e-7f

// A place that is free if the exit is open: just off the surface, and clear of a triangle's edges,
// where its neighbour may lean over it.
static inline ob_vec3 doorstep(const ob_exit *way, float side)
{
    float skin = ob_skin_at(way->solid, way->position);
    ob_vec3 inward = ob_sub(way->middle, way->position);
    float share = 20 * skin / ob_max(ob_length(inward), 20 * skin);

    return ob_add_scaled(ob_add_scaled(way->position, inward, share), way->normal, side * skin);
}

// Clears `blocked` for those of the exits that have a free doorstep on that side, and turns their
// normals to it.
static void try_doorsteps(ob_solids solids, ob_exit *exits, uint32_t count, float side,
                          bool *blocked)
{
    bool inside[OB_BATCH];
    ob_batch places;

    places.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (blocked[i]) {
            ob_batch_add(&places, doorstep(&exits[i], side), i);
        }
    }
    ob_solids_contain(solids, &places, NULL, inside);
    for (uint32_t i = 0; i < places.count; i++) {
        ob_exit *way = &exits[places.tags[i]];

        blocked[places.tags[i]] = inside[i];
        way->normal = inside[i] ? way->normal : ob_scale(way->normal, side);
    }
}

// On a large mesh the doorstep is some way off, so the exit itself may still be in another solid.
static void try_thresholds(ob_solids solids, const ob_exit *exits, uint32_t count, bool *blocked)
{
    const ob_solid *owners[OB_BATCH];
    bool inside[OB_BATCH];
    ob_batch places;

    places.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (exits[i].solid != NULL && exits[i].solid->shell != NULL && !blocked[i]) {
            owners[places.count] = exits[i].solid;
            ob_batch_add(&places, ob_add_scaled(exits[i].position, exits[i].normal, 1e-5f), i);
        }
    }
    ob_solids_contain(solids, &places, owners, inside);
    for (uint32_t i = 0; i < places.count; i++) {
        blocked[places.tags[i]] = inside[i];
    }
}

// Between two solids, the way out is likely to be halfway between their normals.
static ob_seeker seeker_for(ob_vec3 origin, const ob_exit *first, const ob_exit *second)
{
    ob_vec3 other = second != NULL ? second->normal : OB_ZERO;
    ob_seeker one = {
        .origin = origin,
        .place = first->position,
        .skin = ob_skin_at(first->solid, origin),
        .walls = {first->solid},
        .wall_count = 1,
        .guess = ob_normalize(ob_add(first->normal, other), first->normal),
        .across = ob_sub(first->normal, other),
    };

    if (second != NULL && second->solid != first->solid) {
        one.walls[one.wall_count++] = second->solid;
        one.skin = ob_max(one.skin, ob_skin_at(second->solid, origin));
    }
    return one;
}

// `stuck` has the blocked exits, tagged with their points. Returns how many stay so.
static uint32_t seek_exits(ob_solids solids, const ob_batch *points, ob_batch *stuck,
                           ob_exit *exits)
{
    ob_seeker seekers[OB_BATCH];
    ob_exit onward[OB_BATCH];
    bool any = ob_solids_find_exits(solids, stuck, onward);
    uint32_t trapped = 0;

    for (uint32_t i = 0; i < stuck->count; i++) {
        seekers[i] = seeker_for(ob_batch_get(points, stuck->tags[i]), &exits[stuck->tags[i]],
                                any && onward[i].solid != NULL ? &onward[i] : NULL);
    }
    ob_follow_creases(solids, seekers, stuck->count);
    ob_search_for_room(solids, seekers, stuck->count);
    ob_follow_creases(solids, seekers, stuck->count);

    for (uint32_t i = 0; i < stuck->count; i++) {
        exits[stuck->tags[i]].position = seekers[i].place;
        trapped += !seekers[i].free;
    }
    return trapped;
}

uint32_t ob_solids_expel(ob_solids solids, ob_batch *points, ob_batch *moved)
{
    ob_exit exits[OB_BATCH];
    bool blocked[OB_BATCH];
    ob_batch stuck;

    moved->count = 0;
    if (!ob_solids_find_exits(solids, points, exits)) {
        return 0;
    }

    // Beside a sharp edge, a point may be in front of the triangle that it is nearest to.
    for (uint32_t i = 0; i < points->count; i++) {
        blocked[i] = exits[i].solid != NULL;
    }
    try_doorsteps(solids, exits, points->count, 1, blocked);
    try_doorsteps(solids, exits, points->count, -1, blocked);
    if (solids.count > 1) {
        try_thresholds(solids, exits, points->count, blocked);
    }

    stuck.count = 0;
    for (uint32_t i = 0; i < points->count; i++) {
        if (blocked[i]) {
            ob_batch_add(&stuck, ob_add_scaled(exits[i].position, exits[i].normal, 1e-5f), i);
        }
    }

    uint32_t trapped = stuck.count > 0 ? seek_exits(solids, points, &stuck, exits) : 0;
    for (uint32_t i = 0; i < points->count; i++) {
        if (exits[i].solid != NULL &&
            ob_vec3_largest(ob_sub(exits[i].position, ob_batch_get(points, i))) > RESTING) {
            ob_batch_add(moved, exits[i].position, i);
        }
    }
    return trapped;
}
