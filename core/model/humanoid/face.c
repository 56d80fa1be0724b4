// The features of the face, which are laid on the head as it is seen from the front.
#include "model/humanoid/body.h"

#include "base/text.h"
#include "model/solids.h"

enum {
    STROKE_RINGS = 9,
    STROKE_SIDES = 4
};

static const ob_material eye = OB_HUMAN_MATERIAL("eyes", 0.25f, 0.018f, 0.01f, 0.008f);
static const ob_material brow = OB_HUMAN_MATERIAL("brows", 0.9f, 0.06f, 0.024f, 0.012f);
static const ob_material mouth = OB_HUMAN_MATERIAL("mouth", 0.7f, 0.22f, 0.03f, 0.025f);
static const ob_material glint = {
    .name = "humanoid-glint", .color = {1, 1, 1}, .opacity = 1, .roughness = 1, .unlit = true};

// Of the triangle, where a line along Z through (x, y) meets it; or else 0.
static float depth_in(ob_vec3 a, ob_vec3 b, ob_vec3 c, ob_vec3 at)
{
    float toward_a = ob_cross(ob_sub(b, at), ob_sub(c, at)).z;
    float toward_b = ob_cross(ob_sub(c, at), ob_sub(a, at)).z;
    float toward_c = ob_cross(ob_sub(a, at), ob_sub(b, at)).z;
    float area = toward_a + toward_b + toward_c;

    if (area <= 0 || ob_min(toward_a, ob_min(toward_b, toward_c)) < -1e-3f * area) {
        return 0;
    }
    return (a.z * toward_a + b.z * toward_b + c.z * toward_c) / area;
}

static ob_vec3 on_face(const ob_cage *body, float x, float y)
{
    ob_vec3 at = {fabsf(x), y, 0};
    float z = 0;

    for (uint32_t i = 0; i < body->quad_count; i++) {
        const uint32_t *points = body->quads[i].points;
        ob_vec3 a = body->points[points[0]].position;
        ob_vec3 c = body->points[points[2]].position;

        if (fabsf(a.y - y) < 0.1f) {
            z = ob_max(z, depth_in(a, body->points[points[1]].position, c, at));
            z = ob_max(z, depth_in(a, c, body->points[points[3]].position, at));
        }
    }
    return (ob_vec3){x, y, z};
}

// Its Y points out of the face, and its Z down.
static ob_transform place_on_face(const ob_cage *body, float x, float y, ob_vec3 radii)
{
    ob_vec3 across = ob_sub(on_face(body, x + 0.01f, y), on_face(body, x - 0.01f, y));
    ob_vec3 down = ob_sub(on_face(body, x, y - 0.01f), on_face(body, x, y + 0.01f));
    ob_vec3 out = ob_normalize(ob_cross(down, across), OB_AXIS_Z);

    across = ob_normalize(across, OB_AXIS_X);
    return (ob_transform){on_face(body, x, y),
                          ob_quat_from_axes(across, out, ob_cross(across, out)), radii};
}

static void build_dome(ob_builder *builder, const ob_transform *place, uint32_t sides)
{
    static const ob_step profile[] = {
        {0, -1, false}, {1, -0.1f, false}, {0.68f, 0.72f, false}, {0, 1, false}};

    ob_build_lathe(builder, place, profile, OB_COUNT_OF(profile), sides);
}

// A line with round ends, from left to right, whose middle is raised by `arch`.
static void build_stroke(ob_builder *builder, const ob_cage *body, ob_vec3 from, ob_vec3 to,
                         float arch, float radius)
{
    static const float stops[STROKE_RINGS] = {0, 0.04f, 0.18f, 0.34f, 0.5f, 0.66f, 0.82f, 0.96f, 1};
    ob_ring rings[STROKE_RINGS];

    for (int i = 0; i < STROKE_RINGS; i++) {
        float bow = 4 * stops[i] * (1 - stops[i]);
        ob_vec3 at = ob_mix(from, to, stops[i]);
        double slope = ob_atan2(to.y - from.y + 4 * arch * (1 - 2 * stops[i]), to.x - from.x);

        rings[i] = (ob_ring){
            .center = on_face(body, at.x, at.y + arch * bow),
            .turn = ob_quat_about(OB_AXIS_Z, slope - OB_PI / 2),
            .radius = bow > 0 ? radius * (0.6f + 0.4f * bow) : 0,
            .sides = STROKE_SIDES,
            .color = OB_WHITE,
        };
    }
    ob_build_tube(builder, &OB_TRANSFORM_IDENTITY, rings, STROKE_RINGS);
}

static void build_eye(ob_builder *builder, const ob_cage *body, float side)
{
    ob_transform place =
        place_on_face(body, 0.043f * side, 1.598f, (ob_vec3){0.0125f, 0.005f, 0.018f});
    ob_vec3 inner = {0.025f * side, 1.634f, 0};
    ob_vec3 outer = {0.066f * side, 1.629f, 0};

    ob_builder_use(builder, &eye);
    build_dome(builder, &place, 14);

    place.position = ob_transform_point(&place, (ob_vec3){0.25f, 0.8f, -0.38f});
    place.scale = (ob_vec3){0.004f, 0.0016f, 0.0044f};
    ob_builder_use(builder, &glint);
    build_dome(builder, &place, 6);

    ob_builder_use(builder, &brow);
    build_stroke(builder, body, side > 0 ? inner : outer, side > 0 ? outer : inner, 0.005f,
                 0.0045f);
}

static void build_ear(ob_builder *builder, float side)
{
    static const ob_step profile[] = {{0, -1, false},
                                      {1, -0.3f, false},
                                      {0.9f, 0.7f, false},
                                      {0.55f, 0.6f, false},
                                      {0, -0.1f, false}};
    ob_quat turn =
        ob_quat_mul(ob_quat_about(OB_AXIS_Y, 0.85 * side), ob_quat_about(OB_AXIS_X, OB_PI / 2));
    ob_transform place = {{0.109f * side, 1.582f, 0.004f}, turn, {0.019f, 0.009f, 0.026f}};

    ob_builder_use(builder, &ob_human_skin);
    ob_build_lathe(builder, &place, profile, OB_COUNT_OF(profile), 10);
}

void ob_human_face(ob_builder *builder, const ob_cage *body)
{
    ob_transform nose = place_on_face(body, 0, 1.568f, (ob_vec3){0.016f, 0.017f, 0.0135f});

    ob_builder_use(builder, &ob_human_skin);
    build_dome(builder, &nose, 12);
    for (int side = -1; side <= 1; side += 2) {
        build_eye(builder, body, side);
        build_ear(builder, side);
    }
    ob_builder_use(builder, &mouth);
    build_stroke(builder, body, (ob_vec3){-0.031f, 1.541f, 0}, (ob_vec3){0.031f, 1.541f, 0},
                 -0.013f, 0.0036f);
}

ob_vec3 ob_human_blush(ob_vec3 position)
{
    float distance = ob_distance(position, (ob_vec3){0.066f, 1.56f, 0.092f});

    return ob_mix((ob_vec3){1, 0.7f, 0.72f}, OB_WHITE, ob_smoothstep(distance / 0.038f));
}
