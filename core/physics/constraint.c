#include "physics/constraint.h"

// How a push at `arm` from the centre turns the body.
static ob_vec3 turn_by(const ob_body *body, ob_vec3 arm, ob_vec3 push)
{
    return ob_body_yield(body, ob_cross(arm, push));
}

static ob_vec3 arm_of(const ob_body *body, ob_vec3 anchor)
{
    return ob_vec3_equal(anchor, OB_ZERO) ? anchor : ob_rotate(body->now.rotation, anchor);
}

// How far the point at `arm` gives way to a unit push along `direction`.
static float give(const ob_body *body, ob_vec3 arm, ob_vec3 direction)
{
    if (!ob_body_turns(body)) {
        return body->inverse_mass;
    }
    return body->inverse_mass + ob_dot(ob_cross(arm, direction), turn_by(body, arm, direction));
}

static void push_at(ob_body *body, ob_vec3 arm, ob_vec3 push, float h)
{
    ob_body_shift(body, push, h);
    if (ob_body_turns(body)) {
        ob_vec3 angle = turn_by(body, arm, push);

        ob_body_turn(body, angle);
        body->now.spin = ob_add_scaled(body->now.spin, angle, 1 / h);
    }
}

static void solve_rod(const ob_rod *rod, ob_body *bodies, float h)
{
    ob_body *a = &bodies[rod->bodies[0]];
    ob_body *b = &bodies[rod->bodies[1]];
    ob_vec3 arm_a = arm_of(a, rod->anchors[0]);
    ob_vec3 arm_b = arm_of(b, rod->anchors[1]);
    ob_vec3 span = ob_add(ob_sub(b->now.position, a->now.position), ob_sub(arm_b, arm_a));
    ob_vec3 direction = ob_normalize(span, OB_AXIS_Y);
    float softness =
        give(a, arm_a, direction) + give(b, arm_b, direction) + rod->compliance / (h * h);

    if (softness > 0) {
        float pull = (ob_length(span) - rod->length) / softness;

        push_at(a, arm_a, ob_scale(direction, pull), h);
        push_at(b, arm_b, ob_scale(direction, -pull), h);
    }
}

void ob_constraint_solve(const ob_constraint *constraint, ob_body *bodies, float h)
{
    switch (constraint->type) {
    case OB_CONSTRAINT_ROD:
        solve_rod(&constraint->rod, bodies, h);
        break;
    case OB_CONSTRAINT_ROPE:
        ob_rope_solve(&constraint->rope, bodies, h);
        break;
    case OB_CONSTRAINT_CUSTOM:
        constraint->custom.solve(constraint->custom.context, bodies, h);
        break;
    }
}
