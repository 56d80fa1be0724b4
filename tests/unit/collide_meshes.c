// `collide` against mesh colliders, beside a search of every triangle and a winding number.
#include "support/contact.h"

#include <stdio.h>
#include <string.h>

#define PUSH_ONLY ", 'bulge': 0"

typedef enum family {
    CONVEX,
    CONCAVE,
    SPIKY,
    RING,
    STAR,
    FAMILY_COUNT
} family;

// A prism with thin points and narrow notches, all in sight of its first corner.
static mesh star_mesh(ob_random *random)
{
    float section[12][2] = {{-1, -1}};

    for (int i = 1; i < 12; i++) {
        double angle = (i - 1 + ob_random_between(random, 0, 0.9f)) * OB_PI / 22;
        double radius = i % 2 == 1 ? 2 : ob_random_between(random, 0.5f, 1.2f);

        section[i][0] = (float)(radius * cos(angle) - 1);
        section[i][1] = (float)(radius * sin(angle) - 1);
    }
    return prism_mesh((const float(*)[2])section, 12);
}

static mesh random_solid(family kind, ob_random *random)
{
    if (kind == STAR) {
        return star_mesh(random);
    }
    if (kind == RING) {
        return torus_mesh(0.7, 0.3, 5 + ob_random_below(random, 12), 3 + ob_random_below(random, 6),
                          ob_random_below(random, 2) == 0);
    }

    mesh self = icosphere_mesh((int)ob_random_below(random, 3));
    for (uint32_t i = 0; kind != CONVEX && i < self.point_count; i++) {
        float radius = kind == CONCAVE                   ? ob_random_between(random, 0.5f, 1)
                       : ob_random_below(random, 4) == 0 ? 1.5f
                                                         : ob_random_between(random, 0.2f, 0.5f);

        self.points[i] = ob_scale(self.points[i], radius);
    }
    return self;
}

// Turned, and unevenly scaled or mirrored.
static const char *random_pose(ob_random *random, char text[200])
{
    ob_vec3 p = random_vec3(random, 0.3f);
    ob_quat q = random_quat(random);
    ob_vec3 s = ob_add(random_vec3(random, 0.4f), (ob_vec3){1, 1, 1});

    snprintf(text, 200,
             "'position': [%g, %g, %g], 'rotation': [%g, %g, %g, %g], 'scale': [%g, %g, %g]", p.x,
             p.y, p.z, q.x, q.y, q.z, q.w, ob_random_below(random, 3) == 0 ? -s.x : s.x, s.y, s.z);
    return text;
}

static void offer_cloud(ob_random *random, uint32_t count, float size)
{
    mesh cloud = mesh_reserve(count, 0);

    while (cloud.point_count < count) {
        cloud.points[cloud.point_count++] = random_vec3(random, size);
    }
    offer_mesh("cloud", cloud);
}

// Returns how many were inside.
static int check_pushes(const pressed *result, const mesh *solid)
{
    int count = 0;

    for (uint32_t i = 0; i < result->rest.point_count; i++) {
        double depth = reference_depth(solid, result->rest.points[i]);

        assert_near(moved_by(result, i), depth, depth > 0 ? 2e-6 : 1e-6);
        if (depth > 0) {
            assert_below(reference_distance(solid, result->soft.points[i], NULL), 2e-6);
            count++;
        }
    }
    return count;
}

TEST(a_point_inside_goes_to_the_nearest_point_of_any_closed_mesh)
{
    int inside[FAMILY_COUNT] = {0};

    for (uint64_t seed = 0; seed < 60; seed++) {
        ob_random random = {seed};
        mesh whole = random_solid(seed % FAMILY_COUNT, &random);
        char pose[200];

        offer_mesh("solid", seed % 2 == 0 ? split_mesh(&whole) : whole);
        offer_cloud(&random, 500, 0.9f);

        ob_scene *scene = scene_from("{'entities': {'solid': {'model': 'solid', %s}," SOFT(
                                         "'model': 'cloud'", "'solid'", PUSH_ONLY) "}}",
                                     random_pose(&random, pose));
        mesh solid = mesh_in(scene, "solid");
        assert_string_equal(warnings_of(scene), "");

        pressed result = take_pressed(scene);
        inside[seed % FAMILY_COUNT] += check_pushes(&result, &solid);
        pressed_free(&result);
        mesh_free(&solid);
        if (seed % 2 == 0) {
            mesh_free(&whole);
        }
    }
    for (int i = 0; i < FAMILY_COUNT; i++) {
        assert_above(inside[i], 300);
    }
}

