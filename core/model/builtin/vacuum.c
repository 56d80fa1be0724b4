// The vacuum cleaner, in enamel and brass: its nozzle and hose, and its canister.
//
// A gulp widens what lies within 0.1 of the hose's axis, and spares what lies beyond 0.2. So the
// nozzle's profile steps over that range at once, and has no point inside it.
#include "model/builtin/builtin.h"

#include "base/text.h"
#include "model/solids.h"

#define NOZZLE_END 0.5f
#define HOSE_END 4.0f

enum {
    LINKS = 16,
    RIBS = 50,
    RIVETS = 12,
    HOSE_SIDES = 12,
    NOZZLE_SIDES = 32,
    CANISTER_SIDES = 32
};

// They glow a little, since the night would leave nothing of their colour.
#define FINISH(title, red, green, blue, metal, rough)                                   \
    {                                                                                   \
        .name = (title), .color = {red, green, blue}, .opacity = 1,                     \
        .emissive = {0.1f * (red), 0.1f * (green), 0.1f * (blue)}, .metallic = (metal), \
        .roughness = (rough)                                                            \
    }
#define GLOW(title)                                                                           \
    {                                                                                         \
        .name = (title), .color = {0.2f, 1, 0.8f}, .opacity = 1, .emissive = {0.2f, 1, 0.8f}, \
        .roughness = 0.5f                                                                     \
    }

static const ob_material enamel = FINISH("enamel", 0.72f, 0.06f, 0.04f, 0.1f, 0.3f);
static const ob_material cream = FINISH("cream", 0.9f, 0.8f, 0.6f, 0, 0.35f);
static const ob_material brass = FINISH("brass", 0.95f, 0.6f, 0.18f, 0.5f, 0.3f);
static const ob_material rubber = FINISH("rubber", 0.025f, 0.025f, 0.035f, 0, 0.7f);
static const ob_material ribbing = FINISH("hose", 0.42f, 0.44f, 0.48f, 0.2f, 0.42f);
static const ob_material nozzle_glow = GLOW("nozzle-glow");
static const ob_material canister_glow = GLOW("canister-glow");

// A profile whose material changes along the way: a step with a material starts a new stretch.
typedef struct coated_step {
    float radius;
    float y;
    const ob_material *material;
} coated_step;

// From the bottom of the throat, out over the lip, and back along the outside.
static const coated_step nozzle[] = {
    {0, 0.2f, &rubber},       {0.2f, 0.14f, &nozzle_glow}, {0.25f, 0.03f, &brass},
    {0.275f, 0, NULL},        {0.3f, 0.008f, NULL},        {0.302f, 0.03f, &nozzle_glow},
    {0.278f, 0.055f, &brass}, {0.245f, 0.085f, NULL},      {0.222f, 0.125f, NULL},
    {0.214f, 0.16f, &cream},  {0.238f, 0.175f, NULL},      {0.246f, 0.215f, &enamel},
    {0.25f, 0.27f, NULL},     {0.244f, 0.33f, NULL},       {0.226f, 0.385f, &nozzle_glow},
    {0.218f, 0.402f, &brass}, {0.219f, 0.42f, NULL},       {0.201f, 0.436f, &enamel},
    {0.099f, 0.485f, &brass}, {0.099f, 0.52f, NULL},       {0.07f, 0.53f, NULL},
};

static const coated_step booster[] = {
    {0, 0.17f, &cream},
    {0.035f, 0.195f, NULL},
    {0.058f, 0.25f, NULL},
    {0.066f, 0.32f, NULL},
    {0.06f, 0.4f, &brass},
    {0.066f, 0.425f, NULL},
    {0.048f, 0.445f, &nozzle_glow},
    {0, 0.465f, NULL},
};

static const coated_step coupling[] = {
    {0.06f, 3.92f, &brass},
    {0.097f, 3.93f, &brass},
    {0.097f, HOSE_END, &rubber},
    {0, HOSE_END, NULL},
};

static const coated_step dial[] = {
    {0, -0.05f, &brass},     {0.05f, -0.04f, NULL},   {0.064f, 0, NULL},
    {0.06f, 0.014f, &brass}, {0.05f, 0.008f, &cream}, {0, 0.008f, NULL},
};

static const coated_step tank[] = {
    {0, -0.74f, &rubber},      {0.3f, -0.74f, NULL},
    {0.335f, -0.71f, NULL},    {0.32f, -0.67f, &enamel},
    {0.335f, -0.6f, NULL},     {0.335f, -0.53f, &brass},
    {0.35f, -0.515f, NULL},    {0.33f, -0.5f, &canister_glow},
    {0.33f, -0.38f, &brass},   {0.35f, -0.365f, NULL},
    {0.335f, -0.35f, &enamel}, {0.325f, -0.28f, NULL},
    {0.295f, -0.21f, &cream},  {0.245f, -0.15f, NULL},
    {0.185f, -0.11f, NULL},    {0.13f, -0.09f, &brass},
    {0.108f, -0.07f, NULL},    {0.108f, -0.03f, &brass},
    {0.12f, -0.015f, NULL},    {0.1f, 0, &rubber},
    {0, -0.05f, NULL},
};

