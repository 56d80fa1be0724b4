#include "doll_sample.h"

#include "model/draft/draft.h"
#include "model/roles.h"
#include "support/allocations.h"

#define DOLL(fields) "{'entities': {" FLOOR ", 'doll': {'model': 'builtin:humanoid', " fields "}}}"
#define BARE "'motion': [{'type': 'ragdoll'}]"
#define WALKER "'motion': [" WALK ", {'type': 'ragdoll', 'limp': false}]"

#define DEGREES (180 / OB_PI)

static void step_to_rest(ob_scene *scene)
{
    for (int i = 0; !flag_at(scene, "doll", "ragdoll/resting"); i++) {
        require(i < 20, "it is still moving after 10 s");
        step(scene, 30);
    }
}

static void set_limp(ob_scene *scene, bool limp)
{
    step_with(scene, "{'entity': 'doll', 'limp': %s}", limp ? "true" : "false");
}

static ob_vec3 center_of(const ob_scene *scene)
{
    return vector_at(scene, "doll", "ragdoll/center");
}

static ob_quat turn_of(const ob_scene *scene, uint32_t joint)
{
    return ob_entity_joint(entity_in(scene, "doll"), joint).rotation;
}

// A direction of the standing figure, as that joint has carried it.
static ob_vec3 carried(const ob_scene *scene, const ob_scene *standing, uint32_t joint, ob_vec3 way)
{
    return ob_rotate(turn_of(scene, joint),
                     ob_rotate(ob_quat_inverse(turn_of(standing, joint)), way));
}

static ob_vec3 bone_of(const figure *body, uint32_t from, uint32_t to)
{
    return ob_normalize(ob_sub(body->places[to], body->places[from]), OB_ZERO);
}

// From the skeleton alone: a knee folds backward and an elbow forward, each in its own plane.
static void check_limb(const ob_scene *scene, const ob_scene *standing, const ob_roles *roles,
                       ob_limb limb)
{
    const uint32_t *joints = roles->limbs[limb].joints;
    figure rest = figure_in(standing);
    figure now = figure_in(scene);
    ob_vec3 front = ob_rotate(roles->facing, OB_AXIS_Z);
    ob_vec3 upper = bone_of(&now, joints[0], joints[1]);
    ob_vec3 lower = bone_of(&now, joints[1], joints[2]);
    ob_vec3 axis = ob_cross(bone_of(&rest, joints[0], joints[1]),
                            ob_scale(front, ob_limb_is_arm(limb) ? 1 : -1));
    ob_vec3 hinge = carried(scene, standing, joints[0], ob_normalize(axis, OB_ZERO));
    double bend = atan2f(ob_dot(ob_cross(upper, lower), hinge), ob_dot(upper, lower)) * DEGREES;

    assert_above(bend, -2);
    assert_below(bend, 142);
    assert_near(ob_dot(lower, hinge), 0, 0.25);
    for (int i = 0; i < 2; i++) {
        assert_near(ob_distance(now.places[joints[i]], now.places[joints[i + 1]]),
                    ob_distance(rest.places[joints[i]], rest.places[joints[i + 1]]), 1e-4);
    }

    // A thigh goes hardly behind the pelvis.
    if (!ob_limb_is_arm(limb)) {
        assert_above(ob_dot(upper, carried(scene, standing, roles->pelvis, front)),
                     -sin(18 / DEGREES));
    }
}

static void check_person(const ob_scene *scene, const ob_scene *standing)
{
    ob_arena *arena = ob_arena_create();
    ob_roles roles;
    ob_error error;

    require_ok(ob_roles_find(&roles, entity_in(scene, "doll")->definition->model, NULL, NULL, arena,
                             &error),
               error);
    for (ob_limb limb = 0; limb < OB_LIMB_COUNT; limb++) {
        check_limb(scene, standing, &roles, limb);
    }

    // The neck's widest swing is sqrt(40^2 + 28^2) degrees.
    ob_vec3 chest = carried(scene, standing, roles.spine[roles.back_count - 1], OB_AXIS_Y);
    assert_above(ob_dot(carried(scene, standing, roles.head, OB_AXIS_Y), chest), cos(51 / DEGREES));
    ob_arena_release(arena);
}