// Such points see the mesh's corners and edges exactly in line, and its faces edge on.
TEST(points_on_a_grid_are_not_lost_between_triangles)
{
    static const char *const turns[] = {"0, 0, 0, 1", "0, 0.38268343, 0, 0.92387953", "1, 0, 0, 1",
                                        "0, 0, 0.38268343, 0.92387953"};
    mesh grid = mesh_reserve(13 * 13 * 13, 0);

    for (int i = 0; i < 13 * 13 * 13; i++) {
        int cell[3] = {i % 13, i / 13 % 13, i / 169};

        grid.points[grid.point_count++] =
            vec3(cell[0] / 4.0 - 1.5, cell[1] / 4.0 - 1.5, cell[2] / 4.0 - 1.5);
    }
    offer_mesh("grid", grid);

    for (size_t i = 0; i < 3 * OB_COUNT_OF(turns); i++) {
        const float notched[][2] = {{0, 0}, {1, 0}, {1, 1}, {-1, 1}, {-1, -1}, {0, -1}};

        offer_mesh("solid", i % 3 == 0   ? cube_mesh()
                            : i % 3 == 1 ? prism_mesh(notched, 6)
                                         : icosphere_mesh(1));

        ob_scene *scene =
            scene_from("{'entities': {'solid': {'model': 'solid', 'rotation': [%s]}," SOFT(
                           "'model': 'grid'", "'solid'", PUSH_ONLY) "}}",
                       turns[i / 3]);
        mesh solid = mesh_in(scene, "solid");
        pressed result = take_pressed(scene);

        assert_above(check_pushes(&result, &solid), 150);
        pressed_free(&result);
        mesh_free(&solid);
    }
}

TEST(beside_a_sharp_edge_a_point_is_outside)
{
    const ob_vec3 points[] = {{0.1f, 0.05f, 0}, {0.1f, -0.05f, 0}};

    offer_mesh("wedge", prism_mesh((const float[][2]){{0, 0}, {-1, 0.1f}, {-1, -0.1f}}, 3));
    offer_mesh("points", loose_points(points, 2));

    ob_scene *scene =
        scene_from("{'entities': {'wedge': {'model': 'wedge', 'collider': {'shape': 'mesh'}}," SOFT(
            "'model': 'points'", "'wedge'", "") "}}");
    pressed result = take_pressed(scene);
    assert_true(same_bits(&result.rest, &result.soft));
    pressed_free(&result);

    mesh wedge = prism_mesh((const float[][2]){{0, 0}, {-1, 0.1f}, {-1, -0.1f}}, 3);
    ob_arena *arena = ob_arena_create();
    const ob_model *model = model_from(&wedge, arena);
    ob_shell shell;
    ob_vec3 normal;

    require(ob_shell_init(&shell, arena, (const ob_facet *)wedge.triangles, wedge.triangle_count),
            "out of memory");
    ob_shell_fit(&shell, &model->points, NULL);

    ob_solid solid = ob_solid_from_shell(&shell);
    assert_near(ob_solid_distance(&solid, points[0], 1, &normal), 0.1118, 1e-5);
    assert_near(ob_solid_distance(&solid, points[1], 1, &normal), 0.1118, 1e-5);
    mesh_free(&wedge);
    ob_arena_release(arena);
}

TEST(where_meshes_overlap_a_point_leaves_them_all)
{
    int shared = 0;

    for (uint64_t seed = 100; seed < 120; seed++) {
        ob_random random = {seed};
        char poses[2][200];

        offer_mesh("a", random_solid(seed % FAMILY_COUNT, &random));
        offer_mesh("b", random_solid(ob_random_below(&random, FAMILY_COUNT), &random));
        offer_cloud(&random, 300, 0.8f);
        random_pose(&random, poses[0]);

        ob_scene *scene =
            scene_from("{'entities': {'a': {'model': 'a', %s}, 'b': {'model': 'b', %s},"
                       "'ball': {'position': [0.6, 0, 0], 'collider': {'shape': 'sphere'}}," SOFT(
                           "'model': 'cloud'", "'a', 'ball', 'b'", "") "}}",
                       poses[0], random_pose(&random, poses[1]));
        mesh a = mesh_in(scene, "a");
        mesh b = mesh_in(scene, "b");
        pressed result = take_pressed(scene);

        for (uint32_t i = 0; i < result.soft.point_count; i++) {
            assert_below(reference_depth(&a, result.soft.points[i]), 1e-4);
            assert_below(reference_depth(&b, result.soft.points[i]), 1e-4);
            assert_above(ob_distance(result.soft.points[i], vec3(0.6, 0, 0)), 0.5 - 1e-4);
            shared += reference_contains(&a, result.rest.points[i]) &&
                      reference_contains(&b, result.rest.points[i]);
        }
        pressed_free(&result);
        mesh_free(&a);
        mesh_free(&b);
    }
    assert_above(shared, 300);
}

