// Random trees of nodes and meshes, made into models, against skinning the tree as it was given.
#include "model/draft/draft.h"
#include "model/pose.h"
#include "support/allocations.h"
#include "support/reference.h"
#include "support/scenes.h"

enum {
    NODES = 12,
    MESHES = 5,
    BINDS = 3,
    POINTS = 6
};

typedef struct tree_mesh {
    bool skinned;
    uint32_t node;
    ob_transform shape;
    uint32_t bound[BINDS];
    ob_transform inverse_binds[BINDS];
    ob_vec3 points[POINTS];
    ob_vec3 offsets[POINTS];
    float weights[POINTS][BINDS];
} tree_mesh;

typedef struct tree {
    ob_transform root;
    uint32_t parents[NODES];
    ob_transform rests[NODES];
    ob_transform moved[NODES]; // at the clip's end
    bool animated[NODES];
    tree_mesh meshes[MESHES];
} tree;

// Mostly with an even scale; sometimes uneven, and sometimes mirrored.
static ob_transform random_transform(ob_random *random)
{
    ob_transform made = {.position = random_vec3(random, 1)};
    uint32_t kind = ob_random_below(random, 8);
    float size = ob_random_between(random, 0.7f, 1.4f);

    made.rotation = random_quat(random);
    made.scale = (ob_vec3){kind == 0 ? -size : size, kind == 1 ? 1.5f : size, size};
    return made;
}

static void grow_mesh(tree_mesh *mesh, const tree_mesh *first, ob_random *random)
{
    bool shares = mesh != first && ob_random_below(random, 2) == 0;

    mesh->skinned = ob_random_below(random, 2) == 0;
    mesh->node = ob_random_below(random, NODES);
    mesh->shape = random_transform(random);
    for (int k = 0; k < BINDS; k++) {
        mesh->bound[k] = shares ? first->bound[k] : ob_random_below(random, NODES);
        mesh->inverse_binds[k] = shares ? first->inverse_binds[k] : random_transform(random);
    }
    for (int i = 0; i < POINTS; i++) {
        mesh->points[i] = random_vec3(random, 1);
        mesh->offsets[i] = random_vec3(random, 0.3f);
        for (int k = 0; k < BINDS; k++) {
            mesh->weights[i][k] = i == 0 ? 0 : ob_max(0, ob_random_between(random, -0.1f, 0.3f));
        }
    }
}

static void grow(tree *made, ob_random *random)
{
    made->root = (ob_transform){OB_ZERO, random_quat(random), {0.5f, 0.5f, 0.5f}};
    for (uint32_t i = 0; i < NODES; i++) {
        made->parents[i] = ob_random_below(random, i + 1) - 1;
        made->rests[i] = random_transform(random);
        made->animated[i] = ob_random_below(random, 4) == 0;
        made->moved[i] = made->animated[i] ? random_transform(random) : made->rests[i];
    }
    for (int i = 0; i < MESHES; i++) {
        grow_mesh(&made->meshes[i], &made->meshes[0], random);
    }
}

static void draft_mesh(ob_draft *draft, const tree_mesh *mesh)
{
    ob_matrix shape = ob_matrix_from(&mesh->shape);
    ob_bind binds[BINDS];

    for (int k = 0; k < BINDS; k++) {
        binds[k] = (ob_bind){mesh->bound[k], ob_matrix_from(&mesh->inverse_binds[k])};
    }
    if (mesh->skinned) {
        ob_draft_skinned_mesh(draft, &shape, binds, BINDS);
    } else {
        ob_draft_rigid_mesh(draft, mesh->node);
    }

    for (int i = 0; i < POINTS; i++) {
        uint32_t point = ob_builder_point(&draft->builder, mesh->points[i]);

        ob_draft_offset(draft, 0, point, ob_scale(mesh->offsets[i], 0.5f));
        ob_draft_offset(draft, 0, point, ob_scale(mesh->offsets[i], 0.5f));
        for (uint32_t k = 0; mesh->skinned && k < BINDS; k++) {
            ob_draft_weight(draft, point, k, mesh->weights[i][k]);
        }
    }
}

static void draft_keys(ob_draft *draft, uint32_t node, const ob_transform *to)
{
    const float end = 1;
    const float values[3][4] = {
        {to->position.x, to->position.y, to->position.z},
        {to->rotation.x, to->rotation.y, to->rotation.z, to->rotation.w},
        {to->scale.x, to->scale.y, to->scale.z},
    };

    for (ob_channel channel = 0; channel < 3; channel++) {
        ob_draft_track(draft, &(ob_track){node, channel, OB_LINEAR, 1, &end, values[channel]});
    }
}

