#include "support/scenes.h"

#define PATH(fields) "{'entities': {'a': {'motion': [{'type': 'path', " fields "}]}}}"

static ob_quat rotation_of(const ob_scene *scene)
{
    return entity_in(scene, "a")->world.rotation;
}

TEST(speed_is_constant_however_the_points_are_spaced)
{
    ob_scene *scene = scene_from(
        PATH("'speed': 5, 'points': [[0,0,0], [1,0,0], [4,0,0], [9,0,0], [16,0,0], [25,0,0]]"));

    assert_near(number_at(scene, "a", "path/length"), 25, 1e-4);
    for (int tick = 0; tick <= 330; tick++) {
        assert_vec3_near(position_of(scene, "a"), vec3(fmin(5.0 * tick / 60, 25), 0, 0), 1e-4);
        assert_vec3_near(ob_rotate(rotation_of(scene), OB_AXIS_Z), OB_AXIS_X, 1e-5);
        assert_vec3_near(ob_rotate(rotation_of(scene), OB_AXIS_Y), OB_AXIS_Y, 1e-5);
        step(scene, 1);
    }
    ob_scene_destroy(scene);
}

TEST(equal_points_are_refused)
{
    ob_error error;

    assert_null(try_document(&error, PATH("'points': [[1,2,3], [1,2,3], [1,2,3]]")));
    assert_string_equal(error.pointer, "/entities/a/motion/0/points");
    assert_contains(error.detail, "two different points");
}

TEST(a_repeated_point_changes_nothing)
{
    ob_scene *plain = scene_from(PATH("'closed': true, 'points': [[0,0,0], [2,1,0], [2,0,3]]"));
    ob_scene *repeated =
        scene_from(PATH("'closed': true, 'points': [[0,0,0], [2,1,0], [2,1,0], [2,0,3], [0,0,0]]"));

    for (int tick = 0; tick < 700; tick++) {
        assert_vec3_near(position_of(repeated, "a"), position_of(plain, "a"), 0);
        step(plain, 1);
        step(repeated, 1);
    }
    ob_scene_destroy(plain);
    ob_scene_destroy(repeated);
}

TEST(a_line_that_doubles_back_stays_finite)
{
    ob_scene *scene = scene_from(PATH("'points': [[0,0,0], [0,2,0], [0,0,0], [0,1,0]]"));

    for (int tick = 0; tick < 400; tick++) {
        ob_vec3 before = position_of(scene, "a");

        step(scene, 1);
        assert_below(ob_distance(position_of(scene, "a"), before), 1.05 / 60);
        assert_near(ob_quat_dot(rotation_of(scene), rotation_of(scene)), 1, 1e-5);
    }
    ob_scene_destroy(scene);
}

// Two laps, at the speed that makes each take exactly LAP ticks.
static void check_laps(const char *points)
{
    enum {
        LAP = 600
    };
    static ob_transform poses[2 * LAP + 1];
    ob_scene *scene = scene_from(PATH("'closed': true, 'speed': 0, 'points': %s"), points);
    double speed = number_at(scene, "a", "path/length") * 60 / LAP;

    edit(scene, PATH("'closed': true, 'speed': %.9g, 'points': %s"), speed, points);
    for (int tick = 0; tick <= 2 * LAP; tick++) {
        poses[tick] = entity_in(scene, "a")->world;
        step(scene, 1);
    }

    for (int tick = 1; tick < 2 * LAP - 1; tick++) {
        double before = angle_between(poses[tick - 1].rotation, poses[tick].rotation);
        double now = angle_between(poses[tick].rotation, poses[tick + 1].rotation);
        double after = angle_between(poses[tick + 1].rotation, poses[tick + 2].rotation);
        ob_vec3 travel = ob_sub(poses[tick + 1].position, poses[tick - 1].position);

        assert_below(now, 1.25 * fmax(before, after) + 1e-4);
        assert_vec3_near(ob_rotate(poses[tick].rotation, OB_AXIS_Z), ob_normalize(travel, OB_ZERO),
                         0.01);
    }
    for (int tick = 0; tick <= LAP; tick++) {
        assert_vec3_near(poses[tick].position, poses[tick + LAP].position, 1e-4);
        assert_below(angle_between(poses[tick].rotation, poses[tick + LAP].rotation), 1e-3);
    }
    ob_scene_destroy(scene);
}

TEST(a_vertical_circle_has_no_flip)
{
    check_laps("[[2,0,0], [1.414,1.414,0], [0,2,0], [-1.414,1.414,0], [-2,0,0], [-1.414,-1.414,0],"
               " [0,-2,0], [1.414,-1.414,0]]");
}

TEST(loops_that_are_not_flat_meet_themselves)
{
    ob_random random = {7};

    for (int trial = 0; trial < 20; trial++) {
        ob_buffer points = {0};

        for (int i = 0; i < 7; i++) {
            ob_vec3 shift = random_vec3(&random, 1);

            ob_buffer_format(&points, "%s[%f, %f, %f]", i == 0 ? "[" : ",",
                             5 * cos(i * 2 * OB_PI / 7) + shift.x, 3 * shift.y,
                             5 * sin(i * 2 * OB_PI / 7) + shift.z);
        }
        ob_buffer_text(&points, "]");
        check_laps(points.data);
        ob_buffer_free(&points);
    }
}

TEST(a_path_lies_in_its_parents_space_and_keeps_its_place_when_tuned)
{
#define ON_PARENT                                                                        \
    "{'entities': {'p': {'position': [0, 5, 0], 'scale': 2},"                            \
    "'a': {'parent': 'p', 'motion': [{'type': 'path', 'speed': %d, 'points': [[0,0,0], " \
    "[9,0,0]]}]}}}"
    ob_scene *scene = scene_from(ON_PARENT, 1);

    step(scene, 60);
    edit(scene, ON_PARENT, 3);
    assert_vec3_near(position_of(scene, "a"), vec3(2, 5, 0), 1e-5);
    assert_false(has_event(scene, OB_EVENT_TELEPORT, "a"));
    step(scene, 60);
    assert_vec3_near(position_of(scene, "a"), vec3(8, 5, 0), 1e-5);
    ob_scene_destroy(scene);
}

RUN_TESTS(CASE(speed_is_constant_however_the_points_are_spaced), CASE(equal_points_are_refused),
          CASE(a_repeated_point_changes_nothing), CASE(a_line_that_doubles_back_stays_finite),
          CASE(a_vertical_circle_has_no_flip), CASE(loops_that_are_not_flat_meet_themselves),
          CASE(a_path_lies_in_its_parents_space_and_keeps_its_place_when_tuned))
