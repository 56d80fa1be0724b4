// The climber that climbs by itself.
#include "scene/checkpoint.h"
#include "support/allocations.h"
#include "support/climbers.h"
#include "support/figures.h"

#include <string.h>

// Its arguments are the model, more of the entity, more of the motion, and the holds.
#define GYM                                                                                       \
    "{'entities': {'floor': {'collider': {'shape': 'plane'}}, 'c': {'model': '%s', %s 'motion': " \
    "[{%s 'type': 'climber', 'auto': true, 'holds': %s}]}}}"
#define FACING "'position': [0, 0, 0.45], 'rotation': [0, 1, 0, 0],"
#define PERSON "builtin:humanoid"

static const hold_grid usual = {7, 18, 0.42f, 0.28f, 0.08f, 1, 0};

static void assert_sound(climb worst, double size)
{
    assert_above(worst.gain, 3 * size);
    assert_below(worst.slide, 1e-4 * size);
    assert_above(worst.clearance, 0);
    assert_above(worst.bend, -1e-4);
    assert_below(worst.skew, 0.02);
    assert_below(worst.knee_back, 0.05);
    assert_below(worst.stretch, 1e-4);
    assert_int_equal(worst.fewest_grips, 3);
}

static void step_until(ob_scene *scene, const char *phase)
{
    for (int i = 0; strcmp(look_at(scene, false).phase, phase) != 0; i++) {
        require(i < 600, "it is never %s", phase);
        step(scene, 6);
    }
}

TEST(it_gains_three_metres_without_sliding_or_bending_backwards)
{
    ob_scene *scene = scene_from(GYM, PERSON, FACING, "", holds_of(usual));
    climb worst = watch_climb(scene, 1900, OB_AXIS_Z, OB_AXIS_Z);

    assert_sound(worst, 1);
    assert_below(worst.leap, 0.08);
    for (int limb = 0; limb < LIMBS; limb++) {
        assert_near(worst.moves[limb], worst.moves[0], 2);
    }

    step_until(scene, "holding");
    step(scene, 180);
    assert_above(look_at(scene, false).limbs[0].target.y, 17 * 0.28 - 0.2);
    assert_below(ob_length(look_at(scene, false).velocity), 1e-3);
    ob_scene_destroy(scene);
}

TEST(it_climbs_ladders_sparse_walls_overhangs_and_slabs)
{
    static const hold_grid grids[] = {
        {2, 18, 0.5f, 0.3f, 0, 0, 0},
        {2, 14, 0.4f, 0.4f, 0, 0, 0},
        {1, 22, 0, 0.25f, 0, 0, 0},
        {5, 15, 0.4f, 0.35f, 0.12f, 4, 0},
        {7, 18, 0.42f, 0.28f, 0.08f, 1, 0.3f},
        {7, 18, 0.42f, 0.28f, 0.08f, 1, -0.3f},
    };

    for (size_t i = 0; i < OB_COUNT_OF(grids); i++) {
        ob_scene *scene =
            scene_from(GYM, PERSON, "'position': [0, 0, 0.9], 'rotation': [0, 1, 0, 0],",
                       "'move_time': 0.4,", holds_of(grids[i]));

        assert_sound(
            watch_climb(scene, 1700, OB_AXIS_Z, ob_normalize(vec3(0, -grids[i].lean, 1), OB_ZERO)),
            1);
        ob_scene_destroy(scene);
    }
}

TEST(size_facing_bone_axes_and_mirrors_need_no_set_up)
{
    static const struct {
        float size; // in the scene
        float model_size, heading;
        const char *entity;
    } cases[] = {
        {1, 1, 0, FACING},
        {1, 100, (float)OB_PI, "'position': [0, 0, 0.45], 'scale': 0.01,"},
        {1, 0.5f, 1, "'position': [2, 0, 1.5], 'model_transform': {'scale': [-2, 2, 2]},"},
        {1, 1, 0, "'position': [0, 0, 0.45], 'scale': [1, 1, -1],"},
        {100, 100, (float)OB_PI, "'position': [0, 0, 45],"},
        {0.02f, 0.02f, (float)OB_PI, "'position': [0, 0, 0.009],"},
    };

    for (size_t i = 0; i < OB_COUNT_OF(cases); i++) {
        float size = cases[i].size;
        ob_quat turn = ob_quat_about(OB_AXIS_Y, cases[i].heading);

        offer_figure("figure", (figure_plan){mixamo_sticks, "Left", "Right", cases[i].model_size,
                                             turn, i + 1, i % 2 == 1});
        ob_scene *scene = scene_from(
            GYM, "figure", cases[i].entity, "'move_time': 0.4,",
            holds_of((hold_grid){7, 18, 0.42f * size, 0.28f * size, 0.08f * size, 1, 0}));

        assert_sound(watch_climb(scene, 1700, ob_rotate(turn, OB_AXIS_Z), OB_AXIS_Z), size);
        ob_scene_destroy(scene);
    }
}

