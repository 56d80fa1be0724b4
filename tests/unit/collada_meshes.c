#include "collada_sample.h"

// clang-format off
#define SQUARE(faces) \
    DAE(LIBRARY("geometries", MESH("mesh", "0 0 0  1 0 0  1 1 0  0 1 0  7 8 9", faces)) \
        SCENE("<node>" CARRIES "</node>"))

TEST(every_kind_of_primitive_makes_the_square)
{
    static const char *const kinds[][2] = {
        {"triangles", "<p>0 1 2 0 2 3</p>"},
        {"triangles", "<p>0 1 2</p><p>\n\t0 2 3\n</p>"},
        {"polylist", "<vcount>4</vcount><p>0 1 2 3</p>"},
        {"polylist", "<vcount>3 2 0 3</vcount><p>0 1 2  0 4  0 2 3</p>"},
        {"polygons", "<p>0 1 2 3</p>"},
        {"polygons", "<p>0 1 2</p><ph><p>0 2 3</p></ph>"},
        {"tristrips", "<p>0 1 3 2</p>"},
        {"tristrips", "<p>0 0 0 1 3 2 2</p>"},
        {"trifans", "<p>0 1 2 3</p>"},
    };

    for (size_t i = 0; i < OB_COUNT_OF(kinds); i++) {
        const ob_asset *asset = read_clean(
            fill(SQUARE("<%s>" CORNERS("mesh") "%s</%s>"), kinds[i][0], kinds[i][1], kinds[i][0]));
        ob_vec3 middle = OB_ZERO;

        assert_int_equal(asset->model->points.count, 5);
        assert_vec3_near(resting(asset, 4), vec3(7, 8, 9), 0);
        assert_int_equal(asset->model->triangle_count, 2);
        for (int k = 0; k < 6; k++) {
            assert_vec3_near(corner_of(asset, k / 3, k % 3)->normal, OB_AXIS_Z, 1e-6);
            middle = ob_add(middle, resting(asset, corner_of(asset, k / 3, k % 3)->point));
        }
        assert_vec3_near(middle, vec3(3, 3, 0), 0);
        ob_asset_release(asset);
    }
}

TEST(holes_and_lines_are_warned_of)
{
    ob_asset_release(read_warned(
        SQUARE("<polygons>" CORNERS("mesh") "<ph><p>0 1 2 3</p><h>0 2 1</h></ph></polygons>"),
        "<ph>: holes"));
    ob_asset_release(read_warned(
        SQUARE("<lines>" CORNERS("mesh") "<p>0 1</p></lines>"
               "<trifans>" CORNERS("mesh") "<p>0 1 2</p></trifans>"),
        "<lines>"));
}

TEST(an_attribute_that_cannot_be_used_is_left_out)
{
    static const char *const sources[] = {"", FLOATS("tints", 1, "0 0 0")};

    for (size_t i = 0; i < OB_COUNT_OF(sources); i++) {
        const ob_asset *asset = read_warned(fill(
            SQUARE("%s<triangles>" CORNERS("mesh") SHARED("COLOR", "tints", 0)
                   "<p>0 1 2</p></triangles>"), sources[i]), "\"#tints\"");

        assert_vec3_near(corner_of(asset, 0, 0)->color, vec3(1, 1, 1), 0);
        ob_asset_release(asset);
    }
}

TEST(inputs_go_by_their_offsets_and_accessors)
{
    const ob_asset *asset = read_clean(DAE(LIBRARY("geometries",
        "<geometry id='mesh'><mesh>"
        "<source id='points'>"
        "<float_array id='numbers'>9 9  1 9 2 3 9  4 9 5 6 9  7 9 8 0</float_array>"
        "<technique_common><accessor source='#numbers' count='3' offset='2' stride='5'>"
        "<param name='X' type='float'/><param type='float'/><param name='Y' type='float'/>"
        "<param name='Z' type='float'/></accessor></technique_common></source>"
        FLOATS("normals", 3, "2 0 0  0 2 0  NaN -1.#IND00 inf")
        FLOATS("uvs", 3, "0.25 0.125 0  1 1 0")
        FLOATS("colors", 4, "1 0.5 0 1  0 0 1 1")
        "<vertices id='mesh-vertices'>" INPUT("NORMAL", "normals") INPUT("POSITION", "points")
        "</vertices><triangles count='1'>" SHARED("TEXCOORD", "uvs", 0) SHARED("COLOR", "colors", 0)
        SHARED("VERTEX", "mesh-vertices", 1) SHARED("TANGENT", "normals", 2)
        "<p>0 1 5  1 0 5  -1 2 5</p></triangles></mesh></geometry>")
        SCENE("<node>" CARRIES "</node>")));
    const ob_vertex *first = corner_of(asset, 0, 0);

    assert_vec3_near(resting(asset, 0), vec3(1, 2, 3), 0);
    assert_vec3_near(resting(asset, 2), vec3(7, 8, 0), 0);
    assert_int_equal(first->point, 1);
    assert_vec3_near(first->normal, OB_AXIS_Y, 1e-6);
    assert_vec3_near(vec3(first->uv[0], first->uv[1], 0), vec3(0.25, 0.875, 0), 0);
    assert_vec3_near(first->color, vec3(1, 0.21404, 0), 1e-5);
    assert_vec3_near(corner_of(asset, 0, 2)->color, vec3(1, 1, 1), 0);
    assert_near(ob_length(corner_of(asset, 0, 2)->normal), 1, 1e-6);
    ob_asset_release(asset);
}

