#include "formats/mmd/cursor.h"

#include "base/text.h"
#include "json/read.h"
#include "json/unicode.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void ob_mmd_fail(ob_mmd_cursor *in, ob_mmd_place place, const char *format, ...)
{
    char cause[512];
    char number[16] = "";
    va_list arguments;

    if (in->failed) {
        return;
    }
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);

    if (place.index != OB_NONE) {
        snprintf(number, sizeof number, " %u", place.index);
    }
    ob_error_set(in->error, OB_BAD_FILE, "Byte %u, in %s%s: %s.", place.byte, place.record, number,
                 cause);
    in->failed = true;
}

ob_mmd_place ob_mmd_last(const ob_mmd_cursor *in, size_t size)
{
    return (ob_mmd_place){in->place.record, in->place.index, (uint32_t)(in->at - size)};
}

bool ob_mmd_charge(ob_mmd_cursor *in, uint64_t count, size_t size)
{
    in->failed = in->failed || !ob_import_charge(in->import, count, size, in->error);
    return !in->failed;
}

void *ob_mmd_allocate(ob_mmd_cursor *in, uint32_t count, size_t size)
{
    if (!ob_mmd_charge(in, count, size)) {
        return NULL;
    }

    void *items = ob_arena_allocate(in->scratch, count, size);

    in->failed = items == NULL && !ob_fail_memory(in->error);
    return items;
}

// NULL if the file is too short.
static const uint8_t *take(ob_mmd_cursor *in, size_t size)
{
    if (size > in->import->size - in->at) {
        ob_mmd_fail(in, ob_mmd_last(in, 0), "the file is cut off, after %zu bytes",
                    in->import->size);
    }
    if (in->failed) {
        return NULL;
    }
    in->at += size;
    return (const uint8_t *)in->import->bytes + in->at - size;
}

void ob_mmd_section(ob_mmd_cursor *in, const char *name)
{
    in->place = (ob_mmd_place){name, OB_NONE, (uint32_t)in->at};
}

uint32_t ob_mmd_count(ob_mmd_cursor *in, size_t width, size_t least_size)
{
    uint32_t count = ob_mmd_unsigned(in, width);
    size_t left = in->import->size - in->at;

    if (count > left / least_size) {
        ob_mmd_fail(in, ob_mmd_last(in, width),
                    "a count of %u is too many for the %zu bytes that are left, so the file is cut "
                    "off or damaged",
                    count, left);
        return 0;
    }
    return count;
}

uint32_t ob_mmd_list(ob_mmd_cursor *in, const char *name, size_t width, size_t least_size)
{
    ob_mmd_section(in, name);
    return ob_mmd_count(in, width, least_size);
}

bool ob_mmd_record(ob_mmd_cursor *in, const char *name, uint32_t index, uint32_t count)
{
    in->place = (ob_mmd_place){name, index, (uint32_t)in->at};
    return index < count && !in->failed;
}

bool ob_mmd_at_end(const ob_mmd_cursor *in)
{
    return in->at == in->import->size;
}

void ob_mmd_skip(ob_mmd_cursor *in, size_t size)
{
    take(in, size);
}

uint32_t ob_mmd_unsigned(ob_mmd_cursor *in, size_t width)
{
    const uint8_t *bytes = take(in, width);
    uint32_t value = 0;

    for (size_t i = 0; bytes != NULL && i < width; i++) {
        value |= (uint32_t)bytes[i] << 8 * i;
    }
    return value;
}

// Other negative values are left as they are: out of range, unless the writer meant them unsigned.
uint32_t ob_mmd_index(ob_mmd_cursor *in, size_t width)
{
    uint32_t value = ob_mmd_unsigned(in, width);

    return value == (UINT64_C(1) << 8 * width) - 1 ? OB_NONE : value;
}

static float any_number(ob_mmd_cursor *in)
{
    uint32_t bits = ob_mmd_unsigned(in, 4);
    float value;

    memcpy(&value, &bits, sizeof value);
    return value;
}

float ob_mmd_number(ob_mmd_cursor *in)
{
    float value = any_number(in);

    if (fabsf(value) <= OB_COORDINATE_LIMIT) {
        return value;
    }
    ob_mmd_fail(in, ob_mmd_last(in, 4), "expected a number from -%.0f to %.0f, but found %g",
                OB_COORDINATE_LIMIT, OB_COORDINATE_LIMIT, value);
    return 0;
}

float ob_mmd_loose_number(ob_mmd_cursor *in)
{
    float value = any_number(in);

    return isnan(value) ? 0 : ob_clamp(value, -OB_COORDINATE_LIMIT, OB_COORDINATE_LIMIT);
}

ob_vec3 ob_mmd_loose_vector(ob_mmd_cursor *in)
{
    float x = ob_mmd_loose_number(in);
    float y = ob_mmd_loose_number(in);

    return (ob_vec3){x, y, ob_mmd_loose_number(in)};
}

ob_vec3 ob_mmd_position(ob_mmd_cursor *in)
{
    float x = ob_mmd_number(in);
    float y = ob_mmd_number(in);

    return ob_scale((ob_vec3){x, y, 0 - ob_mmd_number(in)}, OB_MMD_UNIT);
}

static void decode_utf16(const uint8_t *bytes, size_t size, ob_buffer *out)
{
    for (size_t at = 0; at + 2 <= size; at += 2) {
        uint32_t code = bytes[at] | (uint32_t)bytes[at + 1] << 8;

        if (at + 4 <= size && ob_join_surrogates(&code, bytes[at + 2] | bytes[at + 3] << 8)) {
            at += 2;
        }
        ob_append_utf8(out, ob_is_surrogate(code) ? '?' : code);
    }
}

static void decode(ob_mmd_cursor *in, const uint8_t *bytes, size_t size, ob_mmd_encoding encoding)
{
    if (encoding == OB_MMD_UTF16) {
        decode_utf16(bytes, size, &in->text);
    } else if (encoding == OB_MMD_UTF8) {
        ob_buffer_append(&in->text, bytes, size);
    } else {
        const uint8_t *end = memchr(bytes, '\0', size);

        ob_code_page_decode(&in->shift_jis, (const char *)bytes,
                            end != NULL ? (size_t)(end - bytes) : size, &in->text);
    }
}

const char *ob_mmd_text(ob_mmd_cursor *in, size_t size, ob_mmd_encoding encoding, size_t limit)
{
    const uint8_t *bytes = take(in, size);

    if (bytes == NULL || size == 0) {
        return "";
    }
    ob_buffer_truncate(&in->text, 0);
    decode(in, bytes, size < 4 * limit ? size : 4 * limit, encoding);
    in->failed = in->text.failed && !ob_fail_memory(in->error);
    if (in->failed || in->text.size == 0) {
        return "";
    }
    ob_utf8_repair(in->text.data);

    size_t length = ob_utf8_prefix(in->text.data, in->text.size < limit ? in->text.size : limit);
    char *text = OB_MMD_NEW(in, char, length + 1);

    return text != NULL ? memcpy(text, in->text.data, length) : "";
}
