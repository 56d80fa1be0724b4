// A joint's turn, as three angles.
#pragma once

#include "physics/linkage.h"

typedef struct ob_bearing {
    float angles[3];

    // In the first frame. A spin of the second against it changes each angle at axis . spin.
    ob_vec3 axes[3];
} ob_bearing;

// `turn` takes the joint's first frame to its second, and is given in the first.
ob_bearing ob_bearing_of(ob_quat turn, ob_angles kind);
