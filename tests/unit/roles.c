#include "model/roles.h"
#include "support/climbers.h"
#include "support/figures.h"

// Its skin follows the DEF bones, whose limbs hang on another spine.
static const stick rigify[] = {
    {"root", NULL, {0, 0, 0}, true, NULL},
    {"ORG-spine", "root", {0, 1, 0}, true, NULL},
    {"ORG-spine.003", "ORG-spine", {0, 1.3f, 0}, true, NULL},
    {"head", "ORG-spine.003", {0, 1.58f, 0}, true, NULL},
    {"hand_ik.#", "root", {0.6f, 1.1f, 0}, true, NULL},
    {"ORG-upper_arm.#", "ORG-spine.003", {0.18f, 1.42f, 0}, true, NULL},
    {"ORG-forearm.#", "ORG-upper_arm.#", {0.4f, 1.25f, -0.02f}, true, NULL},
    {"ORG-hand.#", "ORG-forearm.#", {0.6f, 1.1f, 0}, true, NULL},
    {"DEF-spine", "root", {0, 1, 0}, false, NULL},
    {"DEF-spine.001", "DEF-spine", {0, 1.15f, 0}, false, NULL},
    {"DEF-spine.003", "DEF-spine.001", {0, 1.3f, 0}, false, NULL},
    {"DEF-spine.004", "DEF-spine.003", {0, 1.48f, 0}, false, NULL},
    {"DEF-spine.006", "DEF-spine.004", {0, 1.58f, 0}, false, NULL},
    {"DEF-pelvis.#", "ORG-spine", {0.04f, 1.08f, 0}, false, NULL},
    {"DEF-upper_arm.#", "ORG-spine.003", {0.18f, 1.42f, 0}, false, NULL},
    {"DEF-upper_arm.#.001", "DEF-upper_arm.#", {0.29f, 1.335f, -0.01f}, false, NULL},
    {"DEF-forearm.#", "DEF-upper_arm.#.001", {0.4f, 1.25f, -0.02f}, false, NULL},
    {"DEF-forearm.#.001", "DEF-forearm.#", {0.5f, 1.175f, -0.01f}, false, NULL},
    {"DEF-hand.#", "DEF-forearm.#.001", {0.6f, 1.1f, 0}, false, NULL},
    {"DEF-thigh.#", "ORG-spine", {0.09f, 0.95f, 0}, false, NULL},
    {"DEF-thigh.#.001", "DEF-thigh.#", {0.09f, 0.73f, 0.01f}, false, NULL},
    {"DEF-shin.#", "DEF-thigh.#.001", {0.09f, 0.52f, 0.02f}, false, NULL},
    {"DEF-foot.#", "DEF-shin.#", {0.09f, 0.09f, 0}, false, NULL},
    {"DEF-toe.#", "DEF-foot.#", {0.09f, 0.02f, 0.12f}, false, NULL},
    {0},
};

// The legs and the trunk hang side by side, and the skin follows a second pair of legs.
static const stick mmd[] = {
    {"センター", NULL, {0, 0.7f, 0}, true, NULL},
    {"下半身", "センター", {0, 0.95f, 0}, false, NULL},
    {"上半身", "センター", {0, 0.95f, 0}, false, NULL},
    {"首", "上半身", {0, 1.3f, 0}, false, NULL},
    {"頭", "首", {0, 1.4f, 0}, false, NULL},
    {"#肩", "上半身", {0.02f, 1.28f, 0}, false, NULL},
    {"#腕", "#肩", {0.12f, 1.25f, 0}, false, NULL},
    {"#腕捩", "#腕", {0.22f, 1.18f, 0}, false, NULL},
    {"#ひじ", "#腕捩", {0.32f, 1.11f, 0}, false, NULL},
    {"#手首", "#ひじ", {0.5f, 0.98f, 0}, false, NULL},
    {"#人指１", "#手首", {0.56f, 0.94f, 0.02f}, false, NULL},
    {"#足", "下半身", {0.07f, 0.85f, 0}, true, NULL},
    {"#ひざ", "#足", {0.07f, 0.47f, 0}, true, NULL},
    {"#足首", "#ひざ", {0.07f, 0.1f, 0}, true, NULL},
    {"#足ＩＫ", "センター", {0.07f, 0.1f, 0}, true, NULL},
    {"#足D", "下半身", {0.07f, 0.85f, 0}, false, NULL},
    {"#ひざD", "#足D", {0.07f, 0.47f, 0}, false, NULL},
    {"#足首D", "#ひざD", {0.07f, 0.1f, 0}, false, NULL},
    {"#足先EX", "#足首D", {0.07f, 0.02f, 0.1f}, false, NULL},
    {0},
};