static void build_coated(ob_builder *builder, const ob_transform *place, const coated_step *steps,
                         uint32_t count, uint32_t sides)
{
    ob_step stretch[OB_FACE_LIMIT];
    uint32_t length = 0;

    for (uint32_t i = 0; i < count; i++) {
        ob_step step = {steps[i].radius, steps[i].y, false};

        stretch[length++] = step;
        if (steps[i].material != NULL || i + 1 == count) {
            ob_build_lathe(builder, place, stretch, length, sides);
            stretch[0] = step;
            length = 1;
        }
        if (steps[i].material != NULL) {
            ob_builder_use(builder, steps[i].material);
        }
    }
}

// A pressure gauge that faces the +Y of `place`.
static void build_gauge(ob_builder *builder, ob_transform place)
{
    build_coated(builder, &place, dial, OB_COUNT_OF(dial), 16);

    place.rotation = ob_quat_mul(place.rotation, ob_quat_about(OB_AXIS_Y, -0.7));
    ob_builder_use(builder, &enamel);
    ob_build_box(builder, &place, (ob_vec3){-0.004f, 0.008f, -0.042f},
                 (ob_vec3){0.004f, 0.012f, 0.012f}, OB_WHITE);
}

// A booster on each side, and rivets round the back. `place` is the nozzle's.
static void build_fittings(ob_builder *builder, const ob_transform *place)
{
    for (int side = -1; side <= 1; side += 2) {
        ob_transform beside = ob_placed((ob_vec3){0.278f * (float)side, 0.03f, 0}, place->rotation);

        build_coated(builder, &beside, booster, OB_COUNT_OF(booster), 12);
    }
    ob_builder_use(builder, &brass);
    for (int i = 0; i < RIVETS; i++) {
        ob_quat turn = ob_quat_about(OB_AXIS_Z, 2 * OB_PI * (i + 0.5) / RIVETS);
        ob_transform rivet = {
            ob_rotate(turn, (ob_vec3){0, 0.236f, 0.356f}), turn, {0.013f, 0.011f, 0.013f}};

        ob_build_ball(builder, &rivet, 6);
    }
}

// Three rings make a rib: a dark groove, and two on the crest.
static void build_ribs(ob_builder *builder, const ob_transform *place)
{
    static const float offsets[] = {0, 0.28f, 0.72f};
    const float pitch = (coupling[1].y - NOZZLE_END) / RIBS;
    ob_ring rings[3 * RIBS + 1];

    for (uint32_t i = 0; i < OB_COUNT_OF(rings); i++) {
        uint32_t rib = i / 3;
        bool groove = i % 3 == 0;

        rings[i] = (ob_ring){
            .center = {0, NOZZLE_END + pitch * ((float)rib + offsets[i % 3]), 0},
            .turn = OB_QUAT_IDENTITY,
            .radius = groove ? 0.068f : 0.084f,
            .sides = HOSE_SIDES,
            .color = ob_grey(groove ? 0.15f : 1),
            .crease = groove,
        };
    }
    ob_builder_use(builder, &ribbing);
    ob_build_tube(builder, place, rings, OB_COUNT_OF(rings));
}

// A lathe turns about Y, and the hose runs along Z. This turn takes x to y, y to z and z to x,
// without rounding.
#define ALONG_Z ((ob_quat){0.5f, 0.5f, 0.5f, 0.5f})

const ob_model *ob_hose_model(ob_arena *arena)
{
    ob_transform place = ob_placed(OB_ZERO, ALONG_Z);
    ob_builder builder = {0};

    build_coated(&builder, &place, nozzle, OB_COUNT_OF(nozzle), NOZZLE_SIDES);
    build_gauge(&builder, ob_placed((ob_vec3){0, 0.295f, 0.3f}, ob_quat_about(OB_AXIS_X, 1)));
    build_fittings(&builder, &place);
    build_ribs(&builder, &place);
    build_coated(&builder, &place, coupling, OB_COUNT_OF(coupling), HOSE_SIDES);

    ob_model *model = ob_builder_finish(&builder, arena);
    if (model == NULL) {
        return NULL;
    }
    model->rig = ob_rig_along_z(arena, &model->points, LINKS, NOZZLE_END, HOSE_END);
    return model->rig != NULL ? model : NULL;
}

const ob_model *ob_canister_model(ob_arena *arena)
{
    ob_builder builder = {0};

    build_coated(&builder, &OB_TRANSFORM_IDENTITY, tank, OB_COUNT_OF(tank), CANISTER_SIDES);
    build_gauge(&builder, ob_placed((ob_vec3){0, -0.17f, 0.29f}, ob_quat_about(OB_AXIS_X, 0.95)));

    ob_builder_use(&builder, &brass);
    for (int i = 0; i < 8; i++) {
        ob_transform bar = ob_placed(OB_ZERO, ob_quat_about(OB_AXIS_Y, OB_PI / 4 * (i + 0.5)));
        ob_transform foot = {{0, -0.74f, 0}, OB_QUAT_IDENTITY, {0.06f, 0.06f, 0.06f}};

        ob_build_box(&builder, &bar, (ob_vec3){-0.012f, -0.51f, 0.32f},
                     (ob_vec3){0.012f, -0.37f, 0.345f}, OB_WHITE);
        if (i % 2 == 0) {
            foot.position = ob_transform_point(&bar, (ob_vec3){0, -0.74f, 0.26f});
            ob_build_ball(&builder, &foot, 10);
        }
    }
    return ob_builder_finish(&builder, arena);
}
