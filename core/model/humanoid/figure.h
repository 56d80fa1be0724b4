// A pose of the humanoid, and the means to make one. Angles are in degrees, and a side's are given
// as for the left.
#pragma once

#include "model/humanoid/skeleton.h"

typedef struct ob_figure {
    ob_vec3 shift;                  // of the pelvis, from its rest
    ob_quat turns[OB_HUMAN_JOINTS]; // each relative to its parent
} ob_figure;

typedef struct ob_arm_pose {
    float shrug;
    float raise; // sideways, from hanging straight down
    float swing; // forward
    float twist; // of the upper arm, outward
    float elbow; // beyond its bend at rest
    float roll;  // of the hand, with the thumb outward
    float wag;   // of the hand, toward the thumb
    float curl;  // 0: a flat hand; 1: a fist
} ob_arm_pose;

typedef struct ob_foot_pose {
    ob_vec3 ankle; // in the model's space
    float pitch;   // with the heel rising
    float splay;   // with the toes outward
    float toes;    // bent up
} ob_foot_pose;

static inline ob_quat ob_degrees_about(ob_vec3 axis, float degrees)
{
    return ob_quat_about(axis, degrees * OB_PI / 180);
}

// A cosine that repeats when `phase` grows by 1.
static inline float ob_cycle(float phase)
{
    return (float)ob_cos(2 * OB_PI * phase);
}

ob_figure ob_figure_at_rest(void);

// Bends a joint of the trunk forward, turns it to the left, and leans it to the right.
void ob_figure_bend(ob_figure *figure, uint32_t joint, float forward, float left, float lean);

void ob_figure_arm(ob_figure *figure, ob_side side, const ob_arm_pose *arm);

// By two-bone IK, so the pelvis is posed first. The ankle must be within reach.
void ob_figure_leg(ob_figure *figure, ob_side side, const ob_foot_pose *foot);
