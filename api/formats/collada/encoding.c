#include "formats/collada/encoding.h"

#include "base/text.h"

#include <iconv.h>
#include <stdio.h>
#include <string.h>

enum {
    GROWTH = 3 // the most bytes of UTF-8 that one byte becomes
};

static bool find_declared(const char *text, size_t size, char name[32])
{
    char head[200] = {0};

    memcpy(head, text, size < sizeof head ? size : sizeof head - 1);

    const char *found = strstr(head, "encoding");
    return found != NULL && sscanf(found, "encoding = %*1[\"']%31[A-Za-z0-9_.-]", name) == 1;
}

// The size of the result, or 0 if the text is not in this encoding.
static size_t convert(const char *encoding, const char *text, size_t size, char *out)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    char *from = (char *)text;
    char *to = out;
    size_t room = GROWTH * size;

    if ((intptr_t)converter == -1) {
        return 0;
    }

    bool ok = iconv(converter, &from, &size, &to, &room) != (size_t)-1;
    iconv_close(converter);
    return ok && *out != '\0' ? (size_t)(to - out) : 0;
}

bool ob_xml_to_utf8(ob_import *import, ob_arena *arena, const char **text, size_t *size,
                    ob_error *error)
{
    char declared[32];

    if (ob_utf8_prefix(*text, *size) == *size) {
        return true;
    }
    if (!ob_import_charge(import, *size, GROWTH, error)) {
        return false;
    }

    char *out = ob_arena_allocate(arena, *size, GROWTH);
    if (out == NULL) {
        return ob_fail_memory(error);
    }

    // The declaration was legible as ASCII, so an encoding that changes it is not the file's.
    size_t made = find_declared(*text, *size, declared) ? convert(declared, *text, *size, out) : 0;
    if (made == 0 || *out != **text) {
        made = convert("WINDOWS-1252", *text, *size, out);
        made = made > 0 ? made : convert("ISO-8859-1", *text, *size, out);
        ob_import_warn(import, "The text is not in the encoding that it declares, and was read as "
                               "Windows-1252. Check the names.");
    }
    if (made > 0) {
        *text = out;
        *size = made;
    }
    return true;
}
