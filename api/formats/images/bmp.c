// Windows and OS/2 bitmaps: 1 to 32 bits a pixel, with palettes, masks and run lengths.
#include "formats/images/codecs.h"

#include <string.h>

enum {
    FILE_HEADER_SIZE = 14,
    OLD_HEADER_SIZE = 12,
    HEADER_SIZE = 40,
    HEADER_WITH_ALPHA_SIZE = 56,
    MASKS_AT = FILE_HEADER_SIZE + HEADER_SIZE,
};

enum compression {
    PLAIN,
    RUNS_OF_8,
    RUNS_OF_4,
    MASKS,
    MASKS_WITH_ALPHA = 6,
};

// What follows a run of no length. Greater values count pixels that are spelt out.
enum escape {
    END_OF_ROW,
    END_OF_IMAGE,
    JUMP
};

typedef struct bitmap {
    const uint8_t *bytes;
    size_t size;
    ob_pixels *pixels;

    size_t start; // of the pixels
    uint32_t header_size, depth, compression;
    bool from_top;
    uint32_t masks[4];
    uint8_t palette[256][4];
} bitmap;

static bool fail_cut(ob_error *error)
{
    return ob_fail(error, OB_BAD_FILE, "the BMP is cut off");
}

// 0 past the end.
static uint32_t field(const bitmap *bmp, size_t at, size_t width)
{
    return at + width <= bmp->size ? ob_little_endian(bmp->bytes + at, width) : 0;
}

static bool is_known_kind(const bitmap *bmp)
{
    switch (bmp->compression) {
    case PLAIN:
        return bmp->depth == 24 || (bmp->depth <= 32 && __builtin_popcount(bmp->depth) == 1);
    case RUNS_OF_8:
        return bmp->depth == 8;
    case RUNS_OF_4:
        return bmp->depth == 4;
    case MASKS:
    case MASKS_WITH_ALPHA:
        return bmp->depth == 16 || bmp->depth == 32;
    default:
        return false;
    }
}

static bool read_header(bitmap *bmp, ob_error *error)
{
    bmp->start = field(bmp, 10, 4);
    bmp->header_size = field(bmp, 14, 4);
    if (bmp->size < FILE_HEADER_SIZE + OLD_HEADER_SIZE || bmp->start > bmp->size ||
        bmp->header_size > bmp->size - FILE_HEADER_SIZE) {
        return fail_cut(error);
    }
    if (bmp->header_size == OLD_HEADER_SIZE) {
        bmp->pixels->width = field(bmp, 18, 2);
        bmp->pixels->height = field(bmp, 20, 2);
        bmp->depth = field(bmp, 24, 2);
    } else {
        uint32_t height = field(bmp, 22, 4);

        bmp->from_top = height > INT32_MAX;
        bmp->pixels->width = field(bmp, 18, 4);
        bmp->pixels->height = bmp->from_top ? 0 - height : height;
        bmp->depth = field(bmp, 28, 2);
        bmp->compression = bmp->header_size >= 20 ? field(bmp, 30, 4) : PLAIN;
    }
    return is_known_kind(bmp) ||
           ob_fail(error, OB_BAD_FILE, "a BMP of %u bits with compression %u is not supported",
                   bmp->depth, bmp->compression);
}

// Windows ignores the fourth byte of a plain pixel, but games and MMD take it for alpha.
static void read_masks(bitmap *bmp)
{
    static const uint32_t narrow[] = {0x7C00, 0x03E0, 0x001F, 0};
    static const uint32_t wide[] = {0xFF0000, 0xFF00, 0xFF, 0xFF000000};
    bool has_alpha =
        bmp->compression == MASKS_WITH_ALPHA || bmp->header_size >= HEADER_WITH_ALPHA_SIZE;

    memcpy(bmp->masks, bmp->depth == 16 ? narrow : wide, sizeof bmp->masks);
    bmp->masks[3] = bmp->depth == 32 ? bmp->masks[3] : 0;
    for (size_t i = 0; bmp->compression >= MASKS && i < 4; i++) {
        bmp->masks[i] = i < 3 || has_alpha ? field(bmp, MASKS_AT + 4 * i, 4) : 0;
    }
}

