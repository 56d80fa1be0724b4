// The ghost: a round head that tapers into a curling tail, two limp arms, and a face of thin
// patches that lie on the head.
#include "model/builtin/builtin.h"

#include "base/text.h"
#include "model/solids.h"

#define HEAD_RADIUS 0.47f
#define HEAD_CENTER ((ob_vec3){0, 0.1f, 0})
#define SPACING 0.058f // between the body's points

enum {
    CROWN_RINGS = 13,
    TAIL_RINGS = 30,
    ARM_RINGS = 11,
    PATCH_SIDES = 16
};

static const ob_material body = {
    .name = "ghost-body",
    .color = {0.88f, 0.93f, 1},
    .opacity = 1,
    .emissive = {0.36f, 0.44f, 0.52f},
    .roughness = 0.6f,
};

#define PAINT(title, ...)                                                                  \
    {                                                                                      \
        .name = title, .color = {__VA_ARGS__}, .opacity = 1, .roughness = 1, .unlit = true \
    }

static const ob_material eye = PAINT("ghost-eye", 0.008f, 0.008f, 0.03f);
static const ob_material iris = PAINT("ghost-iris", 0.04f, 0.07f, 0.24f);
static const ob_material highlight = PAINT("ghost-highlight", 1, 1, 1);
static const ob_material mouth = PAINT("ghost-mouth", 0.07f, 0.006f, 0.025f);
static const ob_material tongue = PAINT("ghost-tongue", 0.95f, 0.17f, 0.24f);
static const ob_material blush = PAINT("ghost-blush", 1, 0.47f, 0.55f);

// An oval on the face, as seen from the front, measured from the head's centre.
typedef struct patch {
    const ob_material *material;
    float x, y;
    float half_width, half_height;
    float lift;     // off the head
    float flatness; // of the upper half: at 1 it is cut off
} patch;

static const patch face[] = {
    {&eye, -0.175f, 0.045f, 0.074f, 0.102f, 0.004f, 0},
    {&eye, 0.175f, 0.045f, 0.074f, 0.102f, 0.004f, 0},
    {&iris, -0.173f, -0.003f, 0.048f, 0.04f, 0.008f, 0},
    {&iris, 0.173f, -0.003f, 0.048f, 0.04f, 0.008f, 0},
    {&highlight, -0.193f, 0.088f, 0.028f, 0.033f, 0.012f, 0},
    {&highlight, 0.15f, 0.088f, 0.028f, 0.033f, 0.012f, 0},
    {&highlight, -0.145f, 0.002f, 0.013f, 0.014f, 0.012f, 0},
    {&highlight, 0.198f, 0.002f, 0.013f, 0.014f, 0.012f, 0},
    {&blush, -0.285f, -0.095f, 0.058f, 0.036f, 0.004f, 0},
    {&blush, 0.285f, -0.095f, 0.058f, 0.036f, 0.004f, 0},
    {&mouth, 0, -0.08f, 0.082f, 0.095f, 0.004f, 0.9f},
    {&tongue, 0.006f, -0.15f, 0.047f, 0.075f, 0.014f, 0.6f},
};

static ob_ring ring_of(ob_vec3 center, ob_quat turn, float radius, ob_vec3 color)
{
    uint32_t sides = (uint32_t)ob_max(8, 2 * (float)OB_PI * radius / SPACING * 0.85f);

    return (ob_ring){center, turn, radius, sides, color, false};
}

// Below the head's equator, by the way along the tail from 0 to 1.
static float tail_radius(float t)
{
    float taper = 1 - ob_smoothstep((t - 0.04f) / 0.82f);

    return HEAD_RADIUS * (0.86f * taper + 0.14f * sqrtf(1 - t * t));
}

