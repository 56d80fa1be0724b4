#include "physics/pivot.h"

#include "physics/angles.h"

// A joint that finds itself out of place comes back no faster than this, and so does not fling its
// bodies apart. In metres and radians a second.
#define SHIFT_RECOVERY 3.0f
#define TURN_RECOVERY 4.0f

// A limit that is further off, in radians, will not be reached within a substep.
#define TURN_MARGIN 0.2f

// Keys, within a pivot's: a lock for each freedom, and then a spring, a friction and a limit.
enum {
    KEYS_PER_FREEDOM = 3,
    KEYS_PER_PIVOT = 6 + 6 * KEYS_PER_FREEDOM
};

// One freedom, as it was when the substep began.
typedef struct axis {
    ob_freedom freedom;
    ob_row row;
    float value;
    float recovery;
    float margin;
} axis;

typedef struct joint {
    ob_rows *rows;
    axis axes[6];
    const ob_row *locks[6];
    uint32_t lock_count;
} joint;

static bool is_locked(const ob_freedom *freedom)
{
    return freedom->low == freedom->high;
}

static bool is_sprung(const ob_freedom *freedom)
{
    return freedom->stiffness > 0 || freedom->damping > 0;
}

static uint32_t row_count(const ob_freedom *freedom)
{
    return is_locked(freedom) ? 1 : KEYS_PER_FREEDOM;
}

uint32_t ob_pivot_row_count(const ob_pivot *pivot)
{
    uint32_t count = 0;

    for (int i = 0; i < 3; i++) {
        count += row_count(&pivot->shifts[i]) + row_count(&pivot->turns[i]);
    }
    return count;
}

static ob_freedom scaled_shift(const ob_freedom *shift, float size)
{
    return (ob_freedom){
        .low = ob_min(shift->low * size, shift->high * size),
        .high = ob_max(shift->low * size, shift->high * size),
        .rest = shift->rest * size,
        .stiffness = shift->stiffness / fabsf(size),
        .damping = shift->damping / sqrtf(fabsf(size)),
        .friction = shift->friction,
    };
}

static ob_freedom scaled_turn(ob_freedom turn, float size)
{
    turn.stiffness *= size;
    turn.damping *= size * sqrtf(size);
    turn.friction *= size;
    return turn;
}

static void begin_row(ob_row *row, ob_mover *first, ob_mover *second)
{
    row->movers[0] = first;
    row->movers[1] = second;
    row->type = OB_ROW_RIGID;
    row->least = 0;
    row->most = 0;
    row->push = 0;
    row->softness = 0;
    row->strength = INFINITY;
}

static void measure(joint *self, const ob_pivot *pivot, const ob_mount *mount)
{
    const ob_vec3 units[] = {OB_AXIS_X, OB_AXIS_Y, OB_AXIS_Z};
    float size = self->rows->assembly->size;
    ob_mover *first = &self->rows->movers[pivot->members[0]];
    ob_mover *second = &self->rows->movers[pivot->members[1]];
    ob_quat frame = ob_quat_mul(first->solid.rotation, mount->frame);
    ob_quat other = ob_quat_mul(second->solid.rotation, pivot->mounts[1].frame);
    ob_bearing bearing = ob_bearing_of(ob_quat_mul(ob_quat_inverse(frame), other), pivot->angles);

    ob_vec3 arm = ob_rotate(second->solid.rotation, ob_scale(pivot->mounts[1].anchor, size));
    ob_vec3 reach = ob_add(ob_sub(second->solid.center, first->solid.center), arm);
    ob_vec3 gap = ob_sub(reach, ob_rotate(first->solid.rotation, ob_scale(mount->anchor, size)));

    for (int i = 0; i < 3; i++) {
        axis *shift = &self->axes[i];
        axis *turn = &self->axes[3 + i];
        ob_vec3 way = ob_rotate(frame, units[i]);

        begin_row(&shift->row, first, second);
        ob_row_along(&shift->row, reach, arm, way);
        shift->freedom = scaled_shift(&pivot->shifts[i], size);
        shift->value = ob_dot(gap, way) - ob_row_speed(&shift->row) * self->rows->h;
        shift->recovery = SHIFT_RECOVERY;
        shift->margin = TURN_MARGIN * second->solid.bound;

        begin_row(&turn->row, first, second);
        turn->row.linear = OB_ZERO;
        turn->row.angular[0] = ob_rotate(frame, bearing.axes[i]);
        turn->row.angular[1] = turn->row.angular[0];
        turn->freedom = scaled_turn(pivot->turns[i], fabsf(size));
        turn->value = bearing.angles[i] - ob_row_speed(&turn->row) * self->rows->h;
        turn->recovery = TURN_RECOVERY;
        turn->margin = TURN_MARGIN;
    }
}