// Its names would mislead, but its file gives the roles.
static const stick vrm[] = {
    {"a", NULL, {0, 0.95f, 0}, false, "hips"},
    {"b", "a", {0, 1.2f, 0}, false, "spine"},
    {"c", "b", {0, 1.5f, 0}, false, "head"},
    {"#Foot", "b", {0.15f, 1.4f, 0}, false, "UpperArm"},
    {"e#", "#Foot", {0.4f, 1.4f, 0}, false, "LowerArm"},
    {"f#", "e#", {0.65f, 1.4f, 0}, false, "Hand"},
    {"#Hand", "f#", {0.9f, 1.4f, 0}, false, NULL},
    {"g#", "a", {0.08f, 0.9f, 0}, false, "UpperLeg"},
    {"h#", "g#", {0.08f, 0.5f, 0}, false, "LowerLeg"},
    {"i#", "h#", {0.08f, 0.1f, 0}, false, "Foot"},
    {0},
};

static ob_arena *arena;
static const ob_model *model;

static ob_roles roles_of(figure_plan plan, const uint32_t *chosen)
{
    ob_roles roles;
    ob_error error;

    ob_arena_release(arena);
    arena = ob_arena_create();
    model = offer_figure("figure", plan);
    require_ok(ob_roles_find(&roles, model, NULL, chosen, arena, &error), error);
    return roles;
}

static const char *name_of(uint32_t joint)
{
    return joint != OB_NONE ? model->rig->joints[joint].name : "";
}

static void assert_limb(const ob_roles *roles, ob_limb limb, const char *root, const char *middle,
                        const char *end)
{
    assert_string_equal(name_of(roles->limbs[limb].joints[OB_LIMB_ROOT]), root);
    assert_string_equal(name_of(roles->limbs[limb].joints[OB_LIMB_MIDDLE]), middle);
    assert_string_equal(name_of(roles->limbs[limb].joints[OB_LIMB_END]), end);
}

TEST(mixamo_is_read_through_its_prefix_and_its_twist_joints)
{
    ob_roles roles =
        roles_of((figure_plan){.sticks = mixamo_sticks, .left = "Left", .right = "Right"}, NULL);

    assert_limb(&roles, OB_LEFT_ARM, "rig:LeftArm", "rig:LeftForeArm", "rig:LeftHand");
    assert_limb(&roles, OB_RIGHT_LEG, "rig:RightUpLeg", "rig:RightLeg", "rig:RightFoot");
    assert_string_equal(name_of(roles.pelvis), "rig:Hips");
    assert_string_equal(name_of(roles.head), "rig:Head");
    assert_string_equal(name_of(roles.limbs[OB_RIGHT_ARM].clavicle), "rig:RightShoulder");
    assert_string_equal(name_of(roles.limbs[OB_LEFT_LEG].toes), "rig:LeftToeBase");
    assert_string_equal(name_of(roles.limbs[OB_LEFT_ARM].digits[4][1]), "rig:LeftHandPinky2");
    assert_int_equal(roles.spine_count, 4);
    assert_int_equal(roles.back_count, 2);
    assert_vec3_near(roles.limbs[OB_LEFT_ARM].pole, vec3(0, 0, -1), 1e-5);
    assert_vec3_near(roles.limbs[OB_LEFT_LEG].pole, vec3(0, 0, 1), 1e-5);
    assert_vec3_near(roles.limbs[OB_LEFT_LEG].hinge, vec3(1, 0, 0), 1e-5);
}

TEST(the_shape_alone_gives_the_same_joints_at_any_size_and_facing)
{
    ob_roles named =
        roles_of((figure_plan){.sticks = mixamo_sticks, .left = "Left", .right = "Right"}, NULL);

    for (int i = 0; i < 8; i++) {
        ob_quat turn = ob_quat_about(OB_AXIS_Y, i * OB_PI / 4);
        ob_roles found = roles_of((figure_plan){mixamo_sticks, "Left", "Right", i % 2 ? 100 : 0.01f,
                                                turn, (uint64_t)i, true},
                                  NULL);

        for (ob_limb limb = 0; limb < OB_LIMB_COUNT; limb++) {
            assert_memory_equal(found.limbs[limb].joints, named.limbs[limb].joints,
                                sizeof named.limbs->joints);
            assert_int_equal(found.limbs[limb].digits[0][1], named.limbs[limb].digits[0][1]);
        }
        assert_int_equal(found.pelvis, named.pelvis);
        assert_int_equal(found.head, named.head);
        assert_below(angle_between(found.facing, turn), 1e-3);
    }
}

TEST(names_tell_the_facing_of_a_figure_that_lies_or_is_mirrored)
{
    ob_quat lying = ob_quat_about(OB_AXIS_X, OB_PI / 2);
    ob_roles roles = roles_of(
        (figure_plan){.sticks = mixamo_sticks, .left = "Left", .right = "Right", .turn = lying},
        NULL);

    assert_below(angle_between(roles.facing, lying), 1e-3);

    roles =
        roles_of((figure_plan){.sticks = mixamo_sticks, .left = "Right", .right = "Left"}, NULL);
    assert_below(angle_between(roles.facing, OB_QUAT_IDENTITY), 1e-3);
}

