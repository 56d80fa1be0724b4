// What moves the rigid body: its weight, four limbs, balance, and the wall.
#pragma once

#include "motion/climber/trunk.h"

// In world space.
typedef struct ob_loads {
    ob_vec3 limbs[OB_LIMB_COUNT]; // each acts at its root
    ob_vec3 balance_force, balance_torque;
    ob_vec3 force, torque; // of everything, about the centre of mass

    // Bounds on how fast the body's acceleration changes with its place and with its velocity.
    float stiffness, damping;

    // How fast the limbs' push grows as the body slips aside, and its torque as the body tips over.
    float buckling, toppling;
} ob_loads;

ob_rigging ob_rigging_of(const ob_climber *self, const ob_bones *bones);
ob_loads ob_rigging_loads(const ob_rigging *rigging, const ob_body_state *body);

// Hands the body to the solver. `owner` is the entity's id.
void ob_forces_submit(const ob_climber *self, ob_solver *solver, uint32_t owner);

// The pull of gravity on it.
float ob_climber_weight(const ob_climber *self);

// How far off the wall the centre of mass is kept.
float ob_climber_clearance(const ob_climber *self);
