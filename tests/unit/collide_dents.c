// `recovery`: dents that fade, and dents that stay.
#include "scene/checkpoint.h"
#include "support/contact.h"

#define BALL "'ball': {'position': [0, %g, 0], 'collider': {'shape': 'sphere', 'radius': 0.2}},"
#define SHEET(recovery) SOFT("'model': 'sheet'", "'ball'", ", 'range': 0.2, 'recovery': " recovery)
#define LIFT "{'entity': 'ball', 'position': [0, 5, 0]}"

static void offer_sheet(void)
{
    offer_mesh("sheet", sheet_mesh(1, 30));
}

// The mesh is `share` of the way from rest to `dented`.
static void check_share(ob_scene *scene, const mesh *dented, double share, double tolerance)
{
    pressed now = pressed_in(scene);

    for (uint32_t i = 0; i < dented->point_count; i++) {
        assert_vec3_near(now.soft.points[i],
                         ob_mix(now.rest.points[i], dented->points[i], (float)share), tolerance);
    }
    pressed_free(&now);
}

static mesh elastic_dent(void)
{
    pressed result = take_pressed(scene_from("{'entities': {" BALL SHEET("0") "}}", 0.12));

    assert_near(furthest_move(&result), 0.08, 1e-6);
    mesh_free(&result.rest);
    return result.soft;
}

TEST(a_dent_and_its_rim_halve_in_each_half_life_at_any_tick_rate)
{
    offer_sheet();

    mesh dented = elastic_dent();
    for (int rate = 10; rate <= 240; rate = rate == 10 ? 30 : 2 * rate) {
        ob_scene *scene =
            scene_from("{'tick_rate': %d, 'entities': {" BALL SHEET("0.5") "}}", rate, 0.12);

        step(scene, rate / 5);
        check_share(scene, &dented, 1, 1e-6);
        step_with(scene, LIFT);
        step(scene, rate / 2 - 1);
        check_share(scene, &dented, 0.5, 2e-6);
        step(scene, rate);
        check_share(scene, &dented, 0.125, 2e-6);

        step(scene, 8 * rate);
        pressed result = take_pressed(scene);
        assert_true(same_bits(&result.rest, &result.soft));
        pressed_free(&result);
    }
    mesh_free(&dented);
}

TEST(with_no_recovery_it_springs_back_at_once_and_with_never_not_at_all)
{
    offer_sheet();

    mesh dented = elastic_dent();
    for (int stays = 0; stays < 2; stays++) {
        ob_scene *scene =
            scene_from("{'entities': {" BALL SHEET("%s") "}}", 0.12, stays ? "'never'" : "0");

        step_with(scene, LIFT);
        check_share(scene, &dented, stays, stays * 1e-6);
        step(scene, 500);
        check_share(scene, &dented, stays, stays * 1e-6);
        ob_scene_destroy(scene);
    }
    mesh_free(&dented);
}

TEST(a_ball_that_is_lifted_slowly_leaves_its_whole_dent)
{
    offer_sheet();

    ob_scene *scene = scene_from("{'entities': {" BALL SHEET("'never'") "}}", 0.12);
    pressed first = pressed_in(scene);

    for (int i = 1; i <= 100; i++) {
        step_with(scene, "{'entity': 'ball', 'position': [0, %g, 0]}", 0.12 + 0.002 * i);
    }

    pressed last = take_pressed(scene);
    for (uint32_t i = 0; i < first.soft.point_count; i++) {
        if (first.soft.points[i].y < 0) {
            assert_vec3_near(last.soft.points[i], first.soft.points[i], 1e-6);
        }
    }
    pressed_free(&first);
    pressed_free(&last);
}

