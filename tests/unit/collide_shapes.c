// `collide` against planes, spheres, capsules and boxes, beside their formulas.
#include "support/contact.h"
#include "support/reference.h"

enum {
    PLANE,
    SPHERE,
    CAPSULE,
    BOX,
    SHAPE_COUNT
};

static const char *const shapes[SHAPE_COUNT] = {
    "{'shape': 'plane'}", "{'shape': 'sphere', 'radius': 0.6}",
    "{'shape': 'capsule', 'radius': 0.3, 'height': 1.8}",
    "{'shape': 'box', 'size': [0.6, 1, 1.4]}"};

// Negative outside, where it is only a bound for the box.
static double depth_in(int shape, const ob_transform *pose, ob_vec3 point)
{
    ob_vec3 p = ob_scale(reference_into(pose, point), pose->scale.x);
    double size = pose->scale.x;

    switch (shape) {
    case PLANE:
        return -p.y;
    case SPHERE:
        return 0.6 * size - ob_length(p);
    case CAPSULE:
        return 0.3 * size - ob_length(vec3(p.x, fmax(0, fabsf(p.y) - 0.6 * size), p.z));
    default:
        return fmin(0.3 * size - fabsf(p.x),
                    fmin(0.5 * size - fabsf(p.y), 0.7 * size - fabsf(p.z)));
    }
}

static void move_at_random(ob_scene *scene, const char *name, ob_random *random)
{
    ob_vec3 p = random_vec3(random, 0.5f);
    ob_quat q = random_quat(random);

    step_with(scene, "{'entity': '%s', 'position': [%g, %g, %g], 'rotation': [%g, %g, %g, %g]}",
              name, p.x, p.y, p.z, q.x, q.y, q.z, q.w);
}

TEST(a_point_inside_goes_to_the_surface_of_a_moving_and_scaled_shape)
{
    offer_mesh("torus", torus_mesh(0.5, 0.35, 40, 20, false));

    for (int shape = 0; shape < SHAPE_COUNT; shape++) {
        ob_random random = {(uint64_t)shape};
        ob_scene *scene = scene_from(
            "{'entities': {'arm': {'scale': 2}, 'solid': {'parent': 'arm', 'scale': 0.65,"
            "'collider': %s}," SOFT("'model': 'torus'", "'solid'", ", 'bulge': 0") "}}",
            shapes[shape]);
        int inside = 0;

        for (int round = 0; round < 10; round++) {
            move_at_random(scene, "solid", &random);

            const ob_transform *pose = &entity_in(scene, "solid")->world;
            pressed result = pressed_in(scene);
            double deepest = 0;
            int count = 0;

            for (uint32_t i = 0; i < result.rest.point_count; i++) {
                double depth = fmax(0, depth_in(shape, pose, result.rest.points[i]));

                assert_near(moved_by(&result, i), depth, 2e-6);
                assert_below(depth_in(shape, pose, result.soft.points[i]), 2e-6);
                deepest = fmax(deepest, depth);
                count += depth > 0;
            }
            assert_near(contact_of(scene, "soft", "pushed"), count, 1);
            assert_near(contact_of(scene, "soft", "depth"), deepest, 2e-6);
            inside += count;
            pressed_free(&result);
        }
        assert_above(inside, 500);
        ob_scene_destroy(scene);
    }
}

TEST(nothing_ends_up_in_any_of_several_shapes_after_the_bulge_either)
{
    static const char *const names[SHAPE_COUNT] = {"plane", "sphere", "capsule", "box"};
    ob_random random = {5};

    offer_mesh("torus", torus_mesh(0.6, 0.35, 40, 20, false));

    ob_scene *scene = scene_from(
        "{'entities': {'plane': {'collider': %s}, 'sphere': {'collider': %s},"
        "'capsule': {'collider': %s}, 'box': {'collider': %s}," SOFT(
            "'model': 'torus'", "'plane', 'sphere', 'capsule', 'box'", ", 'bulge': 3") "}}",
        shapes[0], shapes[1], shapes[2], shapes[3]);

    for (int round = 0; round < 40; round++) {
        move_at_random(scene, names[round % SHAPE_COUNT], &random);

        pressed result = pressed_in(scene);
        for (uint32_t i = 0; i < SHAPE_COUNT * result.soft.point_count; i++) {
            const ob_transform *pose = &entity_in(scene, names[i % SHAPE_COUNT])->world;

            assert_below(depth_in(i % SHAPE_COUNT, pose, result.soft.points[i / SHAPE_COUNT]),
                         1e-5);
        }
        assert_below(furthest_move(&result), 2);
        pressed_free(&result);
    }
    ob_scene_destroy(scene);
}

