// The equations of one linkage, for one substep.
//
// The bodies have already moved at their old velocities. A row says what one relative speed should
// have been instead, and whatever the rows change in a velocity is then made up in the position. So
// this is the same correction of positions as the solver's others, but linear, which makes several
// passes cheap.
#pragma once

#include "physics/linkage.h"

// A body while its linkage is solved.
typedef struct ob_mover {
    ob_vec3 velocity;
    ob_vec3 spin;
    float inverse_mass;
    ob_vec3 inverse_inertia[3]; // in world space
    ob_solid solid;
} ob_mover;

// Its speed is linear . (velocity 1 - velocity 0) + angular[1] . spin 1 - angular[0] . spin 0.
typedef struct ob_row {
    ob_mover *movers[2];
    ob_vec3 linear;
    ob_vec3 angular[2];

    float least, most; // the speeds that satisfy it
    float softness;    // the speed by which it gives way to a unit impulse
    float strength;    // its largest impulse; with `load`, as a share of that row's
    const struct ob_row *load;

    // Derived.
    ob_vec3 yields[2]; // the spins that a unit impulse gives
    float give;        // the speed that it gives
    float gain;
    float impulse;
} ob_row;

typedef struct ob_rows {
    const ob_assembly *assembly;
    ob_mover *movers; // one for each member, and then one that stands still for all obstacles
    float h;

    ob_row *items;
    uint32_t count;
    uint32_t capacity;
} ob_rows;

// Of the second's speed against the first's along a unit direction, at the end of both arms.
static inline ob_row ob_row_along(ob_mover *first, ob_mover *second, ob_vec3 first_arm,
                                  ob_vec3 second_arm, ob_vec3 way)
{
    return (ob_row){
        .movers = {first, second},
        .linear = way,
        .angular = {ob_cross(first_arm, way), ob_cross(second_arm, way)},
        .strength = INFINITY,
    };
}

static inline ob_row ob_row_about(ob_mover *first, ob_mover *second, ob_vec3 axis)
{
    return (ob_row){.movers = {first, second}, .angular = {axis, axis}, .strength = INFINITY};
}

static inline float ob_row_speed(const ob_row *row)
{
    const ob_mover *first = row->movers[0];
    const ob_mover *second = row->movers[1];

    return ob_dot(row->linear, ob_sub(second->velocity, first->velocity)) +
           (ob_dot(row->angular[1], second->spin) - ob_dot(row->angular[0], first->spin));
}

// Rewrites the row so that it does not disturb `lock`, an earlier rigid row on the same movers
// with only one speed. Together they mean the same as before, but no longer undo each other.
void ob_row_decouple(ob_row *row, const ob_row *lock);

// There must be room. NULL if no impulse could change its speed.
const ob_row *ob_rows_add(ob_rows *rows, const ob_row *row);

void ob_rows_solve(const ob_rows *rows, uint32_t passes);
