#include "doll_sample.h"
#include "gltf_sample.h"

#define SCARFED(motions) \
    "{'entities': {'doll': {'model': 'builtin:scarfed', 'motion': [" motions "]}}}"
#define SPRINGS "{'type': 'springs'}"
#define GLIDE "{'type': 'path', 'speed': 2, 'points': [[0, 0, 0], [0, 0, 1000]]}"

// An avatar whose one spring bone hangs 0.2 m down from the origin. It has a ball of 0.1 m at
// (0.2, -0.1, 0) for a collider.
static void offer_avatar(const char *joint, const char *spring)
{
    sample file = triangle_sample();
    char json[1024];

    snprintf(json, sizeof json,
             TRIANGLE
             ",'nodes':[{'name':'head','mesh':0,'children':[1]},{'name':'lock','children':[2]},"
             "{'name':'tip','translation':[0,-0.2,0]}],'extensions':{'VRMC_springBone':{"
             "'colliders':[{'node':0,'shape':{'sphere':{'offset':[0.2,-0.1,0],'radius':0.1}}}],"
             "'colliderGroups':[{'colliders':[0]}],"
             "'springs':[{'joints':[{'node':1,%s},{'node':2}]%s}]}}",
             joint, spring);
    offer_asset("avatar", read_sample(&file, json));
}

static ob_vec3 span_of(const ob_scene *scene, const char *from, const char *to)
{
    return ob_sub(place_in(scene, to), place_in(scene, from));
}

// One frame of the algorithm that VRM specifies, for a bone that rests downward.
static void follow_vrm(ob_vec3 head, ob_vec3 *tail, ob_vec3 *former)
{
    ob_vec3 next = ob_add_scaled(*tail, ob_sub(*tail, *former), 1 - 0.4f);

    next = ob_add(next, vec3(0.2 / 60, -1.5 / 60, 0));
    *former = *tail;
    *tail = ob_add_scaled(head, ob_normalize(ob_sub(next, head), OB_ZERO), 0.2f);
}

TEST(a_spring_bone_moves_as_vrm_specifies_at_any_tick_rate)
{
    offer_avatar("'stiffness':1.5,'dragForce':0.4,'gravityPower':0.2,'gravityDir':[1,0,0]", "");

    for (int rate = 30; rate <= 120; rate *= 2) {
        ob_scene *scene =
            scene_from("{'tick_rate': %d, 'entities': {'doll': {'model': 'avatar', 'motion': "
                       "[{'type': 'path', "
                       "'speed': 1, 'points': [[0, 0, 0], [0, 0, 9]]}, " SPRINGS "]}}}",
                       rate);
        ob_vec3 tail = {0, -0.2f, 0};
        ob_vec3 former = tail;

        // It swings out by 60 mm.
        for (int frame = 1; frame <= 60; frame++) {
            follow_vrm(vec3(0, 0, frame / 60.0), &tail, &former);
            if (frame % 2 == 0) {
                step(scene, rate / 30);
                assert_vec3_near(place_in(scene, "tip"), tail, frame < 30 ? 0.015 : 0.002);
            }
        }
        assert_string_equal(text_at(scene, "doll", "springs/source"), "spring_bones");
        ob_scene_destroy(scene);
    }
}

TEST(a_spring_bone_stays_out_of_its_own_colliders_and_no_others)
{
    for (int guarded = 0; guarded < 2; guarded++) {
        offer_avatar("'stiffness':0,'hitRadius':0.02,'gravityPower':0.3,'gravityDir':[1,0,0]",
                     guarded ? ",'colliderGroups':[0]" : "");
        ob_scene *scene =
            scene_from("{'entities': {'doll': {'model': 'avatar', 'motion': [" SPRINGS "]}}}");

        step(scene, 240);
        if (guarded) {
            assert_near(ob_distance(place_in(scene, "tip"), vec3(0.2, -0.1, 0)), 0.12, 0.001);
            assert_below(place_in(scene, "tip").y, -0.1);
        } else {
            assert_vec3_near(place_in(scene, "tip"), vec3(0.2, 0, 0), 0.001);
        }
        ob_scene_destroy(scene);
    }
}

