// The left leg, in level slices from the thigh down to the sole.
#include "model/humanoid/body.h"

#include "base/text.h"

static const ob_material shoe = OB_HUMAN_MATERIAL("shoes", 0.7f, 0.62f, 0.05f, 0.04f);
static const ob_material sole = OB_HUMAN_MATERIAL("soles", 0.8f, 0.88f, 0.86f, 0.82f);

typedef struct slice {
    float y;
    float half_width;
    float front, back; // in z
    float shoe_shape;  // 0: an ellipse; 1: the outline of a sole
    const ob_material *material;
} slice;

static const slice slices[] = {
    {0.785f, 0.083f, 0.095f, -0.092f, 0, &ob_human_trousers},
    {0.71f, 0.078f, 0.094f, -0.076f, 0, &ob_human_trousers},
    {0.63f, 0.071f, 0.09f, -0.061f, 0, &ob_human_trousers},
    {0.555f, 0.064f, 0.086f, -0.048f, 0, &ob_human_trousers},
    {0.495f, 0.061f, 0.087f, -0.044f, 0, &ob_human_trousers},
    {0.435f, 0.06f, 0.076f, -0.051f, 0, &ob_human_trousers},
    {0.35f, 0.06f, 0.066f, -0.064f, 0, &ob_human_trousers},
    {0.26f, 0.054f, 0.054f, -0.062f, 0, &ob_human_trousers},
    {0.165f, 0.049f, 0.043f, -0.062f, 0, &ob_human_trousers},
    {0.115f, 0.052f, 0.046f, -0.068f, 0, &ob_human_trousers},
    {0.128f, 0.036f, 0.028f, -0.053f, 0, &ob_human_trousers},
    {0.088f, 0.046f, 0.07f, -0.072f, 0.5f, &shoe},
    {0.064f, 0.053f, 0.182f, -0.08f, 1, &shoe},
    {0.026f, 0.058f, 0.198f, -0.083f, 1, &shoe},
    {0, 0.06f, 0.2f, -0.083f, 1, &sole},
    {0, 0.032f, 0.172f, -0.058f, 1, &sole},
};

// Each is a part of the half width, outward, and of the half length, forward.
static const float outline[OB_LIMB_SIDES][2] = {
    {0.92f, -0.05f},  {1.08f, 0.55f},   {0.5f, 1},    {-0.62f, 1}, {-1.05f, 0.55f},
    {-0.76f, -0.05f}, {-0.85f, -0.62f}, {-0.48f, -1}, {0.48f, -1}, {0.85f, -0.62f},
};

static ob_vec3 position_on(const slice *ring, uint32_t i)
{
    ob_vec3 hip = ob_human_rest(OB_HUMAN_THIGH);
    ob_vec3 ankle = ob_human_rest(OB_HUMAN_FOOT);
    float x = ob_lerp(ankle.x, hip.x, ob_max(0, ring->y - ankle.y) / (hip.y - ankle.y));
    ob_vec3 round = ob_limb_point(i, 1, 1);
    float outward = ob_lerp(round.y, outline[i][0], ring->shoe_shape);
    float forward = ob_lerp(round.z, outline[i][1], ring->shoe_shape);

    return (ob_vec3){x + ring->half_width * outward, ring->y,
                     ob_lerp(ring->back, ring->front, (1 + forward) / 2)};
}

static uint32_t add_point(ob_cage *cage, ob_vec3 at)
{
    uint32_t point = ob_cage_add(cage, at, OB_HUMAN_PELVIS);
    float knee = ob_human_rest(OB_HUMAN_CALF).y;
    float ball = ob_human_rest(OB_HUMAN_BALL).z;

    ob_cage_share(cage, point, OB_HUMAN_THIGH, ob_ramp(-at.y, -0.86f, 0.14f));
    ob_cage_share(cage, point, OB_HUMAN_CALF, ob_ramp(-at.y, -knee, 0.075f));
    ob_cage_share(cage, point, OB_HUMAN_FOOT, ob_ramp(-at.y, -0.115f, 0.045f));
    ob_cage_share(cage, point, OB_HUMAN_BALL,
                  at.y < 0.08f ? ob_ramp(at.z, ball - 0.01f, 0.04f) : 0);
    return point;
}

void ob_human_leg(ob_cage *cage, uint32_t *loop)
{
    for (uint32_t row = 0; row < OB_COUNT_OF(slices); row++) {
        uint32_t next[OB_LIMB_SIDES];

        for (uint32_t i = 0; i < OB_LIMB_SIDES; i++) {
            next[i] = add_point(cage, position_on(&slices[row], i));
        }
        ob_cage_extend(cage, loop, next, OB_LIMB_SIDES, OB_NONE, slices[row].material);
    }

    // A ladder of quads closes the sole, from the toe to the heel.
    for (uint32_t i = 0; i < OB_LIMB_SIDES / 2 - 1; i++) {
        uint32_t outer = OB_LIMB_SIDES + 2 - i;

        ob_cage_face(cage, &(ob_cage_quad){{loop[(outer - 1) % OB_LIMB_SIDES],
                                            loop[outer % OB_LIMB_SIDES], loop[3 + i], loop[4 + i]},
                                           &sole});
    }
}
