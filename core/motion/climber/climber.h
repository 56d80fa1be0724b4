// What the parts of the climber share. Forces are for a unit mass.
#pragma once

#include "motion/climber/figure.h"
#include "motion/climber/wall.h"
#include "motion/doll/doll.h"

// The extension at which a limb can take hold.
#define OB_WITHIN_REACH 0.98f

typedef struct ob_climber_settings {
    ob_point_list holds;
    bool automatic;
    bool repeat;
    float move_time;
    float stride;
    ob_optional_vec3 wall_point;
    ob_optional_vec3 wall_normal;
    float wall_distance;

    bool body;
    float gravity;
    bool springs;
    float stiffness;
    float damping;
    float max_force;
    float arm_rest;
    float leg_rest;
    float assist;
    float upright_rate;
    float centring_rate;

    bool key_poses;
    ob_turn_list stretched;
    ob_turn_list crouched;
    float twist;
    bool gaze;
    bool ik;
    bool fingers;
    bool ragdoll;
    float recovery;
    uint32_t joints[OB_ROLE_COUNT];

    ob_figure figure;
    ob_wall wall;
    const ob_layout *doll; // or NULL
} ob_climber_settings;

typedef struct ob_effector {
    ob_vec3 target; // in world space
    bool grips;
    bool taken;    // by an input, from the automatic climber
    bool anchored; // it has been within reach since it was last moved, so the limb holds on to it
    uint32_t hold; // or OB_NONE
    float closed;  // follows `grips`, from 0 to 1
} ob_effector;

static inline void ob_effector_release(ob_effector *effector)
{
    effector->grips = false;
    effector->anchored = false;
    effector->hold = OB_NONE;
}

// One limb's way to its next hold, and the body's to where it will hang then.
typedef struct ob_move {
    uint32_t limb;  // or OB_NONE
    uint32_t hold;  // or OB_NONE, for a step on the ground
    uint32_t freed; // a foot that has to let go for it, or OB_NONE
    ob_vec3 from, to;
    ob_vec3 centre_from, centre_to;
    float progress; // past 1, the limb is waiting for the body
} ob_move;

typedef struct ob_ascent {
    ob_move move;
    float pause;      // seconds until the next move
    uint32_t turn;    // in the order of the limbs
    uint32_t refused; // the last hold that turned out to be too far, or OB_NONE
    bool descending;
    bool idle; // it found no move to make

    // The height at which it last came to a dead end, and how often it has tried to get past.
    float dead_end;
    uint32_t tries;

    // Where the muscles mean to bring the body, and how much they have their way, from 0 to 1.
    ob_vec3 intent;
    float resolve;
} ob_ascent;

// The trunk follows the limbs with a little delay, which keeps the feedback calm.
typedef struct ob_carriage {
    float crouch;                    // from 0 to 1
    float hip_twist, shoulder_twist; // from -1 to 1; positive when the limb at +X is the longer
    float look_down, look_left;      // radians
} ob_carriage;

typedef struct ob_spring {
    bool acts;
    ob_vec3 root; // in the body's space
    ob_vec3 end;
    float length, rest;
    float cap;
} ob_spring;

// What acts on the body. It is derived anew for each tick.
typedef struct ob_rigging {
    uint32_t body; // in the solver
    ob_spring springs[OB_LIMB_COUNT];
    float stiffness, damping;
    float weight, cap, inertia;

    ob_wall wall;
    ob_vec3 bumpers[OB_BUMPERS]; // in the body's space
    float radii[OB_BUMPERS];

    float assist, upright_rate, centring_rate;
    ob_vec3 up;    // along the wall
    ob_quat poise; // the rotation that balance seeks
    ob_vec3 goal;
    float resolve;
    float unit;
} ob_rigging;

typedef struct ob_climber_state {
    ob_body_state body;
    ob_effector effectors[OB_LIMB_COUNT];
    ob_carriage carriage;
    ob_ascent ascent;
    uint32_t watched; // the limb that it looks at, or OB_NONE
    ob_vec3 heading;  // level and unit: where it faces if there is no wall
    ob_wall wall;
    ob_transform home; // the entity's pose when it started

    bool fallen;
    float down_for;    // seconds
    float standing_up; // seconds still to go
    float limpness;    // how much of the ragdoll shows, from 0 to 1

    ob_rigging rigging;
} ob_climber_state;

// One climber, with what follows from its entity's scale.
typedef struct ob_climber {
    const ob_climber_settings *settings;
    const ob_figure *figure;
    ob_climber_state *state;
    float step; // seconds

    ob_vec3 stretch; // along the figure's axes. Only x may be negative
    ob_quat facing;  // from the body's space to the entity's, after that has been scaled
    float unit;      // its size against an adult's in metres. Every constant length is times this
} ob_climber;

ob_climber ob_climber_of(const ob_slot *slot);

// From the figure's space to the world's.
static inline ob_transform ob_climber_frame(const ob_climber *self)
{
    return (ob_transform){self->state->body.position, self->state->body.rotation, self->stretch};
}

static inline float ob_climber_limb_length(const ob_climber *self, ob_limb limb)
{
    return ob_figure_limb_length(self->figure, limb) * self->stretch.y;
}

// Where the wrist or ankle goes: to its target, but never into the wall.
ob_vec3 ob_climber_end(const ob_climber *self, ob_limb limb);

// The body's rotation when it is upright and faces the wall.
ob_quat ob_climber_upright(const ob_climber *self);

// The share of the way that something with this delay, in seconds, goes in a tick.
static inline float ob_climber_ease(const ob_climber *self, float delay)
{
    return self->step / (delay + self->step);
}

uint32_t ob_climber_grip_count(const ob_climber *self);

// Whether an input has taken any limb over.
bool ob_climber_is_steered(const ob_climber *self);

// Puts it at rest at an entity's pose, with the effectors at its wrists and ankles.
void ob_climber_stand(const ob_climber *self, const ob_transform *pose);

// The entity's pose that the body gives.
void ob_climber_carry(const ob_climber *self, ob_transform *pose);
