#include "support/reference.h"
#include "support/scenes.h"

#define GHOST                                                                          \
    "'g': {'model': 'builtin:sphere', 'deformers': [{'type': 'funnel'}], 'motion': [{" \
    "'type': 'flight', 'windows': {'a': {'center': [-6, 2, 0], 'normal': [0, 0, 1]},"  \
    "'b': {'center': [6, 2, 0], 'normal': [0, 0, 1]}}}]}"

// It looks along -Z.
#define CLEANER(name, z, fields)                                                            \
    "'" name "': {'position': [0, 2, " #z "], 'rotation': [-0.70710678, 0, 0, 0.70710678]," \
    "'motion': [{'type': 'cleaner'" fields "}]}"

#define HOSE "'hose': {'model': 'builtin:hose', 'deformers': [{'type': 'gulp', 'source': 'c'}]}"

TEST(it_captures_exactly_what_is_outside_in_range_and_in_the_cone)
{
    ob_random random = {1};
    int captures = 0;

    for (int trial = 0; trial < 30; trial++) {
        double range = ob_random_between(&random, 14, 24);
        double cone = ob_random_between(&random, 0.05f, 0.5f);
        ob_scene *scene = scene_from("{'seed': %d, 'entities': {" GHOST
                                     ", " CLEANER("c", 20, ", 'range': %f, 'cone': %f") "}}",
                                     trial, range, cone);
        ob_scene *alone = scene_from("{'seed': %d, 'entities': {" GHOST "}}", trial);
        bool caught = false;

        for (int tick = 0; tick < 600 && !caught; tick++) {
            step(scene, 1);
            step(alone, 1);

            ob_vec3 offset = ob_sub(position_of(alone, "g"), vec3(0, 2, 20));
            caught = flag_at(alone, "g", "flight/outside") && ob_length(offset) <= range &&
                     acosf(-offset.z / ob_length(offset)) <= cone;
            assert_int_equal(has_event(scene, OB_EVENT_CAPTURE, "g"), caught);
        }
        captures += caught;
        ob_scene_destroy(scene);
        ob_scene_destroy(alone);
    }
    assert_in_range(captures, 15, 29);
}

static ob_vec3 spiral(const ob_transform *cleaner, ob_vec3 caught, double t)
{
    ob_vec3 s = reference_into(cleaner, caught);
    double r0 = hypotf(s.x, s.z);
    double r = fmax(fmin(0.1, r0), r0 * pow(1 - t, 2.5));
    double theta = atan2f(s.z, s.x) - 4 * OB_PI * pow(t, 2.5);

    return reference_from(cleaner, vec3(r * cos(theta), s.y + (-1 - s.y) * t, r * sin(theta)));
}

TEST(the_spiral_follows_a_moving_cleaner_and_ends_in_a_swallow)
{
    ob_scene *scene = scene_from("{'entities': {" GHOST ", " HOSE ", " CLEANER("c", 20, "") "}}");

    step_until_phase(scene, "g", "captured");
    ob_vec3 caught = position_of(scene, "g");
    assert_string_equal(text_at(scene, "g", "flight/cleaner"), "c");

    for (int tick = 1; tick <= 90; tick++) {
        assert_string_equal(text_at(scene, "g", "flight/phase"), "captured");
        assert_int_equal(number_at(scene, "c", "cleaner/count"), 0);
        step_with(
            scene,
            "{'entity': 'c', 'on': false, 'position': [%f, 2, 20], 'rotation': [-1, %f, 0, 1]}",
            tick * 0.03, tick * 0.002);
        assert_vec3_near(position_of(scene, "g"),
                         spiral(&entity_in(scene, "c")->world, caught, tick / 90.0), 1e-4);
    }

    assert_true(has_event(scene, OB_EVENT_SWALLOW, "g"));
    assert_int_equal(number_at(scene, "c", "cleaner/count"), 1);
    assert_string_equal(text_at(scene, "g", "flight/phase"), "waiting");
    assert_false(flag_at(scene, "g", "visible"));
    assert_int_equal(length_at(scene, "hose", "deformers/0/swallows"), 1);
    assert_near(number_at(scene, "hose", "deformers/0/swallows/0"), 0, 0);
    ob_scene_destroy(scene);
}

