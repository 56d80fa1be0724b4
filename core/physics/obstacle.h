// A solid that pushes bodies and is not pushed back.
#pragma once

#include "physics/collider.h"

typedef struct ob_obstacle {
    ob_solid solid; // as it is when the tick ends
    uint32_t owner;

    // How it got there, which only linkages feel. It spins about `origin`.
    ob_vec3 origin;
    ob_vec3 velocity;
    ob_vec3 spin;
} ob_obstacle;

static inline ob_vec3 ob_obstacle_velocity_at(const ob_obstacle *obstacle, ob_vec3 point)
{
    return ob_add(obstacle->velocity, ob_cross(obstacle->spin, ob_sub(point, obstacle->origin)));
}
