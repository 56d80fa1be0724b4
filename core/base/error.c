#include "base/error.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    int status;
    const char *title;
} codes[] = {[OB_OK] = {"ok", 200, "No error"},
#define X(name, code, status, title) [OB_##name] = {code, status, title},
             OB_ERROR_MAP(X)
#undef X
};

void ob_error_set(ob_error *error, ob_code code, const char *format, ...)
{
    // Formatted aside, so that the arguments may include the error's own detail.
    char detail[sizeof error->detail];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);

    ob_utf8_repair(detail);
    memcpy(error->detail, detail, strlen(detail) + 1);
    error->code = code;
    error->pointer[0] = '\0';
}

void ob_error_within(ob_error *error, const char *key)
{
    char pointer[sizeof error->pointer];
    size_t length = 0;

    pointer[length++] = '/';
    for (; *key != '\0' && length + 3 < sizeof pointer; key++) {
        if (*key == '~' || *key == '/') {
            pointer[length++] = '~';
            pointer[length++] = *key == '~' ? '0' : '1';
        } else {
            pointer[length++] = *key;
        }
    }
    for (const char *rest = error->pointer; *rest != '\0' && length + 1 < sizeof pointer; rest++) {
        pointer[length++] = *rest;
    }
    pointer[length] = '\0';

    ob_utf8_repair(pointer);
    memcpy(error->pointer, pointer, length + 1);
}

void ob_error_within_index(ob_error *error, size_t index)
{
    char key[24];

    snprintf(key, sizeof key, "%zu", index);
    ob_error_within(error, key);
}

const char *ob_code_name(ob_code code)
{
    return codes[code].name;
}

const char *ob_code_title(ob_code code)
{
    return codes[code].title;
}

int ob_code_status(ob_code code)
{
    return codes[code].status;
}
