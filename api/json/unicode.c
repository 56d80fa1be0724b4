#include "json/unicode.h"

#include <string.h>

void ob_append_utf8(ob_buffer *out, uint32_t code)
{
    static const uint8_t leads[] = {0, 0x00, 0xC0, 0xE0, 0xF0};
    size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    uint8_t bytes[4];

    for (size_t i = length - 1; i > 0; i--) {
        bytes[i] = 0x80 | (code & 0x3F);
        code >>= 6;
    }
    bytes[0] = (uint8_t)(leads[length] | code);
    ob_buffer_append(out, bytes, length);
}

bool ob_is_surrogate(uint32_t unit)
{
    return (unit & ~0x7FFu) == 0xD800;
}

bool ob_join_surrogates(uint32_t *first, uint32_t second)
{
    if ((*first & ~0x3FFu) != 0xD800 || (second & ~0x3FFu) != 0xDC00) {
        return false;
    }
    *first = 0x10000 + ((*first & 0x3FF) << 10 | (second & 0x3FF));
    return true;
}

// 0 past the end.
static uint32_t unit_at(const uint8_t *bytes, size_t size, size_t at, bool big_endian)
{
    if (at + 2 > size) {
        return 0;
    }
    return (uint32_t)(big_endian ? bytes[at] << 8 | bytes[at + 1] : bytes[at + 1] << 8 | bytes[at]);
}

static bool convert_utf16(const uint8_t *bytes, size_t size, ob_buffer *out, ob_error *error)
{
    bool big_endian = bytes[0] == 0xFE;

    ob_buffer_reserve(out, size / 2);
    for (size_t at = 2; at < size; at += 2) {
        uint32_t code = unit_at(bytes, size, at, big_endian);
        bool whole = at + 2 <= size;

        if (ob_is_surrogate(code)) {
            at += 2;
            whole = ob_join_surrogates(&code, unit_at(bytes, size, at, big_endian));
        }
        if (!whole) {
            return ob_fail(error, OB_BAD_FILE, "Byte %zu: a UTF-16 character is cut short.", at);
        }
        ob_append_utf8(out, code);
    }
    return !out->failed || ob_fail_memory(error);
}

static bool starts_with(const char *text, size_t size, const char *mark)
{
    return size >= strlen(mark) && memcmp(text, mark, strlen(mark)) == 0;
}

bool ob_text_to_utf8(const char **text, size_t *size, ob_buffer *storage, ob_error *error)
{
    if (starts_with(*text, *size, "\xEF\xBB\xBF")) {
        *text += 3;
        *size -= 3;
    } else if (starts_with(*text, *size, "\xFF\xFE") || starts_with(*text, *size, "\xFE\xFF")) {
        if (!convert_utf16((const uint8_t *)*text, *size, storage, error)) {
            return false;
        }
        *text = storage->data;
        *size = storage->size;
    }
    return true;
}
