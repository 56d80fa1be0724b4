// The equations of one linkage, for one substep.
//
// The bodies have already moved at their old velocities. A row says what one relative speed should
// have been instead, and whatever the rows change in a velocity is then made up in the position.
// The rows are linear, so a pass over them is cheap.
//
// A few passes cannot carry a body's weight through a wrist, so each row starts from the impulse
// that it ended with last time. That is stable only if errors are put right gently. As in Box2D,
// rows first push against their errors like stiff springs, and once the positions have had the
// benefit, the rows are relaxed so that the push does not stay in the velocities.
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

typedef enum ob_row_type {
    OB_ROW_RIGID,
    OB_ROW_YIELDING, // by its own `softness` or `strength`
    OB_ROW_GRIP,     // one of two for the friction of the row before them; `strength` is its ratio
} ob_row_type;

// Its speed is linear . (velocity 1 - velocity 0) + angular[1] . spin 1 - angular[0] . spin 0.
typedef struct ob_row {
    ob_mover *movers[2];
    ob_vec3 linear;
    ob_vec3 angular[2];

    ob_row_type type;
    float least, most; // the speeds that satisfy it
    float push;        // added to both, to put an error right
    float softness;    // the speed by which it gives way to a unit impulse
    float strength;    // its largest impulse
    uint64_t key;      // tells it from the others; they are added in rising order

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
    uint32_t recalled; // how far it has read in the assembly's memory
} ob_rows;

// Of the second's speed against the first's along a unit direction, at the end of both arms.
static inline void ob_row_along(ob_row *row, ob_vec3 first_arm, ob_vec3 second_arm, ob_vec3 way)
{
    row->linear = way;
    row->angular[0] = ob_cross(first_arm, way);
    row->angular[1] = ob_cross(second_arm, way);
}

static inline float ob_row_speed(const ob_row *row)
{
    const ob_mover *first = row->movers[0];
    const ob_mover *second = row->movers[1];

    return ob_dot(row->linear, ob_sub(second->velocity, first->velocity)) +
           (ob_dot(row->angular[1], second->spin) - ob_dot(row->angular[0], first->spin));
}

// The speed at which a rigid row should undo that error, which is no more than `limit`.
static inline float ob_push_against(float error, float limit)
{
    const float rate = 40; // a second

    return ob_clamp(-rate * error, -limit, limit);
}

// Sets `give` and `yields`, for the movers and directions that it has.
void ob_row_weigh(ob_row *row);

// Rewrites the row so that it does not disturb `lock`, an earlier rigid row on the same movers
// whose only speed is 0. Together they mean the same as before, but no longer undo each other.
void ob_row_decouple(ob_row *row, const ob_row *lock);

// For a row that is weighed. There must be room.
ob_row *ob_rows_add(ob_rows *rows, const ob_row *row, uint64_t key);

// The two stages. The second one also stores the impulses in the assembly's memory.
void ob_rows_push(const ob_rows *rows);
void ob_rows_relax(const ob_rows *rows);
