// What the parts of the PMX reader share.
#pragma once

#include "formats/mmd/file.h"

typedef struct reader {
    ob_mmd_file *file;
    ob_mmd_cursor *in;

    bool has_soft_bodies;
    ob_mmd_encoding encoding;
    uint32_t extra_uvs;
    struct {
        size_t vertex, texture, material, bone, morph, body;
    } widths;

    const char **textures;
    uint32_t texture_count;
} reader;

enum {
    NAMES_SIZE = 8 // the least that a record with a name takes
};

#define FLOATS(count) ((count) * sizeof(float))

// Cut to `limit` bytes.
const char *ob_pmx_text(reader *pmx, size_t limit);
void ob_pmx_skip_text(reader *pmx);

// A name in two languages. Motions address the Japanese one, so the English one only stands in.
const char *ob_pmx_name(reader *pmx);

// It fails, and gives 0, past `highest`. `what` is for the error.
uint32_t ob_pmx_byte(reader *pmx, const char *what, uint32_t highest);

void ob_pmx_read_vertices(reader *pmx);
void ob_pmx_read_textures(reader *pmx);
void ob_pmx_read_materials(reader *pmx);
void ob_pmx_read_bones(reader *pmx);
void ob_pmx_read_morphs(reader *pmx);
