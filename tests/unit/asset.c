#include "support/unit.h"

#include "assets/assets.h"

#include <string.h>

#define FACING "\"normal\": [0, 0, 1]"
#define PLACED "\"center\": [0, 2, 0]"

static const ob_asset *read_text(const char *text, ob_error *error)
{
    return ob_asset_read(text, strlen(text), NULL, error);
}

TEST(a_windows_file_keeps_its_order_and_ignores_extras)
{
    ob_error error;
    const ob_asset *asset =
        read_text("\xEF\xBB\xBF {\"窓\": {" PLACED
                  ", \"normal\": [0, 3e-30, 4e-30], \"group\": 2, \"area\": 4},"
                  "\"entities\": {" FACING ", \"group\": \"2\", \"center\": null,"
                  "\"vertices\": [[4, 1, 0], [6, 1, 0], [6, 3, 0], [4, 3, 0]]},"
                  "\"a\": {" PLACED ", " FACING ", \"vertices\": [], \"group\": null}}",
                  &error);

    require_ok(asset != NULL, error);
    assert_string_equal(asset->format, "windows");
    assert_int_equal(asset->windows->count, 3);

    const ob_window *windows = asset->windows->items;
    assert_string_equal(windows[0].name, "窓");
    assert_vec3_near(windows[0].normal, vec3(0, 0.6, 0.8), 1e-6);
    assert_string_equal(windows[0].group, windows[1].group);
    assert_vec3_near(windows[1].center, vec3(5, 2, 0), 0);
    assert_int_equal(windows[1].vertex_count, 4);
    assert_string_equal(windows[2].group, "");
    ob_arena_release(asset->arena);
}

TEST(a_faulty_window_is_pointed_at)
{
    static const struct {
        const char *text;
        ob_code code;
        const char *pointer;
        const char *detail;
    } cases[] = {
        {"{}", OB_INVALID_VALUE, "", "no windows"},
        {"{\"a/b\": {\"centre\": [0, 0, 0], " FACING "}}", OB_MISSING_FIELD, "/a~1b/center",
         "\"centre\""},
        {"{\"a\": {\"Center\": [0, 0, 0], \"Normal\": [0, 0, 1]}}", OB_MISSING_FIELD, "/a/center",
         "\"Center\""},
        {"{\"a\": {" PLACED "}}", OB_MISSING_FIELD, "/a/normal", "outside"},
        {"{\"a\": {" PLACED ", \"normal\": [0, 0, 0]}}", OB_INVALID_VALUE, "/a/normal", "zero"},
        {"{\"a\": {\"center\": [0, 1e9, 0], " FACING "}}", OB_INVALID_VALUE, "/a/center/1",
         "number"},
        {"{\"a\": {" FACING ", \"vertices\": [[0, 0, 0], [1]]}}", OB_INVALID_VALUE, "/a/vertices/1",
         "[x, y, z]"},
        {"{\"a\": {" PLACED ", " FACING ", \"group\": []}}", OB_INVALID_VALUE, "/a/group",
         "string"},
        {"{\"a\": {" PLACED ", " FACING "}, \"b\": 3}", OB_INVALID_VALUE, "/b", "a window"},
        {"[{" PLACED ", " FACING "}]", OB_INVALID_VALUE, "", "by their names"},
    };

    for (size_t i = 0; i < OB_COUNT_OF(cases); i++) {
        ob_error error;

        assert_null(read_text(cases[i].text, &error));
        assert_contains(error.detail, cases[i].detail);
        assert_int_equal(error.code, cases[i].code);
        assert_string_equal(error.pointer, cases[i].pointer);
    }
}

TEST(too_many_windows_are_refused)
{
    ob_buffer text = {0};
    ob_error error;

    for (int i = 0; i <= OB_WINDOW_LIMIT; i++) {
        ob_buffer_format(&text, "%c\"%d\": {" PLACED ", " FACING "}", i == 0 ? '{' : ',', i);
    }
    ob_buffer_text(&text, "}");
    assert_null(read_text(text.data, &error));
    assert_int_equal(error.code, OB_LIMIT);
    ob_buffer_free(&text);
}

TEST(other_formats_are_refused_by_name)
{
    static const char *const cases[][2] = {
        {"", "empty"},
        {"{\"asset\": {\"version\": \"1.0\"}}", "glTF 1.0"},
        {"{\"entities\": {\"ghost\": {}}}", "scene document"},
        {"{\"name\": \"x\"}", "not a windows file"},
        {"Kaydara FBX Binary  ", "FBX"},
        {"; FBX 7.4.0 project file", "FBX"},
        {"Rar!\x1A\x07", "RAR"},
        {"Vocaloid Motion Data 0002", "VMD"},
        {"BLENDER-v304", ".blend"},
        {"#usda 1.0", "USD"},
        {"Ogawa\xFF", "Alembic"},
        {"solid cube\n", "STL"},
        {"ply\nformat ascii 1.0\n", "PLY"},
        {"\x89PNG\r\n", "PNG"},
        {"# Blender MTL\nnewmtl a\nKd 1 1 1\n", ".mtl"},
        {"hello", "unknown"},
    };
    const char binary_stl[84 + 50] = {[80] = 1};
    ob_error error;

    for (size_t i = 0; i < OB_COUNT_OF(cases); i++) {
        assert_null(read_text(cases[i][0], &error));
        assert_contains(error.detail, cases[i][1]);
        assert_int_equal(error.code, OB_UNSUPPORTED_FORMAT);
    }
    assert_null(ob_asset_read(binary_stl, sizeof binary_stl, NULL, &error));
    assert_contains(error.detail, "STL");
}

TEST(a_builtin_is_the_same_each_time)
{
    size_t count = 0;

    for (; ob_asset_builtin_name(count) != NULL; count++) {
        ob_error error;
        const ob_asset *first = ob_asset_builtin(count, &error);
        const ob_asset *second = ob_asset_builtin(count, &error);

        require_ok(first != NULL && second != NULL, error);
        assert_string_equal(first->hash, second->hash);
        ob_arena_release(first->arena);
        ob_arena_release(second->arena);
    }
    assert_int_equal(count, 16);
}

RUN_TESTS(CASE(a_windows_file_keeps_its_order_and_ignores_extras),
          CASE(a_faulty_window_is_pointed_at), CASE(too_many_windows_are_refused),
          CASE(other_formats_are_refused_by_name), CASE(a_builtin_is_the_same_each_time))