// Where neither sphere's own exit is open, the nearest way out is on the circle where they meet.
TEST(between_two_spheres_a_point_leaves_by_the_crease)
{
    for (int tenths = 3; tenths <= 9; tenths += 2) {
        double apart = tenths / 10.0;
        double circle = sqrt(1 - apart * apart);
        ob_random random = {2};
        ob_vec3 points[500] = {{0, 0, 0}, {0.01f, 0, 0}};

        for (size_t i = 2; i < OB_COUNT_OF(points); i++) {
            points[i] = ob_mul(random_vec3(&random, 0.7f), vec3(0.1, circle, circle));
        }
        offer_mesh("points", loose_points(points, OB_COUNT_OF(points)));

        pressed result = take_pressed(scene_from(
            "{'entities': {'a': {'position': [%g, 0, 0], 'collider': {'shape': 'sphere', 'radius': "
            "1}},"
            "'b': {'position': [%g, 0, 0], 'collider': {'shape': 'sphere', 'radius': 1}}," SOFT(
                "'model': 'points'", "'a', 'b'", "") "}}",
            apart, -apart));

        for (uint32_t i = 0; i < OB_COUNT_OF(points); i++) {
            ob_vec3 center = vec3(copysign(apart, points[i].x), 0, 0);
            ob_vec3 own = ob_add(center, ob_normalize(ob_sub(points[i], center), OB_ZERO));
            ob_vec3 outward = ob_normalize(vec3(0, points[i].y, points[i].z), OB_ZERO);
            bool open = own.x * center.x > 0;

            if (i < 2) {
                assert_near(moved_by(&result, i), hypot(points[i].x, circle), 2e-5);
            } else if (ob_distance(points[i], center) < 1) {
                assert_vec3_near(result.soft.points[i],
                                 open ? own : ob_scale(outward, (float)circle), 1e-4);
            }
        }
        pressed_free(&result);
    }
}

// The ball is far larger than the gap, so the only room is out at its side.
TEST(between_two_planes_a_point_leaves_a_ball_sideways)
{
    ob_scene *scene = scene_from(
        "{'entities': {'floor': {'position': [0, -0.1, 0], 'collider': {'shape': 'plane'}},"
        "'ceiling': {'position': [0, 0.1, 0], 'rotation': [1, 0, 0, 0], 'collider': {'shape': "
        "'plane'}},"
        "'ball': {'position': [0.7, 0, 0], 'collider': {'shape': 'sphere', 'radius': 1}}," SOFT(
            "'model': 'builtin:jelly'", "'floor', 'ceiling', 'ball'", "") "}}");
    pressed result = pressed_in(scene);

    for (uint32_t i = 0; i < result.soft.point_count; i++) {
        assert_near(result.soft.points[i].y, 0, 0.1 + 1e-5);
        assert_above(ob_distance(result.soft.points[i], vec3(0.7, 0, 0)), 1 - 1e-5);
    }
    assert_int_equal(contact_warnings(scene, "soft"), 0);
    pressed_free(&result);
    ob_scene_destroy(scene);
}

TEST(a_box_that_is_sunk_in_a_floor_is_left_at_its_foot)
{
    const ob_vec3 points[] = {{0.4f, -0.05f, 0.1f}, {0.1f, -0.08f, -0.3f}, {0.2f, 0.02f, 0}};
    const ob_vec3 feet[] = {{0.5f, 0, 0.1f}, {0.1f, 0, -0.5f}, {0.5f, 0.02f, 0}};

    offer_mesh("points", loose_points(points, 3));
    for (int as_mesh = 0; as_mesh < 2; as_mesh++) {
        pressed result =
            take_pressed(scene_from("{'entities': {'floor': {'collider': {'shape': 'plane'}}, "
                                    "'box': {'position': [0, 0.4, 0],"
                                    "'model': 'builtin:box', 'collider': {'shape': '%s'}}," SOFT(
                                        "'model': 'points'", "'floor', 'box'", "") "}}",
                                    as_mesh ? "mesh" : "box"));

        for (int i = 0; i < 3; i++) {
            assert_vec3_near(result.soft.points[i], feet[i], 2e-5);
        }
        pressed_free(&result);
    }
}

TEST(a_ball_on_a_vast_mesh_keeps_points_out)
{
    offer_mesh("sheet", sheet_mesh(0.6, 60));

    pressed result = take_pressed(scene_from(
        "{'entities': {'ground': {'model': 'builtin:box', 'position': [0, -1, 0], 'scale': [2000, "
        "2, 2000]},"
        "'ball': {'position': [0, 0.2, 0], 'collider': {'shape': 'sphere', 'radius': 0.3}}," SOFT(
            "'model': 'sheet', 'position': [0, -0.15, 0]", "'ground', 'ball'", "") "}}"));

    for (uint32_t i = 0; i < result.soft.point_count; i++) {
        assert_above(result.soft.points[i].y, -1e-4);
        assert_above(ob_distance(result.soft.points[i], vec3(0, 0.2, 0)), 0.3 - 1e-4);
    }
    pressed_free(&result);
}

