#include "formats/images/codecs.h"

enum {
    MARK = 0xFF,
    BASELINE_FRAME = 0xC0,
    PROGRESSIVE_FRAME = 0xC2,
    END_OF_IMAGE = 0xD9,
    START_OF_SCAN = 0xDA,
};

// Inside a scan, a mark is always followed by a zero or a restart, so the end cannot be mistaken.
static bool has_end(const uint8_t *bytes, size_t at, size_t size)
{
    for (; at + 1 < size; at++) {
        if (bytes[at] == MARK && bytes[at + 1] == END_OF_IMAGE) {
            return true;
        }
    }
    return false;
}

bool ob_jpeg_check(ob_image *image, ob_error *error)
{
    const uint8_t *bytes = (const uint8_t *)image->bytes;
    bool has_frame = false;
    size_t at = 2;

    image->media_type = "image/jpeg";
    while (at + 4 <= image->size && bytes[at + 1] != START_OF_SCAN) {
        uint8_t marker = bytes[at + 1];

        if (bytes[at] != MARK) {
            return ob_fail(error, OB_BAD_FILE, "the JPEG is damaged at byte %zu", at);
        }
        has_frame = has_frame || (marker >= BASELINE_FRAME && marker <= PROGRESSIVE_FRAME);

        // Marks may be repeated, as padding.
        at += marker == MARK ? 1 : 2 + ((size_t)bytes[at + 2] << 8 | bytes[at + 3]);
    }
    if (!has_end(bytes, at, image->size)) {
        return ob_fail(error, OB_BAD_FILE, "the JPEG is cut off");
    }
    return has_frame || ob_fail(error, OB_BAD_FILE, "the JPEG is neither baseline nor progressive");
}
