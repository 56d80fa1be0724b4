#include "formats/images/codecs.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    SIGNATURE_SIZE = 8,
    HEADER_SIZE = 13,
    CHUNK_OVERHEAD = 12, // its length, type and checksum
    FILTER_LEFT = 1,
};

// The bits of the colour type.
enum {
    HAS_COLOR = 2,
    HAS_ALPHA = 4,
};

static uint32_t big_endian(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static bool is_chunk(const uint8_t *chunk, const char *type)
{
    return memcmp(chunk + 4, type, 4) == 0;
}

// Decoders pass over damage in the chunks that they can do without, whose types are in lower case.
static bool is_damaged(const uint8_t *chunk, uint32_t length)
{
    return chunk[4] < 'a' &&
           crc32_z(0, chunk + 4, (size_t)length + 4) != big_endian(chunk + 8 + length);
}

static bool is_header(const uint8_t *chunk)
{
    return is_chunk(chunk, "IHDR") && big_endian(chunk) == HEADER_SIZE &&
           big_endian(chunk + 8) > 0 && big_endian(chunk + 12) > 0;
}

bool ob_png_check(ob_image *image, ob_error *error)
{
    bool has_pixels = false;

    image->media_type = "image/png";
    for (size_t at = SIGNATURE_SIZE; image->size - at >= CHUNK_OVERHEAD;) {
        const uint8_t *chunk = (const uint8_t *)image->bytes + at;
        uint32_t length = big_endian(chunk);

        if (length > image->size - at - CHUNK_OVERHEAD) {
            break;
        }
        if (is_damaged(chunk, length) || is_header(chunk) != (at == SIGNATURE_SIZE)) {
            return ob_fail(error, OB_BAD_FILE, "the PNG chunk at byte %zu is damaged", at);
        }
        if (is_chunk(chunk, "IEND")) {
            image->size = at + CHUNK_OVERHEAD + length;
            return has_pixels || ob_fail(error, OB_BAD_FILE, "the PNG has no pixels");
        }
        if (is_chunk(chunk, "tRNS") || (is_header(chunk) && (chunk[17] & HAS_ALPHA) != 0)) {
            image->has_alpha = true;
        }
        has_pixels = has_pixels || is_chunk(chunk, "IDAT");
        at += CHUNK_OVERHEAD + (size_t)length;
    }
    return ob_fail(error, OB_BAD_FILE, "the PNG is cut off");
}

static void set_big_endian(uint8_t *bytes, uint32_t value)
{
    for (int i = 0; i < 4; i++) {
        bytes[i] = (uint8_t)(value >> (24 - 8 * i));
    }
}

static void write_chunk(ob_buffer *out, const char *type, const uint8_t *data, size_t size)
{
    uint8_t *chunk = ob_buffer_extend(out, CHUNK_OVERHEAD + size);

    if (chunk != NULL) {
        set_big_endian(chunk, (uint32_t)size);
        memcpy(chunk + 4, type, 4);
        memcpy(chunk + 8, data, size);
        set_big_endian(chunk + 8 + size, (uint32_t)crc32_z(0, chunk + 4, 4 + size));
    }
}

static bool is_opaque(const ob_pixels *pixels)
{
    for (size_t i = 0; i < (size_t)pixels->width * pixels->height; i++) {
        if (pixels->data[4 * i + 3] != 255) {
            return false;
        }
    }
    return true;
}

// Each byte less the one to its left, which packs painted textures well and costs little.
static size_t filter_row(const ob_pixels *pixels, size_t y, size_t channels, uint8_t *row)
{
    const uint8_t *pixel = pixels->data + 4 * y * pixels->width;
    size_t size = 0;

    row[size++] = FILTER_LEFT;
    for (size_t x = 0; x < pixels->width; x++, pixel += 4) {
        const uint8_t *left = x > 0 ? pixel - 4 : (const uint8_t *)"\0\0\0";

        for (size_t i = 0; i < channels; i++) {
            row[size++] = (uint8_t)(pixel[i] - left[i]);
        }
    }
    return size;
}

static void write_rows(const ob_pixels *pixels, size_t channels, z_stream *stream, uint8_t *row,
                       ob_buffer *out)
{
    uint8_t packed[16 * 1024];
    size_t used = 0;
    size_t y = 0;

    for (int status = Z_OK; status == Z_OK;) {
        if (stream->avail_in == 0 && y < pixels->height) {
            stream->next_in = row;
            stream->avail_in = (uInt)filter_row(pixels, y++, channels, row);
        }
        stream->next_out = packed + used;
        stream->avail_out = (uInt)(sizeof packed - used);
        status = deflate(stream, y == pixels->height ? Z_FINISH : Z_NO_FLUSH);
        used = sizeof packed - stream->avail_out;
        if (used == sizeof packed || status != Z_OK) {
            write_chunk(out, "IDAT", packed, used);
            used = 0;
        }
    }
}

bool ob_png_write(const ob_pixels *pixels, ob_buffer *out, ob_error *error)
{
    bool opaque = is_opaque(pixels);
    uint8_t header[HEADER_SIZE] = {[8] = 8, [9] = opaque ? HAS_COLOR : HAS_COLOR | HAS_ALPHA};
    uint8_t *row = malloc(1 + 4 * (size_t)pixels->width);
    z_stream stream = {0};

    if (row == NULL || deflateInit(&stream, Z_BEST_SPEED) != Z_OK) {
        free(row);
        return ob_fail_memory(error);
    }
    set_big_endian(header, pixels->width);
    set_big_endian(header + 4, pixels->height);

    ob_buffer_text(out, OB_PNG_SIGNATURE);
    write_chunk(out, "IHDR", header, sizeof header);
    write_rows(pixels, opaque ? 3 : 4, &stream, row, out);
    write_chunk(out, "IEND", header, 0);

    deflateEnd(&stream);
    free(row);
    return !out->failed || ob_fail_memory(error);
}