TEST(no_row_of_points_stays_between_two_boxes_that_touch)
{
    offer_mesh("sheet", sheet_mesh(1, 8));

    pressed result = take_pressed(scene_from(
        "{'entities': {'a': {'position': [1, 0.9, 0], 'scale': 2, 'collider': {'shape': 'box'}},"
        "'b': {'position': [-1, 0.9, 0], 'scale': 2, 'collider': {'shape': 'box'}}," SOFT(
            "'model': 'sheet'", "'a', 'b'", "") "}}"));

    for (uint32_t i = 0; i < result.soft.point_count; i++) {
        assert_near(result.soft.points[i].y, -0.1, 1e-5);
    }
    pressed_free(&result);
}

TEST(with_no_room_anywhere_a_point_leaves_the_one_that_it_is_deepest_in)
{
    offer_mesh("points", loose_points((ob_vec3[]){{3, 0.2f, 4}}, 1));

    ob_scene *scene =
        scene_from("{'entities': {'floor': {'position': [0, 1, 0], 'collider': {'shape': 'plane'}},"
                   "'ceiling': {'rotation': [1, 0, 0, 0], 'collider': {'shape': 'plane'}}," SOFT(
                       "'model': 'points'", "'ceiling', 'floor'", "") "}}");
    assert_int_equal(contact_warnings(scene, "soft"), 1);

    pressed result = take_pressed(scene);
    assert_vec3_near(result.soft.points[0], vec3(3, 1, 4), 1e-6);
    pressed_free(&result);
}

TEST(a_point_at_the_very_centre_finds_a_way_out)
{
    static const double depths[SHAPE_COUNT] = {0, 0.6, 0.3, 0.3};

    offer_mesh("points", loose_points(&OB_ZERO, 1));
    for (int shape = 0; shape < SHAPE_COUNT; shape++) {
        pressed result = take_pressed(scene_from("{'entities': {'solid': {'collider': %s}," SOFT(
                                                     "'model': 'points'", "'solid'", "") "}}",
                                                 shapes[shape]));

        assert_near(furthest_move(&result), depths[shape], 1e-6);
        pressed_free(&result);
    }
}

TEST(a_collider_with_no_thickness_is_a_warning)
{
    static const char *const flat[] = {"'collider': {'shape': 'sphere', 'radius': 0}",
                                       "'collider': {'shape': 'box', 'size': [1, 0, 1]}",
                                       "'collider': {'shape': 'capsule'}, 'scale': 0",
                                       "'model': 'builtin:sphere', 'scale': [1, 0, 1]",
                                       "'model': 'builtin:sphere', 'scale': 0"};

    for (size_t i = 0; i < OB_COUNT_OF(flat); i++) {
        ob_scene *scene = scene_from(
            "{'entities': {'solid': {%s}," SOFT("'model': 'builtin:plane'", "'solid'", "") "}}",
            flat[i]);

        assert_contains(warnings_of(scene), "\"solid\": Its collider has no thickness");

        pressed result = take_pressed(scene);
        assert_true(same_bits(&result.rest, &result.soft));
        pressed_free(&result);
    }
}

TEST(the_largest_sizes_that_a_document_allows_stay_finite)
{
    static const char *const solids[] = {"'model': 'builtin:sphere'",
                                         "'collider': {'shape': 'box', 'size': [1e6, 1e6, 1e6]}"};

    for (int i = 0; i < 8; i++) {
        ob_scene *scene = scene_from(
            "{'entities': {'huge': {'scale': 1000}, 'solid': {'parent': 'huge', 'scale': %s, %s,"
            "'model_transform': {'scale': 1e6}}, 'other': {'position': [1e6, 1e6, 0], 'collider': "
            "{'shape': 'plane'}},"
            "'soft': {'parent': 'huge', 'scale': %s, 'model': 'builtin:torus', 'deformers': "
            "[{'type':"
            "'collide', 'colliders': ['solid', 'other'], 'range': 1e6, 'bulge': 1000, 'recovery': "
            "1,"
            "'preserve_volume': %s}]}}}",
            i & 1 ? "1e6" : "1e-30", solids[i >> 2], i & 2 ? "1e6" : "1e-30",
            i % 3 == 0 ? "true" : "false");

        step(scene, 2);

        mesh soft = mesh_in(scene, "soft");
        assert_near(furthest_apart(&soft, &soft), 0, 0);
        mesh_free(&soft);
        ob_scene_destroy(scene);
    }
}

RUN_TESTS(CASE(between_two_planes_a_point_leaves_a_ball_sideways),
          CASE(a_box_that_is_sunk_in_a_floor_is_left_at_its_foot),
          CASE(a_ball_on_a_vast_mesh_keeps_points_out),
          CASE(a_point_inside_goes_to_the_surface_of_a_moving_and_scaled_shape),
          CASE(nothing_ends_up_in_any_of_several_shapes_after_the_bulge_either),
          CASE(between_two_spheres_a_point_leaves_by_the_crease),
          CASE(no_row_of_points_stays_between_two_boxes_that_touch),
          CASE(with_no_room_anywhere_a_point_leaves_the_one_that_it_is_deepest_in),
          CASE(a_point_at_the_very_centre_finds_a_way_out),
          CASE(a_collider_with_no_thickness_is_a_warning),
          CASE(the_largest_sizes_that_a_document_allows_stay_finite))
