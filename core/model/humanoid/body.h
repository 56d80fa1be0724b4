// The humanoid's surface. Trunk, head, limbs and fingers are one closed shell, which is a coarse
// cage, subdivided. The hair and the features of the face are small closed shells on it.
#pragma once

#include "model/humanoid/cage.h"

// A limb's loop starts on its outer or upper side, and goes on round the front.
enum {
    OB_LIMB_SIDES = 10
};

#define OB_HUMAN_MATERIAL(title, rough, ...)                                                  \
    {                                                                                         \
        .name = "humanoid-" title, .color = {__VA_ARGS__}, .opacity = 1, .roughness = (rough) \
    }

extern const ob_material ob_human_skin, ob_human_shirt, ob_human_trim, ob_human_trousers;

// From 0 to 1, as `value` passes within `width` of `middle`.
static inline float ob_ramp(float value, float middle, float width)
{
    return ob_smoothstep(0.5f + (value - middle) / (2 * width));
}

// Point `i` of an ellipse in a limb's YZ plane.
static inline ob_vec3 ob_limb_point(uint32_t i, float outward, float forward)
{
    double angle = 2 * OB_PI * i / OB_LIMB_SIDES;

    return (ob_vec3){0, outward * (float)ob_cos(angle), forward * (float)ob_sin(angle)};
}

// The trunk and the head. It leaves two holes, and gives their loops, for the limbs to grow from.
void ob_human_trunk(ob_cage *cage, uint32_t *shoulder, uint32_t *hip);
void ob_human_arm(ob_cage *cage, uint32_t *loop);
void ob_human_leg(ob_cage *cage, uint32_t *loop);

// `body` is the subdivided cage, which the features are laid on.
void ob_human_face(ob_builder *builder, const ob_cage *body);
void ob_human_hair(ob_builder *builder);

// The colour that multiplies the skin's.
ob_vec3 ob_human_blush(ob_vec3 position);

// Fills a new draft with the whole figure and its clips. False, with it freed, if memory ran out.
bool ob_human_draft(ob_draft *draft);
