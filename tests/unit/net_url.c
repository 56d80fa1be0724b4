#include "net/url.h"

#include "net/http.h"
#include "support/unit.h"

#include <string.h>

TEST(decodes_a_path_segment)
{
    static const char *const cases[][2] = {
        {"", ""},     {"a+b", "a+b"},   {"a%2Fb%2f", "a/b/"},
        {"%25", "%"}, {"%2541", "%41"}, {"%E7%AA%93.001", "窓.001"},
    };
    ob_arena *arena = ob_arena_create();
    ob_error error;

    for (size_t i = 0; i < OB_COUNT_OF(cases); i++) {
        const char *decoded = url_decode(arena, cases[i][0], strlen(cases[i][0]), &error);

        require_ok(decoded != NULL, error);
        assert_string_equal(decoded, cases[i][1]);
    }
    ob_arena_release(arena);
}

TEST(refuses_what_is_not_text)
{
    static const char *const cases[][2] = {
        {"%", "hexadecimal"}, {"a%4", "hexadecimal"}, {"%4g", "hexadecimal"}, {"a%00b", "NUL"},
        {"%E7%AA", "UTF-8"},  {"%C0%AF", "UTF-8"},    {"%ED%A0%80", "UTF-8"},
    };
    ob_arena *arena = ob_arena_create();
    ob_error error;

    for (size_t i = 0; i < OB_COUNT_OF(cases); i++) {
        assert_null(url_decode(arena, cases[i][0], strlen(cases[i][0]), &error));
        assert_int_equal(error.code, OB_BAD_NAME);
        assert_contains(error.detail, cases[i][1]);
    }
    assert_null(url_decode(arena, "%41", 2, &error));
    ob_arena_release(arena);
}

TEST(parses_a_query)
{
    ob_arena *arena = ob_arena_create();
    url_query query;
    ob_error error;

    require_ok(url_parse_query(arena, "&a=1+2%2B3&&flag&%62=x=y&empty=&", &query, &error), error);
    assert_int_equal(query.count, 4);
    assert_string_equal(url_find(&query, "a")->value, "1 2+3");
    assert_string_equal(url_find(&query, "flag")->value, "");
    assert_string_equal(url_find(&query, "b")->value, "x=y");
    assert_string_equal(url_find(&query, "empty")->value, "");
    assert_null(url_find(&query, "A"));

    require_ok(url_parse_query(arena, "", &query, &error), error);
    assert_int_equal(query.count, 0);
    ob_arena_release(arena);
}

TEST(refuses_a_bad_query_without_quoting_its_values)
{
    ob_arena *arena = ob_arena_create();
    ob_buffer many = {0};
    url_query query;
    ob_error error;

    assert_false(url_parse_query(arena, "rate=1&r%61te=2", &query, &error));
    assert_int_equal(error.code, OB_BAD_QUERY);
    assert_contains(error.detail, "\"rate\" twice");

    assert_false(url_parse_query(arena, "token=hunter%", &query, &error));
    assert_int_equal(error.code, OB_BAD_QUERY);
    assert_contains(error.detail, "\"token\"");
    assert_null(strstr(error.detail, "hunter"));

    for (int i = 0; i < 65; i++) {
        ob_buffer_format(&many, "%d&", i);
    }
    assert_false(url_parse_query(arena, many.data, &query, &error));
    assert_contains(error.detail, "at most 64");
    ob_buffer_free(&many);
    ob_arena_release(arena);
}

TEST(knows_loopback_addresses)
{
    static const char *const local[] = {"127.0.0.1:0", "127.9.8.7:65535", "localhost:7667",
                                        "[::1]:80", "[::ffff:127.0.0.1]:80"};
    static const char *const others[] = {
        "0.0.0.0:80", "[::]:80",         "128.0.0.1:80", "localhost.example:80", "127.0.0.1", "",
        "127.0.0.1:", "127.0.0.1:65536", "127.0.0.1:-1", "127.0.0.1:80x",        "::1:80",    ":80",
    };

    for (size_t i = 0; i < OB_COUNT_OF(local); i++) {
        require(http_address_is_loopback(local[i]), "%s", local[i]);
    }
    for (size_t i = 0; i < OB_COUNT_OF(others); i++) {
        require(!http_address_is_loopback(others[i]), "%s", others[i]);
    }
}

RUN_TESTS(CASE(decodes_a_path_segment), CASE(refuses_what_is_not_text), CASE(parses_a_query),
          CASE(refuses_a_bad_query_without_quoting_its_values), CASE(knows_loopback_addresses))
