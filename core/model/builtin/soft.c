// Meshes with points enough to take a dent.
#include "model/builtin/builtin.h"

#include "base/text.h"
#include "model/solids.h"

const ob_model *ob_jelly_model(ob_arena *arena)
{
    enum {
        AROUND = 96,
        ACROSS = 48
    };
    static const ob_material jelly = {
        .name = "jelly", .color = {0.85f, 0.12f, 0.2f}, .opacity = 1, .roughness = 0.3f};
    ob_step profile[ACROSS + 1];
    ob_builder builder = {0};

    for (int i = 0; i <= ACROSS; i++) {
        double angle = 2 * OB_PI * (i % ACROSS) / ACROSS;

        profile[i] = (ob_step){0.7 - 0.3 * ob_cos(angle), -0.3 * ob_sin(angle), false};
    }
    ob_builder_use(&builder, &jelly);
    ob_build_lathe(&builder, &OB_TRANSFORM_IDENTITY, profile, ACROSS + 1, AROUND);
    return ob_builder_finish(&builder, arena);
}

#define TRACK_RADIUS 1.6f
#define TRACK_HALF_WIDTH 0.28f
#define TRACK_SPACING 0.018f
#define SNOW_DEPTH 0.04f
#define SNOW_RADIUS 2.25f

// Away from the track, the points thin out.
static float spacing_at(float radius)
{
    return TRACK_SPACING + 0.4f * ob_max(0, fabsf(radius - TRACK_RADIUS) - TRACK_HALF_WIDTH);
}

static ob_ring snow_ring(float radius)
{
    float height = SNOW_DEPTH * ob_smoothstep((SNOW_RADIUS - radius) / 0.25f);
    float sides = (float)(2 * OB_PI) * radius / ob_min(spacing_at(radius), 0.12f);
    bool on_track = spacing_at(radius) == TRACK_SPACING;

    return (ob_ring){
        .center = {0, height, 0},
        .turn = OB_QUAT_IDENTITY,
        .radius = radius,
        .sides = on_track ? 560 : (uint32_t)ob_max(sides, 6),
        .color = OB_WHITE,
    };
}

const ob_model *ob_snow_model(ob_arena *arena)
{
    static const ob_material snow = {
        .name = "snow", .color = {0.86f, 0.9f, 0.96f}, .opacity = 1, .roughness = 0.9f};
    ob_ring rings[128];
    uint32_t count = 0;
    ob_builder builder = {0};
    float radius = SNOW_RADIUS;

    while (radius > 0.06f && count + 1 < OB_COUNT_OF(rings)) {
        rings[count++] = snow_ring(radius);
        radius -= ob_min(spacing_at(radius), radius > TRACK_RADIUS ? 0.04f : 0.12f);
    }
    rings[count++] = snow_ring(0);

    ob_builder_use(&builder, &snow);
    ob_build_tube(&builder, &OB_TRANSFORM_IDENTITY, rings, count);
    return ob_builder_finish(&builder, arena);
}
