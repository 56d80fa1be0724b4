// The trunk and the head: a stack of half rings, each from the front round the left to the back.
#include "model/humanoid/body.h"

#include "base/text.h"

enum {
    COLUMNS = 9,
    FLANK = COLUMNS / 2,
    ARMPIT = 9, // the level where the arm's hole starts
    SHOULDER = ARMPIT + 3,
    JAW = 16
};

const ob_material ob_human_skin = OB_HUMAN_MATERIAL("skin", 0.65f, 0.78f, 0.45f, 0.29f);
const ob_material ob_human_shirt = OB_HUMAN_MATERIAL("shirt", 0.9f, 0.9f, 0.3f, 0.035f);
const ob_material ob_human_trim = OB_HUMAN_MATERIAL("trim", 0.9f, 0.88f, 0.84f, 0.74f);
const ob_material ob_human_trousers = OB_HUMAN_MATERIAL("trousers", 0.9f, 0.04f, 0.13f, 0.25f);

typedef struct level {
    float y;
    float half_width;
    float front, back;           // in z
    float squareness;            // 0: an ellipse
    float dip;                   // of the front, and the back rises as much
    const ob_material *material; // of the band below
} level;

static const level levels[] = {
    {0.875f, 0.172f, 0.09f, -0.112f, 0.2f, 0, NULL},
    {0.955f, 0.156f, 0.096f, -0.106f, 0.2f, 0, &ob_human_trousers},
    {0.935f, 0.177f, 0.113f, -0.123f, 0.2f, 0.004f, &ob_human_trousers},
    {0.965f, 0.17f, 0.113f, -0.116f, 0.2f, 0.004f, &ob_human_trim},
    {1.02f, 0.158f, 0.114f, -0.102f, 0.2f, 0, &ob_human_shirt},
    {1.07f, 0.148f, 0.111f, -0.094f, 0.2f, 0, &ob_human_shirt},
    {1.12f, 0.148f, 0.11f, -0.096f, 0.2f, 0, &ob_human_shirt},
    {1.17f, 0.153f, 0.113f, -0.103f, 0.2f, 0, &ob_human_shirt},
    {1.215f, 0.158f, 0.117f, -0.11f, 0.25f, 0, &ob_human_shirt},
    {1.26f, 0.162f, 0.118f, -0.115f, 0.25f, 0, &ob_human_trim},
    {1.31f, 0.168f, 0.11f, -0.115f, 0.25f, 0, &ob_human_shirt},
    {1.356f, 0.167f, 0.092f, -0.107f, 0.25f, 0, &ob_human_shirt},
    {1.402f, 0.158f, 0.066f, -0.09f, 0.15f, 0.008f, &ob_human_shirt},
    {1.432f, 0.074f, 0.056f, -0.077f, 0, 0.016f, &ob_human_shirt},
    {1.452f, 0.061f, 0.05f, -0.07f, 0, 0.016f, &ob_human_trim},
    {1.43f, 0.046f, 0.036f, -0.056f, 0, 0.012f, &ob_human_trim},
    {1.497f, 0.046f, 0.042f, -0.054f, 0, 0.012f, &ob_human_skin},
    {1.505f, 0.07f, 0.104f, -0.058f, 0, 0.027f, &ob_human_skin},
    {1.541f, 0.101f, 0.119f, -0.076f, 0.1f, 0.016f, &ob_human_skin},
    {1.595f, 0.107f, 0.119f, -0.104f, 0.15f, 0.004f, &ob_human_skin},
    {1.678f, 0.101f, 0.116f, -0.1f, 0.1f, 0, &ob_human_skin},
};

static const ob_vec3 crown = {0, 1.735f, 0};
static const ob_vec3 crotch = {0, 0.805f, -0.005f};

// Moves a circle's coordinate toward a square's.
static float squared(double value, float squareness)
{
    return (float)(value * (1 + squareness * (1 - value * value)));
}

static ob_vec3 position_on(const level *ring, uint32_t column)
{
    double angle = OB_PI * column / (COLUMNS - 1);
    float across = column == COLUMNS - 1 ? 0 : squared(ob_sin(angle), ring->squareness);
    float ahead = squared(ob_cos(angle), ring->squareness);

    return (ob_vec3){ring->half_width * across, ring->y - ring->dip * ahead,
                     ob_lerp(ring->back, ring->front, (1 + ahead) / 2)};
}

