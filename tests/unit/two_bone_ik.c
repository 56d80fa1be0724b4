#include "scene/checkpoint.h"
#include "support/allocations.h"
#include "support/climbers.h"
#include "support/figures.h"

#define ARM                                                                                        \
    "{'entities': {'c': {'model': 'arm', 'motion': [{'type': 'two_bone_ik', 'joints': ['a', 'b', " \
    "'c'], %s}]}, 'ball': {'position': [5, 0, 0]}}}"

static void offer_arm(float upper, float lower)
{
    const stick sticks[] = {
        {"a", NULL, {0, 0, 0}, false, NULL},
        {"b", "a", {0, 0, upper}, false, NULL},
        {"c", "b", {0, 0, upper + lower}, false, NULL},
        {0},
    };

    offer_figure("arm", (figure_plan){.sticks = sticks, .roll = 1});
}

static void move_ball(ob_scene *scene, ob_vec3 to)
{
    step_with(scene, "{'entity': 'ball', 'position': [%.9g, %.9g, %.9g]}", to.x, to.y, to.z);
}

TEST(bones_of_three_and_four_make_the_known_triangle)
{
    offer_arm(3, 4);
    ob_scene *scene = scene_from(ARM, "'target': [5, 0, 0], 'pole': [0, 1, 0]");

    assert_vec3_near(joint_place(scene, "b"), vec3(1.8, 2.4, 0), 1e-5);
    assert_vec3_near(joint_place(scene, "c"), vec3(5, 0, 0), 1e-5);
    assert_true(flag_at(scene, "c", "ik/0/reached"));
    assert_string_equal(text_at(scene, "c", "ik/0/joints/1"), "b");

    edit(scene, ARM, "'target': [10, 0, 0], 'pole': [0, 1, 0]");
    assert_vec3_near(joint_place(scene, "b"), vec3(3, 0, 0), 1e-5);
    assert_vec3_near(joint_place(scene, "c"), vec3(7, 0, 0), 1e-5);
    assert_false(flag_at(scene, "c", "ik/0/reached"));
    ob_scene_destroy(scene);
}

// Under a turned root, with a twist joint in each bone, in an entity that is turned, scaled and at
// times mirrored.
static ob_scene *random_chain(ob_random *random, ob_vec3 pole, uint64_t roll)
{
    stick sticks[7] = {{"top", NULL, random_vec3(random, 1), false, NULL}};
    static const char *const names[] = {"top", "a", "twist", "b", "roll", "c"};
    ob_quat turn = random_quat(random);
    float size = ob_random_between(random, 0.5f, 2);

    for (int i = 1; i < 6; i++) {
        sticks[i] = (stick){names[i], names[i - 1],
                            ob_add(sticks[i - 1].place, random_vec3(random, 0.4f)), false, NULL};
    }
    offer_figure("arm", (figure_plan){.sticks = sticks, .roll = roll});
    return scene_from(
        "{'entities': {'c': {'model': 'arm', 'position': [1, 2, 3], 'rotation': [%g, %g, %g, %g],"
        "'scale': [%g, %g, %g], 'motion': [{'type': 'two_bone_ik', 'joints': ['a', 'b', 'c'],"
        "'target': 'ball', 'pole': [%g, %g, %g]}]}, 'ball': {}}}",
        turn.x, turn.y, turn.z, turn.w, roll % 3 == 0 ? -size : size, size, size, pole.x, pole.y,
        pole.z);
}

static float rest_length(const ob_scene *scene, uint32_t from, uint32_t to)
{
    const ob_entity *entity = entity_in(scene, "c");
    const ob_joint *joints = entity->definition->model->rig->joints;
    ob_matrix bind;

    assert_true(ob_matrix_invert(&joints[to].inverse_bind, &bind));
    return entity->world.scale.y *
           ob_length(ob_matrix_point(&joints[from].inverse_bind, ob_matrix_point(&bind, OB_ZERO)));
}

TEST(random_chains_meet_reachable_targets_and_keep_their_lengths)
{
    ob_random random = {5};

    for (uint64_t round = 1; round <= 200; round++) {
        ob_vec3 pole = ob_normalize(random_vec3(&random, 1), OB_AXIS_Y);
        ob_scene *scene = random_chain(&random, pole, round);
        ob_vec3 root = joint_place(scene, "a");
        float upper = rest_length(scene, 1, 3);
        float lower = rest_length(scene, 3, 5);

        for (int i = 0; i < 10; i++) {
            ob_vec3 axis = ob_normalize(random_vec3(&random, 1), OB_AXIS_X);
            float distance =
                ob_random_between(&random, fabsf(upper - lower), 1.3f * (upper + lower));

            move_ball(scene, ob_add_scaled(root, axis, distance));

            ob_vec3 middle = joint_place(scene, "b");
            ob_vec3 end = joint_place(scene, "c");
            ob_vec3 side = ob_cross(axis, pole);

            assert_vec3_near(end, ob_add_scaled(root, axis, fminf(distance, upper + lower)), 1e-4);
            assert_vec3_near(joint_place(scene, "a"), root, 1e-6);
            assert_near(ob_distance(root, middle), upper, 1e-5);
            assert_near(ob_distance(middle, end), lower, 1e-5);
            if (ob_length(side) > 0.26f) {
                assert_near(ob_dot(ob_sub(middle, root), side), 0, 1e-4);
                assert_above(ob_dot(ob_sub(middle, root), ob_cross(side, axis)), -1e-5);
            }
        }
        ob_scene_destroy(scene);
    }
}