TEST(a_ghost_caught_on_the_axis_stays_on_it)
{
    ob_scene *scene =
        scene_from("{'entities': {" GHOST ", " CLEANER("c", 20, ", 'on': false") "}}");
    ob_scene *ahead = scene_from("{'entities': {" GHOST "}}");

    step(scene, 300);
    step(ahead, 301);
    ob_vec3 there = position_of(ahead, "g");
    step_with(scene, "{'entity': 'c', 'on': true, 'position': [%.9g, %.9g, 20]}", there.x, there.y);

    for (int tick = 0; tick < 89; tick++) {
        assert_string_equal(text_at(scene, "g", "flight/phase"), "captured");
        assert_near(position_of(scene, "g").x, there.x, 1e-4);
        assert_near(position_of(scene, "g").y, there.y, 1e-4);
        step(scene, 1);
    }
    ob_scene_destroy(scene);
    ob_scene_destroy(ahead);
}

TEST(the_nearest_cleaner_that_is_on_takes_it)
{
    ob_scene *scene = scene_from("{'entities': {" CLEANER(
        "far", 22, ", 'cone': 1") ", " GHOST
                                  ", " CLEANER("near", 20, ", 'cone': 1") ", " CLEANER(
                                      "twin", 20,
                                      ", 'cone': 1") ", " CLEANER("off", 18,
                                                                  ", 'cone': 1, 'on': false") "}}");

    step_until_phase(scene, "g", "captured");
    assert_string_equal(text_at(scene, "g", "flight/cleaner"), "near");
    ob_scene_destroy(scene);
}

TEST(the_funnel_eases_in_after_the_capture)
{
    ob_scene *scene = scene_from("{'entities': {" GHOST ", " CLEANER("c", 20, "") "}}");
    double weight = 0;

    step_until_phase(scene, "g", "captured");
    assert_near(number_at(scene, "g", "deformers/0/weight"), 0, 0);
    assert_string_equal(text_at(scene, "g", "deformers/0/nozzle"), "c");

    for (int tick = 0; tick < 85; tick++) {
        step(scene, 1);
        double now = number_at(scene, "g", "deformers/0/weight");
        assert_near(now, weight + 0.05, 0.0501);
        weight = now;
    }
    assert_near(weight, 1, 0);

    // By now it is all within the throat.
    const ob_points *points = ob_scene_points(scene, entity_in(scene, "g"));
    for (uint32_t i = 0; i < points->count; i++) {
        assert_below(hypotf(points->x[i], points->y[i] - 2), 0.21);
    }
    ob_scene_destroy(scene);
}

TEST(a_ghost_whose_cleaner_is_removed_goes_back_to_waiting)
{
    ob_scene *scene = scene_from("{'entities': {" GHOST ", " CLEANER("c", 20, "") "}}");

    step_until_phase(scene, "g", "captured");
    edit(scene, "{'entities': {" GHOST ", " CLEANER("other", 20, "") "}}");
    step(scene, 1);
    assert_string_equal(text_at(scene, "g", "flight/phase"), "waiting");
    assert_int_equal(number_at(scene, "other", "cleaner/count"), 0);
    ob_scene_destroy(scene);
}

TEST(a_ghost_is_not_caught_by_a_cleaner_that_it_carries)
{
    ob_scene *scene =
        scene_from("{'entities': {" GHOST ", 'c': {'parent': 'g', 'position': [0, -1, 0],"
                   "'motion': [{'type': 'cleaner', 'cone': 3.2}]}}}");

    for (int tick = 0; tick < 600; tick++) {
        step(scene, 1);
        assert_false(has_event(scene, OB_EVENT_CAPTURE, "g"));
    }
    ob_scene_destroy(scene);
}

RUN_TESTS(CASE(it_captures_exactly_what_is_outside_in_range_and_in_the_cone),
          CASE(the_spiral_follows_a_moving_cleaner_and_ends_in_a_swallow),
          CASE(a_ghost_caught_on_the_axis_stays_on_it),
          CASE(the_nearest_cleaner_that_is_on_takes_it),
          CASE(the_funnel_eases_in_after_the_capture),
          CASE(a_ghost_whose_cleaner_is_removed_goes_back_to_waiting),
          CASE(a_ghost_is_not_caught_by_a_cleaner_that_it_carries))
