#include "support/unit.h"

#include "assets/assets.h"
#include "import/words.h"
#include "math/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
#define FOLD "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n" // faces 1 2 3 and 1 4 2 meet at right angles

// The file gets memory of its exact size, so that the sanitizer sees any read past its end.
static const ob_asset *try_bytes(const char *bytes, size_t size, ob_error *error)
{
    char *copy = malloc(size + (size == 0));

    require(copy != NULL, "no memory");
    memcpy(copy, bytes, size);

    const ob_asset *asset = ob_asset_read(copy, size, NULL, error);
    free(copy);
    return asset;
}

static const ob_asset *read_text(const char *text)
{
    ob_error error;
    const ob_asset *asset = try_bytes(text, strlen(text), &error);

    require_ok(asset != NULL, error);
    assert_string_equal(asset->format, "obj");
    return asset;
}

static const ob_vertex *corner_of(const ob_asset *asset, uint32_t triangle, int corner)
{
    return &asset->model->vertices[asset->model->triangles[triangle].vertices[corner]];
}

static void assert_unit_square(const ob_asset *asset)
{
    static const uint32_t points[] = {0, 1, 2, 0, 2, 3};

    assert_int_equal(asset->model->points.count, 4);
    assert_int_equal(asset->model->triangle_count, 2);
    assert_vec3_near(ob_points_get(&asset->model->points, 2), vec3(1, 1, 0), 0);
    for (int i = 0; i < 6; i++) {
        assert_int_equal(corner_of(asset, i / 3, i % 3)->point, points[i]);
        assert_vec3_near(corner_of(asset, i / 3, i % 3)->normal, OB_AXIS_Z, 1e-6);
    }
    ob_arena_release(asset->arena);
}

static const char *const squares[] = {
    SQUARE "f 1 2 3 4",
    SQUARE "f -4 -3 -2 -1\n",
    SQUARE "vt 0 0\nf 1/1 2/1 3/1 4/-1\n",
    SQUARE "vn 0 0 5\nf 1//1 2//1 3//-1 4//1\n",
    SQUARE "vt 0.5\nvn 0 0 1\nf 1/1/1 2/1/1 3/1/1 4/1/1 # a face\n",
    SQUARE "vn -1.#IND 1.#QNAN nan\nf 1//1 2//1 3/7/7 4//\n",
    SQUARE "f 1 2 \\\n 3\\ \r\n4\n\x1A",
    "f 1 2 3 4\n" SQUARE,
    "\xEF\xBB\xBF# C:\\models\\\n" SQUARE "f 1 2 3 4\n",
    "v 0 0 0\r\nv 1 0 0\r\n\r\nv 1 1 0\r\nv 0 1 0\r\nf 1 2 3 4\r\n",
    "v 0 0 0\rv 1 0 0\rv 1 1 0\rv 0 1 0\rf 1 2 3 4\r",
    "  v\t0 -0 0 1\nV +1. .0 0e9#x\nv 10E-1 0.01e+2 0\nv 0,0 1,0 0,0\nF\t1  2\t3 4 ",
};

TEST(every_spelling_gives_the_same_square)
{
    ob_buffer wide = {0};
    ob_error error;

    for (size_t i = 0; i < OB_COUNT_OF(squares); i++) {
        assert_unit_square(read_text(squares[i]));
    }

    ob_buffer_text(&wide, "\xFF\xFE");
    for (const char *at = squares[0]; *at != '\0'; at++) {
        ob_buffer_append(&wide, (char[]){*at, 0}, 2);
    }

    const ob_asset *asset = try_bytes(wide.data, wide.size, &error);
    require_ok(asset != NULL, error);
    assert_unit_square(asset);
    ob_buffer_free(&wide);
}

TEST(points_keep_their_order_and_count)
{
    const ob_asset *asset = read_text("v 9 9 9\n" SQUARE "f -4 -3 -2\nv 0 0 0\nf -1 -3 -2\n");

    assert_int_equal(asset->model->points.count, 6);
    assert_vec3_near(ob_points_get(&asset->model->points, 0), vec3(9, 9, 9), 0);
    assert_int_equal(corner_of(asset, 0, 0)->point, 1);
    assert_int_equal(corner_of(asset, 1, 0)->point, 5);
    ob_arena_release(asset->arena);
}

TEST(smoothing_groups_decide_the_normals)
{
    static const char *const files[] = {
        FOLD "s 1\nf 1 2 3\nf 1 4 2\n",
        FOLD "f 1 2 3\nf 1 4 2\n",
        FOLD "s 1\nf 1 2 3\ns 2\nf 1 4 2\n",
        FOLD "s 1\ns off\nf 1 2 3\nf 1 4 2\n",
    };

    for (size_t i = 0; i < OB_COUNT_OF(files); i++) {
        const ob_asset *asset = read_text(files[i]);

        assert_int_equal(asset->model->vertex_count, i == 0 ? 4 : 6);
        assert_vec3_near(corner_of(asset, 0, 0)->normal,
                         i == 0 ? vec3(0, sqrt(0.5), sqrt(0.5)) : OB_AXIS_Z, 1e-6);
        ob_arena_release(asset->arena);
    }
}

TEST(colours_become_linear_and_v_runs_down)
{
    static const char *const files[] = {
        "v 0 0 0 1 0.2 0\nv 1 0 0\nv 0 1 0\nvt 0.25 0.75\nf 1/1 2 3",
        "v 0 0 0 255 51 0 255\nv 1 0 0\nv 0 1 0\nvt 0.25 0.75\nf 1/1 2 3",
    };

    for (size_t i = 0; i < OB_COUNT_OF(files); i++) {
        const ob_asset *asset = read_text(files[i]);

        assert_vec3_near(corner_of(asset, 0, 0)->color, vec3(1, pow(0.255 / 1.055, 2.4), 0), 1e-6);
        assert_vec3_near(corner_of(asset, 0, 1)->color, vec3(1, 1, 1), 0);
        assert_near(corner_of(asset, 0, 0)->uv[1], 0.25, 0);
        ob_arena_release(asset->arena);
    }
}