TEST(with_repeat_it_comes_down_and_goes_up_again)
{
    ob_scene *scene = scene_from(GYM, PERSON, FACING, "'repeat': true,", holds_of(usual));

    for (int lap = 0; lap < 2; lap++) {
        step_until(scene, "descending");
        assert_above(position_of(scene, "c").y, 3);
        step_until(scene, "climbing");
        assert_below(position_of(scene, "c").y, 0.7);
    }
    ob_scene_destroy(scene);
}

// On close holds it gets into stances where every limb lies nearly level, and no spring carries it.
TEST(it_stays_sound_on_the_way_down_and_at_the_turns)
{
    ob_scene *scene = scene_from(GYM, PERSON, FACING, "'repeat': true,",
                                 holds_of((hold_grid){9, 30, 0.25f, 0.2f, 0.05f, 3, 0}));

    assert_sound(watch_climb(scene, 8500, OB_AXIS_Z, OB_AXIS_Z), 1);
    ob_scene_destroy(scene);
}

TEST(an_input_takes_a_limb_over_until_it_is_handed_back)
{
    ob_scene *scene = scene_from(GYM, PERSON, FACING, "'repeat': true,", holds_of(usual));

    step(scene, 400);
    ob_vec3 target = ob_add(look_at(scene, false).limbs[0].target, vec3(-0.05, 0.05, 0));
    send_limb(scene, 0, target);
    step(scene, 600);

    sighting seen = look_at(scene, true);
    assert_vec3_near(seen.limbs[0].joints[2].position, target, 1e-4);
    assert_true(seen.limbs[0].grip && !seen.limbs[0].automatic && seen.limbs[1].automatic);
    assert_string_equal(seen.phase, "holding");

    step_with(scene, "{'entity': 'c', 'limb': 'left_hand', 'auto': true}");
    assert_above(watch_climb(scene, 600, OB_AXIS_Z, OB_AXIS_Z).gain, 1);
    ob_scene_destroy(scene);
}

TEST(after_a_fall_it_gets_up_and_climbs_again)
{
    ob_scene *scene = scene_from(GYM, PERSON, FACING, "'recovery': 3,", holds_of(usual));

    step(scene, 700);
    let_go(scene);
    step(scene, 170);
    assert_string_equal(look_at(scene, false).phase, "falling");
    assert_below(joint_place(scene, "head").y, 0.6);

    // It rises where it lies, without a jump.
    for (int tick = 0; tick < 120; tick++) {
        ob_vec3 head = joint_place(scene, "head");

        step(scene, 1);
        assert_vec3_near(joint_place(scene, "head"), head, 0.08);
    }
    step_until(scene, "climbing");
    assert_above(watch_climb(scene, 900, OB_AXIS_Z, OB_AXIS_Z).gain, 1);
    ob_scene_destroy(scene);
}

TEST(with_no_floor_it_comes_back_to_where_it_started)
{
    ob_scene *scene = scene_from(
        "{'entities': {'c': {'model': '" PERSON "', " FACING
        "'motion': [{'type': 'climber', 'auto': true, 'recovery': 'never', 'holds': %s}]}}}",
        holds_of(usual));

    let_go(scene);
    step(scene, 120);
    assert_below(position_of(scene, "c").y, -10);
    step_with(scene, "{'entity': 'c', 'limb': 'left_foot', 'auto': true}");
    assert_true(has_event(scene, OB_EVENT_TELEPORT, "c"));
    assert_vec3_near(joint_place(scene, "foot_r"), vec3(0.12, 0.09, 0.465), 1e-4);
    ob_scene_destroy(scene);
}

