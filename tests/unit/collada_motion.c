#include "collada_sample.h"

#include "base/hash.h"

// clang-format off
#define MOVING(stack, animations) \
    DAE(AXES LIBRARY("animations", animations) SCENE("<node id='box'>" stack CARRIES "</node>"))
#define SHIFT "<translate sid='shift'>0 0 0</translate>"
#define MATRIX "<matrix sid='m'>" IDENTITY "</matrix>"

// 1e-4 of the triangle's size.
#define CLOSE 1.7e-4

static double cubic(double a, double b, double c, double d, double s)
{
    return pow(1 - s, 3) * a + 3 * pow(1 - s, 2) * s * b + 3 * (1 - s) * s * s * c + pow(s, 3) * d;
}

TEST(a_channel_drives_a_whole_transform_or_one_number_of_it)
{
    static const char *const files[] = {
        MOVING(SHIFT, KEYS("a", "box/shift", "1 3", 3, "0 0 0  0 4 0", "LINEAR LINEAR")),
        MOVING(SHIFT, KEYS("a", "box/shift.Y", "1 3", 1, "0 4", "LINEAR LINEAR")),
        MOVING(SHIFT, "<animation><animation>" KEYS("a", "box/shift(1)", "1 3", 1, "0 4", "")
                      "</animation></animation>"),
        MOVING(MATRIX, KEYS("a", "box/m(1)(3)", "1 3", 1, "0 4", "LINEAR")),
        MOVING(MATRIX, KEYS("a", "box/m(3)(1)", "1 3", 1, "0 4", "LINEAR")),
        MOVING(MATRIX, KEYS("a", "box/m(7)", "1 3", 1, "0 4", "LINEAR")),
        MOVING(MATRIX, KEYS("a", "box/m", "1 3", 16, IDENTITY "1 0 0 0  0 1 0 4  0 0 1 0  0 0 0 1",
                            "BEZIER BEZIER")),
        MOVING(MATRIX, KEYS("a", "box/m", "1 3", 1, IDENTITY "1 0 0 0  0 1 0 4  0 0 1 0  0 0 0 1",
                            "LINEAR")),
        MOVING("<node sid='lid'><translate sid='a.b'>0 0 0</translate>" CARRIES "</node>",
               KEYS("a", "box/lid/a.b.Y", "1 3", 1, "0 4", "LINEAR")),
    };

    for (size_t i = 0; i < OB_COUNT_OF(files); i++) {
        const ob_asset *asset = read_clean(files[i]);
        uint32_t point = asset->model->points.count - 3;

        assert_int_equal(asset->model->clip_count, 1);
        assert_near(asset->model->clips[0].start, 1, 0);
        assert_near(asset->model->clips[0].end, 3, 0);
        assert_vec3_near(point_at(asset, 0, 0, point), vec3(1, 0, 0), 1e-6);
        assert_vec3_near(point_at(asset, 0, 1.5, point), vec3(1, 1, 0), 1e-6);
        assert_vec3_near(point_at(asset, 0, 9, point), vec3(1, 4, 0), 1e-6);
        ob_asset_release(asset);
    }
}

TEST(matrix_keys_are_blended_by_their_parts)
{
    static const char *const stacks[] = {MATRIX, SHIFT MATRIX};

    for (size_t i = 0; i < OB_COUNT_OF(stacks); i++) {
        const ob_asset *asset = read_clean(fill(MOVING("%s", KEYS("a", "box/m", "0 1", 16,
            IDENTITY "0 -3 0 0  3 0 0 0  0 0 3 8  0 0 0 1", "LINEAR")), stacks[i]));

        assert_vec3_near(point_at(asset, 0, 0.25, 0),
                         vec3(1.5 * cos(OB_PI / 8), 1.5 * sin(OB_PI / 8), 2), 1e-5);
        ob_asset_release(asset);
    }
}