// The second is moved, scaled and then, with `hollow`, turned inside out.
static mesh two_cubes(ob_vec3 shift, float size, bool hollow)
{
    mesh cube = cube_mesh();
    mesh both = mesh_reserve(16, 24);

    for (uint32_t copy = 0; copy < 2; copy++) {
        for (uint32_t i = 0; i < 8; i++) {
            both.points[both.point_count++] =
                copy == 0 ? cube.points[i] : ob_add_scaled(shift, cube.points[i], size);
        }
        for (uint32_t i = 0; i < 12; i++) {
            const uint32_t *at = cube.triangles[i];

            mesh_add_triangle(&both, 8 * copy + at[0], 8 * copy + at[1], 8 * copy + at[2]);
        }
        if (hollow) {
            turn_inside_out(&cube);
        }
    }
    mesh_free(&cube);
    return both;
}

static pressed press_points(mesh solid, const ob_vec3 *points, uint32_t count, const char *warning)
{
    offer_mesh("solid", solid);
    offer_mesh("points", loose_points(points, count));

    ob_scene *scene = scene_from(
        "{'entities': {'solid': {'model': 'solid'}," SOFT("'model': 'points'", "'solid'", "") "}}");
    if (warning == NULL) {
        assert_string_equal(warnings_of(scene), "");
    } else {
        assert_contains(warnings_of(scene), warning);
    }
    return take_pressed(scene);
}

TEST(a_surface_that_is_buried_in_its_own_mesh_is_no_way_out)
{
    const ob_vec3 points[] = {{0.45f, 0.6f, 0}, {0.55f, 0.6f, 0}, {1.05f, 0.6f, 0.1f}};
    pressed result = press_points(two_cubes(vec3(1.5, 0, 0), 1, false), points, 3, NULL);

    for (uint32_t i = 0; i < 3; i++) {
        assert_near(result.soft.points[i].y, 1, 1e-5);
        assert_below(moved_by(&result, i), 0.4 * 1.01);
    }
    pressed_free(&result);
}

TEST(a_part_that_is_inside_out_does_not_cancel_the_part_that_it_overlaps)
{
    pressed result = press_points(two_cubes(vec3(1.5, 0, 0), 1, true), &(ob_vec3){0.75f, 0.9f, 0},
                                  1, "inside out");

    assert_vec3_near(result.soft.points[0], vec3(0.75, 1, 0), 1e-6);
    pressed_free(&result);
}

TEST(a_cavity_is_outside)
{
    const ob_vec3 points[] = {{0.1f, 0.2f, 0}, {0.6f, 0, 0}};
    pressed result = press_points(two_cubes(OB_ZERO, 0.5f, true), points, 2, NULL);

    assert_vec3_near(result.soft.points[0], points[0], 0);
    assert_vec3_near(result.soft.points[1], vec3(0.5, 0, 0), 1e-6);
    pressed_free(&result);
}

// Each is the cube, spoiled in some way, and must act as the cube does.
static void check_spoiled_cube(mesh spoiled, const char *warning)
{
    ob_random random = {1};
    mesh cube = cube_mesh();
    ob_vec3 points[400] = {{5, 0, 0}, {0, 0, -5}, {0, 0, 5}};

    for (size_t i = 3; i < OB_COUNT_OF(points); i++) {
        points[i] = random_vec3(&random, i % 4 == 0 ? 6 : 1.3f);
    }

    pressed result = press_points(spoiled, points, OB_COUNT_OF(points), warning);
    assert_above(check_pushes(&result, &cube), 100);
    pressed_free(&result);
    mesh_free(&cube);
}

TEST(an_inside_out_mesh_is_solid_within_and_pulls_nothing)
{
    mesh cube = cube_mesh();

    turn_inside_out(&cube);
    check_spoiled_cube(cube, "\"solid\": Its mesh is inside out");
}