// The most that the middle or the end moves in a tick, while the target goes in steps of 1 cm.
static float largest_step(ob_scene *scene, ob_vec3 from, ob_vec3 to)
{
    int steps = (int)(ob_distance(from, to) * 100);
    float largest = 0;

    move_ball(scene, from);
    step(scene, 60);
    for (int i = 1; i <= steps; i++) {
        ob_vec3 middle = joint_place(scene, "b");
        ob_vec3 end = joint_place(scene, "c");

        move_ball(scene, ob_mix(from, to, (float)i / (float)steps));
        assert_near(ob_length(joint_place(scene, "b")), 3, 1e-4);
        largest = fmaxf(largest, ob_distance(joint_place(scene, "b"), middle));
        largest = fmaxf(largest, ob_distance(joint_place(scene, "c"), end));
    }
    return largest;
}

// A flip would move the middle joint by about 5. Catching up turns it by 8 / 60 radians a tick,
// about as many as two axes, on a bone of 3.
TEST(it_is_continuous_through_the_root_and_the_poles_line)
{
    const float bound = 2 * 3 * 8 / 60.0f;

    for (int lower = 3; lower <= 4; lower++) {
        offer_arm(3, (float)lower);
        ob_scene *scene = scene_from(ARM, "'target': 'ball', 'pole': [0, 1, 0]");

        assert_below(largest_step(scene, vec3(-2, 5, 0), vec3(2, 5, 0)), bound);
        assert_above(joint_place(scene, "b").y * 2 - joint_place(scene, "b").x * 5, 0);
        assert_below(largest_step(scene, vec3(0, -5, -2), vec3(0.01, -5, 2)), bound);
        assert_below(largest_step(scene, vec3(-2, 0, 0), vec3(2, 0, 0)), bound);
        assert_vec3_near(joint_place(scene, "c"), vec3(2, 0, 0), 1e-4);
        assert_below(largest_step(scene, vec3(0, 2, 0), vec3(0, -2, 0)), bound);
        ob_scene_destroy(scene);
    }
}

TEST(it_starts_finite_on_the_root_and_on_the_poles_line)
{
    offer_arm(3, 4);
    ob_scene *scene = scene_from(ARM, "'target': [0, 0, 0], 'pole': [0, 1, 0]");

    assert_near(ob_length(joint_place(scene, "c")), 1, 1e-5);
    ob_scene_destroy(scene);

    scene = scene_from(ARM, "'target': [0, 5, 0], 'pole': [0, 1, 0]");
    assert_vec3_near(joint_place(scene, "c"), vec3(0, 5, 0), 1e-5);
    ob_scene_destroy(scene);

    offer_arm(0, 0);
    scene = scene_from(ARM, "'target': [0, 5, 0]");
    assert_vec3_near(joint_place(scene, "c"), OB_ZERO, 1e-5);
    ob_scene_destroy(scene);
}

TEST(soften_eases_the_last_of_the_extension)
{
    offer_arm(3, 4);
    ob_scene *scene = scene_from(ARM, "'target': 'ball', 'pole': [0, 1, 0], 'soften': 0.1");
    float last = 0;

    for (int i = 0; i <= 200; i++) {
        float distance = 6 + 0.01f * (float)i;

        move_ball(scene, vec3(distance, 0, 0));

        float reach = joint_place(scene, "c").x;
        assert_above(reach, last - 1e-5);
        if (distance < 6.3f || distance > 7.7f) {
            assert_near(reach, fminf(distance, 7), 1e-5);
        }
        last = reach;
    }

    // Unsoftened, the last centimetre takes the middle joint through sqrt(2 * 0.01 * 12 / 7) =
    // 0.19.
    assert_below(largest_step(scene, vec3(6, 0, 0), vec3(8, 0, 0)), 0.02);
    ob_scene_destroy(scene);
}

