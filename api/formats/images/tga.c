// Truevision TGA: colour, grey or a palette, each plain or in runs, from any corner.
#include "formats/images/codecs.h"

enum {
    HEADER_SIZE = 18,
    LONGEST_RUN = 128,
};

enum kind {
    MAPPED = 1,
    COLOR,
    GREY,
    IN_RUNS = 8, // added to any of those
};

enum layout {
    ALPHA_BITS = 0x0F,
    FROM_RIGHT = 0x10,
    FROM_TOP = 0x20,
};

typedef struct targa {
    uint32_t kind, depth, layout;
    bool in_runs;
    uint32_t map_first, map_count, map_depth;
    size_t map_at, pixels_at;
} targa;

static size_t size_of(uint32_t depth)
{
    return (depth + 7) / 8;
}

static targa read_header(const uint8_t *bytes)
{
    targa tga = {
        .kind = bytes[2] & ~IN_RUNS,
        .in_runs = (bytes[2] & IN_RUNS) != 0,
        .map_first = ob_little_endian(bytes + 3, 2),
        .map_count = bytes[1] == 1 ? ob_little_endian(bytes + 5, 2) : 0,
        .map_depth = bytes[7],
        .depth = bytes[16],
        .layout = bytes[17],
        .map_at = HEADER_SIZE + bytes[0],
    };

    tga.pixels_at = tga.map_at + tga.map_count * size_of(tga.map_depth);
    return tga;
}

static bool is_color_depth(uint32_t depth)
{
    return depth == 15 || depth == 16 || depth == 24 || depth == 32;
}

bool ob_is_tga(const ob_image *file)
{
    if (file->size < HEADER_SIZE || (uint8_t)file->bytes[1] > 1) {
        return false;
    }

    targa tga = read_header((const uint8_t *)file->bytes);

    if (tga.kind == COLOR) {
        return is_color_depth(tga.depth);
    }
    return (tga.depth == 8 || tga.depth == 16) &&
           (tga.kind == GREY || (tga.kind == MAPPED && is_color_depth(tga.map_depth)));
}

// Many writers of 32 bits forget to state the alpha bits, and many of 16 leave theirs unset.
static void unpack_color(const targa *tga, const uint8_t *bytes, uint32_t depth, uint8_t *pixel)
{
    bool has_alpha_bit = depth == 16 && (tga->layout & ALPHA_BITS) != 0;
    const uint32_t narrow[] = {0x7C00, 0x03E0, 0x001F, has_alpha_bit ? 0x8000 : 0};
    const uint32_t wide[] = {0xFF0000, 0xFF00, 0xFF, depth == 32 ? 0xFF000000 : 0};

    ob_unpack_pixel(ob_little_endian(bytes, size_of(depth)), depth <= 16 ? narrow : wide, pixel);
}

// False for a colour that the palette lacks.
static bool unpack(const targa *tga, const uint8_t *file, size_t at, uint8_t *pixel)
{
    if (tga->kind == COLOR) {
        unpack_color(tga, file + at, tga->depth, pixel);
        return true;
    }

    const uint32_t grey[] = {0xFF, 0xFF, 0xFF, tga->depth == 16 ? 0xFF00 : 0};
    uint32_t value = ob_little_endian(file + at, size_of(tga->depth));
    uint32_t entry = value - tga->map_first;

    if (tga->kind == GREY) {
        ob_unpack_pixel(value, grey, pixel);
    } else if (entry < tga->map_count) {
        unpack_color(tga, file + tga->map_at + entry * size_of(tga->map_depth), tga->map_depth,
                     pixel);
    }
    return tga->kind == GREY || entry < tga->map_count;
}

static uint8_t *pixel_at(const targa *tga, const ob_pixels *pixels, uint32_t index)
{
    uint32_t x = index % pixels->width;
    uint32_t y = index / pixels->width;

    x = (tga->layout & FROM_RIGHT) != 0 ? pixels->width - 1 - x : x;
    y = (tga->layout & FROM_TOP) != 0 ? y : pixels->height - 1 - y;
    return pixels->data + 4 * ((size_t)y * pixels->width + x);
}

static bool fail_cut(ob_error *error)
{
    return ob_fail(error, OB_BAD_FILE, "the TGA is cut off");
}

// A plain image is read as one packet that is spelt out. Packets may run over the ends of rows.
static bool read_packets(const targa *tga, const ob_image *file, const ob_pixels *pixels,
                         ob_error *error)
{
    const uint8_t *bytes = (const uint8_t *)file->bytes;
    uint32_t total = pixels->width * pixels->height;
    size_t width = size_of(tga->depth);
    size_t at = tga->pixels_at;

    for (uint32_t index = 0; index < total;) {
        uint8_t packet = tga->in_runs && at < file->size ? bytes[at++] : 0;
        uint32_t count = tga->in_runs ? packet % LONGEST_RUN + 1u : total;
        size_t step = packet >= LONGEST_RUN ? 0 : width;

        for (; count > 0 && index < total; count--, at += step) {
            if (at + width > file->size) {
                return fail_cut(error);
            }
            if (!unpack(tga, bytes, at, pixel_at(tga, pixels, index++))) {
                return ob_fail(error, OB_BAD_FILE, "the TGA's palette lacks the colour at byte %zu",
                               at);
            }
        }
        at += width - step;
    }
    return true;
}

bool ob_tga_decode(ob_import *import, const ob_image *file, ob_pixels *pixels, ob_error *error)
{
    const uint8_t *bytes = (const uint8_t *)file->bytes;
    targa tga = read_header(bytes);

    pixels->width = ob_little_endian(bytes + 12, 2);
    pixels->height = ob_little_endian(bytes + 14, 2);

    // So that a false header costs no memory.
    size_t least = (size_t)pixels->width * pixels->height / (tga.in_runs ? LONGEST_RUN : 1);
    if (tga.pixels_at + least > file->size) {
        return fail_cut(error);
    }
    return ob_pixels_allocate(pixels, import, error) && read_packets(&tga, file, pixels, error);
}
