#include "support/scenes.h"
#include "json/number.h"
#include "json/parse.h"
#include "json/patch.h"

#include <stdlib.h>
#include <string.h>

// Frees the tree.
static void check_tree(cJSON *tree, const char *expected)
{
    cJSON *other = json_from("%s", expected);
    char *text = cJSON_PrintUnformatted(tree);
    char *wanted = cJSON_PrintUnformatted(other);

    assert_string_equal(text, wanted);
    cJSON_free(text);
    cJSON_free(wanted);
    cJSON_Delete(other);
    cJSON_Delete(tree);
}

TEST(what_is_not_json_is_refused_with_its_place)
{
    static const char *const cases[][2] = {
        {"{} x", "column 4: something follows"},
        {"{\n  \"a\": 1,\n}", "Line 3, column 1: remove the comma"},
        {"{\"窓\": 1 // note\n}", "column 9: JSON has no comments"},
        {"{'a': 1}", "straight double quotes"},
        {"{\"a\": 1, \"a\": 2}", "\"a\" appears twice"},
        {"[\"a\\u0000b\"]", "\\u0000"},
        {"[\"\\ud800\"]", "surrogate"},
        {"[\"\xE9\"]", "not UTF-8"},
        {"[\"\xC0\x80\"]", "not UTF-8"},
        {"[\"C:\\data\"]", "backslash"},
        {"[1e999]", "too large"},
        {"[01]", "malformed"},
        {"[1.]", "malformed"},
        {"[NaN]", "expected a value"},
        {"[1 2]", "expected ',' or ']'"},
        {"", "ends early"},
    };

    for (size_t i = 0; i < OB_COUNT_OF(cases); i++) {
        ob_error error;

        assert_null(ob_json_parse(cases[i][0], strlen(cases[i][0]), &error));
        assert_int_equal(error.code, OB_BAD_JSON);
        assert_contains(error.detail, cases[i][1]);
    }
}

TEST(text_cut_anywhere_is_refused_and_whole_text_agrees_with_cjson)
{
    const char text[] =
        "{\"a\":[1,-2.5e3,true,false,null,{}],\"\":\"\\u7a93\\ud83d\\udc7b\\n\\\"\\/窓\"}";
    ob_error error;

    for (size_t size = 0; size < sizeof text - 1; size++) {
        char *cut = malloc(size + (size == 0));

        memcpy(cut, text, size);
        assert_null(ob_json_parse(cut, size, &error));
        free(cut);
    }

    cJSON *ours = ob_json_parse(text, sizeof text - 1, &error);
    cJSON *theirs = cJSON_Parse(text);
    assert_true(cJSON_Compare(ours, theirs, true));
    cJSON_Delete(ours);
    cJSON_Delete(theirs);
}

TEST(nesting_stops_at_64)
{
    char text[130];
    ob_error error;

    memset(text, '[', 65);
    memset(text + 65, ']', 65);
    assert_null(ob_json_parse(text, 130, &error));
    assert_int_equal(error.code, OB_LIMIT);

    cJSON *json = ob_json_parse(text + 1, 128, &error);
    assert_non_null(json);
    cJSON_Delete(json);
}

TEST(byte_order_marks_are_understood)
{
    ob_error error;

    check_tree(ob_json_parse("\xEF\xBB\xBF[1]", 6, &error), "[1]");
    check_tree(ob_json_parse("\xFF\xFE\"\0\x93\x7A\x3D\xD8\x7B\xDC\"\0", 12, &error), "'窓👻'");
    check_tree(ob_json_parse("\xFE\xFF\0[\0]", 6, &error), "[]");
}

TEST(floats_read_back_the_same)
{
    ob_random random = {1};

    for (int i = 0; i < 300000; i++) {
        char text[OB_NUMBER_SIZE + 1] = "";
        uint32_t bits = (uint32_t)ob_random_next(&random);
        float value = ob_random_between(&random, -100, 100);

        if (i % 2 == 0) {
            memcpy(&value, &bits, sizeof value);
        }
        if (isfinite(value)) {
            ob_print_float(text, value);
            require(strtof(text, NULL) == value && (float)strtod(text, NULL) == value, "%a as %s",
                    value, text);
        }
    }
}

TEST(the_writer_keeps_any_text_and_any_number_valid)
{
    ob_buffer out = {0};
    ob_writer writer = {.out = &out};

    ob_write_object(&writer, NULL);
    ob_write_text(&writer, "a\"\n", "\\窓\xFF\x01");
    ob_write_vec3(&writer, "v", (ob_vec3){0.1f, -250, NAN});
    ob_write_float(&writer, "small", 0.00025f);
    ob_write_double(&writer, "d", 0.1 + 0.2);
    ob_write_integer(&writer, "i", UINT64_MAX);
    ob_write_object_end(&writer);

    assert_string_equal(out.data,
                        "{\"a\\\"\\u000a\":\"\\\\窓\\ufffd\\u0001\",\"v\":[0.1,-250,null],"
                        "\"small\":0.00025,\"d\":0.30000000000000004,\"i\":18446744073709551615}");
    ob_buffer_free(&out);
}

typedef bool editor(cJSON **target, const cJSON *patch, ob_error *error);