TEST(a_scarf_is_found_by_its_name_and_hangs_as_it_was_modelled)
{
    ob_scene *scene = scene_from(SCARFED(SPRINGS));
    figure modelled = figure_in(scene);

    step(scene, 90);
    assert_int_equal(number_at(scene, "doll", "springs/swinging"), 14);
    assert_below(moved_since(scene, &modelled, OB_ZERO), 0.003);
    ob_scene_destroy(scene);
}

TEST(a_limp_scarf_trails_where_drag_and_weight_balance)
{
    ob_scene *scene = scene_from(
        SCARFED(GLIDE ", {'type': 'springs', 'stiffness': 0, 'joints': ['scarf_long_01']}"));

    // The drag is 3.5 / s, at 2 m/s.
    step(scene, 300);
    assert_vec3_near(ob_normalize(span_of(scene, "scarf_long_03", "scarf_long_08"), OB_ZERO),
                     ob_normalize(vec3(0, -9.81, -7), OB_ZERO), 0.01);
    assert_near(span_of(scene, "scarf_short_03", "scarf_short_06").z, 0, 1e-4);
    ob_scene_destroy(scene);
}

TEST(a_scarf_swings_alike_at_30_60_and_120_hz)
{
    figure first[6];

    for (int rate = 120; rate >= 30; rate /= 2) {
        ob_scene *scene = scene_from(
            "{'tick_rate': %d, 'entities': {'doll': {'model': 'builtin:scarfed', 'motion': [" WALK
            ", " SPRINGS "]}}}",
            rate);

        for (int i = 0; i < 6; i++) {
            step(scene, rate / 5);
            first[i] = rate == 120 ? figure_in(scene) : first[i];
            assert_below(moved_since(scene, &first[i], OB_ZERO), 0.01);
        }
        ob_scene_destroy(scene);
    }
}

TEST(a_scarf_lies_on_the_back_and_on_the_scenes_colliders)
{
    // Face down, and then face up 0.3 m over a floor.
    const char *document =
        "{'entities': {" FLOOR ", 'doll': {'model': 'builtin:scarfed', 'position': [0, %g, 0], "
        "'rotation': [%g, 0, 0, 0.70710678], 'motion': [" SPRINGS "]}}}";
    ob_scene *prone = scene_from(document, 1.0, 0.70710678);
    ob_scene *supine = scene_from(document, 0.3, -0.70710678);

    step(prone, 120);
    step(supine, 120);
    assert_near(place_in(prone, "scarf_long_05").y, 1.12, 0.03);
    assert_near(place_in(supine, "scarf_long_08").y, 0.01, 0.005);
    ob_scene_destroy(prone);
    ob_scene_destroy(supine);
}

TEST(teleports_and_edits_carry_a_swinging_scarf_along)
{
    ob_scene *left = scene_from(SCARFED(SPRINGS));
    ob_scene *moved = scene_from(SCARFED(SPRINGS));

    step_with(left, "{'entity': 'doll', 'position': [0, 0, 0.1]}");
    step_with(moved, "{'entity': 'doll', 'position': [0, 0, 0.1]}");
    step(left, 10);
    step(moved, 4);
    step_with(moved, "{'entity': 'doll', 'position': [10, 0, 0.1], 'teleport': true}");
    edit(moved, "{'entities': {'doll': {'model': 'builtin:scarfed', 'position': [10, 3, 0.1], "
                "'motion': [" SPRINGS "]}}}");
    step(moved, 5);

    figure swinging = figure_in(left);
    assert_below(moved_since(moved, &swinging, vec3(10, 3, 0)), 0.002);
    assert_above(largest_move(left, 1), 0.002);
    ob_scene_destroy(left);
    ob_scene_destroy(moved);
}