static void build_body(ob_builder *builder)
{
    const ob_quat down = {1, 0, 0, 0};
    const ob_vec3 curl_axis = {0.6f, 0, 0.8f}; // so the tail swings back, and to one side
    const ob_vec3 tip_color = {0.5f, 0.72f, 1};
    ob_ring rings[CROWN_RINGS + TAIL_RINGS + 1];
    ob_vec3 center = HEAD_CENTER;

    for (int i = 0; i < CROWN_RINGS; i++) {
        double angle = OB_PI / 2 * i / CROWN_RINGS;
        ob_vec3 level = ob_add_scaled(HEAD_CENTER, OB_AXIS_Y, HEAD_RADIUS * ob_cos(angle));

        rings[i] = ring_of(level, down, HEAD_RADIUS * ob_sin(angle), OB_WHITE);
    }
    for (int i = 0; i <= TAIL_RINGS; i++) {
        float t = (float)i / TAIL_RINGS;
        ob_quat turn = ob_quat_mul(ob_quat_about(curl_axis, 3.1 * ob_pow(t, 2.1)), down);

        rings[CROWN_RINGS + i] =
            ring_of(center, turn, tail_radius(t), ob_mix(OB_WHITE, tip_color, t));
        center = ob_add_scaled(center, ob_rotate(turn, OB_AXIS_Y), 1.36f / TAIL_RINGS);
    }
    ob_build_tube(builder, &OB_TRANSFORM_IDENTITY, rings, OB_COUNT_OF(rings));
}

// Held out in front, and limp from the wrist, as a Japanese ghost's are. `side` is 1 or -1.
static void build_arm(ob_builder *builder, float side)
{
    static const float radii[ARM_RINGS] = {0,      0.085f, 0.085f, 0.08f,  0.076f, 0.074f,
                                           0.072f, 0.066f, 0.054f, 0.034f, 0};
    ob_transform place =
        ob_placed((ob_vec3){0.27f * side, -0.2f, 0.16f}, ob_quat_about(OB_AXIS_Y, 0.6 * side));
    ob_ring rings[ARM_RINGS];
    ob_vec3 center = OB_ZERO;

    for (int i = 0; i < ARM_RINGS; i++) {
        float t = (float)i / (ARM_RINGS - 1);
        ob_quat turn = ob_quat_about(OB_AXIS_X, 1.25 + 1.75 * ob_smoothstep(1.25f * t - 0.2f));

        rings[i] = (ob_ring){center, turn, radii[i], 10, OB_WHITE, false};
        center = ob_add_scaled(center, ob_rotate(turn, OB_AXIS_Y), ob_min(0.052f, radii[i] * 0.7f));
    }
    ob_build_tube(builder, &place, rings, ARM_RINGS);
}

// `reach` goes from 0 in the patch's middle to 1 on its rim.
static ob_corner patch_corner(ob_builder *builder, const patch *oval, int side, float reach)
{
    double angle = 2 * OB_PI * (side % PATCH_SIDES) / PATCH_SIDES;
    float up = reach * (float)ob_sin(angle);
    float x = oval->x + oval->half_width * reach * (float)ob_cos(angle);
    float y = oval->y + oval->half_height * up * (up > 0 ? 1 - oval->flatness : 1);

    // Below its equator, the head narrows more slowly than a sphere.
    float girth = y > 0 ? sqrtf(HEAD_RADIUS * HEAD_RADIUS - y * y) : tail_radius(-y / 1.36f);
    ob_vec3 offset = {x, y, sqrtf(girth * girth - x * x)};
    ob_vec3 normal = ob_normalize(offset, OB_AXIS_Z);
    ob_vec3 position = ob_add_scaled(ob_add(HEAD_CENTER, offset), normal, oval->lift);

    return (ob_corner){
        .vertex = {ob_builder_shared_point(builder, position), normal, {0}, OB_WHITE}};
}

static void build_patch(ob_builder *builder, const patch *oval)
{
    ob_builder_use(builder, oval->material);
    for (int side = 0; side < PATCH_SIDES; side++) {
        ob_corner corners[3];

        for (int k = 0; k < 3; k++) {
            corners[k] = patch_corner(builder, oval, side + k, k < 2 ? 1 : 0);
        }
        ob_builder_polygon(builder, corners, 3);
    }
}

const ob_model *ob_ghost_model(ob_arena *arena)
{
    ob_builder builder = {0};

    ob_builder_use(&builder, &body);
    build_body(&builder);
    build_arm(&builder, -1);
    build_arm(&builder, 1);
    for (size_t i = 0; i < OB_COUNT_OF(face); i++) {
        build_patch(&builder, &face[i]);
    }
    return ob_builder_finish(&builder, arena);
}
