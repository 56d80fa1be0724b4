#include "physics/pivot.h"

#include "physics/angles.h"

// A joint that finds itself out of place comes back no faster than this, and so does not fling its
// bodies apart. In metres and radians a second.
#define SHIFT_RECOVERY 3.0f
#define TURN_RECOVERY 6.0f

// A limit that is further off, in radians, will not be reached within a substep.
#define TURN_MARGIN 0.2f

// One freedom, as it is now.
typedef struct axis {
    ob_freedom freedom;
    ob_row row;
    float value;
    float speed;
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
    return is_locked(freedom) ? 1 : 1 + is_sprung(freedom) + (freedom->friction > 0);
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

        shift->freedom = scaled_shift(&pivot->shifts[i], size);
        shift->row = ob_row_along(first, second, reach, arm, way);
        shift->value = ob_dot(gap, way);
        shift->speed = ob_row_speed(&shift->row);
        shift->recovery = SHIFT_RECOVERY;
        shift->margin = TURN_MARGIN * second->solid.bound;

        turn->freedom = scaled_turn(pivot->turns[i], fabsf(size));
        turn->row = ob_row_about(first, second, ob_rotate(frame, bearing.axes[i]));
        turn->value = bearing.angles[i];
        turn->speed = ob_row_speed(&turn->row);
        turn->recovery = TURN_RECOVERY;
        turn->margin = TURN_MARGIN;
    }
}

static const ob_row *add(joint *self, ob_row *row)
{
    for (uint32_t i = 0; i < self->lock_count; i++) {
        ob_row_decouple(row, self->locks[i]);
    }
    return ob_rows_add(self->rows, row);
}

// The speed that would have brought it to `value`.
static float speed_to(const joint *self, const axis *one, float value)
{
    return one->speed + (value - one->value) / self->rows->h;
}

static void add_lock(joint *self, const axis *one)
{
    ob_row row = one->row;

    row.least = ob_clamp(speed_to(self, one, one->freedom.low), -one->recovery, one->recovery);
    row.most = row.least;
    self->locks[self->lock_count] = add(self, &row);
    self->lock_count += self->locks[self->lock_count] != NULL;
}

// Implicit, so that no stiffness can blow up.
static void add_spring(joint *self, const axis *one)
{
    const ob_freedom *freedom = &one->freedom;
    float h = self->rows->h;
    float firmness = h * freedom->stiffness + freedom->damping;
    ob_row row = one->row;

    row.least = speed_to(self, one, freedom->rest) * (h * freedom->stiffness / firmness);
    row.most = row.least;
    row.softness = 1 / (h * firmness);
    add(self, &row);
}

static void add_friction(joint *self, const axis *one)
{
    ob_row row = one->row;

    row.strength = one->freedom.friction * self->rows->h;
    add(self, &row);
}

static void add_limit(joint *self, const axis *one)
{
    const ob_freedom *freedom = &one->freedom;

    if (one->value < freedom->low + one->margin || one->value > freedom->high - one->margin) {
        ob_row row = one->row;

        row.least = ob_min(speed_to(self, one, freedom->low), one->recovery);
        row.most = ob_max(speed_to(self, one, freedom->high), -one->recovery);
        add(self, &row);
    }
}

void ob_pivot_add_rows(ob_rows *rows, uint32_t index)
{
    joint self;

    self.rows = rows;
    self.lock_count = 0;
    measure(&self, &rows->assembly->linkage->pivots[index], &rows->assembly->mounts[index]);

    for (const axis *one = self.axes; one < self.axes + 6; one++) {
        if (is_locked(&one->freedom)) {
            add_lock(&self, one);
        }
    }
    for (const axis *one = self.axes; one < self.axes + 6; one++) {
        if (is_locked(&one->freedom)) {
            continue;
        }
        if (is_sprung(&one->freedom)) {
            add_spring(&self, one);
        }
        if (one->freedom.friction > 0) {
            add_friction(&self, one);
        }
        add_limit(&self, one);
    }
}
