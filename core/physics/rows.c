#include "physics/rows.h"

#include <assert.h>

// While it pushes, a rigid row gives way by this share of what its impulse alone would do. Rows
// that contradict each other then settle at a finite force.
#define RIGID_SOFTNESS 0.03f

enum {
    PUSHING_PASSES = 4,
    RELAXING_PASSES = 1
};

static ob_vec3 yield_of(const ob_mover *mover, ob_vec3 torque)
{
    const ob_vec3 *inertia = mover->inverse_inertia;

    return (ob_vec3){ob_dot(inertia[0], torque), ob_dot(inertia[1], torque),
                     ob_dot(inertia[2], torque)};
}

// The speed that `row` gains from a unit impulse of `cause`.
static inline float coupling(const ob_row *row, const ob_row *cause)
{
    float inverse_mass = row->movers[0]->inverse_mass + row->movers[1]->inverse_mass;

    return inverse_mass * ob_dot(row->linear, cause->linear) +
           ob_dot(row->angular[0], cause->yields[0]) + ob_dot(row->angular[1], cause->yields[1]);
}

void ob_row_weigh(ob_row *row)
{
    row->yields[0] = yield_of(row->movers[0], row->angular[0]);
    row->yields[1] = yield_of(row->movers[1], row->angular[1]);
    row->give = ob_max(coupling(row, row), 1e-30f);
}

void ob_row_decouple(ob_row *row, const ob_row *lock)
{
    float share = -coupling(row, lock) / lock->give;

    row->linear = ob_add_scaled(row->linear, lock->linear, share);
    row->angular[0] = ob_add_scaled(row->angular[0], lock->angular[0], share);
    row->angular[1] = ob_add_scaled(row->angular[1], lock->angular[1], share);
    row->push += share * lock->push;
}

static float recall(ob_rows *rows, uint64_t key)
{
    const ob_memory *memory = rows->assembly->memory;

    while (rows->recalled < memory->count && memory->items[rows->recalled].key < key) {
        rows->recalled++;
    }
    return rows->recalled < memory->count && memory->items[rows->recalled].key == key
               ? memory->items[rows->recalled].impulse
               : 0;
}

ob_row *ob_rows_add(ob_rows *rows, const ob_row *row, uint64_t key)
{
    assert(rows->count < rows->assembly->linkage->row_count);

    ob_row *added = &rows->items[rows->count++];

    *added = *row;
    added->key = key;
    added->impulse = recall(rows, key);
    return added;
}

static inline void apply(const ob_row *row, float impulse)
{
    ob_mover *first = row->movers[0];
    ob_mover *second = row->movers[1];

    first->velocity = ob_add_scaled(first->velocity, row->linear, -impulse * first->inverse_mass);
    first->spin = ob_add_scaled(first->spin, row->yields[0], -impulse);
    second->velocity = ob_add_scaled(second->velocity, row->linear, impulse * second->inverse_mass);
    second->spin = ob_add_scaled(second->spin, row->yields[1], impulse);
}

static inline float wanted_by(const ob_row *row)
{
    float unaided = ob_row_speed(row) - row->push - row->give * row->impulse;

    return (ob_clamp(unaided, row->least, row->most) - unaided) * row->gain;
}

static inline void set_impulse(ob_row *row, float impulse)
{
    if (impulse != row->impulse) {
        apply(row, impulse - row->impulse);
        row->impulse = impulse;
    }
}

// The two share one limit, so that friction is as strong in every direction.
static void solve_grip(ob_row *pair)
{
    float limit = pair->strength * pair[-1].impulse;
    float first = wanted_by(&pair[0]);
    float second = wanted_by(&pair[1]);
    float size = sqrtf(first * first + second * second);
    float share = size > limit ? limit / size : 1;

    set_impulse(&pair[0], share * first);
    set_impulse(&pair[1], share * second);
}

static void solve(const ob_rows *rows, int passes)
{
    for (int pass = 0; pass < passes; pass++) {
        for (ob_row *row = rows->items; row < rows->items + rows->count; row++) {
            if (row->type == OB_ROW_GRIP) {
                solve_grip(row++);
            } else {
                set_impulse(row, ob_clamp(wanted_by(row), -row->strength, row->strength));
            }
        }
    }
}

void ob_rows_push(const ob_rows *rows)
{
    for (ob_row *row = rows->items; row < rows->items + rows->count; row++) {
        float softness = row->type == OB_ROW_RIGID ? RIGID_SOFTNESS * row->give : row->softness;

        row->gain = 1 / (row->give + softness);
        apply(row, row->impulse);
    }
    solve(rows, PUSHING_PASSES);
}

void ob_rows_relax(const ob_rows *rows)
{
    ob_memory *memory = rows->assembly->memory;

    for (ob_row *row = rows->items; row < rows->items + rows->count; row++) {
        row->push = 0;
        row->gain = 1 / (row->give + row->softness);
    }
    solve(rows, RELAXING_PASSES);

    memory->count = 0;
    for (const ob_row *row = rows->items; row < rows->items + rows->count; row++) {
        if (row->impulse != 0) {
            memory->items[memory->count++] = (ob_impulse){row->key, row->impulse};
        }
    }
}
