#include "formats/images/codecs.h"

#include <string.h>
#include <zlib.h>

enum {
    SIGNATURE_SIZE = 8,
    HEADER_SIZE = 13,
    CHUNK_OVERHEAD = 12, // its length, type and checksum
    HAS_ALPHA = 4,       // a bit of the colour type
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
