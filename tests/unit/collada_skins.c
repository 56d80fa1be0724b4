#include "collada_sample.h"

// clang-format off
TEST(the_bind_shape_applies_before_the_inverse_bind)
{
    static const struct {
        const char *shape;
        ob_vec3 point;
    } cases[] = {
        {"<bind_shape_matrix>0.25 0 0 1  0 0.25 0 0  0 0 0.25 0  0 0 0 1</bind_shape_matrix>",
         {1, 1, 0}},
        {"", {1, 3, 0}},
    };

    for (size_t i = 0; i < OB_COUNT_OF(cases); i++) {
        const ob_asset *asset = read_clean(fill(DAE(
            LIBRARY("geometries", TRIANGLE("mesh", "4 0 0  0 1 0  0 0 1"))
            LIBRARY("controllers", SKIN("mesh", "%s", NAMES("joints", "hip"),
                "1 0 0 -1  0 1 0 0  0 0 1 0  0 0 0 1", "1", "1 1 1", "0 0  0 0  0 0"))
            SCENE("<node sid='hip' type='JOINT'><translate>1 0 0</translate>"
                  "<rotate>0 0 1 90</rotate></node>"
                  "<node><translate>50 0 0</translate><instance_controller url='#skin'/></node>")),
            cases[i].shape));

        assert_vec3_near(resting(asset, 0), cases[i].point, 1e-5);
        ob_asset_release(asset);
    }
}

TEST(coincident_triangles_part_when_their_joints_do)
{
    const ob_asset *asset = read_clean(DAE(
        LIBRARY("geometries", MESH("mesh", "0 0 0  1 0 0  0 1 0  0 0 0  1 0 0  0 1 0",
            "<triangles>" CORNERS("mesh") "<p>0 1 2 3 4 5</p></triangles>"))
        LIBRARY("controllers", SKIN("mesh", "", NAMES("joints", "a b"), IDENTITY IDENTITY, "1",
            "1 1 1 1 1 1", "0 0 0 0 0 0  1 0 1 0 1 0"))
        LIBRARY("animations", KEYS("move", "b/shift.Z", "0 1", 1, "0 2", "LINEAR LINEAR"))
        SCENE("<node id='a'/><node id='b'><translate sid='shift'>0 0 0</translate></node>"
              SKINNED)));

    for (int i = 0; i < 3; i++) {
        ob_vec3 still = point_at(asset, 0, 1, corner_of(asset, 0, i)->point);
        ob_vec3 moved = point_at(asset, 0, 1, corner_of(asset, 1, i)->point);

        assert_vec3_near(still, resting(asset, 3 + i), 1e-6);
        assert_vec3_near(ob_sub(moved, still), vec3(0, 0, 2), 1e-6);
    }
    ob_asset_release(asset);
}

#define LIFTED(attributes, height) \
    "<node type='JOINT' " attributes "><translate>0 " #height " 0</translate></node>"

TEST(joints_are_found_by_sid_id_or_name)
{
    static const struct {
        const char *names, *skeleton;
        float height;
    } cases[] = {
        {NAMES("joints", "bone"), "<skeleton>#left</skeleton>", 1},
        {NAMES("joints", " bone\n"), "<skeleton>#gone</skeleton><skeleton> #right </skeleton>", 2},
        {ARRAY("IDREF_array", "joints", 1, "bone"), "", 3},
        {NAMES("joints", "second"), "<skeleton>#left</skeleton>", 2},
        {NAMES("joints", "Arm"), "", 1},
    };
    static const char *const names[] = {"Arm", "bone", "bone_1"};

    for (size_t i = 0; i < OB_COUNT_OF(cases); i++) {
        const ob_asset *asset = read_clean(fill(DAE(AXES
            LIBRARY("controllers", SKIN("mesh", "", "%s", IDENTITY, "1", "1 1 1", "0 0 0 0 0 0"))
            SCENE("<node id='left'>" LIFTED("id='first' sid='bone' name='Arm'", 1) "</node>"
                  "<node id='right'>" LIFTED("id='second' sid='bone'", 2) "</node>"
                  LIFTED("id='bone'", 3)
                  "<node><instance_controller url='#skin'>%s</instance_controller></node>")),
            cases[i].names, cases[i].skeleton));

        assert_vec3_near(resting(asset, 0), vec3(1, cases[i].height, 0), 1e-6);
        assert_int_equal(asset->model->rig->joint_count, 3);
        for (int k = 0; k < 3; k++) {
            assert_string_equal(asset->model->rig->joints[k].name, names[k]);
        }
        ob_asset_release(asset);
    }
}

TEST(each_instance_of_a_character_follows_its_own_skeleton)
{
    const ob_asset *asset = read_clean(DAE(AXES
        LIBRARY("controllers", SKIN("mesh", "", NAMES("joints", "hip"), IDENTITY, "1", "1 1 1",
            "0 0 0 0 0 0"))
        LIBRARY("nodes", "<node id='actor'>" LIFTED("id='root' sid='hip'", 1) "<node>"
            "<instance_controller url='#skin'><skeleton>#root</skeleton></instance_controller>"
            "</node></node>")
        SCENE("<node><instance_node url='#actor'/></node>"
              "<node><translate>0 0 5</translate><instance_node url='#actor'/></node>")));

    assert_vec3_near(resting(asset, 0), vec3(1, 1, 0), 1e-6);
    assert_vec3_near(resting(asset, 3), vec3(1, 1, 5), 1e-6);
    ob_asset_release(asset);
}