// Each pass is deeper than the last, so the box meets the floor of its own groove.
TEST(a_sliding_box_cuts_a_groove_and_drags_nothing_along)
{
    offer_sheet();

    ob_scene *scene =
        scene_from("{'entities': {'ball': {'position': [-1, 0, 0], 'scale': 0.3, 'collider': "
                   "{'shape': 'box'}}," SHEET("'never', 'bulge': 0") "}}");

    for (int i = 0; i < 600; i++) {
        int pass = i / 200;

        step_with(scene, "{'entity': 'ball', 'position': [%g, %g, 0]}", -1 + i % 200 / 100.0,
                  0.13 - 0.02 * pass);
    }

    pressed result = take_pressed(scene);
    assert_below(furthest_move(&result), 0.06 * sqrt(2) + 1e-4);
    for (uint32_t i = 0; i < result.soft.point_count; i++) {
        if (fabsf(result.rest.points[i].z) < 0.08f) {
            assert_near(result.soft.points[i].y, -0.06, 1e-5);
        }
    }
    pressed_free(&result);
}

TEST(a_dent_moves_with_its_entity)
{
    offer_sheet();

    mesh dented = elastic_dent();
    ob_scene *scene = scene_from("{'entities': {" BALL SHEET("'never'") "}}", 0.12);

    step_with(scene, "{'entity': 'soft', 'position': [3, 4, 5], 'rotation': [0, 0, 1, 1]}");

    mesh moved = mesh_in(scene, "soft");
    for (uint32_t i = 0; i < moved.point_count; i++) {
        ob_vec3 was = dented.points[i];

        assert_vec3_near(moved.points[i], vec3(3 - was.y, 4 + was.x, 5 + was.z), 5e-6);
    }
    mesh_free(&moved);
    mesh_free(&dented);
    ob_scene_destroy(scene);
}

// The back of the head is rigid, so turning the neck's joint turns its dent as it is.
TEST(a_dent_moves_with_the_skin)
{
    ob_scene *scene =
        scene_from("{'entities': {'ball': {'position': [0, 1.68, -0.17], 'collider': {'shape': "
                   "'sphere', 'radius': 0.09}}," SOFT("'model': 'builtin:humanoid'", "'ball'",
                                                      ", 'bulge': 0, 'recovery': 'never'") "}}");
    pressed before = pressed_in(scene);

    step_with(scene, "[" LIFT ", {'entity': 'soft', 'joint': 'head', 'rotation': [0, 1, 0, 1]},"
                     "{'entity': 'rest', 'joint': 'head', 'rotation': [0, 1, 0, 1]}]");

    pressed after = take_pressed(scene);
    assert_above(furthest_move(&before), 0.01);
    for (uint32_t i = 0; i < after.soft.point_count; i++) {
        ob_vec3 dent = ob_sub(before.soft.points[i], before.rest.points[i]);

        assert_vec3_near(ob_sub(after.soft.points[i], after.rest.points[i]),
                         vec3(dent.z, dent.y, -dent.x), 1e-5);
    }
    pressed_free(&before);
    pressed_free(&after);
}

TEST(an_edit_keeps_the_dents_unless_it_changes_the_mesh)
{
    offer_sheet();

    mesh dented = elastic_dent();
    ob_scene *scene = scene_from("{'entities': {" BALL SHEET("'never'") "}}", 0.12);

    // The same file, uploaded again, is the same mesh.
    offer_sheet();
    edit(scene, "{'entities': {" BALL SHEET("1") "}}", 5.0);
    check_share(scene, &dented, 1, 1e-6);
    step(scene, 60);
    check_share(scene, &dented, 0.5, 2e-6);

    offer_mesh("sheet", sheet_mesh(1, 31));
    edit(scene, "{'entities': {" BALL SHEET("1") "}}", 5.0);

    pressed result = take_pressed(scene);
    assert_true(same_bits(&result.rest, &result.soft));
    pressed_free(&result);
    mesh_free(&dented);
}

