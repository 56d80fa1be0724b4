#include "commands/terminal.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdlib.h>

// `text` is UTF-8.
static void print_escaped(FILE *out, const unsigned char *text, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        bool is_c1 = text[i] == 0xC2 && text[i + 1] < 0xA0;

        if (is_c1 || text[i] < 0x20 || text[i] == 0x7F) {
            i += is_c1;
            fprintf(out, "\\x%02x", text[i]);
        } else {
            putc(text[i], out);
        }
    }
}

void print_line(FILE *out, const char *format, ...)
{
    va_list arguments;
    char *line;

    va_start(arguments, format);
    int size = vasprintf(&line, format, arguments);
    va_end(arguments);

    if (size < 0) {
        fputs("(Memory ran out.)\n", out);
        return;
    }
    for (size_t at = 0; at < (size_t)size; at++) {
        size_t valid = ob_utf8_prefix(line + at, (size_t)size - at);

        print_escaped(out, (const unsigned char *)line + at, valid);
        at += valid;
        if (at < (size_t)size) {
            fprintf(out, "\\x%02x", (unsigned char)line[at]);
        }
    }
    putc('\n', out);
    free(line);
}

int complain(int status, const char *subject, const ob_error *error)
{
    bool has_place = error->pointer[0] != '\0';

    print_line(stderr, "obake: %s%s%s%s%s%s", subject != NULL ? subject : "",
               subject != NULL ? ": " : "", error->detail, has_place ? " (at " : "", error->pointer,
               has_place ? ")" : "");
    return status;
}
