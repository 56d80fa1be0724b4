#include "physics/contact.h"

// The slope of the slant that head-on bodies meet at.
#define GLANCE 0.3f

// Two spheres that meet dead on would balance against each other for ever. So a nearly head-on
// meeting is treated as a glancing one: the way that they already drift, or else to their right.
static ob_vec3 glancing_normal(ob_vec3 normal, ob_vec3 closing, float approach)
{
    ob_vec3 drift = ob_add_scaled(closing, normal, -approach);
    float speed = ob_length(drift);

    if (speed >= GLANCE * approach) {
        return normal;
    }

    ob_vec3 side = speed > 1e-3f * approach ? ob_normalize(drift, OB_ZERO) : ob_sideways(normal);
    return ob_normalize(ob_add_scaled(normal, side, -GLANCE), normal);
}

float ob_contact_bodies(ob_body *a, ob_body *b)
{
    ob_vec3 span = ob_sub(b->now.position, a->now.position);
    float touching = a->radius + b->radius;
    float inverse_mass = a->inverse_mass + b->inverse_mass;

    if (ob_dot(span, span) >= touching * touching || inverse_mass == 0) {
        return 0;
    }

    ob_vec3 normal = ob_normalize(span, OB_AXIS_X);
    ob_vec3 closing = ob_sub(a->now.velocity, b->now.velocity);
    float approach = ob_max(0, ob_dot(closing, normal));
    float depth = touching - ob_length(span);
    float push = depth / inverse_mass;

    a->now.position = ob_add_scaled(a->now.position, normal, -push * a->inverse_mass);
    b->now.position = ob_add_scaled(b->now.position, normal, push * b->inverse_mass);

    if (approach > 0) {
        ob_vec3 slant = glancing_normal(normal, closing, approach);
        float impulse = ob_dot(closing, slant) / inverse_mass;

        a->now.velocity = ob_add_scaled(a->now.velocity, slant, -impulse * a->inverse_mass);
        b->now.velocity = ob_add_scaled(b->now.velocity, slant, impulse * b->inverse_mass);
    }
    return depth / touching;
}

void ob_contact_solid(ob_body *body, const ob_solid *solid)
{
    ob_vec3 normal;
    float depth =
        body->radius - ob_solid_distance(solid, body->now.position, body->radius, &normal);

    if (depth > 0) {
        float approach = ob_max(0, -ob_dot(body->now.velocity, normal));

        body->now.position = ob_add_scaled(body->now.position, normal, depth);
        body->now.velocity = ob_add_scaled(body->now.velocity, normal, approach);
    }
}
