// Watches the entity "c" of a scene climb, through what it reports and where its joints are.
#pragma once

#include "support/scenes.h"

enum {
    LIMBS = 4
};

extern const char *const limb_names[LIMBS];

typedef struct seen_limb {
    ob_transform joints[3];
    uint32_t indices[3];
    ob_vec3 target, root, force;
    bool reached, grip, automatic;
    int hold; // or -1
} seen_limb;

typedef struct sighting {
    const char *phase;
    ob_vec3 position, velocity, spin, force, torque;
    ob_quat rotation;
    ob_vec3 balance_force, balance_torque;
    seen_limb limbs[LIMBS];
} sighting;

// Much quicker than going through JSON. Without `joints`, the skeleton is not posed.
sighting look_at(const ob_scene *scene, bool joints);

ob_vec3 joint_place(const ob_scene *scene, const char *joint);

// One tick, in which a limb is sent to a target.
void send_limb(ob_scene *scene, int limb, ob_vec3 target);

// One tick, in which all four let go.
void let_go(ob_scene *scene);

// Holds in rows and columns in the plane z = 0, around x = 0, as JSON. Each is up to `jitter` off.
typedef struct hold_grid {
    int columns, rows;
    float across, up;
    float jitter;
    uint64_t seed;
    float lean; // z for each metre of height
} hold_grid;

// The text lasts until the next call.
const char *holds_of(hold_grid grid);

// The worst of a stretch of climbing on a wall through the origin, in metres and radians.
typedef struct climb {
    float gain;      // of the body's height, at its highest
    float slide;     // of a wrist or ankle from its target, or of that from where it took hold
    float clearance; // of any joint from the wall
    float bend;      // the least of any elbow or knee; negative is backwards
    float skew;      // of an elbow or knee, sideways to its hinge
    float knee_back; // how much a knee points to the rear, from -1 to 1
    float stretch;   // of any bone, as a share of its length
    float leap;      // of any elbow, knee, wrist or ankle within a tick
    int fewest_grips;
    int moves[LIMBS];
} climb;

// `front` is the way that the model faces at rest, and `normal` the way that the wall does.
climb watch_climb(ob_scene *scene, int ticks, ob_vec3 front, ob_vec3 normal);
