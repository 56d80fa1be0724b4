// The trunk's shape on the rigid body: key poses, twist, shrug and gaze.
#pragma once

#include "motion/climber/climber.h"

// In the figure's space.
typedef struct ob_bone {
    ob_vec3 place;
    ob_quat turn; // from its rest
} ob_bone;

typedef struct ob_bones {
    ob_bone at[OB_BONE_COUNT];
    ob_vec3 ends[OB_LIMB_COUNT]; // where the wrists and ankles are to go
} ob_bones;

// Sets `ends`, the trunk and the clavicles, and the limbs' roots as if the limbs were at rest.
void ob_trunk_shape(const ob_climber *self, ob_bones *bones);

// The distance from a limb's root to its effector, over its full length.
float ob_limb_extension(const ob_climber *self, const ob_bones *bones, ob_limb limb);

// The whole body leans a little into the twist of its shoulders. This is that turn from upright.
ob_quat ob_trunk_lean(const ob_climber *self);

// Lets the carriage follow the limbs for a tick.
void ob_trunk_follow(const ob_climber *self, const ob_bones *bones);

// Where a bone that was at rest against `parent` has got to.
ob_bone ob_bone_carried(const ob_figure *figure, const ob_bones *bones, uint32_t parent,
                        uint32_t bone);