TEST(edits_keep_it_climbing)
{
    ob_scene *scene = scene_from(GYM, PERSON, FACING, "", holds_of(usual));
    ob_scene *unedited = scene_from(GYM, PERSON, FACING, "", holds_of(usual));
    hold_grid other = {6, 30, 0.35f, 0.3f, 0.05f, 9, 0};

    for (int i = 0; i < 10; i++) {
        step(scene, 37);
        step(unedited, 37);
        edit(scene, GYM, PERSON, FACING, i % 2 ? "" : "'fingers': false, 'ragdoll': false,",
             holds_of(usual));
    }
    assert_true(ob_scene_hash(scene) == ob_scene_hash(unedited));

    offer_figure("figure",
                 (figure_plan){.sticks = mixamo_sticks, .left = "Left", .right = "Right"});
    for (int i = 0; i < 3; i++) {
        float height = look_at(scene, false).position.y;

        edit(scene, GYM, i > 0 ? "figure" : PERSON, i > 1 ? FACING "'scale': 0.85," : FACING, "",
             holds_of(other));
        assert_near(look_at(scene, false).position.y, height, 1e-6);
        step(scene, 500);
        assert_above(look_at(scene, false).position.y, height + 0.6);
    }

    edit(scene, GYM, PERSON, "'position': [1, 0, -2],", "", holds_of(other));
    assert_vec3_near(position_of(scene, "c"), vec3(1, 0, -2), 1e-6);
    ob_scene_destroy(scene);
    ob_scene_destroy(unedited);
}

TEST(an_edit_leaves_a_fallen_climber_lying)
{
    ob_scene *scene = scene_from(GYM, PERSON, FACING, "", holds_of(usual));

    let_go(scene);
    step(scene, 150);
    ob_vec3 head = joint_place(scene, "head");

    edit(scene, GYM, PERSON, FACING, "'stiffness': 200,", holds_of(usual));
    assert_vec3_near(joint_place(scene, "head"), head, 1e-5);
    ob_scene_destroy(scene);
}

static ob_scene *restored(ob_scene *scene, const ob_document *document)
{
    ob_buffer saved = {0};
    ob_error error;

    require_ok(ob_scene_save(scene, &saved, &error), error);
    ob_scene_destroy(scene);
    scene = ob_scene_restore(&document->plan, saved.data, saved.size, OB_SIMD_BASELINE, &error);
    require_ok(scene != NULL, error);
    ob_buffer_free(&saved);
    return scene;
}

// One is left alone. The other is watched, and is saved and restored in every phase.
TEST(neither_checkpoints_nor_watching_change_it_and_a_tick_allocates_nothing)
{
    ob_error error;
    const ob_document *document =
        try_document(&error, GYM, PERSON, FACING, "'recovery': 1.5,", holds_of(usual));
    ob_scene *alone = scene_from(GYM, PERSON, FACING, "'recovery': 1.5,", holds_of(usual));
    ob_scene *watched = scene_from(GYM, PERSON, FACING, "'recovery': 1.5,", holds_of(usual));

    for (int round = 0; round < 50; round++) {
        if (round == 20) {
            let_go(alone);
            let_go(watched);
        }

        size_t allocations = allocation_count();
        step(alone, 13);
        assert_int_equal(allocation_count(), allocations);

        for (int tick = 0; tick < 13; tick++) {
            look_at(watched, true);
            step(watched, 1);
        }
        ob_vec3 hand = joint_place(watched, "hand_l");
        watched = restored(watched, document);
        assert_vec3_near(joint_place(watched, "hand_l"), hand, 0);
        assert_true(ob_scene_hash(watched) == ob_scene_hash(alone));
    }
    ob_scene_destroy(alone);
    ob_scene_destroy(watched);
    ob_document_release(document);
}

TEST(running_out_of_memory_is_an_error_at_every_point)
{
    cJSON *json = json_from(GYM, PERSON, FACING, "'crouched': {},", "[[0, 1, 0]]");
    const ob_document *document = NULL;
    ob_error error;

    ob_asset_release(test_assets.find(NULL, PERSON, &error));
    for (size_t count = 0; document == NULL; count++) {
        fail_allocation_after(count);
        document = ob_document_read(json, &test_assets, &error);
        assert_true(allocation_failed() ? document == NULL && error.code == OB_OUT_OF_MEMORY
                                        : document != NULL);
    }
    ob_document_release(document);
    cJSON_Delete(json);
}

RUN_TESTS(CASE(it_gains_three_metres_without_sliding_or_bending_backwards),
          CASE(it_climbs_ladders_sparse_walls_overhangs_and_slabs),
          CASE(size_facing_bone_axes_and_mirrors_need_no_set_up),
          CASE(with_repeat_it_comes_down_and_goes_up_again),
          CASE(it_stays_sound_on_the_way_down_and_at_the_turns),
          CASE(an_input_takes_a_limb_over_until_it_is_handed_back),
          CASE(after_a_fall_it_gets_up_and_climbs_again),
          CASE(with_no_floor_it_comes_back_to_where_it_started), CASE(edits_keep_it_climbing),
          CASE(an_edit_leaves_a_fallen_climber_lying),
          CASE(neither_checkpoints_nor_watching_change_it_and_a_tick_allocates_nothing),
          CASE(running_out_of_memory_is_an_error_at_every_point))