static double widest_in_clips(const ob_model *model, uint32_t joint)
{
    ob_transform locals[256];
    ob_quat rest = model->rig->joints[joint].rest.rotation;
    double widest = 0;

    for (uint32_t i = 0; i < 30 * model->clip_count; i++) {
        const ob_clip *clip = &model->clips[i / 30];

        for (uint32_t k = 0; k < model->rig->joint_count; k++) {
            locals[k] = model->rig->joints[k].rest;
        }
        ob_clip_apply(clip, ob_lerp(clip->start, clip->end, (float)(i % 30) / 29), 1, locals, NULL);
        widest = fmax(widest, angle_between(locals[joint].rotation, rest));
    }
    return widest;
}

// A joint may twist by 0.25 and swing by 0.7 both ways, or in one of them as far as a clip takes
// it.
static void check_creature(const ob_scene *scene)
{
    const ob_model *model = entity_in(scene, "doll")->definition->model;
    const ob_pose *pose = ob_entity_pose(entity_in(scene, "doll"));

    for (uint32_t i = 0; i < model->rig->joint_count; i++) {
        double swing = hypot(0.7, fmax(0.7, widest_in_clips(model, i)));

        if (model->rig->joints[i].parent != OB_NONE) {
            assert_below(
                angle_between(pose->locals[i].rotation, model->rig->joints[i].rest.rotation),
                2 * acos(cos(swing / 2) * cos(0.25 / 2)) + 0.02);
        }
    }
}

static void drop(const char *model, double scale, bool person)
{
    ob_scene *standing =
        scene_from("{'entities': {'doll': {'model': '%s', 'scale': %g}}}", model, scale);
    ob_vec3 size = ob_bounds_size(mesh_bounds(standing));

    // Once as it stands, and once head first from a height.
    for (int i = 0; i < 2; i++) {
        ob_scene *scene = scene_from(
            "{'entities': {" FLOOR ", 'doll': {'model': '%s', 'scale': %g, %s" BARE "}}}", model,
            scale, i == 0 ? "" : "'position': [0, 2, 0], 'rotation': [0.8, 0, 0.2, 0.565685], ");

        step_to_rest(scene);
        assert_near(mesh_bounds(scene).lower.y, 0, 0.05);
        assert_below(center_of(scene).y, 0.2 * ob_vec3_largest(size));
        assert_near(largest_move(scene, 3), 0, 0);
        if (person) {
            check_person(scene, standing);
        } else {
            check_creature(scene);
        }
        ob_scene_destroy(scene);
    }
    ob_scene_destroy(standing);
}

TEST(the_built_in_person_comes_to_rest_within_a_persons_limits)
{
    drop("builtin:humanoid", 1, true);
}

TEST(so_do_other_peoples_models_and_a_fox_within_its_own)
{
    const char *const people[] = {"m2m_human.glb", "cryptovoxels.vrm", "Gene.pmx"};

    for (size_t i = 0; i < OB_COUNT_OF(people); i++) {
        need_model(people[i]);
        drop(people[i], 1, true);
    }
    need_model("Fox.glb");
    drop("Fox.glb", 0.01, false);
}

TEST(a_file_whose_joints_hold_it_together_is_its_own_ragdoll)
{
    need_model("constraint_test.pmx");
    ob_scene *scene =
        scene_from("{'entities': {" FLOOR ", 'doll': {'model': 'constraint_test.pmx', "
                   "'rotation': [0.258819, 0, 0, 0.965926], 'position': [0, 0.2, 0], " BARE "}}}");

    step_to_rest(scene);
    assert_string_equal(text_at(scene, "doll", "ragdoll/source"), "bodies");
    assert_int_equal(number_at(scene, "doll", "ragdoll/bodies"), 2);

    // The file's one hinge turns only about X, from 0 to 90 degrees.
    ob_quat bend = ob_entity_pose(entity_in(scene, "doll"))->locals[1].rotation;
    assert_near(hypotf(bend.y, bend.z), 0, 0.005);
    assert_near(2 * atanf(bend.x / bend.w), OB_PI / 4, OB_PI / 4 + 0.01);
    ob_scene_destroy(scene);
}

