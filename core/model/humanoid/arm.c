// The left arm. The loop that ends the palm is cut into four squares, one for each finger, and the
// thumb grows from a gap in the palm's side.
#include "model/humanoid/body.h"

#include "base/text.h"
#include "model/solids.h"

enum {
    THUMB_SIDE = 2, // the quad of a loop that faces forward
    THUMB_BAND = 1
};

typedef struct section {
    uint32_t bone;
    float along; // from the bone's joint to the next, from 0 to 1
    float outward, forward;
    float tilt;         // toward upright, where it meets the trunk
    uint32_t neighbour; // the other joint that moves it
    float share;
    const ob_material *material;
} section;

static const section sections[] = {
    {OB_HUMAN_UPPER_ARM, 0.17f, 0.062f, 0.062f, 0.33f, OB_HUMAN_CLAVICLE, 0.2f, &ob_human_shirt},
    {OB_HUMAN_UPPER_ARM, 0.39f, 0.056f, 0.058f, 0.1f, OB_HUMAN_CLAVICLE, 0.02f, &ob_human_shirt},
    {OB_HUMAN_UPPER_ARM, 0.6f, 0.052f, 0.055f, 0, OB_HUMAN_LOWER_ARM, 0, &ob_human_shirt},
    {OB_HUMAN_UPPER_ARM, 0.83f, 0.048f, 0.05f, 0, OB_HUMAN_LOWER_ARM, 0.04f, &ob_human_shirt},
    {OB_HUMAN_UPPER_ARM, 1, 0.047f, 0.05f, 0, OB_HUMAN_LOWER_ARM, 0.5f, &ob_human_shirt},
    {OB_HUMAN_LOWER_ARM, 0.19f, 0.047f, 0.049f, 0, OB_HUMAN_UPPER_ARM, 0.04f, &ob_human_shirt},
    {OB_HUMAN_LOWER_ARM, 0.48f, 0.044f, 0.046f, 0, OB_HUMAN_HAND, 0, &ob_human_shirt},
    {OB_HUMAN_LOWER_ARM, 0.76f, 0.036f, 0.04f, 0, OB_HUMAN_HAND, 0, &ob_human_shirt},
    {OB_HUMAN_LOWER_ARM, 0.91f, 0.033f, 0.038f, 0, OB_HUMAN_HAND, 0.1f, &ob_human_trim},
    {OB_HUMAN_LOWER_ARM, 0.86f, 0.02f, 0.026f, 0, OB_HUMAN_HAND, 0.1f, &ob_human_trim},
};

// In the palm's space. `arch` draws the edges of the hand back toward the wrist.
static const struct {
    float x, half_thickness, half_width, roundness, arch;
} palm_sections[] = {
    {0.012f, 0.021f, 0.031f, 0.45f, 0},
    {0.06f, 0.019f, 0.047f, 0.25f, 0},
    {0.106f, 0.013f, 0.046f, 0.1f, 0.008f},
};

static void add_sleeve(ob_cage *cage, uint32_t *loop, const section *ring)
{
    ob_vec3 from = ob_human_rest(ring->bone);
    ob_vec3 to = ob_human_rest(ring->bone + 1);
    ob_quat turn =
        ob_quat_mul(ob_limb_turn(ob_sub(to, from)), ob_quat_about(OB_AXIS_Z, ring->tilt));
    ob_transform place = ob_placed(ob_mix(from, to, ring->along), turn);
    uint32_t next[OB_LIMB_SIDES];

    for (uint32_t i = 0; i < OB_LIMB_SIDES; i++) {
        ob_vec3 local = ob_limb_point(i, ring->outward, ring->forward);

        next[i] = ob_cage_add(cage, ob_transform_point(&place, local), ring->bone);
        ob_cage_share(cage, next[i], ring->neighbour, ring->share);
    }
    ob_cage_extend(cage, loop, next, OB_LIMB_SIDES, OB_NONE, ring->material);
}

