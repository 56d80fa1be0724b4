#include "net/url.h"

#include "base/text.h"

#include <string.h>

// Bounds the search for a repeated name.
enum {
    PARAMETER_LIMIT = 64
};

static int hex_value(char digit)
{
    if (digit >= '0' && digit <= '9') {
        return digit - '0';
    }
    if (digit >= 'a' && digit <= 'f') {
        return digit - 'a' + 10;
    }
    return digit >= 'A' && digit <= 'F' ? digit - 'A' + 10 : -1;
}

// `plus` is what '+' stands for, and `code` is the code of any error in the text.
static char *decode(ob_arena *arena, const char *text, size_t size, char plus, ob_code code,
                    ob_error *error)
{
    char *decoded = ob_arena_allocate(arena, size + 1, 1);
    int shown = size < 200 ? (int)size : 200;
    size_t length = 0;

    if (decoded == NULL) {
        ob_fail_memory(error);
        return NULL;
    }
    for (size_t i = 0; i < size; i++) {
        if (text[i] != '%') {
            decoded[length++] = text[i] == '+' ? plus : text[i];
        } else if (size - i > 2 && hex_value(text[i + 1]) >= 0 && hex_value(text[i + 2]) >= 0) {
            decoded[length++] = (char)(16 * hex_value(text[i + 1]) + hex_value(text[i + 2]));
            i += 2;
        } else {
            ob_error_set(error, code,
                         "In \"%.*s\", a %% is not followed by two hexadecimal digits. "
                         "Write a percent sign as %%25.",
                         shown, text);
            return NULL;
        }
    }

    if (strlen(decoded) < length) {
        ob_error_set(error, code, "\"%.*s\" holds a NUL character.", shown, text);
        return NULL;
    }
    if (ob_utf8_prefix(decoded, length) < length) {
        ob_error_set(error, code, "\"%.*s\" does not decode to UTF-8.", shown, text);
        return NULL;
    }
    return decoded;
}

char *url_decode(ob_arena *arena, const char *text, size_t size, ob_error *error)
{
    return decode(arena, text, size, '+', OB_BAD_NAME, error);
}

static bool read_parameter(ob_arena *arena, const char *text, size_t size, url_parameter *parameter,
                           ob_error *error)
{
    size_t name_size = strcspn(text, "=&");
    size_t value_start = name_size < size ? name_size + 1 : size;

    parameter->name = decode(arena, text, name_size, ' ', OB_BAD_QUERY, error);
    if (parameter->name == NULL) {
        return false;
    }

    // The value is not quoted, as it may be a secret.
    parameter->value =
        decode(arena, text + value_start, size - value_start, ' ', OB_BAD_QUERY, error);
    if (parameter->value == NULL && error->code == OB_BAD_QUERY) {
        return ob_fail(error, OB_BAD_QUERY,
                       "The value of \"%.200s\" must be percent-encoded UTF-8, without NUL. "
                       "Write a percent sign as %%25.",
                       parameter->name);
    }
    return parameter->value != NULL;
}

bool url_parse_query(ob_arena *arena, const char *text, url_query *query, ob_error *error)
{
    url_parameter items[PARAMETER_LIMIT];
    url_query found = {items, 0};

    *query = (url_query){0};
    for (text += strspn(text, "&"); *text != '\0'; text += strspn(text, "&")) {
        size_t size = strcspn(text, "&");
        url_parameter parameter;

        if (found.count == PARAMETER_LIMIT) {
            return ob_fail(error, OB_BAD_QUERY, "A query has at most %d parameters.",
                           PARAMETER_LIMIT);
        }
        if (!read_parameter(arena, text, size, &parameter, error)) {
            return false;
        }
        if (url_find(&found, parameter.name) != NULL) {
            return ob_fail(error, OB_BAD_QUERY, "The query has \"%.200s\" twice.", parameter.name);
        }
        items[found.count++] = parameter;
        text += size;
    }

    if (found.count > 0) {
        query->items = ob_arena_copy(arena, items, found.count, sizeof items[0]);
        if (query->items == NULL) {
            return ob_fail_memory(error);
        }
        query->count = found.count;
    }
    return true;
}

const url_parameter *url_find(const url_query *query, const char *name)
{
    for (size_t i = 0; i < query->count; i++) {
        if (strcmp(query->items[i].name, name) == 0) {
            return &query->items[i];
        }
    }
    return NULL;
}