TEST(it_falls_from_its_pose_and_with_its_velocity_at_any_tick_rate)
{
    for (int rate = 30; rate <= 120; rate *= 2) {
        ob_scene *scene = scene_from(
            "{'tick_rate': %d, 'entities': {'doll': {'model': 'builtin:humanoid', 'motion': ["
            "{'type': 'path', 'speed': 3, 'points': [[0, 0, 0], [99, 0, 0]]}, "
            "{'type': 'clip', 'name': 'wave', 'time': 1, 'speed': 0}, "
            "{'type': 'ragdoll', 'limp': false}]}}}",
            rate);

        step(scene, rate / 2);
        figure before = figure_in(scene);
        ob_vec3 start = center_of(scene);

        set_limp(scene, true);
        assert_below(moved_since(scene, &before, vec3(3.0 / rate, 0, 0)), 1.0 / rate);
        step(scene, rate - 1);

        // After a second, under gravity and a drag of 0.1 / s.
        double kept = (1 - exp(-0.1)) / 0.1;
        assert_vec3_near(ob_sub(center_of(scene), start), vec3(3 * kept, -98.1 * (1 - kept), 0),
                         0.03);
        ob_scene_destroy(scene);
    }
}

TEST(a_collapse_is_alike_at_30_60_and_120_hz)
{
    figure first[2];

    for (int rate = 30; rate <= 120; rate *= 2) {
        ob_scene *scene = scene_from("{'tick_rate': %d, 'entities': {" FLOOR
                                     ", 'doll': {'model': 'builtin:humanoid', " BARE "}}}",
                                     rate);

        for (int i = 0; i < 2; i++) {
            step(scene, rate / 2);
            first[i] = rate == 30 ? figure_in(scene) : first[i];
            assert_below(moved_since(scene, &first[i], OB_ZERO), 0.001);
        }
        ob_scene_destroy(scene);
    }
}

TEST(a_walker_lies_where_it_fell_and_gets_up_there_without_a_jump)
{
    ob_scene *scene = scene_from(DOLL(WALKER));

    step(scene, 40);
    set_limp(scene, true);
    step_to_rest(scene);
    assert_near(position_of(scene, "doll").z, 0.8, 1e-4);
    assert_near(number_at(scene, "doll", "ragdoll/weight"), 1, 0);

    // Nothing moves faster than a quick hand, at 6 m/s, and it keeps in touch with the floor.
    set_limp(scene, false);
    for (int i = 1; i <= 5; i++) {
        double share = 1 - (1 + 10.0 * i) / 60;

        assert_below(largest_move(scene, 10), 0.1);
        assert_near(number_at(scene, "doll", "ragdoll/weight"), share * share * (3 - 2 * share),
                    1e-4);
        assert_near(mesh_bounds(scene).lower.y, 0, 0.04);
    }
    assert_below(largest_move(scene, 10), 0.1);

    // It is then exactly one who never fell, but further back.
    ob_scene *plain = scene_from(DOLL("'motion': [" WALK "]"));
    step(plain, (int)ob_scene_world(scene)->tick);

    figure walking = figure_in(plain);
    assert_below(moved_since(scene, &walking,
                             ob_sub(position_of(scene, "doll"), position_of(plain, "doll"))),
                 1e-5);
    ob_scene_destroy(plain);
    ob_scene_destroy(scene);
}

TEST(struck_down_while_getting_up_it_falls_from_there)
{
    ob_scene *scene = scene_from(DOLL(WALKER));

    set_limp(scene, true);
    step(scene, 90);
    set_limp(scene, false);
    step(scene, 35);

    figure rising = figure_in(scene);
    set_limp(scene, true);
    assert_below(moved_since(scene, &rising, OB_ZERO), 0.05);
    ob_scene_destroy(scene);
}

TEST(a_blend_does_not_jump_when_the_entity_turns_right_round)
{
    ob_scene *scene =
        scene_from(DOLL("'motion': [{'type': 'ragdoll', 'weight': 0.5, 'gravity': 0}]"));

    for (int degrees = 3; degrees < 270; degrees += 3) {
        figure before = figure_in(scene);

        step_with(scene, "{'entity': 'doll', 'rotation': [0, %g, 0, %g]}",
                  sin(degrees / DEGREES / 2), cos(degrees / DEGREES / 2));
        assert_below(moved_since(scene, &before, OB_ZERO), 0.06);
    }
    ob_scene_destroy(scene);
}