static ob_model *make_model(const tree *given, ob_arena *arena, ob_error *error)
{
    ob_draft draft = {0};

    ob_draft_morph(&draft, "morph", 0.5f);
    ob_draft_clip(&draft, "clip", 0, 1);
    for (uint32_t i = 0; i < NODES; i++) {
        ob_draft_node(&draft, "node", given->parents[i], &given->rests[i], false);
        if (given->animated[i]) {
            draft_keys(&draft, i, &given->moved[i]);
        }
    }
    for (int i = 0; i < MESHES; i++) {
        draft_mesh(&draft, &given->meshes[i]);
    }
    return ob_draft_finish(&draft, arena, &given->root, NULL, error);
}

static ob_vec3 up_the_tree(const tree *given, const ob_transform *locals, uint32_t node,
                           ob_vec3 point)
{
    for (; node != OB_NONE; node = given->parents[node]) {
        point = reference_from(&locals[node], point);
    }
    return reference_from(&given->root, point);
}

static ob_vec3 expected_point(const tree *given, const ob_transform *locals, const tree_mesh *mesh,
                              int i)
{
    ob_vec3 point = ob_add_scaled(mesh->points[i], mesh->offsets[i], 0.5f);
    ob_vec3 sum = OB_ZERO;
    float total = 0;

    if (!mesh->skinned) {
        return up_the_tree(given, locals, mesh->node, point);
    }
    point = reference_from(&mesh->shape, point);
    for (int k = 0; k < BINDS; k++) {
        ob_vec3 bound = reference_from(&mesh->inverse_binds[k], point);

        sum = ob_add_scaled(sum, up_the_tree(given, locals, mesh->bound[k], bound),
                            mesh->weights[i][k]);
        total += mesh->weights[i][k];
    }
    return total > 0 ? ob_scale(sum, 1 / total) : reference_from(&given->root, point);
}

static void check_pose(const tree *given, const ob_transform *locals, const ob_model *model,
                       const ob_pose *pose, ob_arena *arena)
{
    ob_points points;

    require(ob_pose_points(pose, model, arena, &points), "out of memory");
    for (uint32_t i = 0; i < MESHES * POINTS; i++) {
        ob_vec3 expected =
            expected_point(given, locals, &given->meshes[i / POINTS], (int)(i % POINTS));

        assert_vec3_near(ob_points_get(&points, i), expected, 1e-4);
    }
}

TEST(a_model_moves_as_its_tree_does)
{
    ob_random random = {1};

    for (int trial = 0; trial < 500; trial++) {
        ob_arena *arena = ob_arena_create();
        ob_error error;
        ob_pose pose;
        tree given;

        grow(&given, &random);
        const ob_model *model = make_model(&given, arena, &error);
        require_ok(model != NULL, error);
        require(ob_pose_init(&pose, arena, model), "out of memory");
        check_pose(&given, given.rests, model, &pose, arena);

        ob_clip_apply(&model->clips[0], 1, 1, pose.locals, pose.weights);
        ob_pose_update(&pose, model);
        check_pose(&given, given.moved, model, &pose, arena);

        for (uint32_t i = 0; i < ob_joint_count(model); i++) {
            assert_int_equal(ob_names_find(&model->rig->names, model->rig->joints[i].name), i);
        }
        ob_arena_release(arena);
    }
}

TEST(running_out_of_memory_is_an_error)
{
    ob_random random = {2};
    tree given;

    grow(&given, &random);
    for (size_t failures = 0;; failures++) {
        ob_arena *arena = ob_arena_create();
        ob_error error;

        fail_allocation_after(failures);
        const ob_model *model = make_model(&given, arena, &error);
        assert_int_equal(allocation_failed(), model == NULL);
        ob_arena_release(arena);
        if (model != NULL) {
            assert_above(failures, 10);
            return;
        }
        assert_int_equal(error.code, OB_OUT_OF_MEMORY);
    }
}