TEST(meshes_that_repeat_ids_keep_their_own_sources)
{
    const ob_asset *asset = read_clean(DAE(LIBRARY("geometries",
        TRIANGLE("mesh", "1 0 0  0 1 0  0 0 1")
        "<geometry id='other'><mesh>" FLOATS("mesh-points", 3, "5 0 0  0 5 0  0 0 5") "<vertices>"
        INPUT("POSITION", "mesh-points") "</vertices></mesh></geometry>")
        SCENE("<node id='mesh'>" CARRIES "<instance_geometry url='#other'/></node>")));

    assert_vec3_near(resting(asset, 0), vec3(1, 0, 0), 0);
    assert_vec3_near(resting(asset, 3), vec3(5, 0, 0), 0);
    ob_asset_release(asset);
}

static void assert_axes(const char *text, const ob_vec3 *expected)
{
    const ob_asset *asset = read_clean(text);

    for (uint32_t i = 0; i < 3; i++) {
        assert_vec3_near(resting(asset, i), expected[i], 1e-5);
    }
    ob_asset_release(asset);
}

TEST(up_axis_and_unit_lead_to_metres_with_y_up)
{
    static const struct {
        const char *asset;
        ob_vec3 axes[3];
    } cases[] = {
        {"", {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
        {"<unit meter='0.01'/><up_axis>Y_UP</up_axis>",
         {{0.01f, 0, 0}, {0, 0.01f, 0}, {0, 0, 0.01f}}},
        {"<up_axis>\n Z_UP </up_axis>", {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}},
        {"<unit meter=' 2 '/><up_axis>X_UP</up_axis>", {{0, 2, 0}, {-2, 0, 0}, {0, 0, 2}}},
    };

    for (size_t i = 0; i < OB_COUNT_OF(cases); i++) {
        assert_axes(fill(DAE("<asset>%s</asset>" AXES SCENE("<node>" CARRIES "</node>")),
                         cases[i].asset), cases[i].axes);
    }
}

TEST(a_stack_applies_from_its_last_transform_to_its_first)
{
    static const struct {
        const char *stack;
        ob_vec3 axes[3];
    } cases[] = {
        {"<translate>1 2 3</translate><rotate>0 0 2 90</rotate><scale>2 3 -4</scale>",
         {{1, 4, 3}, {-2, 2, 3}, {1, 2, -1}}},
        {"<scale>2 1 1</scale><rotate>0 0 1 90</rotate><translate>1 0 0</translate>",
         {{0, 2, 0}, {-2, 1, 0}, {0, 1, 1}}},
        {"<matrix>0 -1 0 5  1 0 0 6  0 0 1 7  9 9 9 9</matrix><rotate>0 0 0 30</rotate>",
         {{5, 7, 7}, {4, 6, 7}, {5, 6, 8}}},
        {"<lookat>5 0 0  0 0 0  0 1 0</lookat>", {{5, 0, -1}, {5, 1, 0}, {6, 0, 0}}},
        {"<skew>45 0 1 0 1 0 0</skew>", {{1, 0, 0}, {1, 1, 0}, {0, 0, 1}}},
        {"<matrix>1 2 3 1  -2 1 4 0  5 0.5 -1 0  0 0 0 1</matrix>",
         {{2, -2, 5}, {3, 1, 0.5f}, {4, 4, -1}}},
        {"<matrix>1 2 3 0  2 1 4 0  -5 0.5 -1 0  0 0 0 1</matrix>",
         {{1, 2, -5}, {2, 1, 0.5f}, {3, 4, -1}}},
    };

    for (size_t i = 0; i < OB_COUNT_OF(cases); i++) {
        assert_axes(fill(DAE(AXES SCENE("<node>%s" CARRIES "</node>")), cases[i].stack),
                    cases[i].axes);
    }
}

TEST(each_instance_of_a_node_has_its_own_points)
{
    const ob_asset *asset = read_clean(DAE(AXES
        LIBRARY("nodes", "<node id='a part'><translate>0 0 1</translate>" CARRIES "</node>")
        SCENE("<node><translate>10 0 0</translate><instance_node url='#a%20part'/></node>"
              "<node><scale>2 2 2</scale><instance_node url='#a part'/></node>")));

    assert_int_equal(asset->model->points.count, 6);
    assert_null(asset->model->rig);
    assert_vec3_near(resting(asset, 0), vec3(11, 0, 1), 1e-6);
    assert_vec3_near(resting(asset, 3), vec3(2, 0, 2), 1e-6);
    ob_asset_release(asset);

    ob_asset_release(read_warned(DAE(AXES), "no scene"));
    ob_asset_release(read_warned(
        DAE(AXES SCENE("<node>" CARRIES "<instance_node url='tree.dae#oak'/></node>")),
        "\"tree.dae#oak\" is in another file"));
}

// Takes the tool, the image, the parameters and the shader.
#define PAINTED DAE( \
    "<asset><contributor><authoring_tool>%s</authoring_tool></contributor></asset>" \
    LIBRARY("images", "<image id='image'>%s</image>") \
    LIBRARY("effects", "<effect id='effect'><profile_COMMON>%s<technique><phong>%s</phong>" \
            "</technique><extra><technique><double_sided>1</double_sided></technique></extra>" \
            "</profile_COMMON></effect>") \
    LIBRARY("materials", \
            "<material id='paint' name='Paint'><instance_effect url='#effect'/></material>") \
    LIBRARY("geometries", MESH("mesh", "1 0 0  0 1 0  0 0 1", \
        FLOATS("first", 2, "0 0") FLOATS("second", 2, "0.5 0.25") \
        "<triangles material='coat'>" CORNERS("mesh") \
        "<input semantic='TEXCOORD' source='#first' offset='1' set='0'/>" \
        "<input semantic='TEXCOORD' source='#second' offset='1' set='1'/>" \
        "<p>0 0 1 0 2 0</p></triangles>")) \
    SCENE("<node><instance_geometry url='#mesh'><bind_material><technique_common>" \
          "<instance_material symbol='coat' target='#paint'>" \
          "<bind_vertex_input semantic='map' input_semantic='TEXCOORD' input_set='1'/>" \
          "</instance_material></technique_common></bind_material></instance_geometry></node>"))

#define SEE_THROUGH(mode, color, factor) \
    "<transparent " mode "><color>" color "</color></transparent>" \
    "<transparency><float>" factor "</float></transparency>"

TEST(colours_and_transparency_are_read_as_each_exporter_means_them)
{
    static const struct {
        const char *tool, *shader;
        float grey, opacity;
    } cases[] = {
        {"", "", 0.21404f, 1},
        {"Blender 2.93", "<transparency><float>0.25</float></transparency>", 0.5f, 0.25f},
        {"", SEE_THROUGH("opaque='A_ONE'", "0 0 0 0.5", "0.5"), 0.21404f, 0.25f},
        {"", SEE_THROUGH("opaque='RGB_ZERO'", "0.25 0.25 0.25 1", "1"), 0.21404f, 0.75f},
        {"", SEE_THROUGH("opaque='RGB_ZERO'", "1 1 1 1", "1"), 0.21404f, 1},
        {"", SEE_THROUGH("", "1 1 1 1", "0"), 0.21404f, 1},
        {"Google SketchUp 6.0", SEE_THROUGH("", "1 1 1 1", "0.25"), 0.21404f, 0.75f},
    };

    for (size_t i = 0; i < OB_COUNT_OF(cases); i++) {
        char shader[512];

        snprintf(shader, sizeof shader, "<diffuse><param ref='tint'/></diffuse>%s",
                 cases[i].shader);

        const ob_asset *asset = read_clean(fill(PAINTED, cases[i].tool, "",
            "<newparam sid='tint'><float4>1 0.5 0 1</float4></newparam>", shader));
        const ob_material *material = &asset->model->parts[0].material;

        assert_string_equal(material->name, "Paint");
        assert_vec3_near(material->color, vec3(1, cases[i].grey, 0), 1e-5);
        assert_near(material->opacity, cases[i].opacity, 1e-5);
        assert_true(material->double_sided);
        ob_asset_release(asset);
    }
}

// One grey pixel.
#define PNG_HEX "89504e470d0a1a0a0000000d49484452000000010000000108000000003a7e9b55000000 " \
                "0a49444154789c636800000082008177cd72b60000000049454e44ae426082"
#define PNG_BASE64 "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNoAAAA" \
                   "ggCBd81ytgAAAABJRU5ErkJggg=="
static const char png[] = "\x89\x50\x4E\x47\x0D\x0A\x1A\x0A\x00\x00\x00\x0D\x49\x48\x44\x52\x00"
                          "\x00\x00\x01\x00\x00\x00\x01\x08\x00\x00\x00\x00\x3A\x7E\x9B\x55\x00"
                          "\x00\x00\x0A\x49\x44\x41\x54\x78\x9C\x63\x68\x00\x00\x00\x82\x00\x81"
                          "\x77\xCD\x72\xB6\x00\x00\x00\x00\x49\x45\x4E\x44\xAE\x42\x60\x82";

static bool open_png(ob_bundle *self, const char *path, const char **bytes, size_t *size,
                     ob_error *error)
{
    (void)self;
    *bytes = png;
    *size = sizeof png - 1;
    return strcmp(path, "/C:/my maps/a.png") == 0 || ob_fail(error, OB_NOT_FOUND, "Not there.");
}

TEST(a_texture_is_found_by_every_road)
{
    static const char surface[] =
        "<newparam sid='surface'><surface><init_from>image</init_from></surface></newparam>"
        "<newparam sid='image'><sampler2D><source>surface</source><wrap_t>CLAMP</wrap_t>"
        "</sampler2D></newparam>";
    static const char instance[] = "<newparam sid='image'><sampler2D><instance_image url='#image'/>"
                                   "<wrap_t>CLAMP</wrap_t></sampler2D></newparam>";
    static const char shader[] = "<diffuse><texture texture='image' texcoord='map'/></diffuse>";
    static const char *const cases[][2] = {
        {"<init_from>file:///C:/my%20maps/a.png</init_from>", surface},
        {"<init_from><ref>/C:/my maps/a.png</ref></init_from>", instance},
        {"<init_from>data:image/png;base64," PNG_BASE64 "</init_from>", ""},
        {"<init_from><hex format='PNG'>" PNG_HEX "</hex></init_from>", instance},
        {"<data>" PNG_HEX "</data>", surface},
    };
    ob_bundle bundle = {open_png};
    ob_error error;

    for (size_t i = 0; i < OB_COUNT_OF(cases); i++) {
        const char *text = fill(PAINTED, "", cases[i][0], cases[i][1], shader);
        const ob_asset *asset =
            try_bytes(text, strlen(text), &(ob_asset_options){.bundle = &bundle}, &error);

        require_ok(asset != NULL, error);

        const ob_material *material = &asset->model->parts[0].material;
        require(material->texture != NULL, "case %zu has no texture", i);
        assert_int_equal(material->texture->size, sizeof png - 1);
        assert_memory_equal(material->texture->bytes, png, sizeof png - 1);
        assert_int_equal(material->wrap[1], *cases[i][1] ? OB_WRAP_CLAMP : OB_WRAP_REPEAT);
        assert_vec3_near(material->color, vec3(1, 1, 1), 0);
        assert_near(corner_of(asset, 0, 0)->uv[1], 0.75, 0);
        ob_asset_release(asset);
    }
    ob_asset_release(read_warned(fill(PAINTED, "", cases[0][0], surface, shader), "a.png"));
}
// clang-format on

RUN_TESTS(CASE(every_kind_of_primitive_makes_the_square), CASE(holes_and_lines_are_warned_of),
          CASE(an_attribute_that_cannot_be_used_is_left_out),
          CASE(inputs_go_by_their_offsets_and_accessors),
          CASE(meshes_that_repeat_ids_keep_their_own_sources),
          CASE(up_axis_and_unit_lead_to_metres_with_y_up),
          CASE(a_stack_applies_from_its_last_transform_to_its_first),
          CASE(each_instance_of_a_node_has_its_own_points),
          CASE(colours_and_transparency_are_read_as_each_exporter_means_them),
          CASE(a_texture_is_found_by_every_road))
