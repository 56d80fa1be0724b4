#include "support/packing.h"

#include <string.h>

enum {
    ENDING_COUNT = 4
};

// Editors fill what follows the NUL with 0xFD.
static void put_name(ob_buffer *out, const char *name)
{
    char field[21];

    memset(field, 0xFD, sizeof field);
    memcpy(field, name, strlen(name) + 1);
    ob_buffer_append(out, field, 20);
}

static void put_mesh(ob_buffer *out, const char *texture)
{
    put_integer(out, 4, 3);
    for (int i = 0; i < 3; i++) {
        put_floats(out, (float)i, i == 1, 10, NAN, NAN, NAN, 0, 0);
        put_integer(out, 2, 0);
        put_integer(out, 2, 1);
        put_integer(out, 2, 75);
    }
    put_integer(out, 4, 3);
    for (int i = 0; i < 3; i++) {
        put_integer(out, 2, i);
    }
    put_integer(out, 4, 1);
    put_floats(out, 1, 1, 1, 1);
    put_zeros(out, 30);
    put_integer(out, 4, 3);
    put_name(out, texture);
}

static void put_rig(ob_buffer *out)
{
    // In Shift-JIS: センター, and "a髙" with eight あ and the first half of a ninth.
    static const char *const names[] = {
        "\x83Z\x83\x93\x83^\x81[",
        "a\xFB\xFC\x82\xA0\x82\xA0\x82\xA0\x82\xA0\x82\xA0\x82\xA0\x82\xA0\x82\xA0\x82"};

    put_integer(out, 2, 2);
    for (int i = 0; i < 2; i++) {
        put_name(out, names[i]);
        put_integer(out, 2, i - 1);
        put_zeros(out, 5);
        put_floats(out, 0, 10, 10 * (float)i);
    }
    put_integer(out, 2, 1); // an IK chain of one link
    put_zeros(out, 4);
    put_integer(out, 1, 1);
    put_zeros(out, 8);

    put_integer(out, 2, 2);
    for (int i = 0; i < 2; i++) {
        put_name(out, i == 0 ? "base" : "wink");
        put_integer(out, 4, 1);
        put_integer(out, 1, i);
        put_integer(out, 4, i == 0 ? 2 : 0);
        put_floats(out, 2, 0, 10);
    }
    put_integer(out, 3, 1);
    put_integer(out, 1, 1);
    put_zeros(out, 50);
    put_integer(out, 7, 1);
}

// `endings` gets each size at which the file may stop.
static ob_buffer make(const char *texture, size_t endings[ENDING_COUNT])
{
    ob_buffer out = {0};

    ob_buffer_text(&out, "Pmd");
    put_floats(&out, 1);
    put_zeros(&out, 276);
    put_mesh(&out, texture);
    put_rig(&out);
    endings[0] = out.size;

    put_integer(&out, 1, 1);
    put_zeros(&out, 276 + 2 * 20 + 20 + 50);
    endings[1] = out.size;
    put_zeros(&out, 1000);
    endings[2] = out.size;

    put_integer(&out, 4, 2);
    for (int i = 0; i < 2; i++) {
        put_name(&out, "hair");
        put_integer(&out, 2, i == 0 ? 1 : -1);
        put_zeros(&out, 4);
        put_floats(&out, 1, 0, 0, 1, 2, 3, 0, 0, 0, 1, 0, 0, 0, 0);
        put_integer(&out, 1, 1);
    }
    put_integer(&out, 4, 1);
    put_name(&out, "neck");
    put_integer(&out, 4, 0);
    put_integer(&out, 4, 1);
    put_floats(&out, 1, 2, 3);
    put_zeros(&out, 84);
    endings[3] = out.size;
    return out;
}

static ob_buffer make_with(const char *texture)
{
    return make(texture, (size_t[ENDING_COUNT]){0});
}

TEST(names_weights_morphs_and_bodies_are_read)
{
    const ob_asset *asset = require_read(make_with(""));
    const ob_model *model = asset->model;

    assert_string_equal(asset->format, "pmd");
    assert_string_equal(model->rig->joints[0].name, "センター");
    assert_string_equal(model->rig->joints[1].name, "a髙ああああああああ");
    for (int i = 0; i < 2; i++) {
        ob_influence influence = model->rig->influences[i];

        assert_near(influence.weight, influence.joint == 0 ? 0.75 : 0.25, 1e-6);
    }

    // The file has no normals to speak of, and its triangle faces the viewer at -Z.
    assert_vec3_near(model->vertices[0].normal, OB_AXIS_Z, 1e-6);

    assert_int_equal(model->morph_count, 1);
    assert_string_equal(model->morphs[0].name, "wink");
    assert_int_equal(model->morphs[0].points[0], 2);
    assert_vec3_near(model->morphs[0].offsets[0], vec3(0.16, 0, -0.8), 1e-6);

    assert_vec3_near(model->physique.bodies[0].position, vec3(0.08, 0.96, -1.04), 1e-6);
    assert_vec3_near(model->physique.bodies[1].position, vec3(0.08, 0.96, -0.24), 1e-6);
    assert_vec3_near(model->physique.hinges[0].position, vec3(0.08, 0.16, -0.24), 1e-6);
    assert_int_equal(asset->warning_count, 1);
    assert_warned(asset, "IK chains");
    ob_asset_release(asset);
}

TEST(a_sphere_map_is_no_texture)
{
    static const char *const fields[] = {"a.bmp", "a.bmp*b.sph", "b.SPA*a.bmp", "b.sph", "*b.spa"};

    for (size_t i = 0; i < OB_COUNT_OF(fields); i++) {
        const ob_asset *asset = require_read(make_with(fields[i]));

        assert_int_equal(asset->warning_count, i < 3 ? 2 : 1);
        assert_warned(asset, i < 3 ? "\"a.bmp\" is missing" : "IK");
        ob_asset_release(asset);
    }
}

TEST(a_file_may_stop_only_before_an_optional_section)
{
    size_t endings[ENDING_COUNT];
    ob_buffer file = make("", endings);

    for (size_t size = 3, next = 0; size <= file.size; size++) {
        ob_error error;
        const ob_asset *asset = unpack_bytes(file.data, size, &error);

        if (next < ENDING_COUNT && size == endings[next]) {
            require_ok(asset != NULL, error);
            assert_int_equal(asset->model->physique.body_count, ++next == ENDING_COUNT ? 2 : 0);
        } else {
            assert_null(asset);
            assert_contains(error.detail, "cut off");
        }
        ob_asset_release(asset);
    }
    assert_survives_mistreatment(file);
}

RUN_TESTS(CASE(names_weights_morphs_and_bodies_are_read), CASE(a_sphere_map_is_no_texture),
          CASE(a_file_may_stop_only_before_an_optional_section))