TEST(still_nodes_are_folded_away_and_names_get_suffixes)
{
    const ob_transform up = {{0, 1, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    ob_arena *arena = ob_arena_create();
    ob_draft draft = {0};
    uint32_t joints[4];
    ob_error error;

    ob_draft_node(&draft, "armature", OB_NONE, &up, false);
    ob_draft_node(&draft, "bone", 0, &up, true);
    ob_draft_node(&draft, "between", 1, &up, false);
    ob_draft_node(&draft, "bone", 2, &up, true);

    const ob_model *model = ob_draft_finish(&draft, arena, NULL, joints, &error);
    require_ok(model != NULL, error);
    assert_memory_equal(joints, ((uint32_t[]){OB_NONE, 0, OB_NONE, 1}), sizeof joints);
    assert_string_equal(model->rig->joints[1].name, "bone_1");
    assert_vec3_near(model->rig->joints[1].rest.position, vec3(0, 2, 0), 0);
    assert_vec3_near(model->upper, vec3(0, 4, 0), 0);
    ob_arena_release(arena);
}

TEST(a_part_that_rests_scaled_to_almost_nothing_keeps_its_shape)
{
    const ob_transform shown = {{5, 3, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    const ob_vec3 point = {0.123f, -0.456f, 0.789f};

    for (int i = 0; i < 20; i++) {
        float size = powf(0.1f, (float)(i % 10));
        ob_transform hidden = {shown.position, shown.rotation, {size, size, size}};
        ob_arena *arena = ob_arena_create();
        ob_draft draft = {0};
        ob_points points;
        ob_error error;
        ob_pose pose;

        ob_draft_node(&draft, "part", OB_NONE, &hidden, true);
        if (i < 10) {
            ob_draft_rigid_mesh(&draft, 0);
            ob_builder_point(&draft.builder, point);
        } else {
            ob_draft_skinned_mesh(&draft, NULL, &(ob_bind){0, OB_MATRIX_IDENTITY}, 1);
            ob_draft_weight(&draft, ob_builder_point(&draft.builder, point), 0, 1);
        }

        const ob_model *model = ob_draft_finish(&draft, arena, NULL, NULL, &error);
        require_ok(model != NULL, error);
        assert_true(ob_pose_init(&pose, arena, model));
        pose.locals[0] = shown;
        ob_pose_update(&pose, model);
        assert_true(ob_pose_points(&pose, model, arena, &points));
        assert_vec3_near(ob_points_get(&points, 0), ob_add(shown.position, point), 2e-4);
        ob_arena_release(arena);
    }
}

static float sample(ob_interpolation interpolation, const float *values, float time)
{
    ob_track track = {0, OB_CHANNEL_WEIGHT, interpolation, 4, (const float[]){1, 3, 3, 4}, values};
    float value[4] = {0};

    ob_track_sample(&track, time, value);
    return value[0];
}

TEST(keys_are_held_blended_and_jumped_between)
{
    const float plain[] = {10, 20, 50, 60};
    const float cubic[] = {3, 1, 3, 27, 27, 27, 0, 0, 0, 0, 0, 0}; // t^3 from 1 to 3

    assert_near(sample(OB_LINEAR, plain, 0), 10, 0);
    assert_near(sample(OB_LINEAR, plain, 2.5f), 17.5, 1e-5);
    assert_near(sample(OB_LINEAR, plain, 3), 50, 0);
    assert_near(sample(OB_LINEAR, plain, 9), 60, 0);
    assert_near(sample(OB_STEP, plain, 2.9f), 10, 0);
    assert_near(sample(OB_CUBIC, cubic, 1.5f), 3.375, 1e-5);
}

TEST(slerp_turns_evenly_the_short_way)
{
    ob_random random = {3};

    for (int i = 0; i < 2000; i++) {
        ob_quat from = random_quat(&random);
        ob_vec3 axis = ob_normalize(random_vec3(&random, 1), OB_AXIS_X);
        float angle = ob_random_between(&random, 0, i % 2 == 0 ? 3.1f : 0.2f);
        float t = ob_random_between(&random, 0, 1);
        ob_quat to = ob_quat_mul(ob_quat_about(axis, angle - (i % 3 == 0 ? 2 * OB_PI : 0)), from);

        assert_below(angle_between(ob_quat_slerp(from, to, t),
                                   ob_quat_mul(ob_quat_about(axis, angle * t), from)),
                     2e-5);
    }
}

TEST(matrices_decompose_even_when_mirrored_or_flat)
{
    ob_random random = {4};

    for (int i = 0; i < 3000; i++) {
        ob_transform given = random_transform(&random);
        ob_vec3 point = random_vec3(&random, 2);

        given.scale =
            ob_mul(given.scale, vec3(i % 5 != 0, i % 7 != 0, i % 3 == 0 ? -1 : i % 11 != 0));
        ob_matrix matrix = ob_matrix_from(&given);
        ob_transform found = ob_matrix_decompose(&matrix);
        assert_vec3_near(reference_from(&found, point), reference_from(&given, point), 1e-5);
    }
}

RUN_TESTS(CASE(a_model_moves_as_its_tree_does), CASE(running_out_of_memory_is_an_error),
          CASE(still_nodes_are_folded_away_and_names_get_suffixes),
          CASE(a_part_that_rests_scaled_to_almost_nothing_keeps_its_shape),
          CASE(keys_are_held_blended_and_jumped_between), CASE(slerp_turns_evenly_the_short_way),
          CASE(matrices_decompose_even_when_mirrored_or_flat))
