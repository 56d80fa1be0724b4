#include "gltf_sample.h"

#define ROOT_HALF 0.70710678f
#define QUARTER_TURN "'rotation':[0,0,0.70710678,0.70710678]"
#define BOUND_AT(x, y, z) 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -(x), -(y), -(z), 1
#define SKINNED MESH(",'JOINTS_0':1,'WEIGHTS_0':2}")

static void bind_triangle(sample *file, uint8_t joint)
{
    ADD(file, uint8_t, U8, "VEC4", 3, joint, 255, 0, 0, joint, 0, 0, 0, joint, 0, 0, 0);
    FLOATS(file, "VEC4", 3, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
}

TEST(a_skinned_mesh_ignores_its_own_node)
{
    sample file = triangle_sample();

    bind_triangle(&file, 0);
    FLOATS(&file, "MAT4", 1, BOUND_AT(1, 0, 0));

    const ob_asset *asset =
        read_sample(&file, SKINNED ",'skins':[{'joints':[2],'inverseBindMatrices':3}],'nodes':["
                                   "{'mesh':0,'skin':0},{'mesh':0,'skin':0,'translation':[5,0,0]},"
                                   "{'translation':[1,0,0]," QUARTER_TURN "}]");
    assert_int_equal(asset->model->points.count, 6);
    assert_int_equal(asset->model->rig->joint_count, 1);
    assert_string_equal(asset->model->rig->joints[0].name, "node2");
    for (uint32_t first = 0; first < 6; first += 3) {
        assert_rests_at(asset, first, 1, -1, 0);
        assert_rests_at(asset, first + 1, 1, 0, 0);
        assert_rests_at(asset, first + 2, 0, -1, 0);
    }
    ob_asset_release(asset);
}

// They even share their positions and their labels.
TEST(coincident_triangles_part_when_their_joints_do)
{
    sample file = triangle_sample();

    bind_triangle(&file, 0);
    bind_triangle(&file, 1);
    FLOATS(&file, "SCALAR", 3, 0, 1, 2);
    FLOATS(&file, "VEC3", 3, 0, 0, 0, 0, 0, 1, 0, 0, 2);

    const ob_asset *asset = read_sample(
        &file, "'meshes':[{'primitives':["
               "{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2,'_POINT':5}},"
               "{'attributes':{'POSITION':0,'JOINTS_0':3,'WEIGHTS_0':4,'_POINT':5}}]}],"
               "'skins':[{'joints':[1,2]}],'nodes':[{'mesh':0,'skin':0},{'name':'a'},{'name':'a'}],"
               "'animations':[{'samplers':[{'input':5,'output':6}],"
               "'channels':[{'sampler':0,'target':{'node':2,'path':'translation'}}]}]");
    assert_string_not_equal(asset->model->rig->joints[0].name, asset->model->rig->joints[1].name);
    assert_rests_at(asset, 1, 1, 0, 0);
    assert_rests_at(asset, 4, 1, 0, 0);
    assert_vec3_near(point_at(asset, 0, 2, 1), vec3(1, 0, 0), 1e-6);
    assert_vec3_near(point_at(asset, 0, 2, 4), vec3(1, 0, 2), 1e-6);
    ob_asset_release(asset);
}

TEST(copies_of_the_same_weights_still_share_points)
{
    sample file = triangle_sample();

    bind_triangle(&file, 0);
    bind_triangle(&file, 0);

    const ob_asset *asset = read_sample(
        &file, "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}},"
               "{'attributes':{'POSITION':0,'JOINTS_0':3,'WEIGHTS_0':4}}]}],"
               "'skins':[{'joints':[1]}],'nodes':[{'mesh':0,'skin':0},{}]");
    assert_int_equal(asset->model->points.count, 3);
    ob_asset_release(asset);
}

TEST(every_set_of_weights_counts_and_joints_may_be_outside_the_scene)
{
    sample file = triangle_sample();

    ADD(&file, uint16_t, U16, "VEC4", 3, 0, [11] = 0);
    ADD(&file, uint8_t, -U8, "VEC4", 3, 51, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0);
    ADD(&file, uint8_t, U8, "VEC4", 3, 0, 0, 0, 1, [11] = 0);
    ADD(&file, uint16_t, -U16, "VEC4", 3, 0, 0, 0, 13107, [11] = 0);

    const ob_asset *asset = read_sample(
        &file, MESH(",'JOINTS_0':1,'WEIGHTS_0':2,'JOINTS_1':3,'WEIGHTS_1':4,"
                    "'JOINTS_2':3,'WEIGHTS_2':4}") ",'scenes':[{'nodes':[0]}],"
                                                   "'skins':[{'joints':[1,2]}],'nodes':[{'mesh':0,'"
                                                   "skin':0},{},{'translation':[0,0,2]},"
                                                   "{'children':[2],'translation':[0,0,1]}]");
    assert_rests_at(asset, 0, 0, 0, 2);
    assert_rests_at(asset, 1, 1, 0, 0);
    ob_asset_release(asset);
}

TEST(keys_are_blended_as_the_sampler_says)
{
#define CLIP(output, method, path)                                                 \
    "{'samplers':[{'input':1,'output':" #output ",'interpolation':'" method "'}]," \
    "'channels':[{'sampler':0,'target':{'node':0,'path':'" path "'}}]}"
    static const char *const clips[] = {
        CLIP(2, "STEP", "scale"),
        CLIP(2, "LINEAR", "scale"),
        CLIP(3, "CUBICSPLINE", "translation"),
        CLIP(4, "LINEAR", "rotation"),
    };
    sample file = triangle_sample();
    ob_buffer rest = {0};

    FLOATS(&file, "SCALAR", 2, 1, 3);
    FLOATS(&file, "VEC3", 2, 2, 2, 2, 6, 6, 6);

    // z = t cubed, which a cubic matches exactly.
    FLOATS(&file, "VEC3", 6, 9, 9, 9, 0, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 9, 9, 9);
    ADD(&file, int8_t, -I8, "VEC4", 2, 0, 0, 0, 127, 0, 0, -90, 90);
    ob_buffer_format(&rest, TRIANGLE ",'nodes':[{'mesh':0}],'animations':[%s,%s,%s,%s]", clips[0],
                     clips[1], clips[2], clips[3]);

    const ob_asset *asset = read_sample(&file, rest.data);
    assert_string_equal(asset->model->clips[2].name, "clip2");
    assert_near(asset->model->clips[2].start, 1, 0);
    assert_near(asset->model->clips[2].end, 3, 0);
    assert_vec3_near(point_at(asset, 0, 2.5f, 1), vec3(2, 0, 0), 1e-5);
    assert_vec3_near(point_at(asset, 1, 2.5f, 1), vec3(5, 0, 0), 1e-5);
    assert_vec3_near(point_at(asset, 2, 2.5f, 1), vec3(1, 0, 15.625), 1e-5);
    assert_vec3_near(point_at(asset, 3, 2, 1), vec3(ROOT_HALF, -ROOT_HALF, 0), 1e-5);
    ob_asset_release(asset);
    ob_buffer_free(&rest);
}

TEST(each_node_has_its_own_morphs)
{
    sample file = triangle_sample();

    FLOATS(&file, "VEC3", 3, 1, 0, 0, [8] = 0);
    FLOATS(&file, "VEC3", 3, 0, 1, 0, [8] = 0);
    FLOATS(&file, "SCALAR", 2, 0, 1);

    // The first weight is t squared, and the second 1 - t.
    FLOATS(&file, "SCALAR", 12, 9, 9, 0, 1, 0, -1, 2, -1, 1, 0, 9, 9);

    const ob_asset *asset = read_sample(
        &file, "'meshes':[{'weights':[0.5,0],'extras':{'targetNames':['smile']},'primitives':["
               "{'attributes':{'POSITION':0},'targets':[{'POSITION':1},{'POSITION':2}]}]}],"
               "'nodes':[{'mesh':0},{'mesh':0,'weights':[0,0.25],'scale':[2,2,2]}],"
               "'animations':[{'name':'talk','samplers':[{'input':3,'output':4,'interpolation':"
               "'CUBICSPLINE'}],'channels':[{'sampler':0,'target':{'node':1,'path':'weights'}}]}]");
    assert_int_equal(asset->model->morph_count, 4);
    assert_string_equal(asset->model->morphs[0].name, "smile");
    assert_string_equal(asset->model->morphs[1].name, "morph1");
    assert_rests_at(asset, 0, 0.5, 0, 0);
    assert_rests_at(asset, 3, 0, 0.5, 0);
    assert_vec3_near(point_at(asset, 0, 0.25f, 0), vec3(0.5, 0, 0), 1e-6);
    assert_vec3_near(point_at(asset, 0, 0.25f, 3), vec3(0.125, 1.5, 0), 1e-6);
    ob_asset_release(asset);
}

TEST(animation_alone_makes_a_skeleton_and_what_is_dropped_is_named)
{
    sample file = {0};

    FLOATS(&file, "SCALAR", 1, 0);
    FLOATS(&file, "VEC3", 1, 0, 2, 0);

    const ob_asset *asset = read_sample(
        &file, "'nodes':[{'name':'hand'},{'name':'arm','children':[0]}],'animations':[{"
               "'samplers':[{'input':0,'output':1}],'channels':["
               "{'sampler':0,'target':{'node':1,'path':'translation'}},"
               "{'sampler':0,'target':{'node':1,'path':'translation'}},"
               "{'sampler':0,'target':{'path':'pointer','extensions':"
               "{'KHR_animation_pointer':{'pointer':'/materials/0/emissiveFactor'}}}}]}]");
    const ob_model *model = asset->model;

    assert_int_equal(model->points.count, 0);
    assert_int_equal(model->rig->joint_count, 2);
    assert_string_equal(model->rig->joints[1].name, "hand");
    assert_int_equal(model->rig->joints[1].parent, 0);
    assert_int_equal(model->clips[0].track_count, 1);
    assert_int_equal(asset->warning_count, 2);
    assert_contains(asset->warnings[0], "twice");
    assert_contains(asset->warnings[1], "/materials/0/emissiveFactor");
    ob_asset_release(asset);
}

RUN_TESTS(CASE(a_skinned_mesh_ignores_its_own_node),
          CASE(coincident_triangles_part_when_their_joints_do),
          CASE(copies_of_the_same_weights_still_share_points),
          CASE(every_set_of_weights_counts_and_joints_may_be_outside_the_scene),
          CASE(keys_are_blended_as_the_sampler_says), CASE(each_node_has_its_own_morphs),
          CASE(animation_alone_makes_a_skeleton_and_what_is_dropped_is_named))