TEST(four_times_the_size_takes_twice_the_time)
{
    ob_scene *plain = scene_from(DOLL(BARE));
    ob_scene *large = scene_from(DOLL("'scale': 4, " BARE));

    step(plain, 30);
    step(large, 60);
    assert_vec3_near(ob_scale(place_in(large, "head"), 0.25f), place_in(plain, "head"), 0.08);
    ob_scene_destroy(plain);
    ob_scene_destroy(large);
}

TEST(a_mirror_image_falls_as_a_mirror_image)
{
    ob_scene *plain = scene_from(DOLL("'position': [0, 9, 0], " BARE));
    ob_scene *mirrored = scene_from(DOLL("'position': [0, 9, 0], 'scale': [-1, 1, 1], " BARE));

    step(plain, 60);
    step(mirrored, 60);

    figure image = figure_in(plain);
    for (uint32_t i = 0; i < image.count; i++) {
        image.places[i].x = -image.places[i].x;
    }
    assert_below(moved_since(mirrored, &image, OB_ZERO), 0.002);
    ob_scene_destroy(plain);
    ob_scene_destroy(mirrored);
}

TEST(edits_leave_it_lying_and_teleports_take_it_along)
{
    ob_scene *scene = scene_from(DOLL(WALKER));

    set_limp(scene, true);
    step_to_rest(scene);
    figure lying = figure_in(scene);

    edit(scene,
         DOLL("'motion': [" WALK ", {'type': 'ragdoll', 'limp': false, 'tone': 0}]}, 'other': {"));
    step(scene, 5);
    assert_near(moved_since(scene, &lying, OB_ZERO), 0, 1e-6);
    ob_scene_destroy(scene);

    scene = scene_from(DOLL(BARE));
    step_to_rest(scene);
    lying = figure_in(scene);
    step_with(scene, "{'entity': 'doll', 'position': [5, 0, 0]}");
    assert_near(moved_since(scene, &lying, OB_ZERO), 0, 1e-5);
    step_with(scene, "{'entity': 'doll', 'position': [5, 0, 7], 'teleport': true}");
    assert_near(moved_since(scene, &lying, vec3(0, 0, 7)), 0, 1e-3);
    edit(scene, DOLL("'position': [5, 0, 9], " BARE));
    assert_near(moved_since(scene, &lying, vec3(0, 0, 9)), 0, 1e-3);

    // Another model has other bodies, and so collapses afresh.
    edit(scene, "{'entities': {'doll': {'model': 'builtin:scarfed', " BARE "}}}");
    assert_above(place_in(scene, "head").y, 1.4);
    ob_scene_destroy(scene);
}

TEST(it_rests_on_a_mesh_and_wakes_when_that_rises_or_goes)
{
    ob_scene *scene = scene_from(
        "{'entities': {'lift': {'model': 'builtin:box', 'scale': 6, 'position': [0, -3, 0], "
        "'collider': {'shape': 'mesh'}}, 'doll': {'model': 'builtin:humanoid', " BARE "}}}");

    step_to_rest(scene);
    assert_near(mesh_bounds(scene).lower.y, 0, 0.05);

    ob_vec3 start = center_of(scene);
    for (int tick = 1; tick <= 30; tick++) {
        step_with(scene, "{'entity': 'lift', 'position': [0, %g, 0]}", tick / 60.0 - 3);
    }
    assert_vec3_near(center_of(scene), ob_add(start, vec3(0, 0.5, 0)), 0.06);

    step_to_rest(scene);
    start = center_of(scene);
    edit(scene, "{'entities': {'doll': {'model': 'builtin:humanoid', " BARE "}}}");
    step(scene, 30);
    assert_near(start.y - center_of(scene).y, 9.81 / 8, 0.03);
    ob_scene_destroy(scene);
}

TEST(wild_inputs_leave_it_finite_and_able_to_rest)
{
    ob_scene *scene =
        scene_from(DOLL("'motion': [{'type': 'clip'}, {'type': 'ragdoll', 'recovery': 0.2}]"));
    ob_random random = {8};

    for (int i = 0; i < 60; i++) {
        step_wildly(scene, &random, "head");
        set_limp(scene, ob_random_between(&random, 0, 1) < 0.6f);
        step(scene, (int)ob_random_between(&random, 0, 14));
        assert_below(ob_length(ob_bounds_size(mesh_bounds(scene))), 3);
    }
    set_limp(scene, false);
    step(scene, 13);
    step_with(scene, "{'entity': 'doll', 'position': [0, 2, 0], 'teleport': true}");
    set_limp(scene, true);
    step_to_rest(scene);
    assert_below(ob_length(center_of(scene)), 3);
    ob_scene_destroy(scene);
}

