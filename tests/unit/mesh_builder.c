#include "support/unit.h"

#include "math/random.h"
#include "model/builtin/builtin.h"
#include "model/solids.h"
#include "model/triangulate.h"

// Triangles that overlap or stick out have more area between them than the polygon.
static double covered_area(ob_ear *corners, uint32_t count)
{
    uint32_t triples[3 * 64];
    int64_t budget = 1000000;
    double area = 0;

    assert_true(ob_triangulate(corners, count, triples, &budget));
    for (const uint32_t *triple = triples; triple < triples + 3 * (count - 2); triple += 3) {
        ob_vec3 first = corners[triple[0]].position;

        area += ob_length(ob_cross(ob_sub(corners[triple[1]].position, first),
                                   ob_sub(corners[triple[2]].position, first)));
    }
    return area / 2;
}

TEST(jagged_stars_in_any_plane_are_covered_exactly)
{
    ob_random random = {1};

    for (int round = 0; round < 300; round++) {
        uint32_t count = 4 + ob_random_below(&random, 50);
        ob_quat turn =
            ob_quat_mul(ob_quat_about(OB_AXIS_X, round), ob_quat_about(OB_AXIS_Y, 1.7 * round));
        double step = 2 * OB_PI / count;
        double expected = 0;
        float radii[64];
        ob_ear corners[64];

        for (uint32_t i = 0; i < count; i++) {
            radii[i] = ob_random_between(&random, 0.2f, 2);
            corners[i].position =
                ob_rotate(turn, vec3(radii[i] * cos(step * i), radii[i] * sin(step * i), 0));
        }
        for (uint32_t i = 0; i < count; i++) {
            expected += radii[i] * radii[(i + 1) % count] * sin(step) / 2;
        }
        assert_near(covered_area(corners, count), expected, 1e-4);
    }
}

TEST(a_hole_reached_by_a_slit_stays_open)
{
    static const float plan[][2] = {{0, 0}, {2, 0}, {4, 0}, {4, 4}, {4, 4}, {0, 4},
                                    {0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}};
    ob_ear corners[OB_COUNT_OF(plan)];

    for (size_t i = 0; i < OB_COUNT_OF(plan); i++) {
        corners[i].position = vec3(plan[i][0], plan[i][1], 0);
    }
    assert_near(covered_area(corners, OB_COUNT_OF(plan)), 4 * 4 - 2 * 2, 1e-6);
}

TEST(without_budget_a_concave_polygon_is_reported)
{
    ob_ear corners[] = {{.position = {0, 0, 0}},
                        {.position = {2, 1, 0}},
                        {.position = {4, 0, 0}},
                        {.position = {2, 4, 0}}};
    uint32_t triples[6];
    int64_t budget = 0;

    assert_false(ob_triangulate(corners, 4, triples, &budget));
}

TEST(parts_gather_their_triangles_and_empty_ones_go)
{
    const ob_material materials[] = {{.name = "a"}, {.name = "unused"}, {.name = "b"}};
    ob_arena *arena = ob_arena_create();
    ob_builder builder = {0};

    for (int i = 0; i < 4; i++) {
        ob_builder_use(&builder, &materials[i % 3]);
        if (i != 1) {
            ob_build_box(&builder, &OB_TRANSFORM_IDENTITY, vec3(i, 0, 0), vec3(i + 1, 1, 1),
                         OB_WHITE);
        }
    }

    const ob_model *model = ob_builder_finish(&builder, arena);
    require(model != NULL, "no model");
    assert_int_equal(model->points.count, 3 * 8 - 4);
    assert_int_equal(model->part_count, 2);
    assert_int_equal(model->parts[0].triangle_count, 24);
    assert_string_equal(model->parts[1].material.name, "b");
    assert_int_equal(model->parts[1].first_triangle, 24);
    for (uint32_t i = 24; i < 36; i++) {
        assert_near(model->points.x[model->vertices[model->triangles[i].vertices[0]].point], 2.5,
                    0.5);
    }
    assert_vec3_near(model->upper, vec3(4, 1, 1), 0);
    ob_arena_release(arena);
}

TEST(smooth_normals_agree_across_a_seam)
{
    ob_arena *arena = ob_arena_create();
    const ob_model *model = ob_sphere_model(arena);

    require(model != NULL, "no model");
    assert_above(model->vertex_count, model->points.count);
    for (uint32_t i = 0; i < model->vertex_count; i++) {
        ob_vec3 radial = ob_scale(ob_points_get(&model->points, model->vertices[i].point), 2);

        assert_vec3_near(model->vertices[i].normal, radial, 0.06);
    }
    ob_arena_release(arena);
}

RUN_TESTS(CASE(jagged_stars_in_any_plane_are_covered_exactly),
          CASE(a_hole_reached_by_a_slit_stays_open),
          CASE(without_budget_a_concave_polygon_is_reported),
          CASE(parts_gather_their_triangles_and_empty_ones_go),
          CASE(smooth_normals_agree_across_a_seam))
