// Makes binary files and zip archives for the readers, and mistreats them.
#pragma once

#include "support/unit.h"

#include "assets/assets.h"

// Little-endian.
void put_integer(ob_buffer *out, size_t width, int64_t value);
void put_zeros(ob_buffer *out, size_t size);
#define put_floats(out, ...) \
    ob_buffer_append(out, (float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}))

typedef struct packed_file {
    const char *name; // NULL ends a list
    const char *bytes;
    size_t size;          // 0 for text
    uint32_t stated_size; // if it is to be a lie
    uint16_t flags;
    uint16_t method; // if it is to be other than Deflate
} packed_file;

// The caller frees it.
ob_buffer pack_zip(const packed_file *files);
#define ZIP(...) pack_zip((packed_file[]){__VA_ARGS__, {0}})
#define TEXT_FILE(path, text) ((packed_file){.name = (path), .bytes = (text)})
#define BINARY_FILE(path, buffer) \
    ((packed_file){.name = (path), .bytes = (buffer).data, .size = (buffer).size})

// A valid PNG of one clear pixel.
extern const ob_buffer clear_png;

// From memory of just that size, so that the sanitizer sees any read past its end.
const ob_asset *unpack_bytes(const char *bytes, size_t size, ob_error *error);

// These two free the file.
const ob_asset *require_read(ob_buffer file);
void assert_refused(ob_buffer file, ob_code code, const char *detail);

void assert_warned(const ob_asset *asset, const char *part);

// With seeded damage, and with each allocation failing in turn, the file gives an error or a model
// whose indices are in range. Frees the file.
void assert_survives_mistreatment(ob_buffer file);