#define WHOLE                                                                           \
    "{'entities': {" FLOOR ", 'doll': {'model': 'builtin:scarfed', 'motion': [" WALK    \
    ", {'type': 'ragdoll', 'limp': false, 'recovery': 0.5}, {'type': 'springs'}]}, "    \
    "'hat': {'parent': 'doll', 'parent_joint': 'scarf_long_08', 'collider': {'shape': " \
    "'sphere'}}}}"

static ob_scene *copy_of(const ob_scene *scene)
{
    ob_buffer bytes = {0};
    ob_error error;

    require_ok(ob_scene_save(scene, &bytes, &error), error);

    ob_scene *copy =
        ob_scene_restore(ob_scene_plan(scene), bytes.data, bytes.size, OB_SIMD_BASELINE, &error);
    require_ok(copy != NULL, error);
    ob_buffer_free(&bytes);
    return copy;
}

TEST(checkpoints_and_watching_change_nothing_and_a_tick_allocates_nothing)
{
    ob_scene *scene = scene_from(WHOLE);
    ob_scene *copy = scene_from(WHOLE);

    for (int round = 0; round < 10; round++) {
        set_limp(scene, round % 6 >= 1 && round % 6 <= 3);
        set_limp(copy, round % 6 >= 1 && round % 6 <= 3);

        size_t before = allocation_count();
        for (int tick = 0; tick < 18; tick++) {
            step(scene, 1);
            step(copy, 1);
            figure_in(copy);
        }
        assert_int_equal(allocation_count(), before);
        assert_int_equal(ob_scene_hash(copy), ob_scene_hash(scene));

        figure shown = figure_in(copy);
        ob_scene_destroy(copy);
        copy = copy_of(scene);
        assert_near(moved_since(copy, &shown, OB_ZERO), 0, 0);
    }
    ob_scene_destroy(scene);
    ob_scene_destroy(copy);
}

// From a thousandth to a million, or 0.
static float any_size(ob_random *random)
{
    float power = ob_random_between(random, -5, 6);

    return power < -3 ? 0 : powf(10, power);
}

static ob_vec3 any_vector(ob_random *random)
{
    float size = any_size(random);

    return random_vec3(random, size);
}

static void make_absurd(ob_random *random, uint32_t index, ob_model_body *body,
                        ob_model_hinge *hinge)
{
    *body = (ob_model_body){.joint = index, .mode = index % 3, .collides_with = 1, .friction = 1};
    body->collider.shape = OB_SHAPE_SPHERE + index % 3;
    body->collider.size = ob_vec3_abs(any_vector(random));
    body->collider.radius = any_size(random);
    body->collider.height = any_size(random);
    body->position = any_vector(random);
    body->rotation = random_quat(random);
    body->mass = any_size(random);
    body->linear_damping = (float)(index % 2);

    *hinge = (ob_model_hinge){.bodies = {index / 2, index}, .rotation = random_quat(random)};
    hinge->position = any_vector(random);
    hinge->shift_low = any_vector(random);
    hinge->turn_high = any_vector(random);
    hinge->shift_stiffness = any_vector(random);
    hinge->turn_stiffness = any_vector(random);
}

// A skeleton that is a tree of that many joints, with a body and a hinge for each.
static void offer_absurd_model(ob_random *random, uint32_t count)
{
    ob_arena *arena = ob_arena_create();
    ob_model_body *bodies = OB_ARENA_NEW(arena, ob_model_body, count);
    ob_model_hinge *hinges = OB_ARENA_NEW(arena, ob_model_hinge, count);
    ob_draft draft = {0};
    ob_error error;

    for (uint32_t i = 0; i < count; i++) {
        ob_transform rest = {random_vec3(random, 0.3f), OB_QUAT_IDENTITY, {1, 1, 1}};

        ob_draft_node(&draft, "bone", i > 0 ? i / 2 : OB_NONE, &rest, true);
        make_absurd(random, i, &bodies[i], &hinges[i]);
    }

    ob_model *model = ob_draft_finish(&draft, arena, NULL, NULL, &error);
    require_ok(model != NULL, error);
    model->physique = (ob_physique){bodies, count, hinges,
                                    .hinge_count = count - (uint32_t)(bodies[0].mass == 0)};
    offer_model("absurd", arena, model);
}

