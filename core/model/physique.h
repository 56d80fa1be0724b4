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

// Holds two bodies together, within limits along and about its own axes.
typedef struct ob_model_hinge {
    const char *name;
    uint32_t bodies[2]; // or OB_NONE
    ob_vec3 position;
    ob_quat rotation;
    ob_vec3 shift_low, shift_high, shift_stiffness;
    ob_vec3 turn_low, turn_high, turn_stiffness;
} ob_model_hinge;

typedef struct ob_physique {
    const ob_model_body *bodies;
    uint32_t body_count;
    const ob_model_hinge *hinges;
    uint32_t hinge_count;
} ob_physique;
