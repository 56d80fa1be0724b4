#include "physics/rows.h"

#include <assert.h>

static ob_vec3 yield_of(const ob_mover *mover, ob_vec3 torque)
{
    const ob_vec3 *inertia = mover->inverse_inertia;

    return (ob_vec3){ob_dot(inertia[0], torque), ob_dot(inertia[1], torque),
                     ob_dot(inertia[2], torque)};
}

// The speed that `row` gains from a unit impulse of `cause`.
static float coupling(const ob_row *row, const ob_row *cause)
{
    float inverse_mass = row->movers[0]->inverse_mass + row->movers[1]->inverse_mass;

    return inverse_mass * ob_dot(row->linear, cause->linear) +
           ob_dot(row->angular[0], cause->yields[0]) + ob_dot(row->angular[1], cause->yields[1]);
}

void ob_row_decouple(ob_row *row, const ob_row *lock)
{
    float share = -coupling(row, lock) * lock->gain;

    row->linear = ob_add_scaled(row->linear, lock->linear, share);
    row->angular[0] = ob_add_scaled(row->angular[0], lock->angular[0], share);
    row->angular[1] = ob_add_scaled(row->angular[1], lock->angular[1], share);
    row->least += share * lock->least;
    row->most += share * lock->least;
}

const ob_row *ob_rows_add(ob_rows *rows, const ob_row *row)
{
    assert(rows->count < rows->capacity);

    ob_row *added = &rows->items[rows->count];

    *added = *row;
    added->yields[0] = yield_of(row->movers[0], row->angular[0]);
    added->yields[1] = yield_of(row->movers[1], row->angular[1]);
    added->give = coupling(added, added);
    if (!(added->give > 1e-30f && added->give < 1e30f)) {
        return NULL;
    }
    added->gain = 1 / (added->give + row->softness);
    rows->count++;
    return added;
}

static void solve_row(ob_row *row)
{
    ob_mover *first = row->movers[0];
    ob_mover *second = row->movers[1];
    float unaided = ob_row_speed(row) - row->give * row->impulse;
    float wanted = (ob_clamp(unaided, row->least, row->most) - unaided) * row->gain;
    float strength = row->load != NULL ? row->strength * row->load->impulse : row->strength;
    float impulse = ob_clamp(wanted, -strength, strength);
    float change = impulse - row->impulse;

    if (change == 0) {
        return;
    }
    row->impulse = impulse;
    first->velocity = ob_add_scaled(first->velocity, row->linear, -change * first->inverse_mass);
    first->spin = ob_add_scaled(first->spin, row->yields[0], -change);
    second->velocity = ob_add_scaled(second->velocity, row->linear, change * second->inverse_mass);
    second->spin = ob_add_scaled(second->spin, row->yields[1], change);
}

void ob_rows_solve(const ob_rows *rows, uint32_t passes)
{
    for (uint32_t pass = 0; pass < passes; pass++) {
        for (uint32_t i = 0; i < rows->count; i++) {
            solve_row(&rows->items[i]);
        }
    }
}