// `loop` starts on the nail's side, and its first two points are there.
static void add_finger(ob_cage *cage, uint32_t *loop, uint32_t index)
{
    static const float corners[4][2] = {{1, -1}, {1, 1}, {-1, 1}, {-1, -1}};
    static const float taper[4] = {1.03f, 1, 0.95f, 0.88f};
    ob_finger finger = ob_human_finger(index);
    ob_transform place = ob_placed(finger.knuckle, finger.turn);
    uint32_t first = OB_HUMAN_THUMB + index * OB_PHALANGES;

    for (uint32_t i = 0; i < 4; i++) {
        ob_cage_share(cage, loop[i], first, 0.33f);
    }

    // The thumb's first bone is inside the palm, so its first ring would be too.
    for (uint32_t ring = index == 0 ? 1 : 0; ring <= OB_PHALANGES; ring++) {
        float x = ring == 0 ? 0.55f * finger.reach[1] : finger.reach[ring];
        float radius = finger.radius * taper[ring] * (index == 0 && ring == 1 ? 1.1f : 1);
        uint32_t next[4];

        for (uint32_t i = 0; i < 4; i++) {
            ob_vec3 local = {x, radius * corners[i][0], radius * corners[i][1]};

            next[i] = ob_cage_add(cage, ob_transform_point(&place, local),
                                  ring == 0 ? first : first + ring - 1);
            if (ring < OB_PHALANGES) {
                ob_cage_share(cage, next[i], first + ring, 0.5f);
            }
        }
        ob_cage_extend(cage, loop, next, 4, OB_NONE, &ob_human_skin);
    }
    ob_cage_face(cage, &(ob_cage_quad){{loop[0], loop[1], loop[2], loop[3]}, &ob_human_skin});
}

// Five points lie across the back of the hand, and five across the palm.
static void add_palm(ob_cage *cage, uint32_t *loop, uint32_t band)
{
    static const float across[OB_LIMB_SIDES] = {0, 0.5f, 1, 1, 0.5f, 0, -0.5f, -1, -1, -0.5f};
    ob_transform place = ob_human_palm();
    uint32_t next[OB_LIMB_SIDES];

    for (uint32_t i = 0; i < OB_LIMB_SIDES; i++) {
        float edge = across[i] * across[i];
        float y = palm_sections[band].half_thickness * (1 - palm_sections[band].roundness * edge);
        ob_vec3 local = {palm_sections[band].x - palm_sections[band].arch * edge,
                         i >= 3 && i <= 7 ? -y : y, palm_sections[band].half_width * across[i]};

        next[i] = ob_cage_add(cage, ob_transform_point(&place, local), OB_HUMAN_HAND);
        ob_cage_share(cage, next[i], OB_HUMAN_LOWER_ARM, band == 0 ? 0.25f : 0);
    }

    uint32_t gap[4] = {next[THUMB_SIDE], loop[THUMB_SIDE], loop[THUMB_SIDE + 1],
                       next[THUMB_SIDE + 1]};
    ob_cage_extend(cage, loop, next, OB_LIMB_SIDES, band == THUMB_BAND ? THUMB_SIDE : OB_NONE,
                   &ob_human_skin);
    if (band == THUMB_BAND) {
        add_finger(cage, gap, 0);
    }
}

void ob_human_arm(ob_cage *cage, uint32_t *loop)
{
    static const uint32_t roots[][4] = {{1, 2, 3, 4}, {0, 1, 4, 5}, {9, 0, 5, 6}, {8, 9, 6, 7}};

    for (uint32_t i = 0; i < OB_COUNT_OF(sections); i++) {
        add_sleeve(cage, loop, &sections[i]);
    }
    for (uint32_t i = 0; i < OB_COUNT_OF(palm_sections); i++) {
        add_palm(cage, loop, i);
    }
    for (uint32_t i = 0; i < OB_COUNT_OF(roots); i++) {
        const uint32_t *root = roots[i];
        uint32_t square[4] = {loop[root[0]], loop[root[1]], loop[root[2]], loop[root[3]]};

        add_finger(cage, square, i + 1);
    }
}