TEST(rigify_is_read_by_the_bones_that_have_skin)
{
    ob_roles roles = roles_of((figure_plan){.sticks = rigify, .left = "L", .right = "R"}, NULL);

    assert_limb(&roles, OB_LEFT_ARM, "DEF-upper_arm.L", "DEF-forearm.L", "DEF-hand.L");
    assert_limb(&roles, OB_RIGHT_LEG, "DEF-thigh.R", "DEF-shin.R", "DEF-foot.R");
    assert_string_equal(name_of(roles.pelvis), "DEF-spine");
    assert_string_equal(name_of(roles.head), "DEF-spine.006");
    assert_string_equal(name_of(roles.spine[roles.back_count - 1]), "DEF-spine.003");
}

TEST(mmd_is_read_by_the_legs_that_have_skin)
{
    ob_roles roles = roles_of((figure_plan){.sticks = mmd, .left = "左", .right = "右"}, NULL);

    assert_limb(&roles, OB_LEFT_ARM, "左腕", "左ひじ", "左手首");
    assert_limb(&roles, OB_RIGHT_LEG, "右足D", "右ひざD", "右足首D");
    assert_string_equal(name_of(roles.pelvis), "下半身");
    assert_string_equal(name_of(roles.spine[0]), "上半身");
    assert_string_equal(name_of(roles.limbs[OB_LEFT_ARM].digits[1][0]), "左人指１");
    assert_string_equal(name_of(roles.originals[ob_names_find(&model->rig->names, "左ひざ")]),
                        "左ひざD");
}

TEST(a_files_roles_beat_names_and_a_callers_choice_beats_both)
{
    figure_plan plan = {.sticks = vrm, .left = "Left", .right = "Right"};
    ob_roles roles = roles_of(plan, NULL);
    uint32_t chosen[OB_ROLE_COUNT];

    assert_limb(&roles, OB_LEFT_ARM, "LeftFoot", "eLeft", "fLeft");
    assert_limb(&roles, OB_LEFT_LEG, "gLeft", "hLeft", "iLeft");

    for (int i = 0; i < OB_ROLE_COUNT; i++) {
        chosen[i] = i == OB_LIMB_END ? ob_names_find(&model->rig->names, "LeftHand") : OB_NONE;
    }
    roles = roles_of(plan, chosen);
    assert_limb(&roles, OB_LEFT_ARM, "LeftFoot", "eLeft", "LeftHand");
}

// Pairs of joints that are not related, but must keep their distance.
TEST(rigs_that_hang_in_pieces_climb_in_one)
{
    static const struct {
        figure_plan plan;
        const char *pairs[2][2];
        float distances[2];
    } cases[] = {
        {{.sticks = rigify, .left = "L", .right = "R", .roll = 2},
         {{"DEF-spine.003", "DEF-upper_arm.L"}, {"ORG-hand.R", "DEF-hand.R"}},
         {0.21633f, 0}},
        {{.sticks = mmd, .left = "左", .right = "右"},
         {{"上半身", "下半身"}, {"左ひざ", "左ひざD"}},
         {0, 0}},
    };

    for (size_t i = 0; i < OB_COUNT_OF(cases); i++) {
        offer_figure("figure", cases[i].plan);
        ob_scene *scene = scene_from(
            "{'entities': {'c': {'model': 'figure', 'position': [0, 0, -0.4], 'motion': [{'type': "
            "'climber', 'auto': true, 'holds': %s}]}}}",
            holds_of((hold_grid){.columns = 4, .rows = 16, .across = 0.3f, .up = 0.25f}));

        step(scene, 900);
        assert_above(position_of(scene, "c").y, 0.8);
        for (int k = 0; k < 2; k++) {
            assert_near(ob_distance(joint_place(scene, cases[i].pairs[k][0]),
                                    joint_place(scene, cases[i].pairs[k][1])),
                        cases[i].distances[k], 1e-4);
        }
        ob_scene_destroy(scene);
    }
}

TEST(the_error_lists_the_roles_that_are_missing)
{
    stick legless[32] = {{0}};
    ob_error error;

    for (int i = 0; mixamo_sticks[i].place.y > 0.95f; i++) {
        legless[i] = mixamo_sticks[i];
    }
    offer_figure("figure", (figure_plan){.sticks = legless, .left = "Left", .right = "Right"});
    assert_null(try_document(
        &error, "{'entities': {'c': {'model': 'figure', 'motion': [{'type': 'climber'}]}}}"));
    assert_contains(error.detail, "for: left_upper_leg, left_lower_leg, left_foot, "
                                  "right_upper_leg, right_lower_leg, right_foot.");
    assert_string_equal(error.pointer, "/entities/c/motion/0/joints");
}

RUN_TESTS(CASE(mixamo_is_read_through_its_prefix_and_its_twist_joints),
          CASE(the_shape_alone_gives_the_same_joints_at_any_size_and_facing),
          CASE(names_tell_the_facing_of_a_figure_that_lies_or_is_mirrored),
          CASE(rigify_is_read_by_the_bones_that_have_skin),
          CASE(mmd_is_read_by_the_legs_that_have_skin),
          CASE(a_files_roles_beat_names_and_a_callers_choice_beats_both),
          CASE(rigs_that_hang_in_pieces_climb_in_one),
          CASE(the_error_lists_the_roles_that_are_missing))