TEST(all_weights_count_and_joint_minus_one_is_the_bind_shape)
{
    const ob_asset *asset = read_clean(DAE(AXES
        LIBRARY("controllers", SKIN("mesh", "", NAMES("joints", "a b c d e f"),
            IDENTITY IDENTITY IDENTITY IDENTITY IDENTITY IDENTITY, "0.03 0.09", "6 2 0",
            "0 0 1 0 2 0 3 0 4 0 5 0  -1 1 3 0"))
        SCENE(LIFTED("sid='a'", 1) LIFTED("sid='b'", 2) LIFTED("sid='c'", 3) LIFTED("sid='d'", 4)
              LIFTED("sid='e'", 5) LIFTED("sid='f'", 9) SKINNED)));

    assert_vec3_near(resting(asset, 0), vec3(1, 24.0 / 6, 0), 1e-5);
    assert_vec3_near(resting(asset, 1), vec3(0, 1 + 4.0 / 4, 0), 1e-5);
    assert_vec3_near(resting(asset, 2), vec3(0, 0, 1), 1e-5);
    ob_asset_release(asset);
}

TEST(a_missing_joint_is_named_and_a_bare_skeleton_is_read)
{
    const ob_asset *asset = read_warned(DAE(AXES
        LIBRARY("controllers", SKIN("mesh", "", NAMES("joints", "tail"), IDENTITY, "1", "1 1 1",
            "0 0 0 0 0 0")) SCENE(SKINNED)), "\"tail\" is not in the scene");

    assert_vec3_near(resting(asset, 0), vec3(1, 0, 0), 0);
    ob_asset_release(asset);

    asset = read_clean(DAE(SCENE(LIFTED("name='hip'", 1))));
    assert_string_equal(asset->model->rig->joints[0].name, "hip");
    ob_asset_release(asset);
}

#define SHAPES LIBRARY("geometries", TRIANGLE("mesh", "1 0 0  0 1 0  0 0 1") \
    TRIANGLE("wide", "3 0 0  0 1 0  0 0 1") TRIANGLE("deep", "1 0 4  0 1 0  0 0 1"))

TEST(a_skin_moves_what_its_morph_has_made)
{
    // The joint turns (x, 0, z) to (0, x, z). Blender's skins name the mesh, and not its morph.
    static const struct {
        const char *method, *source;
        ob_vec3 point;
    } cases[] = {
        {"NORMALIZED", "morph", {0, 0.25f + 0.5f * 3 + 0.25f, 1}},
        {"RELATIVE", "morph", {0, 1 + 0.5f * 3 + 0.25f, 1}},
        {"NORMALIZED", "mesh", {0, 2, 1}},
    };

    for (size_t i = 0; i < OB_COUNT_OF(cases); i++) {
        const ob_asset *asset = read_clean(fill(DAE(SHAPES
            LIBRARY("controllers", MORPH("%s", "wide deep", "0.5 0.25")
                SKIN("%s", "", NAMES("joints", "a"), IDENTITY, "1", "1 1 1", "0 0 0 0 0 0"))
            SCENE("<node sid='a'><rotate>0 0 1 90</rotate></node>" SKINNED)),
            cases[i].method, cases[i].source));

        assert_int_equal(asset->model->morph_count, 2);
        assert_string_equal(asset->model->morphs[1].name, "deep");
        assert_vec3_near(resting(asset, 0), cases[i].point, 1e-5);
        ob_asset_release(asset);
    }
}

TEST(morph_weights_are_animated_under_any_of_their_names)
{
    static const char *const animations[] = {
        KEYS("a", "amounts(1)", "0 2", 1, "0 1", "LINEAR"),
        KEYS("a", "amounts-array(1)", "0 2", 1, "0 1", "LINEAR"),
        KEYS("a", "morph/amounts(1)", "0 2", 1, "0 1", "LINEAR"),
        KEYS("a", "amounts", "0 2", 2, "0 0  0 1", "LINEAR"),
    };

    for (size_t i = 0; i < OB_COUNT_OF(animations); i++) {
        const ob_asset *asset = read_clean(fill(DAE(SHAPES
            LIBRARY("controllers", MORPH("NORMALIZED", "wide deep", "0 0"))
            LIBRARY("animations", "%s")
            SCENE("<node><instance_controller url='#morph'/></node>")), animations[i]));

        assert_vec3_near(point_at(asset, 0, 1.5, 0), vec3(1, 0, 3), 1e-5);
        ob_asset_release(asset);
    }
}
// clang-format on

RUN_TESTS(CASE(the_bind_shape_applies_before_the_inverse_bind),
          CASE(coincident_triangles_part_when_their_joints_do),
          CASE(joints_are_found_by_sid_id_or_name),
          CASE(each_instance_of_a_character_follows_its_own_skeleton),
          CASE(all_weights_count_and_joint_minus_one_is_the_bind_shape),
          CASE(a_missing_joint_is_named_and_a_bare_skeleton_is_read),
          CASE(a_skin_moves_what_its_morph_has_made),
          CASE(morph_weights_are_animated_under_any_of_their_names))
