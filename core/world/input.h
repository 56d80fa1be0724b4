// What a client can do to an entity at the start of a tick.
#pragma once

#include "math/quat.h"

#include <stdint.h>

enum {
    OB_INPUT_POSITION = 1 << 0,
    OB_INPUT_ROTATION = 1 << 1,
    OB_INPUT_TELEPORT = 1 << 2,
    OB_INPUT_SWITCH = 1 << 3,
    OB_INPUT_GULP = 1 << 4,
    OB_INPUT_JOINT = 1 << 5,   // the rotation is a joint's
    OB_INPUT_RELEASE = 1 << 6, // of a joint, back to its clips
    OB_INPUT_LIMP = 1 << 7,
    OB_INPUT_TARGET = 1 << 8, // this and the next two are of a limb
    OB_INPUT_GRIP = 1 << 9,
    OB_INPUT_AUTO = 1 << 10,
    OB_INPUT_LIMB = OB_INPUT_TARGET | OB_INPUT_GRIP | OB_INPUT_AUTO,
};

typedef struct ob_input {
    uint32_t entity;  // its id. An input to an entity that is gone by then does nothing
    uint32_t fields;  // which OB_INPUT_ parts it has
    ob_vec3 position; // relative to the parent
    ob_quat rotation;
    uint32_t joint;
    uint64_t joint_name; // its hash, by which it is found again if the model has changed since
    bool on;
    bool limp;

    uint32_t limb;  // an ob_limb
    ob_vec3 target; // in world space
    bool grip;
    bool automatic;
} ob_input;
