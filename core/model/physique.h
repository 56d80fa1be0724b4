// The rigid bodies and joints that a model brings with it, for its hair and clothes or as a
// ragdoll. All of it is in the model's space at rest, in metres and radians.
#pragma once

#include "physics/collider.h"

#include <stdint.h>

typedef enum ob_body_mode {
    OB_BODY_FOLLOWS, // its joint
    OB_BODY_LEADS,   // it is simulated, and moves its joint
    OB_BODY_TURNS,   // it is simulated, and only turns its joint
} ob_body_mode;

typedef struct ob_model_body {
    const char *name;
    uint32_t joint; // or OB_NONE
    ob_body_mode mode;
    ob_collider collider;
    ob_vec3 position;
    ob_quat rotation;
    float mass;
    float linear_damping, angular_damping; // the share of the velocity that is lost in a second
    float restitution, friction;
    uint16_t group;         // 0 to 15
    uint16_t collides_with; // a bit for each group
} ob_model_body;

static inline bool ob_body_is_simulated(const ob_model_body *body)
{
    return body->mode != OB_BODY_FOLLOWS && body->mass > 0;
}

// Holds the second body to the first, within limits along and about its own axes. The turns are
// those of the second: about X, then Y, then Z. A low limit above the high one means none.
typedef struct ob_model_hinge {
    const char *name;
    uint32_t bodies[2]; // or OB_NONE
    ob_vec3 position;
    ob_quat rotation;
    ob_vec3 shift_low, shift_high, shift_stiffness;
    ob_vec3 turn_low, turn_high, turn_stiffness;
} ob_model_hinge;

// A spring bone: it turns about its joint, and is drawn back to where the animation has it.
typedef struct ob_model_spring {
    uint32_t joint;
    ob_vec3 tail;
    float radius;    // of the ball at its tail
    float stiffness; // the acceleration of its tail that would bend it by a radian
    float damping;   // of its tail's velocity, in 1/s
    ob_vec3 gravity; // in world space

    const uint32_t *guards; // that its ball stays out of
    uint32_t guard_count;
} ob_model_spring;

// A sphere or a capsule that follows a joint, for spring bones to meet.
typedef struct ob_model_guard {
    uint32_t joint;
    ob_collider collider;
    ob_vec3 position;
    ob_quat rotation;
} ob_model_guard;

typedef struct ob_physique {
    const ob_model_body *bodies;
    uint32_t body_count;
    const ob_model_hinge *hinges;
    uint32_t hinge_count;

    const ob_model_spring *springs; // in the order of their joints, and at most one for each
    uint32_t spring_count;
    const ob_model_guard *guards;
    uint32_t guard_count;
} ob_physique;
