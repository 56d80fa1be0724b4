// cJSON holds the tree, but does not parse it: its parser accepts trailing garbage, bad UTF-8 and
// repeated keys, cuts a string at \u0000, and reports errors through a global that threads share.
#include "json/parse.h"

#include "base/buffer.h"
#include "base/text.h"
#include "json/unicode.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct parser {
    const char *start;
    const char *at;
    const char *end;
    ob_buffer token; // the string or number that was read last; also scratch
    ob_error *error;
} parser;

static bool fail_here(parser *p, const char *problem)
{
    size_t line = 1;
    size_t column = 1;

    for (const char *c = p->start; c < p->at; c++) {
        line += *c == '\n';
        column = *c == '\n' ? 1 : column + ((*c & 0xC0) != 0x80);
    }
    return ob_fail(p->error, OB_BAD_JSON, "Line %zu, column %zu: %s%s.", line, column,
                   p->at == p->end ? "the text ends early: " : "", problem);
}

static int peek(const parser *p)
{
    return p->at < p->end ? (unsigned char)*p->at : -1;
}

static bool take(parser *p, const char *word)
{
    size_t length = strlen(word);

    if ((size_t)(p->end - p->at) < length || memcmp(p->at, word, length) != 0) {
        return false;
    }
    p->at += length;
    return true;
}

static void skip_space(parser *p)
{
    while (peek(p) == ' ' || peek(p) == '\n' || peek(p) == '\r' || peek(p) == '\t') {
        p->at++;
    }
}

// Says what was expected, unless what stands there is a well-known slip.
static bool fail_expecting(parser *p, const char *expectation)
{
    if (peek(p) == '/' || peek(p) == '#') {
        return fail_here(p, "JSON has no comments");
    }
    if (peek(p) == '\'' || peek(p) == 0xE2) {
        return fail_here(p, "JSON needs straight double quotes");
    }
    return fail_here(p, expectation);
}

static bool take_code_unit(parser *p, uint32_t *unit)
{
    char digits[5] = {0};

    if (!take(p, "\\u") || p->end - p->at < 4) {
        return false;
    }
    memcpy(digits, p->at, 4);
    if (strspn(digits, "0123456789abcdefABCDEF") != 4) {
        return false;
    }
    *unit = (uint32_t)strtoul(digits, NULL, 16);
    p->at += 4;
    return true;
}

static bool parse_escape(parser *p)
{
    static const char *const escapes[][2] = {
        {"\\\"", "\""}, {"\\\\", "\\"}, {"\\/", "/"},  {"\\b", "\b"},
        {"\\f", "\f"},  {"\\n", "\n"},  {"\\r", "\r"}, {"\\t", "\t"},
    };
    uint32_t code;
    uint32_t second = 0;

    for (size_t i = 0; i < OB_COUNT_OF(escapes); i++) {
        if (take(p, escapes[i][0])) {
            ob_buffer_text(&p->token, escapes[i][1]);
            return true;
        }
    }
    if (!take_code_unit(p, &code)) {
        return fail_here(p, "this is no escape; write a backslash as \\\\");
    }
    if (code == 0) {
        return fail_here(p, "a string cannot hold \\u0000");
    }
    if (ob_is_surrogate(code) &&
        !(take_code_unit(p, &second) && ob_join_surrogates(&code, second))) {
        return fail_here(p, "half of a surrogate pair is missing");
    }
    ob_append_utf8(&p->token, code);
    return true;
}

// Leaves the string in the token.
static bool parse_string(parser *p)
{
    ob_buffer_truncate(&p->token, 0);
    p->at++;

    for (;;) {
        const char *run = p->at;

        while (peek(p) >= 0x20 && peek(p) != '"' && peek(p) != '\\') {
            p->at++;
        }
        ob_buffer_append(&p->token, run, (size_t)(p->at - run));

        if (take(p, "\"")) {
            return !p->token.failed || ob_fail_memory(p->error);
        }
        if (peek(p) != '\\') {
            return fail_here(p, "the string needs a closing quote before any line break or tab");
        }
        if (!parse_escape(p)) {
            return false;
        }
    }
}

static bool take_digits(parser *p)
{
    const char *first = p->at;

    while (peek(p) >= '0' && peek(p) <= '9') {
        p->at++;
    }
    return p->at > first;
}

static bool parse_number(parser *p, double *value)
{
    const char *first = p->at;

    take(p, "-");
    bool valid = take(p, "0") ? !take_digits(p) : take_digits(p);
    if (valid && take(p, ".")) {
        valid = take_digits(p);
    }
    if (valid && (take(p, "e") || take(p, "E"))) {
        p->at += peek(p) == '+' || peek(p) == '-';
        valid = take_digits(p);
    }
    if (!valid) {
        return fail_expecting(p, p->at == first ? "expected a value" : "the number is malformed");
    }

    ob_buffer_truncate(&p->token, 0);
    ob_buffer_append(&p->token, first, (size_t)(p->at - first));
    if (p->token.failed) {
        return ob_fail_memory(p->error);
    }
    *value = strtod(p->token.data, NULL);
    return isfinite(*value) || fail_here(p, "the number is too large");
}