TEST(steps_and_equal_times_jump)
{
    const ob_asset *asset = read_clean(MOVING(SHIFT,
        KEYS("a", "box/shift.Y", "0 1 2 3", 1, "0 5 7 9", "STEP LINEAR STEP STEP")
        KEYS("b", "box/shift.Z", "0 0.5 0.5 1", 1, "0 1 3 4", "LINEAR")));
    static const double expected[][3] = {
        {0.25, 0, 0.5}, {0.5, 0, 3}, {0.999, 0, 3.998}, {1, 5, 4},
        {1.5, 6, 4}, {2.999, 7, 4}, {3, 9, 4},
    };

    for (size_t i = 0; i < OB_COUNT_OF(expected); i++) {
        assert_vec3_near(point_at(asset, 0, expected[i][0], 0),
                         vec3(1, expected[i][1], expected[i][2]), 1e-5);
    }
    ob_asset_release(asset);
}

TEST(bezier_curves_follow_the_formula)
{
    uint64_t seed = 1;

    for (int round = 0; round < 20; round++) {
        double draws[4];

        for (int i = 0; i < 4; i++) {
            draws[i] = (double)(ob_hash_mix(seed++) % 900 + 50) / 1000;
        }

        double times[] = {1 + 2 * draws[0], 1 + 2 * draws[1]};
        double values[] = {6 * draws[2] - 3, 6 * draws[3] - 3};
        const ob_asset *asset = read_clean(fill(MOVING(SHIFT,
            SMOOTH("a", "box/shift.Y", "1 3", "0.5 2", "BEZIER BEZIER", 2,
                   "0 0 %g %g", "%g %g 4 0")),
            times[1], values[1], times[0], values[0]));

        for (int i = 0; i <= 97; i++) {
            assert_near(point_at(asset, 0, cubic(1, times[0], times[1], 3, i / 97.0), 0).y,
                        cubic(0.5, values[0], values[1], 2, i / 97.0), CLOSE);
        }
        ob_asset_release(asset);
    }
}

TEST(tangents_of_one_number_and_hermite_curves_follow_the_formula)
{
    const ob_asset *asset = read_clean(MOVING(SHIFT,
        SMOOTH("a", "box/shift.X", "1 3", "0 2", "HERMITE", 2, "0 0  2 -3", "2 5  0 0")
        SMOOTH("b", "box/shift.Y", "1 3", "0 2", "HERMITE", 1, "0 -3", "5 0")
        SMOOTH("c", "box/shift.Z", "1 3", "0 2", "BEZIER", 1, "0 -1", "4 0")));

    for (int i = 0; i <= 97; i++) {
        double s = i / 97.0;
        double hermite = 2 * (3 * s * s - 2 * s * s * s) + 5 * (s * s * s - 2 * s * s + s) -
                         3 * (s * s * s - s * s);

        assert_vec3_near(point_at(asset, 0, 1 + 2 * s, 0),
                         vec3(1 + hermite, hermite, cubic(0, 4, -1, 2, s)), CLOSE);
    }
    ob_asset_release(asset);
}

TEST(whole_turns_between_keys_are_kept)
{
    static const double turns[] = {0.5, 0.75, 1, -4, 16};

    for (size_t i = 0; i < OB_COUNT_OF(turns); i++) {
        const ob_asset *asset = read_clean(fill(MOVING("<rotate sid='z'>0 0 1 0</rotate>",
            KEYS("a", "box/z.ANGLE", "0 1", 1, "0 %g", "LINEAR")), 360 * turns[i]));

        for (int k = 0; k <= 97; k++) {
            double angle = 2 * OB_PI * turns[i] * k / 97;

            assert_vec3_near(point_at(asset, 0, k / 97.0, 0),
                             vec3(cos(angle), sin(angle), 0), CLOSE);
        }
        ob_asset_release(asset);
    }
}