TEST(absurd_bodies_and_scales_stay_finite)
{
    const double scales[] = {1, 1e-6, 1e6, -1};
    ob_random random = {2};

    for (int i = 0; i < 24; i++) {
        offer_absurd_model(&random, 6);
        ob_scene *scene =
            scene_from("{'entities': {" FLOOR ", 'doll': {'model': 'absurd', 'scale': %g, "
                       "'motion': [{'type': 'ragdoll', 'limp': %s}, {'type': 'springs'}]}}}",
                       scales[i % 4], i % 3 == 0 ? "false" : "true");

        // A checkpoint with any number that is not finite would be refused.
        assert_true(isfinite(largest_move(scene, 40)));
        ob_scene_destroy(copy_of(scene));
        ob_scene_destroy(scene);
    }
}

TEST(too_many_bodies_are_refused)
{
    ob_random random = {1};
    ob_error error;

    offer_absurd_model(&random, 1025);
    assert_null(try_document(&error, "{'entities': {'doll': {'model': 'absurd', " BARE "}}}"));
    assert_int_equal(error.code, OB_LIMIT);
    assert_contains(error.detail, "1024");
}

TEST(running_out_of_memory_is_an_error)
{
    cJSON *json = json_from(WHOLE);
    const ob_document *document = NULL;
    ob_error error;

    for (size_t failures = 0; document == NULL; failures++) {
        fail_allocation_after(failures);
        document = ob_document_read(json, &test_assets, &error);
        assert_int_equal(allocation_failed(), document == NULL);
        assert_true(document != NULL || error.code == OB_OUT_OF_MEMORY);
    }
    ob_document_release(document);
    cJSON_Delete(json);
}

TEST(what_has_no_skeleton_is_refused_with_the_reason)
{
    const char *const cases[][2] = {
        {BARE, "no \"model\""},
        {"'model': 'builtin:ghost', " BARE, "no joints"},
        {"'model': 'builtin:humanoid', 'motion': [{'type': 'chain'}, {'type': 'ragdoll'}]",
         "chain"},
        {"'model': 'builtin:humanoid', 'motion': [{'type': 'ragdoll'}, {'type': 'chain'}]",
         "chain"},
        {"'model': 'builtin:humanoid', 'motion': [{'type': 'ragdoll', 'weight': 2}]", "0 to 1"},
    };

    for (size_t i = 0; i < OB_COUNT_OF(cases); i++) {
        ob_error error;

        assert_null(try_document(&error, "{'entities': {'doll': {%s}}}", cases[i][0]));
        assert_contains(error.detail, cases[i][1]);
        assert_contains(error.pointer, "/entities/doll/motion/");
    }
}

RUN_TESTS(CASE(the_built_in_person_comes_to_rest_within_a_persons_limits),
          CASE(so_do_other_peoples_models_and_a_fox_within_its_own),
          CASE(a_file_whose_joints_hold_it_together_is_its_own_ragdoll),
          CASE(it_falls_from_its_pose_and_with_its_velocity_at_any_tick_rate),
          CASE(a_collapse_is_alike_at_30_60_and_120_hz),
          CASE(a_walker_lies_where_it_fell_and_gets_up_there_without_a_jump),
          CASE(struck_down_while_getting_up_it_falls_from_there),
          CASE(a_blend_does_not_jump_when_the_entity_turns_right_round),
          CASE(four_times_the_size_takes_twice_the_time),
          CASE(a_mirror_image_falls_as_a_mirror_image),
          CASE(edits_leave_it_lying_and_teleports_take_it_along),
          CASE(it_rests_on_a_mesh_and_wakes_when_that_rises_or_goes),
          CASE(wild_inputs_leave_it_finite_and_able_to_rest),
          CASE(checkpoints_and_watching_change_nothing_and_a_tick_allocates_nothing),
          CASE(absurd_bodies_and_scales_stay_finite), CASE(too_many_bodies_are_refused),
          CASE(running_out_of_memory_is_an_error),
          CASE(what_has_no_skeleton_is_refused_with_the_reason))
