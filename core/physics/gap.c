// Every solid can say how far a point is from it, so one search serves them all. It runs over the
// box's core, which is the box without its rounding. The distance from a convex solid is a convex
// function, so along each axis the lowest place is where the slope changes sign.
#include "physics/gap.h"

enum {
    HALVINGS = 4
};

typedef struct search {
    const ob_solid *box;
    const ob_solid *other;
    float reach;
    ob_vec3 axes[3]; // the halves of the core that have any length, the longest first
    int axis_count;
} search;

static void add_axis(search *self, ob_vec3 half)
{
    int place = self->axis_count++;
    ob_vec3 axis = ob_rotate(self->box->rotation, half);

    for (; place > 0 && ob_dot(self->axes[place - 1], self->axes[place - 1]) < ob_dot(axis, axis);
         place--) {
        self->axes[place] = self->axes[place - 1];
    }
    self->axes[place] = axis;
}

// With the arm still ending on the core.
static ob_gap gap_at(const search *self, ob_vec3 arm)
{
    ob_gap gap = {.arm = arm, .place = OB_GAP_LIMIT - 1};
    ob_vec3 point = ob_add(self->box->center, arm);

    gap.width = ob_solid_distance(self->other, point, self->reach, &gap.normal);
    gap.width -= self->box->rounding;
    return gap;
}

static ob_gap on_surface(const search *self, ob_gap gap)
{
    gap.arm = ob_add_scaled(gap.arm, gap.normal, -self->box->rounding);
    return gap;
}

// False if the two are surely further apart than `margin`.
static bool begin(search *self, const ob_solid *box, const ob_solid *other, float margin)
{
    const ob_vec3 units[] = {OB_AXIS_X, OB_AXIS_Y, OB_AXIS_Z};
    ob_vec3 span = ob_sub(box->center, other->center);
    float touching = box->bound + other->bound + margin;

    if (!(ob_dot(span, span) < touching * touching)) {
        return false;
    }

    // Far enough that a mesh gives a true answer all over the core, if it does for the middle.
    *self = (search){.box = box, .other = other, .reach = 2 * (box->bound + margin)};
    for (int i = 0; i < 3; i++) {
        if (ob_vec3_at(box->half_size, i) > 0) {
            add_axis(self, ob_mul(box->half_size, units[i]));
        }
    }

    // A convex solid lies wholly behind the plane at its nearest point.
    ob_gap middle = gap_at(self, OB_ZERO);
    for (int i = 0; i < self->axis_count; i++) {
        middle.width -= other->shell != NULL ? ob_length(self->axes[i])
                                             : fabsf(ob_dot(self->axes[i], middle.normal));
    }
    return middle.width < margin;
}

static ob_gap lowest_along(const search *self, ob_vec3 middle, ob_vec3 axis)
{
    ob_gap falling = gap_at(self, ob_sub(middle, axis));

    if (ob_dot(falling.normal, axis) >= 0) {
        return falling;
    }

    ob_gap rising = gap_at(self, ob_add(middle, axis));
    if (ob_dot(rising.normal, axis) <= 0) {
        return rising;
    }

    for (int i = 0; i < HALVINGS; i++) {
        ob_gap half = gap_at(self, ob_mix(falling.arm, rising.arm, 0.5f));

        *(ob_dot(half.normal, axis) < 0 ? &falling : &rising) = half;
    }

    // Ending between the two makes the answer move smoothly as the solids do.
    float fall = -ob_dot(falling.normal, axis);
    float share = fall / (fall + ob_dot(rising.normal, axis));
    return gap_at(self, ob_mix(falling.arm, rising.arm, share));
}

static ob_gap lowest(const search *self)
{
    ob_gap gap = self->axis_count == 0 ? gap_at(self, OB_ZERO) : (ob_gap){.arm = OB_ZERO};

    for (int i = 0; i < self->axis_count; i++) {
        gap = lowest_along(self, gap.arm, self->axes[i]);
    }
    return gap;
}

bool ob_gap_narrowest(const ob_solid *box, const ob_solid *other, float margin, ob_gap *gap)
{
    search self;

    if (!begin(&self, box, other, margin)) {
        return false;
    }
    *gap = on_surface(&self, lowest(&self));
    return gap->width < margin;
}

static ob_vec3 corner_of(const search *self, int number)
{
    ob_vec3 arm = OB_ZERO;

    for (int i = 0; i < self->axis_count; i++) {
        arm = ob_add_scaled(arm, self->axes[i], number >> i & 1 ? 1.0f : -1.0f);
    }
    return arm;
}

uint32_t ob_gaps_under(const ob_solid *box, const ob_solid *other, float margin, ob_gap *gaps)
{
    search self;
    uint32_t count = 0;
    float narrowest = margin;

    if (!begin(&self, box, other, margin)) {
        return 0;
    }
    for (int i = 0; i < 1 << self.axis_count; i++) {
        ob_gap corner = gap_at(&self, corner_of(&self, i));

        if (corner.width < margin) {
            corner.place = i;
            gaps[count++] = on_surface(&self, corner);
            narrowest = ob_min(narrowest, corner.width);
        }
    }

    // Only a corner can be nearest to a plane. Anything else may poke in between the corners.
    if (isfinite(other->bound) && self.axis_count > 0) {
        ob_gap between = lowest(&self);

        if (between.width < narrowest - 1e-3f * margin) {
            gaps[count++] = on_surface(&self, between);
        }
    }
    return count;
}