TEST(weight_blends_each_joint_toward_the_animation)
{
    ob_scene *scene = scene_from(SCARFED(GLIDE ", " SPRINGS));
    uint32_t joint = ob_names_find(&rig_in(scene)->names, "scarf_long_02");

    step(scene, 20);
    double whole = angle_between(ob_entity_pose(entity_in(scene, "doll"))->locals[joint].rotation,
                                 OB_QUAT_IDENTITY);

    edit(scene, SCARFED(GLIDE ", {'type': 'springs', 'weight': 0.25}"));
    assert_above(whole, 0.1);
    assert_near(angle_between(ob_entity_pose(entity_in(scene, "doll"))->locals[joint].rotation,
                              OB_QUAT_IDENTITY),
                whole / 4, 1e-3);
    ob_scene_destroy(scene);
}

// After the shaking it must calm down, and to within that much of how it hung before.
static void shake(const char *model, const char *head, int rounds, double tolerance)
{
    ob_scene *scene =
        scene_from("{'entities': {'doll': {'model': '%s', 'motion': [" SPRINGS "]}}}", model);
    ob_random random = {5};

    step(scene, 90);
    figure calm = figure_in(scene);

    for (int i = 0; i < rounds; i++) {
        step_wildly(scene, &random, head);
        step(scene, (int)ob_random_between(&random, 0, 4));
    }
    step_with(scene, "{'entity': 'doll', 'joint': '%s', 'rotation': [0, 0, 0, 1]}", head);
    step_with(
        scene,
        "{'entity': 'doll', 'position': [0, 0, 0], 'rotation': [0, 0, 0, 1], 'teleport': true}");
    step(scene, 240);
    assert_below(largest_move(scene, 10), 2e-4);
    assert_below(moved_since(scene, &calm, OB_ZERO), tolerance);
    ob_scene_destroy(scene);
}

TEST(a_scarf_calms_down_after_wild_inputs)
{
    // It may end up over a shoulder, but no further off than it is long.
    shake("builtin:scarfed", "spine_03", 100, 0.68);
}

TEST(so_does_genes_hair)
{
    need_model("Gene.pmx");
    shake("Gene.pmx", "頭", 30, 0.03);
}

TEST(genes_hair_and_hem_swing_on_her_own_joints_and_within_their_limits)
{
    need_model("Gene.pmx");
    ob_scene *scene = scene_from("{'entities': {'doll': {'model': 'Gene.pmx', 'motion': [" GLIDE
                                 ", " SPRINGS "]}}}");
    ob_vec3 lock = span_of(scene, "右横髪2_1", "右横髪2End");

    step(scene, 90);
    assert_string_equal(text_at(scene, "doll", "springs/source"), "bodies");
    assert_below(span_of(scene, "右横髪2_1", "右横髪2End").z, lock.z - 0.01);

    // The file lets a hem swing out by 60 degrees, and in by 3. So the wind lifts only the back.
    assert_near(angle_between(joint_in(scene, "すそ1_1").rotation, OB_QUAT_IDENTITY), 0.0524, 0.01);
    assert_near(angle_between(joint_in(scene, "すそ4_1").rotation, OB_QUAT_IDENTITY), 0.7, 0.35);
    assert_below(largest_move(scene, 10), 2.0 / 60 + 2e-4);
    ob_scene_destroy(scene);
}

TEST(hair_stays_calm_on_a_fallen_doll)
{
    need_model("Gene.pmx");
    ob_scene *scene = scene_from(
        "{'entities': {" FLOOR
        ", 'doll': {'model': 'Gene.pmx', 'motion': [{'type': 'ragdoll'}, " SPRINGS "]}}}");

    step(scene, 300);
    assert_below(largest_move(scene, 20), 2e-4);
    ob_scene_destroy(scene);
}

