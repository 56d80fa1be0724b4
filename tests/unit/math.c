#include "math/spline.h"
#include "support/reference.h"
#include "support/scenes.h"

TEST(trigonometry_agrees_with_libm)
{
    ob_random random = {1};

    for (int i = 0; i < 50000; i++) {
        double angle = ob_random_between(&random, -1, 1) * (i % 2 == 0 ? 10.0 : 1e6);
        ob_vec3 v = random_vec3(&random, 100);
        double base = fabsf(v.x) / 20 + 1e-9;
        double exponent = v.y / 10;

        assert_near(ob_sin(angle), sin(angle), 1e-14);
        assert_near(ob_cos(angle), cos(angle), 1e-14);
        assert_near(ob_atan2(v.y, v.z), atan2((double)v.y, (double)v.z), 1e-14);
        assert_near(ob_pow(base, exponent) / pow(base, exponent), 1, 1e-12);
    }
    assert_near(ob_atan2(0, -1), OB_PI, 1e-15);
    assert_near(ob_atan2(0, 0), 0, 0);
    assert_near(ob_pow(0, 2.5), 0, 0);
    assert_near(ob_pow(OB_E, -1e9), 0, 0);
}

TEST(the_shortest_turn_arrives_even_between_opposites)
{
    ob_random random = {2};

    for (int i = 0; i < 20000; i++) {
        ob_vec3 from = ob_normalize(random_vec3(&random, 1), OB_AXIS_X);
        ob_vec3 nudge = random_vec3(&random, powf(10, 1 - (float)(i % 10)));
        ob_vec3 to = ob_normalize(ob_sub(nudge, from), OB_AXIS_X);

        assert_vec3_near(ob_rotate(ob_quat_between(from, to), from), to, 3e-3);
    }
    assert_vec3_near(ob_rotate(ob_quat_between(OB_AXIS_Z, vec3(0, 0, -1)), OB_AXIS_Y), OB_AXIS_Y,
                     1e-6);
}

TEST(facing_keeps_upright)
{
    ob_random random = {3};

    for (int i = 0; i < 5000; i++) {
        ob_vec3 forward = ob_normalize(random_vec3(&random, 1), OB_AXIS_X);
        ob_quat facing = ob_quat_facing(forward);

        assert_vec3_near(ob_rotate(facing, OB_AXIS_Z), forward, 1e-5);
        assert_near(ob_rotate(facing, OB_AXIS_X).y, 0, 1e-5);
        assert_above(ob_rotate(facing, OB_AXIS_Y).y, 0);
    }
}

static ob_transform random_transform(ob_random *random, ob_vec3 scale)
{
    ob_vec3 position = random_vec3(random, 10);

    return (ob_transform){position, random_quat(random), scale};
}

TEST(transforms_compose_and_invert)
{
    ob_random random = {4};

    for (int i = 0; i < 2000; i++) {
        // A mirror, with no uneven stretch, has no shear to lose.
        float size = ob_random_between(&random, 0.5f, 2);
        ob_vec3 mirror = vec3(i & 1 ? -size : size, i & 2 ? -size : size, i & 4 ? -size : size);
        ob_transform parent = random_transform(&random, mirror);
        ob_transform child = random_transform(&random, vec3(1, 2, 0.5));
        ob_transform both = ob_transform_compose(&parent, &child);
        ob_vec3 point = random_vec3(&random, 3);
        ob_vec3 expected = reference_from(&parent, reference_from(&child, point));
        ob_matrix from = ob_matrix_from(&both);
        ob_matrix into = ob_matrix_into(&both);

        assert_vec3_near(ob_transform_point(&both, point), expected, 1e-4);
        assert_vec3_near(ob_matrix_point(&from, point), expected, 1e-4);
        assert_vec3_near(ob_matrix_point(&into, expected), point, 1e-4);
        assert_vec3_near(ob_transform_point_back(&both, expected), point, 1e-4);
    }
}

TEST(an_uneven_scale_follows_a_child_that_is_turned_square)
{
    ob_transform parent = {OB_ZERO, OB_QUAT_IDENTITY, {2, 3, 4}};
    ob_transform child = {OB_ZERO, ob_quat_about(OB_AXIS_Z, OB_PI / 2), {1, 1, 1}};

    assert_vec3_near(ob_transform_compose(&parent, &child).scale, vec3(3, 2, 4), 1e-5);
}

TEST(splines_agree_with_the_reference)
{
    static reference_spline expected;
    ob_random random = {5};

    for (uint32_t trial = 0; trial < 200; trial++) {
        uint32_t count = 2 + trial % 14;
        ob_vec3 points[16];
        ob_segment segments[16];

        for (uint32_t i = 0; i < count; i++) {
            points[i] = random_vec3(&random, 10);
        }
        reference_spline_fit(&expected, points, (int)count);
        ob_spline spline = ob_spline_fit(segments, points, count, false);

        assert_near(ob_spline_length(spline), expected.length, 1e-4 * expected.length);
        for (int k = 0; k <= 40; k++) {
            double distance = expected.length * k / 40;

            assert_vec3_near(ob_spline_at(spline, distance).position,
                             reference_spline_at(&expected, distance), 1e-4 * expected.length);
        }
    }
}

TEST(a_closed_spline_is_smooth_all_round)
{
    ob_random random = {6};
    ob_vec3 points[7];
    ob_segment segments[7];

    for (int i = 0; i < 7; i++) {
        points[i] = random_vec3(&random, 5);
    }
    ob_spline_fit(segments, points, 7, true);

    for (int i = 0; i < 7; i++) {
        const ob_segment *next = &segments[(i + 1) % 7];

        assert_vec3_near(ob_segment_position(&segments[i], 1), points[(i + 1) % 7], 1e-5);
        assert_vec3_near(ob_segment_velocity(&segments[i], 1), next->b, 1e-4);
        assert_vec3_near(ob_add_scaled(segments[i].c, segments[i].d, 3), next->c, 1e-4);
    }
}

TEST(wildcards)
{
    assert_true(ob_wildcard_match("*", 1, ""));
    assert_true(ob_wildcard_match("ghost.*,x", 7, "ghost.12"));
    assert_true(ob_wildcard_match("*@*b", 4, "hose@abab"));
    assert_false(ob_wildcard_match("ghost", 5, "ghost.1"));
    assert_false(
        ob_wildcard_match("*a*a*a*a*a*a*a*a*b", 18, "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"));
}

RUN_TESTS(CASE(trigonometry_agrees_with_libm),
          CASE(the_shortest_turn_arrives_even_between_opposites), CASE(facing_keeps_upright),
          CASE(transforms_compose_and_invert),
          CASE(an_uneven_scale_follows_a_child_that_is_turned_square),
          CASE(splines_agree_with_the_reference), CASE(a_closed_spline_is_smooth_all_round),
          CASE(wildcards))