static void prepare(const joint *self, ob_row *row)
{
    for (uint32_t i = 0; i < self->lock_count; i++) {
        ob_row_decouple(row, self->locks[i]);
    }
    ob_row_weigh(row);
}

static void add_lock(joint *self, axis *one, uint64_t key)
{
    one->row.push = ob_push_against(one->value - one->freedom.low, one->recovery);
    prepare(self, &one->row);
    self->locks[self->lock_count++] = ob_rows_add(self->rows, &one->row, key);
}

// A lock under load pushes for ever without moving. A row that allowed for that push would creep.
static ob_row *add_yielding(ob_rows *rows, const axis *one, uint64_t key)
{
    ob_row *row = ob_rows_add(rows, &one->row, key);

    row->type = OB_ROW_YIELDING;
    row->push = 0;
    return row;
}

// Implicit, so that no stiffness can blow up.
static void add_spring(ob_rows *rows, const axis *one, uint64_t key)
{
    const ob_freedom *freedom = &one->freedom;
    float firmness = rows->h * freedom->stiffness + freedom->damping;
    ob_row *row = add_yielding(rows, one, key);

    row->least = (freedom->rest - one->value) * (freedom->stiffness / firmness);
    row->most = row->least;
    row->softness = 1 / (rows->h * firmness);
}

static void add_friction(ob_rows *rows, const axis *one, uint64_t key)
{
    add_yielding(rows, one, key)->strength = one->freedom.friction * rows->h;
}

// It may go as far as either end, and is pushed back if it is beyond one.
static void add_limit(ob_rows *rows, const axis *one, uint64_t key)
{
    float within = ob_clamp(one->value, one->freedom.low, one->freedom.high);
    ob_row *row = ob_rows_add(rows, &one->row, key);

    row->least = (one->freedom.low - within) / rows->h;
    row->most = (one->freedom.high - within) / rows->h;
    row->push += ob_push_against(one->value - within, one->recovery);
}

static void add_freedom(const joint *self, axis *one, uint64_t key)
{
    const ob_freedom *freedom = &one->freedom;
    float margin = one->margin + fabsf(ob_row_speed(&one->row)) * self->rows->h;
    bool is_limited = one->value < freedom->low + margin || one->value > freedom->high - margin;

    if (is_limited || is_sprung(freedom) || freedom->friction > 0) {
        prepare(self, &one->row);
    }
    if (is_sprung(freedom)) {
        add_spring(self->rows, one, key);
    }
    if (freedom->friction > 0) {
        add_friction(self->rows, one, key + 1);
    }
    if (is_limited) {
        add_limit(self->rows, one, key + 2);
    }
}

void ob_pivot_add_rows(ob_rows *rows, uint32_t index)
{
    uint64_t key = (uint64_t)index * KEYS_PER_PIVOT;
    joint self;

    self.rows = rows;
    self.lock_count = 0;
    measure(&self, &rows->assembly->linkage->pivots[index], &rows->assembly->mounts[index]);

    for (int i = 0; i < 6; i++) {
        if (is_locked(&self.axes[i].freedom)) {
            add_lock(&self, &self.axes[i], key + i);
        }
    }
    for (int i = 0; i < 6; i++) {
        if (!is_locked(&self.axes[i].freedom)) {
            add_freedom(&self, &self.axes[i], key + 6 + i * KEYS_PER_FREEDOM);
        }
    }
}