TEST(an_edit_that_moves_nothing_changes_no_dent)
{
    offer_sheet();

    ob_scene *scenes[2];
    for (int i = 0; i < 2; i++) {
        scenes[i] = scene_from("{'entities': {" BALL SHEET("1") "}}", 0.12);
        step_with(scenes[i], "{'entity': 'ball', 'position': [0.05, 0.1, 0]}");
    }
    edit(scenes[0], "{'max_players': 3, 'entities': {" BALL SHEET("1") "}}", 0.12);
    assert_int_equal(ob_scene_hash(scenes[0]), ob_scene_hash(scenes[1]));

    pressed edited = take_pressed(scenes[0]);
    pressed left_alone = take_pressed(scenes[1]);
    assert_true(same_bits(&edited.soft, &left_alone.soft));
    pressed_free(&edited);
    pressed_free(&left_alone);
}

TEST(dents_are_in_a_checkpoint_and_in_the_hash)
{
    offer_sheet();

    ob_scene *scene = scene_from("{'entities': {" BALL SHEET("2") "}}", 0.12);
    ob_scene *untouched = scene_from("{'entities': {" BALL SHEET("2") "}}", 0.5);
    ob_buffer bytes = {0};
    ob_error error;

    step_with(scene, LIFT);
    step_with(untouched, LIFT);
    assert_int_not_equal(ob_scene_hash(scene), ob_scene_hash(untouched));
    step_with(scene, "{'entity': 'ball', 'position': [0.1, 0.1, 0]}");

    require_ok(ob_scene_save(scene, &bytes, &error), error);
    ob_scene *again =
        ob_scene_restore(ob_scene_plan(scene), bytes.data, bytes.size, OB_SIMD_BASELINE, &error);
    require_ok(again != NULL, error);

    for (int i = 0; i < 3; i++) {
        mesh ours = mesh_in(scene, "soft");
        mesh restored = mesh_in(again, "soft");

        assert_true(same_bits(&ours, &restored));
        assert_int_equal(ob_scene_hash(again), ob_scene_hash(scene));
        step_with(scene, LIFT);
        step_with(again, LIFT);
        mesh_free(&ours);
        mesh_free(&restored);
    }
    ob_buffer_free(&bytes);
    ob_scene_destroy(scene);
    ob_scene_destroy(again);
    ob_scene_destroy(untouched);
}

// Unwatched, the dents that no collider is near are not worked out.
TEST(watching_changes_no_dent)
{
    offer_mesh("sheet", sheet_mesh(3, 70));

    ob_scene *watched = scene_from("{'entities': {" BALL SHEET("1") "}}", 0.12);
    ob_scene *unwatched = scene_from("{'entities': {" BALL SHEET("1") "}}", 0.12);
    ob_random random = {4};

    for (int i = 0; i < 150; i++) {
        ob_vec3 at = ob_mul(random_vec3(&random, 1), vec3(1.5, 0.4, 1.5));

        ob_scene_points(watched, entity_in(watched, "soft"));
        step_with(watched, "{'entity': 'ball', 'position': [%g, %g, %g]}", at.x, at.y, at.z);
        step_with(unwatched, "{'entity': 'ball', 'position': [%g, %g, %g]}", at.x, at.y, at.z);
    }
    assert_int_equal(ob_scene_hash(watched), ob_scene_hash(unwatched));

    pressed seen = take_pressed(watched);
    pressed unseen = take_pressed(unwatched);
    assert_above(furthest_move(&seen), 0.05);
    assert_true(same_bits(&seen.soft, &unseen.soft));
    pressed_free(&seen);
    pressed_free(&unseen);
}

RUN_TESTS(CASE(an_edit_that_moves_nothing_changes_no_dent), CASE(watching_changes_no_dent),
          CASE(a_dent_and_its_rim_halve_in_each_half_life_at_any_tick_rate),
          CASE(with_no_recovery_it_springs_back_at_once_and_with_never_not_at_all),
          CASE(a_ball_that_is_lifted_slowly_leaves_its_whole_dent),
          CASE(a_sliding_box_cuts_a_groove_and_drags_nothing_along),
          CASE(a_dent_moves_with_its_entity), CASE(a_dent_moves_with_the_skin),
          CASE(an_edit_keeps_the_dents_unless_it_changes_the_mesh),
          CASE(dents_are_in_a_checkpoint_and_in_the_hash))
