#include "model/building/ornaments.h"

#include "base/text.h"
#include "model/building/site.h"

void ob_build_spike(ob_builder *builder, ob_vec3 foot, float height)
{
    static const ob_step spike[] = {
        {0.03f, 0, false}, {0.025f, 0.6f, true}, {0.08f, 0.7f, true}, {0, 1, false}};
    ob_transform place = {foot, OB_QUAT_IDENTITY, {height, height, height}};

    ob_builder_use(builder, &ob_slate_material);
    ob_build_lathe(builder, &place, spike, OB_COUNT_OF(spike), 3);
}

// A lit disc in a stone ring, on a drum that runs back into the roof. It faces the +Z of `place`.
static void build_roundel(ob_builder *builder, ob_transform place, float radius, ob_vec3 light)
{
    static const ob_step drum[] = {{1.25f, -3.2f, false}, {1.25f, -0.2f, false}};
    static const ob_step surround[] = {{1.2f, -0.2f, false},
                                       {1.42f, -0.2f, true},
                                       {1.38f, 0.1f, false},
                                       {1.1f, 0.16f, false},
                                       {1, -0.02f, false}};
    const ob_ring disc[] = {{OB_ZERO, OB_QUAT_IDENTITY, 1.02f, 14, ob_scale(light, 0.6f), false},
                            {OB_ZERO, OB_QUAT_IDENTITY, 0, 14, light, false}};

    place.rotation = ob_quat_mul(place.rotation, ob_quat_about(OB_AXIS_X, OB_PI / 2));
    place.scale = (ob_vec3){radius, 0.45f, radius};
    ob_builder_use(builder, &ob_slate_material);
    ob_build_lathe(builder, &place, drum, OB_COUNT_OF(drum), 14);
    ob_builder_use(builder, &ob_stone_material);
    ob_build_lathe(builder, &place, surround, OB_COUNT_OF(surround), 14);
    ob_builder_use(builder, &ob_glow_material);
    ob_build_tube(builder, &place, disc, OB_COUNT_OF(disc));
}

// A clock's hand or a glazing bar, turned clockwise from twelve.
static void build_hand(ob_builder *builder, ob_transform place, double angle, float from, float to)
{
    place.rotation = ob_quat_mul(place.rotation, ob_quat_about(OB_AXIS_Z, -angle));
    ob_build_box(builder, &place, (ob_vec3){-0.03f, from, 0}, (ob_vec3){0.03f, to, 0.04f},
                 ob_grey(0.01f));
}

void ob_build_dormer(ob_builder *builder, ob_transform place, ob_vec3 light)
{
    build_roundel(builder, place, 0.42f, light);
    build_hand(builder, place, 0, -0.42f, 0.42f);
    build_hand(builder, place, OB_PI / 2, -0.42f, 0.42f);
}

void ob_build_chimney(ob_builder *builder, ob_transform place, float depth, float height)
{
    static const ob_step pot[] = {{0.17f, 0, false}, {0.12f, 0.6f, true}, {0, 0.6f, false}};

    ob_builder_use(builder, &ob_wall_material);
    ob_build_box(builder, &place, (ob_vec3){-0.6f, -depth, -0.4f}, (ob_vec3){0.6f, height, 0.4f},
                 (ob_vec3){0.2f, 0.11f, 0.12f});
    ob_builder_use(builder, &ob_stone_material);
    ob_build_box(builder, &place, (ob_vec3){-0.72f, height - 0.3f, -0.52f},
                 (ob_vec3){0.72f, height - 0.1f, 0.52f}, ob_grey(0.6f));
    for (int side = -1; side <= 1; side += 2) {
        ob_transform stack = ob_placed(
            ob_transform_point(&place, (ob_vec3){0.3f * (float)side, height, 0}), place.rotation);

        ob_build_lathe(builder, &stack, pot, OB_COUNT_OF(pot), 6);
    }
}

// Four-sided, on a profile whose `out` is half the width.
static void build_square(ob_builder *builder, const ob_transform *place, const ob_course *profile,
                         uint32_t count)
{
    static const float xs[] = {-1, 1, 1, -1, -1};
    static const float zs[] = {1, 1, -1, -1, 1};

    for (uint32_t i = 0; i < 4 * (count - 1); i++) {
        ob_vec3 corners[4];
        ob_vec3 colors[4];

        for (int k = 0; k < 4; k++) {
            const ob_course *course = &profile[i / 4 + (k >= 2)];
            uint32_t side = i % 4 + (k == 1 || k == 2);

            corners[k] = ob_transform_point(
                place, (ob_vec3){xs[side] * course->out, course->y, zs[side] * course->out});
            colors[k] = ob_grey(course->shade);
        }
        ob_build_face(builder, corners, colors, 4);
    }
}

// Its clock shows two: the hour of the ox, when Japan's ghosts come out.
void ob_build_turret(ob_builder *builder, ob_transform place)
{
    static const ob_course shaft[] = {{1.9f, 0, 0.5f},     {1.9f, 0.9f, 0.7f},  {1.7f, 1, 0.5f},
                                      {1.7f, 4.3f, 0.4f},  {1.9f, 4.45f, 0.7f}, {1.9f, 4.65f, 0.4f},
                                      {2.5f, 4.85f, 0.3f}, {2.5f, 4.97f, 0.9f}};
    static const ob_course spire[] = {{2.5f, 4.97f, 0.6f}, {1.7f, 5.4f, 0.7f}, {1.1f, 6.2f, 0.8f},
                                      {0.6f, 7.4f, 0.9f},  {0.25f, 8.6f, 1},   {0, 9.6f, 1}};
    ob_transform clock =
        ob_placed(ob_transform_point(&place, (ob_vec3){0, 2.65f, 1.8f}), place.rotation);

    ob_builder_use(builder, &ob_stone_material);
    build_square(builder, &place, shaft, OB_COUNT_OF(shaft));
    ob_builder_use(builder, &ob_slate_material);
    build_square(builder, &place, spire, OB_COUNT_OF(spire));
    ob_build_spike(builder, ob_transform_point(&place, (ob_vec3){0, 9.2f, 0}), 1.7f);

    build_roundel(builder, clock, 1, (ob_vec3){1, 0.85f, 0.5f});
    for (int hour = 0; hour < 12; hour++) {
        build_hand(builder, clock, OB_PI / 6 * hour, 0.76f, 0.93f);
    }
    build_hand(builder, clock, 0, -0.12f, 0.7f);
    build_hand(builder, clock, OB_PI / 3, -0.12f, 0.5f);
}