static uint32_t add_point(ob_cage *cage, uint32_t row, uint32_t column)
{
    ob_vec3 at = position_on(&levels[row], column);
    uint32_t point = ob_cage_add(cage, at, OB_HUMAN_PELVIS);
    float near_arm = ob_ramp(at.y, 1.275f, 0.075f);

    for (uint32_t joint = OB_HUMAN_SPINE_1; joint <= OB_HUMAN_SPINE_3; joint++) {
        ob_cage_share(cage, point, joint, ob_ramp(at.y, ob_human_rest(joint).y, 0.075f));
    }
    if (row <= SHOULDER) {
        ob_cage_share(cage, point, OB_HUMAN_CLAVICLE, near_arm * ob_ramp(at.x, 0.11f, 0.09f));
        ob_cage_share(cage, point, OB_HUMAN_UPPER_ARM,
                      0.35f * near_arm * ob_ramp(at.x, 0.145f, 0.03f));
        ob_cage_share(cage, point, OB_HUMAN_THIGH,
                      ob_ramp(-at.y, -0.885f, 0.075f) * (at.z > 0 ? 0.75f : 0.55f));
    } else if (row < JAW) {
        ob_cage_share(cage, point, OB_HUMAN_NECK, row == SHOULDER + 1 ? 0.15f : 0.4f);
    } else {
        ob_cage_share(cage, point, OB_HUMAN_NECK, 1);
        ob_cage_share(cage, point, OB_HUMAN_HEAD, row == JAW ? 0.6f : 1);
    }
    return point;
}

static void add_band(ob_cage *cage, const uint32_t *lower, const uint32_t *upper, uint32_t row)
{
    for (uint32_t i = 0; i + 1 < COLUMNS; i++) {
        bool in_hole = row > ARMPIT && row <= SHOULDER && (i == FLANK - 1 || i == FLANK);

        if (!in_hole) {
            ob_cage_face(cage, &(ob_cage_quad){{lower[i], lower[i + 1], upper[i + 1], upper[i]},
                                               levels[row].material});
        }
    }
}

static void close_head(ob_cage *cage, const uint32_t *ring)
{
    uint32_t top = ob_cage_add(cage, crown, OB_HUMAN_HEAD);

    for (uint32_t i = 0; i + 2 < COLUMNS; i += 2) {
        ob_cage_face(cage,
                     &(ob_cage_quad){{ring[i], ring[i + 1], ring[i + 2], top}, &ob_human_skin});
    }
}

void ob_human_trunk(ob_cage *cage, uint32_t *shoulder, uint32_t *hip)
{
    uint32_t grid[OB_COUNT_OF(levels)][COLUMNS];

    for (uint32_t row = 0; row < OB_COUNT_OF(levels); row++) {
        for (uint32_t column = 0; column < COLUMNS; column++) {
            grid[row][column] = add_point(cage, row, column);
        }
        if (row > 0) {
            add_band(cage, grid[row - 1], grid[row], row);
        }
    }
    close_head(cage, grid[OB_COUNT_OF(levels) - 1]);

    shoulder[0] = grid[SHOULDER][FLANK];
    shoulder[OB_LIMB_SIDES / 2] = grid[ARMPIT][FLANK];
    hip[0] = grid[0][FLANK];
    hip[OB_LIMB_SIDES / 2] = ob_cage_add(cage, crotch, OB_HUMAN_PELVIS);
    ob_cage_share(cage, hip[OB_LIMB_SIDES / 2], OB_HUMAN_THIGH, 0.4f);
    for (uint32_t i = 1; i < OB_LIMB_SIDES / 2; i++) {
        shoulder[i] = grid[SHOULDER + 1 - i][FLANK - 1];
        shoulder[OB_LIMB_SIDES - i] = grid[SHOULDER + 1 - i][FLANK + 1];
        hip[i] = grid[0][FLANK - i];
        hip[OB_LIMB_SIDES - i] = grid[0][FLANK + i];
    }
}