// Colours that the file leaves out are black.
static void read_palette(bitmap *bmp)
{
    size_t width = bmp->header_size == OLD_HEADER_SIZE ? 3 : 4;
    size_t at = FILE_HEADER_SIZE + bmp->header_size;

    for (int i = 0; i < 256; i++, at += width) {
        ob_unpack_pixel(at + width <= bmp->start ? field(bmp, at, 3) : 0, bmp->masks,
                        bmp->palette[i]);
    }
}

// Runs may stray outside the image.
static void put(const bitmap *bmp, size_t x, size_t row, uint32_t value)
{
    const ob_pixels *pixels = bmp->pixels;

    if (x >= pixels->width || row >= pixels->height) {
        return;
    }

    size_t y = bmp->from_top ? row : pixels->height - 1 - row;
    uint8_t *pixel = pixels->data + 4 * (y * pixels->width + x);

    if (bmp->depth <= 8) {
        memcpy(pixel, bmp->palette[value], 4);
    } else {
        ob_unpack_pixel(value, bmp->masks, pixel);
    }
}

// Where pixels share a byte, the first has the highest bits.
static uint32_t value_at(const bitmap *bmp, const uint8_t *row, size_t x)
{
    size_t bit = x * bmp->depth;

    if (bmp->depth >= 8) {
        return ob_little_endian(row + bit / 8, bmp->depth / 8);
    }
    return row[bit / 8] >> (8 - bmp->depth - bit % 8) & ((1u << bmp->depth) - 1);
}

static bool read_rows(const bitmap *bmp, ob_import *import, ob_error *error)
{
    uint64_t used = ((uint64_t)bmp->pixels->width * bmp->depth + 7) / 8;
    uint64_t stride = (used + 3) / 4 * 4;

    // The last row may lack its padding.
    if (stride > 0 && bmp->pixels->height > (bmp->size - bmp->start + stride - used) / stride) {
        return fail_cut(error);
    }
    if (!ob_pixels_allocate(bmp->pixels, import, error)) {
        return false;
    }
    for (size_t row = 0; row < bmp->pixels->height; row++) {
        for (size_t x = 0; x < bmp->pixels->width; x++) {
            put(bmp, x, row, value_at(bmp, bmp->bytes + bmp->start + row * stride, x));
        }
    }
    return true;
}

static bool read_runs(const bitmap *bmp, ob_error *error)
{
    size_t x = 0;
    size_t row = 0;

    for (size_t at = bmp->start; at + 2 <= bmp->size;) {
        const uint8_t *code = bmp->bytes + at;
        size_t spelt_size = ((size_t)code[1] * bmp->depth + 15) / 16 * 2;

        at += 2;
        if (code[0] > 0) {
            for (size_t i = 0; i < code[0]; i++) {
                put(bmp, x++, row, value_at(bmp, code + 1, i % (8 / bmp->depth)));
            }
        } else if (code[1] == END_OF_IMAGE) {
            return true;
        } else if (code[1] == END_OF_ROW) {
            x = 0;
            row++;
        } else if (code[1] == JUMP) {
            x += field(bmp, at, 1);
            row += field(bmp, at + 1, 1);
            at += 2;
        } else {
            for (size_t i = 0; at + spelt_size <= bmp->size && i < code[1]; i++) {
                put(bmp, x++, row, value_at(bmp, code + 2, i));
            }
            at += spelt_size;
        }
    }
    return row >= bmp->pixels->height || fail_cut(error);
}

bool ob_bmp_decode(ob_import *import, const ob_image *file, ob_pixels *pixels, ob_error *error)
{
    bitmap bmp = {.bytes = (const uint8_t *)file->bytes, .size = file->size, .pixels = pixels};

    if (!read_header(&bmp, error)) {
        return false;
    }
    read_masks(&bmp);
    read_palette(&bmp);
    if (bmp.compression == RUNS_OF_8 || bmp.compression == RUNS_OF_4) {
        return ob_pixels_allocate(pixels, import, error) && read_runs(&bmp, error);
    }
    return read_rows(&bmp, import, error);
}