// An expectation that starts with '/' is the pointer of an error.
static void check_edits(editor *apply, const char *const (*cases)[3], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        cJSON *target = json_from("%s", cases[i][0]);
        cJSON *patch = json_from("%s", cases[i][1]);
        ob_error error;
        bool ok = apply(&target, patch, &error);

        cJSON_Delete(patch);
        if (cases[i][2][0] == '/') {
            assert_false(ok);
            assert_string_equal(error.pointer, cases[i][2]);
            cJSON_Delete(target);
        } else {
            require_ok(ok, error);
            check_tree(target, cases[i][2]);
        }
    }
}

TEST(merge_patches)
{
    static const char *const cases[][3] = {
        {"{'a': 1, 'b': 2, 'c': 3}", "{'a': [9], 'b': null, 'd': 4}", "{'a': [9], 'c': 3, 'd': 4}"},
        {"{'a': {'x': 1, 'y': 2}}", "{'a': {'y': null, 'z': {'n': null}}}",
         "{'a': {'x': 1, 'z': {}}}"},
        {"{'a': [1, 2], 'A': 0}", "{'a': {'b': 1}, 'gone': null}", "{'a': {'b': 1}, 'A': 0}"},
        {"{'a': 1}", "{'a': 2, 'b': 3}", "{'a': 2, 'b': 3}"},
        {"{'a': 1}", "[null]", "[null]"},
    };

    check_edits(ob_json_merge, cases, OB_COUNT_OF(cases));
}

TEST(json_patches)
{
    static const char *const cases[][3] = {
        {"[1, 2]",
         "[{'op': 'add', 'path': '/0', 'value': 0}, {'op': 'add', 'path': '/2', 'value': 5}, "
         "{'op': 'add', 'path': '/-', 'value': 8}, {'op': 'add', 'path': '/5', 'value': 9}]",
         "[0, 1, 5, 2, 8, 9]"},
        {"{'a': 1, 'b': 2}", "[{'op': 'add', 'path': '/a', 'value': 3}]", "{'a': 3, 'b': 2}"},
        {"{'a': [1]}",
         "[{'op': 'replace', 'path': '/a/0', 'value': 2}, {'op': 'add', 'path': '/a/-', 'value': "
         "3}]",
         "{'a': [2, 3]}"},
        {"{'a/b': {'~': 1, '': 2}}",
         "[{'op': 'remove', 'path': '/a~1b/~0'}, {'op': 'replace', 'path': '/a~1b/', 'value': "
         "null}]",
         "{'a/b': {'': null}}"},
        {"{'a': [1, 2, 3]}",
         "[{'op': 'move', 'from': '/a/0', 'path': '/a/2'}, {'op': 'copy', 'from': '/a', 'path': "
         "'/b'}]",
         "{'a': [2, 3, 1], 'b': [2, 3, 1]}"},
        {"{'a': {'x': 1, 'y': [2]}}",
         "[{'op': 'test', 'path': '/a', 'value': {'y': [2.0], 'x': 1}}, {'op': 'move', 'from': "
         "'/a/y', 'path': ''}]",
         "[2]"},
        {"{'a': 1}", "[{'op': 'test', 'path': '/a', 'value': '1'}]", "/0/value"},
        {"{'a': 1}", "[{'op': 'replace', 'path': '/A', 'value': 1}]", "/0/path"},
        {"{'a': 1}", "[{'op': 'add', 'path': '/b/c', 'value': 1}]", "/0/path"},
        {"{'a': 1}", "[{'op': 'add', 'path': '/a/c', 'value': 1}]", "/0/path"},
        {"[1]", "[{'op': 'add', 'path': '/2', 'value': 1}]", "/0/path"},
        {"[1, 2]", "[{'op': 'remove', 'path': '/01'}]", "/0/path"},
        {"{'a': {}}", "[{'op': 'move', 'from': '/a', 'path': '/a/b'}]", "/0/path"},
        {"{}", "[{'op': 'add', 'path': '/a', 'value': 1}, {'op': 'add', 'path': '/a'}]",
         "/1/value"},
        {"{}", "[{'op': 'set', 'path': '/a'}]", "/0/op"},
        {"{}", "[{'op': 'remove', 'path': ''}]", "/0/path"},
    };

    check_edits(ob_json_patch, cases, OB_COUNT_OF(cases));
}

TEST(a_patch_cannot_double_the_document_for_ever)
{
    cJSON *target = json_from("['%0999d']", 0);
    cJSON *patch = cJSON_CreateArray();
    ob_error error;

    for (int i = 0; i < 50; i++) {
        cJSON_AddItemToArray(patch, json_from("{'op': 'copy', 'from': '', 'path': '/-'}"));
    }
    assert_false(ob_json_patch(&target, patch, &error));
    assert_int_equal(error.code, OB_LIMIT);
    cJSON_Delete(target);
    cJSON_Delete(patch);
}

RUN_TESTS(CASE(what_is_not_json_is_refused_with_its_place),
          CASE(text_cut_anywhere_is_refused_and_whole_text_agrees_with_cjson),
          CASE(nesting_stops_at_64), CASE(byte_order_marks_are_understood),
          CASE(floats_read_back_the_same), CASE(the_writer_keeps_any_text_and_any_number_valid),
          CASE(merge_patches), CASE(json_patches),
          CASE(a_patch_cannot_double_the_document_for_ever))
