#include "support/unit.h"

#include "model/builtin/builtin.h"

#include <stdlib.h>
#include <string.h>

static uint32_t point_of(const ob_model *model, uint32_t triangle, uint32_t corner)
{
    return model->vertices[model->triangles[triangle].vertices[corner % 3]].point;
}

static ob_vec3 corner_of(const ob_model *model, uint32_t triangle, uint32_t corner)
{
    return ob_points_get(&model->points, point_of(model, triangle, corner));
}

// Negative if the triangles face inward.
static double volume_of(const ob_model *model)
{
    double volume = 0;

    for (uint32_t i = 0; i < model->triangle_count; i++) {
        volume += ob_dot(corner_of(model, i, 0),
                         ob_cross(corner_of(model, i, 1), corner_of(model, i, 2)));
    }
    return volume / 6;
}

// Each edge is walked once in each direction.
static void assert_closed(const ob_model *model, uint32_t triangle_count)
{
    size_t count = model->points.count;
    uint8_t *walked = calloc(count, count);

    require(walked != NULL, "no memory");
    for (uint32_t i = 0; i < 3 * triangle_count; i++) {
        walked[point_of(model, i / 3, i) * count + point_of(model, i / 3, i + 1)]++;
    }
    for (uint32_t i = 0; i < 3 * triangle_count; i++) {
        assert_int_equal(walked[point_of(model, i / 3, i + 1) * count + point_of(model, i / 3, i)],
                         1);
    }
    free(walked);
}

static bool has_material(const ob_model *model, const char *name)
{
    for (uint32_t i = 0; i < model->part_count; i++) {
        if (strcmp(model->parts[i].material.name, name) == 0) {
            return true;
        }
    }
    return false;
}

TEST(solids_are_closed_and_have_the_volume_of_their_formula)
{
    static const struct {
        const ob_model *(*make)(ob_arena *arena);
        double volume;
        double height;
    } solids[] = {
        {ob_box_model, 1, 1},
        {ob_sphere_model, OB_PI / 6, 1},
        {ob_capsule_model, OB_PI / 6 + OB_PI / 4, 2},
        {ob_cylinder_model, OB_PI / 4, 1},
        {ob_cone_model, OB_PI / 12, 1},
        {ob_torus_model, 2 * OB_PI * OB_PI * 0.35 * 0.15 * 0.15, 0.3},
    };
    ob_arena *arena = ob_arena_create();

    for (size_t i = 0; i < OB_COUNT_OF(solids); i++) {
        const ob_model *model = solids[i].make(arena);

        assert_closed(model, model->triangle_count);
        assert_near(volume_of(model) / solids[i].volume, 0.98, 0.0201);
        assert_vec3_near(model->upper, vec3(0.5, solids[i].height / 2, 0.5), 1e-6);
        assert_vec3_near(model->lower, ob_scale(model->upper, -1), 1e-6);
    }
    assert_int_equal(ob_box_model(arena)->points.count, 8);
    ob_arena_release(arena);
}

TEST(the_plane_is_a_square_metre_that_faces_up)
{
    ob_arena *arena = ob_arena_create();
    const ob_model *model = ob_plane_model(arena);
    ob_vec3 area = OB_ZERO;

    for (uint32_t i = 0; i < model->triangle_count; i++) {
        ob_vec3 first = corner_of(model, i, 0);

        area = ob_add(area, ob_cross(ob_sub(corner_of(model, i, 1), first),
                                     ob_sub(corner_of(model, i, 2), first)));
    }
    assert_vec3_near(area, vec3(0, 2, 0), 1e-5);
    ob_arena_release(arena);
}

TEST(the_ghost_has_a_closed_body_and_its_face_in_front)
{
    ob_arena *arena = ob_arena_create();
    const ob_model *model = ob_ghost_model(arena);

    assert_string_equal(model->parts[0].material.name, "ghost-body");
    assert_closed(model, model->parts[0].triangle_count);
    assert_in_range(model->points.count, 1000, 1800);
    assert_near(model->upper.x - model->lower.x, 1, 0.1);
    assert_near(model->upper.y - model->lower.y, 1.3, 0.1);
    for (uint32_t i = model->parts[1].first_triangle; i < model->triangle_count; i++) {
        assert_above(corner_of(model, i, 0).z, 0.25);
    }
    ob_arena_release(arena);
}

TEST(a_gulp_moves_all_of_the_hose_and_tears_nothing_of_the_nozzle)
{
    ob_arena *arena = ob_arena_create();
    const ob_model *model = ob_hose_model(arena);

    assert_below(model->points.count, 3000);
    assert_near(model->lower.z, 0, 1e-6);
    assert_near(model->upper.z, 4, 1e-6);
    assert_int_equal(model->rig->joint_count, 17);
    assert_true(has_material(model, "nozzle-glow"));
    for (uint32_t i = 0; i < model->points.count; i++) {
        double distance = hypotf(model->points.x[i], model->points.y[i]);

        assert_true(distance <= 0.1 || (distance > 0.1999 && model->points.z[i] <= 0.5));
    }
    ob_arena_release(arena);
}

TEST(the_canister_hangs_from_its_inlet)
{
    ob_arena *arena = ob_arena_create();
    const ob_model *model = ob_canister_model(arena);

    assert_near(model->upper.y, 0, 1e-6);
    assert_near(model->lower.y, -0.8, 1e-6);
    assert_true(has_material(model, "canister-glow"));
    ob_arena_release(arena);
}

TEST(the_mansion_is_a_fan_about_its_origin)
{
    ob_arena *arena = ob_arena_create();
    const ob_windows *windows = ob_mansion_windows(arena);

    assert_int_equal(windows->count, 28);
    for (const ob_window *window = windows->items; window < windows->items + windows->count;
         window++) {
        assert_vec3_near(ob_add_scaled(window->center, window->normal, -22),
                         vec3(0, window->center.y, -20), 1e-4);
    }
    ob_arena_release(arena);
}

RUN_TESTS(CASE(solids_are_closed_and_have_the_volume_of_their_formula),
          CASE(the_plane_is_a_square_metre_that_faces_up),
          CASE(the_ghost_has_a_closed_body_and_its_face_in_front),
          CASE(a_gulp_moves_all_of_the_hose_and_tears_nothing_of_the_nozzle),
          CASE(the_canister_hangs_from_its_inlet), CASE(the_mansion_is_a_fan_about_its_origin))