#define WALKER                                                                                     \
    "{'entities': {'c': {'model': 'builtin:humanoid', 'motion': ["                                 \
    "{'type': 'path', 'points': [[0, 0, 0], [9, 0, 0]]}, {'type': 'clip', 'name': 'walk'},"        \
    "{'type': 'two_bone_ik', 'joints': ['upperarm_l', 'lowerarm_l', 'hand_l'], 'target': 'ball'}," \
    "{'type': 'two_bone_ik', 'joints': ['upperarm_r', 'lowerarm_r', 'hand_r'], 'space': 'entity'," \
    " 'target': [-0.2, 1.3, 0.3], 'pole': [0, -1, 0], 'weight': %g}]},"                            \
    "'torch': {'parent': 'c', 'parent_joint': 'hand_l'},"                                          \
    "'ball': {'motion': [{'type': 'path', 'points': [[0.3, 1.2, -0.2], [9.3, 1.2, -0.2]]}]}}}"

// The walker faces +X, so its right is +Z.
TEST(two_limbs_follow_their_targets_over_a_clip_without_delay)
{
    ob_scene *scene = scene_from(WALKER, 1.0);

    for (int tick = 0; tick < 60; tick++) {
        assert_vec3_near(joint_place(scene, "hand_l"), vec3(0.3 + tick / 60.0, 1.2, -0.2), 1e-4);
        assert_vec3_near(joint_place(scene, "hand_r"), vec3(0.3 + tick / 60.0, 1.3, 0.2), 1e-4);
        assert_vec3_near(position_of(scene, "torch"), position_of(scene, "ball"), 1e-4);
        assert_below(joint_place(scene, "lowerarm_r").y, 1.25);
        step(scene, 1);
    }
    edit(scene, WALKER, 0.0);
    assert_below(joint_place(scene, "hand_r").y, 1);
    assert_false(flag_at(scene, "c", "ik/1/reached"));
    ob_scene_destroy(scene);
}

TEST(a_checkpoint_holds_the_lag_and_a_tick_allocates_nothing)
{
    ob_error error;
    ob_buffer saved = {0};

    offer_arm(3, 4);
    const ob_document *document = try_document(&error, ARM, "'target': 'ball', 'pole': [0, 1, 0]");
    ob_scene *scene = scene_from(ARM, "'target': 'ball', 'pole': [0, 1, 0]");

    largest_step(scene, vec3(-1, 5, 0), vec3(0.05, 5, 0));
    require_ok(ob_scene_save(scene, &saved, &error), error);

    ob_scene *copy =
        ob_scene_restore(&document->plan, saved.data, saved.size, ob_simd_best(), &error);
    require_ok(copy != NULL, error);

    size_t allocations = allocation_count();
    for (int i = 0; i < 30; i++) {
        assert_vec3_near(joint_place(copy, "b"), joint_place(scene, "b"), 0);
        step(scene, 1);
        step(copy, 1);
    }
    assert_int_equal(allocation_count(), allocations);
    assert_true(ob_scene_hash(copy) == ob_scene_hash(scene));
    ob_scene_destroy(copy);
    ob_scene_destroy(scene);
    ob_document_release(document);
    ob_buffer_free(&saved);
}

TEST(bad_entries_are_refused_where_they_are_wrong)
{
    static const char *const cases[][3] = {
        {"'joints': ['a', 'c', 'b'], 'target': [0, 0, 0]", "joints/2", "does not hang below"},
        {"'joints': ['a', 'a', 'b'], 'target': [0, 0, 0]", "joints/1", "does not hang below"},
        {"'joints': ['a', 'b'], 'target': [0, 0, 0]", "joints", "3 joints"},
        {"'joints': ['a', 'b', 'cc'], 'target': [0, 0, 0]", "joints/2", "Did you mean \"c\""},
        {"'joints': ['a', 'b', 'c']", "target", "target"},
        {"'joints': ['a', 'b', 'c'], 'target': 3", "target", "a point, or an entity"},
        {"'joints': ['a', 'b', 'c'], 'target': 'bal'", "target", "no entity"},
        {"'joints': ['a', 'b', 'c'], 'target': 'c', 'pole': [0, 0, 0]", "pole", "zero"},
    };
    ob_error error;

    offer_arm(3, 4);
    for (size_t i = 0; i < OB_COUNT_OF(cases); i++) {
        assert_null(try_document(
            &error,
            "{'entities': {'c': {'model': 'arm', 'motion': [{'type': 'two_bone_ik', %s}]}}}",
            cases[i][0]));
        assert_string_equal(error.pointer + sizeof "/entities/c/motion/0", cases[i][1]);
        assert_contains(error.detail, cases[i][2]);
    }
}

RUN_TESTS(CASE(bones_of_three_and_four_make_the_known_triangle),
          CASE(random_chains_meet_reachable_targets_and_keep_their_lengths),
          CASE(it_is_continuous_through_the_root_and_the_poles_line),
          CASE(it_starts_finite_on_the_root_and_on_the_poles_line),
          CASE(soften_eases_the_last_of_the_extension),
          CASE(two_limbs_follow_their_targets_over_a_clip_without_delay),
          CASE(a_checkpoint_holds_the_lag_and_a_tick_allocates_nothing),
          CASE(bad_entries_are_refused_where_they_are_wrong))