TEST(groups_and_materials_become_parts)
{
    const ob_asset *asset =
        read_text(SQUARE "f 1 2 3\no t\xEAte \nf 1 2 3\nusemtl Material #2 # red\n"
                         "f 1 2 3\nusemtl 目\nf 1 2 3\nusemtl Material #2\nf 1 2 3\n");
    static const char *const names[] = {"plain", "t?te", "Material #2", "目"};

    assert_int_equal(asset->model->part_count, 4);
    for (int i = 0; i < 4; i++) {
        assert_string_equal(asset->model->parts[i].material.name, names[i]);
        assert_int_equal(asset->model->parts[i].triangle_count, i == 2 ? 2 : 1);
    }
    ob_arena_release(asset->arena);
}

TEST(what_is_dropped_is_named)
{
    ob_buffer text = {0};

    ob_buffer_text(&text,
                   "mtllib my ghost.mtl\n" SQUARE "l 1 2\nl 2 3\ncurv 0 1 1 2\nf 1 2\nwhat\n");
    for (int i = 0; i < 300; i++) {
        ob_buffer_format(&text, "g %d\nf 1 2 3\n", i);
    }

    const ob_asset *asset = read_text(text.data);
    static const char *const parts[] = {
        "\"my ghost.mtl\"", "metres and Y up",  "(2, first on line 6)",
        "Curves",           "fewer than three", "(44, ",
        "line 10"};

    assert_int_equal(asset->warning_count, OB_COUNT_OF(parts));
    for (size_t i = 0; i < OB_COUNT_OF(parts); i++) {
        assert_contains(asset->warnings[i], parts[i]);
    }
    assert_int_equal(asset->model->part_count, 256);
    assert_int_equal(asset->model->triangle_count, 300);
    ob_arena_release(asset->arena);
    ob_buffer_free(&text);
}

TEST(errors_name_the_line)
{
    static const char *const cases[][2] = {
        {"v 0 0 0\r\nv 1 nan 0\r\n", "Line 2: expected a number"},
        {"v 0 \\\n0 1e999\n", "Line 2: expected a number"},
        {"\n\nv 0 0 2000000\n", "Line 3: expected a number from -1000000 to 1000000"},
        {"v 1, 2, 3\n", "found \"1,\""},
        {"v 0 0\n", "Line 1: a point needs x, y and z"},
        {SQUARE "f 0 1 2\n", "Line 5: the corner \"0\" names no point"},
        {SQUARE "f 1 2 5\n", "The file has 4"},
        {SQUARE "f 1 2 -5\n", "names no point"},
        {SQUARE "f 1 2 99999999999999999999999\n", "names no point"},
        {SQUARE "f 1 2 3.5\n", "Line 5: expected a corner"},
        {SQUARE, "4 points but no faces"},
    };

    for (size_t i = 0; i < OB_COUNT_OF(cases); i++) {
        ob_error error;

        assert_null(try_bytes(cases[i][0], strlen(cases[i][0]), &error));
        assert_int_equal(error.code, OB_BAD_FILE);
        assert_contains(error.detail, cases[i][1]);
    }
}

TEST(too_many_points_are_refused)
{
    ob_buffer text = {0};
    ob_error error;

    for (int i = 0; i <= OB_POINT_LIMIT; i++) {
        ob_buffer_text(&text, "v 0 0 0\n");
    }
    assert_null(ob_asset_read(text.data, text.size, NULL, &error));
    assert_int_equal(error.code, OB_LIMIT);
    assert_contains(error.detail, "Line 2000001");
    ob_buffer_free(&text);
}

TEST(a_file_cut_short_at_any_byte_is_read_or_refused)
{
    for (size_t i = 0; i < OB_COUNT_OF(squares); i++) {
        for (size_t size = 0; size < strlen(squares[i]); size++) {
            ob_error error = {0};
            const ob_asset *asset = try_bytes(squares[i], size, &error);

            assert_true(asset != NULL ? asset->model->triangle_count > 0 : error.code != OB_OK);
            ob_arena_release(asset != NULL ? asset->arena : NULL);
        }
    }
}

TEST(numbers_agree_with_the_c_library)
{
    static const char *const formats[] = {"%.9g", "%f", "%.17e", "%.30f"};
    ob_random random = {3};

    for (int i = 0; i < 20000; i++) {
        char text[80];
        double value;
        bool comma = false;
        int length = snprintf(text, sizeof text, formats[i % 4],
                              ob_random_between(&random, -1, 1) * pow(10, i % 17 - 10));

        assert_true(ob_word_number((ob_word){text, text + length}, &value, &comma));
        assert_near(value, strtod(text, NULL), 1e-15 * fabs(value));
    }
}

RUN_TESTS(CASE(every_spelling_gives_the_same_square), CASE(points_keep_their_order_and_count),
          CASE(smoothing_groups_decide_the_normals), CASE(colours_become_linear_and_v_runs_down),
          CASE(groups_and_materials_become_parts), CASE(what_is_dropped_is_named),
          CASE(errors_name_the_line), CASE(too_many_points_are_refused),
          CASE(a_file_cut_short_at_any_byte_is_read_or_refused),
          CASE(numbers_agree_with_the_c_library))
