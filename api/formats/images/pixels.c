#include "formats/images/codecs.h"

#include <stdlib.h>

bool ob_pixels_allocate(ob_pixels *pixels, ob_import *import, ob_error *error)
{
    size_t count = (size_t)pixels->width * pixels->height;

    if (count == 0 || pixels->width > OB_IMAGE_SIDE_LIMIT || pixels->height > OB_IMAGE_SIDE_LIMIT) {
        return ob_fail(error, OB_BAD_FILE, "it has %u by %u pixels, and a side may have 1 to %d",
                       pixels->width, pixels->height, OB_IMAGE_SIDE_LIMIT);
    }
    if (!ob_import_charge(import, count, 4, error)) {
        return false;
    }
    pixels->data = calloc(count, 4);
    return pixels->data != NULL || ob_fail_memory(error);
}

void ob_pixels_repair_alpha(const ob_pixels *pixels)
{
    size_t size = (size_t)pixels->width * pixels->height * 4;

    for (size_t at = 3; at < size; at += 4) {
        if (pixels->data[at] != 0) {
            return;
        }
    }
    for (size_t at = 3; at < size; at += 4) {
        pixels->data[at] = 255;
    }
}

void ob_unpack_pixel(uint32_t packed, const uint32_t masks[4], uint8_t pixel[4])
{
    for (int i = 0; i < 4; i++) {
        int shift = masks[i] != 0 ? __builtin_ctz(masks[i]) : 0;
        uint64_t value = (packed & masks[i]) >> shift;
        uint32_t full = masks[i] >> shift;

        pixel[i] = full == 0 ? 255 : full == 255 ? value : (value * 255 + full / 2) / full;
    }
}
