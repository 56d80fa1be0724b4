#include "gltf_sample.h"

// A head, turned a quarter about Y, with a strand of three nodes. None of them is in a skin.
#define NODES                                                                          \
    TRIANGLE ",'nodes':[{'name':'head','mesh':0,'children':[1],'translation':[0,1,0]," \
             "'rotation':[0,0.70710678,0,0.70710678]},"                                \
             "{'name':'a','children':[2],'translation':[0,0,0.1]},"                    \
             "{'name':'b','children':[3],'translation':[0,-0.2,0]},"                   \
             "{'name':'c','translation':[0,-0.3,0]}]"
#define OLD(json) NODES ",'extensions':{'VRM':{" json "}}"
#define OLD_SPRINGS(json) OLD("'secondaryAnimation':{" json "}")
#define NEW(json) NODES ",'extensions':{'VRMC_vrm':{},'VRMC_springBone':{" json "}}"

static const ob_asset *read_avatar(const char *json)
{
    sample file = triangle_sample();

    return read_sample(&file, json);
}

TEST(the_humanoid_map_gives_roles_by_their_old_names)
{
    const char *const cases[] = {
        OLD("'humanoid':{'humanBones':[{'bone':'head','node':0},{'bone':'jaw','node':-1},"
            "{'bone':'leftThumbIntermediate','node':2}]}"),
        NODES ",'extensions':{'VRMC_vrm':{'humanoid':{'humanBones':{'head':{'node':0},"
              "'leftThumbProximal':{'node':2}}}}}",
    };

    for (size_t i = 0; i < OB_COUNT_OF(cases); i++) {
        const ob_asset *asset = read_avatar(cases[i]);
        const ob_rig *rig = asset->model->rig;

        assert_int_equal(rig->joint_count, 2);
        assert_string_equal(rig->joints[0].role, "head");
        assert_string_equal(rig->joints[1].name, "b");
        assert_string_equal(rig->joints[1].role, "leftThumbIntermediate");
        ob_asset_release(asset);
    }
}

TEST(old_springs_take_in_all_under_their_roots)
{
    const ob_asset *asset = read_avatar(OLD_SPRINGS(
        "'boneGroups':[{'bones':[1,-1],'stiffiness':2,'dragForce':0,'gravityPower':0.5,'center':-1,"
        "'gravityDir':{'x':1,'y':0,'z':0},'hitRadius':0.02,'colliderGroups':[0,0]}],"
        "'colliderGroups':[{'node':0,'colliders':[{'offset':{'x':0,'y':0.1,'z':0.3},'radius':0.2}]}"
        "]"));
    const ob_physique *own = &asset->model->physique;

    assert_int_equal(asset->warning_count, 0);
    assert_int_equal(own->spring_count, 3);
    assert_vec3_near(own->springs[0].tail, vec3(0.1, 0.8, 0), 1e-6);
    assert_vec3_near(own->springs[2].tail, vec3(0.1, 0.43, 0), 1e-6);
    assert_int_equal(own->springs[2].joint, 3);
    assert_near(own->springs[2].stiffness, 120, 1e-4);
    assert_vec3_near(own->springs[2].gravity, vec3(30, 0, 0), 1e-4);
    assert_near(own->springs[2].radius, 0.02, 1e-7);
    assert_int_equal(own->springs[2].guard_count, 1);

    // The offset's Z is Unity's, and so is -Z in the head's space.
    assert_vec3_near(own->guards[0].position, vec3(-0.3, 1.1, 0), 1e-6);
    assert_near(own->guards[0].collider.height, 0.4, 1e-6);
    ob_asset_release(asset);
}

TEST(new_springs_end_at_their_next_joints)
{
    const ob_asset *asset = read_avatar(
        NEW("'colliders':[{'node':0,'shape':{'sphere':{'radius':1}}},"
            "{'node':0,'shape':{'capsule':{'offset':[0,0,0.2],'tail':[0,0,0.6],'radius':0.1}}}],"
            "'colliderGroups':[{'colliders':[1]}],"
            "'springs':[{'joints':[{'node':1},{'node':3}],'colliderGroups':[0],'center':0}]"));
    const ob_physique *own = &asset->model->physique;

    assert_int_equal(own->spring_count, 1);
    assert_vec3_near(own->springs[0].tail, vec3(0.1, 0.5, 0), 1e-6);
    assert_int_equal(own->springs[0].guard_count, 1);
    assert_int_equal(own->springs[0].guards[0], 1);
    assert_vec3_near(own->guards[1].position, vec3(0.4, 1, 0), 1e-6);
    assert_vec3_near(ob_rotate(own->guards[1].rotation, OB_AXIS_Y), OB_AXIS_X, 1e-6);
    assert_near(own->guards[1].collider.height, 0.6, 1e-6);
    assert_int_equal(asset->warning_count, 1);
    assert_contains(asset->warnings[0], "center");
    ob_asset_release(asset);
}

TEST(bad_data_is_refused_with_its_place)
{
    const char *const cases[][3] = {
        {OLD("'humanoid':{'humanBones':[{'bone':'head','node':9}]}"), "/humanBones/0/node",
         "no item 9"},
        {OLD_SPRINGS("'boneGroups':[{'bones':[4]}]"), "/boneGroups/0/bones/0", "no item 4"},
        {OLD_SPRINGS("'boneGroups':[{'bones':[1],'colliderGroups':[0]}]"), "/colliderGroups/0",
         "has 0"},
        {OLD_SPRINGS("'boneGroups':[{'bones':[1],'hitRadius':-1}]"), "/hitRadius", "0 or more"},
        {OLD_SPRINGS("'boneGroups':[7]"), "/boneGroups/0", "an object"},
        {OLD_SPRINGS("'colliderGroups':[{'colliders':[]}]"), "/colliderGroups/0",
         "\"node\" is missing"},
        {NEW("'springs':[{'joints':[{'node':2},{'node':1}]}]"), "/joints/1/node", "not under"},
        {NEW("'springs':[{'joints':[{'node':1,'stiffness':'firm'},{'node':2}]}]"), "/stiffness",
         "a number"},
        {NEW("'springs':[{'joints':[{'node':1,'gravityDir':[0,1]},{'node':2}]}]"), "/gravityDir",
         "3 numbers"},
        {NEW("'colliders':[{'node':0,'shape':{'cone':{}}}]"), "/colliders/0/shape", "\"capsule\""},
        {NEW("'colliderGroups':[{'colliders':[3]}]"), "/colliders/0", "no item 3"},
    };

    for (size_t i = 0; i < OB_COUNT_OF(cases); i++) {
        sample file = triangle_sample();
        ob_error error;

        assert_null(try_sample(&file, cases[i][0], &error));
        assert_int_equal(error.code, OB_BAD_FILE);
        assert_contains(error.pointer, cases[i][1]);
        assert_contains(error.detail, cases[i][2]);
        free_sample(&file);
    }
}

RUN_TESTS(CASE(the_humanoid_map_gives_roles_by_their_old_names),
          CASE(old_springs_take_in_all_under_their_roots),
          CASE(new_springs_end_at_their_next_joints), CASE(bad_data_is_refused_with_its_place))