static int compare_keys(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// By sorting, so that no choice of keys makes it slow.
static bool check_keys(parser *p, const cJSON *object, size_t count)
{
    ob_buffer_truncate(&p->token, 0);

    const char **keys = ob_buffer_extend(&p->token, count * sizeof *keys);
    if (keys == NULL) {
        return ob_fail_memory(p->error);
    }

    const cJSON *item = object->child;
    for (size_t i = 0; i < count; i++, item = item->next) {
        keys[i] = item->string;
    }
    qsort(keys, count, sizeof *keys, compare_keys);

    for (size_t i = 1; i < count; i++) {
        if (strcmp(keys[i - 1], keys[i]) == 0) {
            ob_error_set(p->error, OB_BAD_JSON, "The key \"%s\" appears twice.", keys[i]);
            return ob_fail_within(p->error, keys[i]);
        }
    }
    return true;
}

static bool parse_value(parser *p, int depth, cJSON **value);

// Reads one element or member. It joins `container` even if it is broken, and is freed with it.
static bool parse_item(parser *p, int depth, cJSON *container, size_t index)
{
    char *key = NULL;
    cJSON *item = NULL;

    if (cJSON_IsObject(container)) {
        if (peek(p) != '"') {
            return fail_expecting(p, "expected a key in double quotes");
        }
        if (!parse_string(p)) {
            return false;
        }
        skip_space(p);
        if (!take(p, ":")) {
            return fail_expecting(p, "expected ':' after the key");
        }
        key = cJSON_malloc(p->token.size + 1);
        if (key == NULL) {
            return ob_fail_memory(p->error);
        }
        memcpy(key, p->token.data, p->token.size + 1);
    }

    bool ok = parse_value(p, depth + 1, &item);
    if (!ok && key != NULL) {
        ob_error_within(p->error, key);
    } else if (!ok) {
        ob_error_within_index(p->error, index);
    }

    if (item == NULL) {
        cJSON_free(key);
        return false;
    }
    item->string = key;
    cJSON_AddItemToArray(container, item);
    return ok;
}

static bool parse_items(parser *p, int depth, cJSON *container)
{
    bool keyed = cJSON_IsObject(container);
    const char *closer = keyed ? "}" : "]";
    size_t count = 0;

    if (depth >= OB_JSON_DEPTH_LIMIT) {
        return ob_fail(p->error, OB_LIMIT, "JSON may be nested at most %d deep.",
                       OB_JSON_DEPTH_LIMIT);
    }

    skip_space(p);
    while (!take(p, closer)) {
        if (count > 0 && !take(p, ",")) {
            return fail_expecting(p, keyed ? "expected ',' or '}'" : "expected ',' or ']'");
        }
        skip_space(p);
        if (peek(p) == closer[0]) {
            return fail_here(p, "remove the comma after the last item");
        }
        if (!parse_item(p, depth, container, count++)) {
            return false;
        }
        skip_space(p);
    }
    return !keyed || count < 2 || check_keys(p, container, count);
}

static bool parse_value(parser *p, int depth, cJSON **value)
{
    double number = 0;

    skip_space(p);
    if (peek(p) == '{' || peek(p) == '[') {
        *value = *p->at++ == '{' ? cJSON_CreateObject() : cJSON_CreateArray();
        return *value != NULL ? parse_items(p, depth, *value) : ob_fail_memory(p->error);
    }

    if (peek(p) == '"') {
        if (!parse_string(p)) {
            return false;
        }
        *value = cJSON_CreateString(p->token.data);
    } else if (take(p, "true")) {
        *value = cJSON_CreateTrue();
    } else if (take(p, "false")) {
        *value = cJSON_CreateFalse();
    } else if (take(p, "null")) {
        *value = cJSON_CreateNull();
    } else if (parse_number(p, &number)) {
        *value = cJSON_CreateNumber(number);
    } else {
        return false;
    }
    return *value != NULL || ob_fail_memory(p->error);
}

static bool parse_text(parser *p, cJSON **value)
{
    size_t size = (size_t)(p->end - p->start);
    size_t valid = ob_utf8_prefix(p->start, size);

    if (valid < size) {
        p->at += valid;
        return fail_here(p, "this is not UTF-8; save the file as UTF-8");
    }
    if (!parse_value(p, 0, value)) {
        return false;
    }
    skip_space(p);
    return p->at == p->end || fail_expecting(p, "something follows the end of the value");
}

cJSON *ob_json_parse(const char *text, size_t size, ob_error *error)
{
    ob_buffer converted = {0};
    cJSON *value = NULL;

    if (size == 0) {
        text = "";
    }
    if (ob_text_to_utf8(&text, &size, &converted, error)) {
        parser p = {.start = text, .at = text, .end = text + size, .error = error};

        if (!parse_text(&p, &value)) {
            cJSON_Delete(value);
            value = NULL;
        }
        ob_buffer_free(&p.token);
    }
    ob_buffer_free(&converted);
    return value;
}