TEST(euler_angles_about_a_pivot_and_a_scale_through_zero_are_followed)
{
    const ob_asset *asset = read_clean(MOVING(
        "<rotate sid='y'>0 1 0 0</rotate><rotate sid='z'>0 0 1 0</rotate>"
        "<translate>2 0 0</translate><scale sid='size'>1 1 1</scale>",
        KEYS("a", "box/y.ANGLE", "0 1", 1, "0 170", "LINEAR")
        KEYS("b", "box/z", "0 0.3 1", 1, "0 36 120", "LINEAR")
        KEYS("c", "box/size.Y", "0 1", 1, "1 -1", "LINEAR")));
    const ob_track *track = &asset->model->clips[0].tracks[0];
    bool kept = false;

    for (int i = 0; i <= 98; i++) {
        double t = i / 98.0;
        double y = t * 170 * OB_PI / 180;
        double z = t * 120 * OB_PI / 180;
        double out = 2 * cos(z) - (1 - 2 * t) * sin(z);

        assert_vec3_near(point_at(asset, 0, t, 1),
                         vec3(out * cos(y), 2 * sin(z) + (1 - 2 * t) * cos(z), -out * sin(y)),
                         2 * CLOSE);
    }
    for (uint32_t i = 0; i < track->key_count; i++) {
        kept = kept || track->times[i] == 0.3f;
    }
    assert_true(kept);
    ob_asset_release(asset);
}

TEST(clips_choose_animations_and_keep_the_time_axis)
{
    const ob_asset *asset = read_clean(DAE(AXES
        LIBRARY("animations", "<animation id='both'>"
            KEYS("up", "box/shift.Y", "0 10", 1, "0 10", "LINEAR")
            KEYS("out", "box/shift.Z", "0 8", 1, "0 16", "LINEAR") "</animation>")
        LIBRARY("animation_clips",
            "<animation_clip id='one' name='Rise' start='2' end='4'>"
            "<instance_animation url='#up'/></animation_clip>"
            "<animation_clip id='two' start='5'><instance_animation url='#both'/>"
            "<instance_animation url='#up'/></animation_clip>")
        SCENE("<node id='box'>" SHIFT CARRIES "</node>")));
    const ob_clip *clips = asset->model->clips;

    assert_int_equal(asset->model->clip_count, 2);
    assert_string_equal(clips[0].name, "Rise");
    assert_string_equal(clips[1].name, "two");
    assert_true(clips[0].start == 2 && clips[0].end == 4);
    assert_true(clips[1].start == 5 && clips[1].end == 10);
    assert_vec3_near(point_at(asset, 0, 3, 0), vec3(1, 3, 0), 1e-5);
    assert_vec3_near(point_at(asset, 1, 6, 0), vec3(1, 6, 12), 1e-5);
    ob_asset_release(asset);
}

TEST(motion_that_is_dropped_is_named)
{
    static const char *const cases[][2] = {
        {MOVING(SHIFT, KEYS("a", "box/visibility", "0 1", 1, "0 1", "STEP")), "\"box/visibility\""},
        {MOVING(SHIFT, KEYS("a", "box/shift.X", "0 1", 1, "0 1", "BSPLINE")), "BSPLINE"},
        {MOVING(SHIFT, KEYS("a", "box/shift.X", "0 1", 1, "0 1", "BEZIER")), "lack tangents"},
        {MOVING(MATRIX, KEYS("a", "box/m(0)(1)", "0 1", 1, "0 1", "LINEAR")), "shear of \"box\""},
        {MOVING(SHIFT, KEYS("a", "box/shift.X", "0", 1, "0", "")
                       KEYS("b", "box/shift.X", "0", 1, "1", "")),
         "only the last"},
        {MOVING(SHIFT, CURVE("a", "box/shift.X", "0 1", 1, "0 1", "LINEAR",
                             "<extra><post_infinity>CYCLE</post_infinity></extra>", "")),
         "beyond their keys"},
    };

    for (size_t i = 0; i < OB_COUNT_OF(cases); i++) {
        ob_asset_release(read_warned(cases[i][0], cases[i][1]));
    }
}
// clang-format on

RUN_TESTS(CASE(a_channel_drives_a_whole_transform_or_one_number_of_it),
          CASE(matrix_keys_are_blended_by_their_parts), CASE(steps_and_equal_times_jump),
          CASE(bezier_curves_follow_the_formula),
          CASE(tangents_of_one_number_and_hermite_curves_follow_the_formula),
          CASE(whole_turns_between_keys_are_kept),
          CASE(euler_angles_about_a_pivot_and_a_scale_through_zero_are_followed),
          CASE(clips_choose_animations_and_keep_the_time_axis),
          CASE(motion_that_is_dropped_is_named))