TEST(a_foxs_tail_holds_itself_up_and_follows_its_clip)
{
    need_model("Fox.glb");
    const char *document = "{'entities': {'doll': {'model': 'Fox.glb', 'scale': 0.01, 'motion': "
                           "[{'type': 'clip', 'name': 'Survey', 'time': 1, 'speed': 0}%s]}}}";
    ob_scene *plain = scene_from(document, "");
    ob_scene *scene = scene_from(document, ", " SPRINGS);
    figure posed = figure_in(plain);

    step(scene, 120);
    assert_int_equal(number_at(scene, "doll", "springs/swinging"), 3);
    assert_below(moved_since(scene, &posed, OB_ZERO), 0.05);
    ob_scene_destroy(plain);
    ob_scene_destroy(scene);
}

TEST(they_stack_after_a_climber_and_a_ragdoll)
{
    ob_scene *scene =
        scene_from("{'entities': {" FLOOR
                   ", 'doll': {'model': 'builtin:scarfed', 'position': [0, 1, 0], 'motion': ["
                   "{'type': 'climber'}, {'type': 'ragdoll', 'limp': false}, " SPRINGS "]}}}");

    step(scene, 60);
    assert_below(span_of(scene, "scarf_long_01", "scarf_long_08").y, -0.5);

    figure hanging = figure_in(scene);
    step_with(scene, "{'entity': 'doll', 'limp': true}");
    assert_below(moved_since(scene, &hanging, OB_ZERO), 0.03);
    step(scene, 120);
    assert_below(place_in(scene, "pelvis").y, 0.5);
    assert_near(mesh_bounds(scene).lower.y, 0, 0.05);
    ob_scene_destroy(scene);
}

TEST(what_cannot_swing_is_said_so)
{
    const char *const cases[][2] = {
        {"'builtin:humanoid', 'motion': [" SPRINGS "]", "nothing to swing"},
        {"'avatar', 'motion': [{'type': 'springs', 'joints': ['tip']}]", "any length"},
        {"'builtin:scarfed', 'motion': [" SPRINGS ", {'type': 'ragdoll'}]", "after it"},
    };
    ob_error error;

    offer_avatar("'stiffness':1", "");
    for (size_t i = 0; i < OB_COUNT_OF(cases); i++) {
        ob_scene *scene = scene_from("{'entities': {'doll': {'model': %s}}}", cases[i][0]);

        step(scene, 2);
        assert_int_equal(ob_scene_plan(scene)->warning_count, 1);
        assert_contains(ob_scene_plan(scene)->warnings[0], cases[i][1]);
        ob_scene_destroy(scene);
    }
    assert_null(try_document(&error, SCARFED("{'type': 'springs', 'joints': ['scarf_long_1']}")));
    assert_contains(error.detail, "scarf_long_01");
    assert_null(try_document(&error, "{'entities': {'doll': {'motion': [" SPRINGS "]}}}"));
    assert_contains(error.detail, "no \"model\"");
}

RUN_TESTS(CASE(a_spring_bone_moves_as_vrm_specifies_at_any_tick_rate),
          CASE(a_spring_bone_stays_out_of_its_own_colliders_and_no_others),
          CASE(a_scarf_is_found_by_its_name_and_hangs_as_it_was_modelled),
          CASE(a_limp_scarf_trails_where_drag_and_weight_balance),
          CASE(a_scarf_swings_alike_at_30_60_and_120_hz),
          CASE(a_scarf_lies_on_the_back_and_on_the_scenes_colliders),
          CASE(teleports_and_edits_carry_a_swinging_scarf_along),
          CASE(weight_blends_each_joint_toward_the_animation),
          CASE(a_scarf_calms_down_after_wild_inputs), CASE(so_does_genes_hair),
          CASE(genes_hair_and_hem_swing_on_her_own_joints_and_within_their_limits),
          CASE(hair_stays_calm_on_a_fallen_doll),
          CASE(a_foxs_tail_holds_itself_up_and_follows_its_clip),
          CASE(they_stack_after_a_climber_and_a_ragdoll), CASE(what_cannot_swing_is_said_so))
