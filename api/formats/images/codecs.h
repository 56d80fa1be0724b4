// The kinds of image file. The detail of an OB_BAD_FILE is a clause, such as "it is cut off".
#pragma once

#include "import/import.h"

#define OB_PNG_SIGNATURE "\x89PNG\r\n\x1A\n"

enum {
    OB_IMAGE_SIDE_LIMIT = 16384 // as on graphics cards
};

// Red, green, blue and alpha, a byte each, from the top left.
typedef struct ob_pixels {
    uint32_t width, height;
    uint8_t *data; // the caller frees it, even after a failure
} ob_pixels;

bool ob_pixels_allocate(ob_pixels *pixels, ob_import *import, ob_error *error);

// Writers that have no use for alpha often leave it zero, and nobody means a texture to be unseen.
void ob_pixels_repair_alpha(const ob_pixels *pixels);

static inline uint32_t ob_little_endian(const uint8_t *bytes, size_t width)
{
    uint32_t value = 0;

    for (size_t i = 0; i < width; i++) {
        value |= (uint32_t)bytes[i] << 8 * i;
    }
    return value;
}

// Takes a packed pixel apart, by a mask for each channel. With no mask, a channel is full.
void ob_unpack_pixel(uint32_t packed, const uint32_t masks[4], uint8_t pixel[4]);

// These check the structure of a file that has the right signature, without decoding its pixels.
// They set the image's `media_type` and `has_alpha`.
bool ob_png_check(ob_image *image, ob_error *error);
bool ob_jpeg_check(ob_image *image, ob_error *error);

// It has an alpha channel only if some pixel needs one.
bool ob_png_write(const ob_pixels *pixels, ob_buffer *out, ob_error *error);

bool ob_bmp_decode(ob_import *import, const ob_image *file, ob_pixels *pixels, ob_error *error);

// TGA has no signature, so this is whether the header makes sense.
bool ob_is_tga(const ob_image *file);
bool ob_tga_decode(ob_import *import, const ob_image *file, ob_pixels *pixels, ob_error *error);