TEST(an_open_mesh_gets_lids)
{
    mesh tube = cube_mesh();
    mesh gap = cube_mesh();

    tube.triangle_count = 8;
    check_spoiled_cube(tube, "lids on its 2 holes");
    gap.triangle_count = 11;
    check_spoiled_cube(gap, "lids on its 1 hole.");
}

TEST(triangles_that_face_the_wrong_way_are_turned)
{
    mesh cube = cube_mesh();

    cube.triangle_count = 5;
    turn_inside_out(&cube);
    cube.triangle_count = 12;
    check_spoiled_cube(cube, "5 of its mesh's triangles face the wrong way");
}

TEST(triangles_with_no_area_do_no_harm)
{
    mesh cube = cube_mesh();
    mesh more = mesh_reserve(9, 16);
    const uint32_t *first = cube.triangles[0];

    memcpy(more.points, cube.points, 8 * sizeof *more.points);
    more.points[8] = ob_mix(cube.points[first[0]], cube.points[first[1]], 0.25f);
    more.point_count = 9;
    for (uint32_t i = 1; i < 12; i++) {
        mesh_add_triangle(&more, cube.triangles[i][0], cube.triangles[i][1], cube.triangles[i][2]);
    }
    mesh_add_triangle(&more, first[0], 8, first[2]);
    mesh_add_triangle(&more, 8, first[1], first[2]);
    mesh_add_triangle(&more, first[0], first[1], 8);
    mesh_add_triangle(&more, 3, 3, 4);
    mesh_free(&cube);
    check_spoiled_cube(more, NULL);
}

TEST(a_mesh_with_no_volume_dents_nothing)
{
    const ob_vec3 points[] = {{0.1f, -0.01f, 0.2f}, {0, -5, 0}, {0.1f, 0.01f, 0}, {0, 0, 0}};
    mesh dot = cube_mesh();

    memset(dot.points, 0, 8 * sizeof *dot.points);

    mesh solids[] = {sheet_mesh(2, 3), dot, loose_points(points, 4)};
    for (size_t i = 0; i < OB_COUNT_OF(solids); i++) {
        pressed result = press_points(solids[i], points, 4, "encloses no volume");

        assert_true(same_bits(&result.rest, &result.soft));
        pressed_free(&result);
    }
}

TEST(any_heap_of_triangles_moves_only_points_within_its_bounds)
{
    for (uint64_t seed = 0; seed < 40; seed++) {
        ob_random random = {seed};
        uint32_t count = 3 + ob_random_below(&random, 30);
        mesh heap = mesh_reserve(count, 60);
        ob_vec3 points[200];

        while (heap.point_count < count) {
            ob_vec3 p = random_vec3(&random, 1);

            heap.points[heap.point_count++] =
                seed % 2 == 0 ? p : (ob_vec3){roundf(p.x), roundf(p.y), roundf(p.z)};
        }
        while (heap.triangle_count < 1 + seed) {
            uint32_t a = ob_random_below(&random, count);
            uint32_t b = ob_random_below(&random, count);

            mesh_add_triangle(&heap, a, b, ob_random_below(&random, count));
        }
        for (size_t i = 0; i < OB_COUNT_OF(points); i++) {
            points[i] = random_vec3(&random, 1.5f);
        }

        pressed result = press_points(heap, points, OB_COUNT_OF(points), "\"solid\"");
        for (uint32_t i = 0; i < OB_COUNT_OF(points); i++) {
            assert_below(moved_by(&result, i), ob_vec3_largest(points[i]) > 1 ? 1e-30 : 1.5);
        }
        pressed_free(&result);
    }
}

RUN_TESTS(CASE(a_point_inside_goes_to_the_nearest_point_of_any_closed_mesh),
          CASE(points_on_a_grid_are_not_lost_between_triangles),
          CASE(beside_a_sharp_edge_a_point_is_outside),
          CASE(where_meshes_overlap_a_point_leaves_them_all),
          CASE(a_surface_that_is_buried_in_its_own_mesh_is_no_way_out),
          CASE(a_part_that_is_inside_out_does_not_cancel_the_part_that_it_overlaps),
          CASE(a_cavity_is_outside), CASE(an_inside_out_mesh_is_solid_within_and_pulls_nothing),
          CASE(an_open_mesh_gets_lids), CASE(triangles_that_face_the_wrong_way_are_turned),
          CASE(triangles_with_no_area_do_no_harm), CASE(a_mesh_with_no_volume_dents_nothing),
          CASE(any_heap_of_triangles_moves_only_points_within_its_bounds))
