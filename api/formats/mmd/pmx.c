// PMX's header sets the encoding of its text and the width of each kind of index. No section states
// its size, so even what is dropped has to be walked through.
#include "formats/mmd/mmd.h"

#include "base/text.h"
#include "formats/mmd/pmx_reader.h"

#include <string.h>

enum {
    SETTING_COUNT = 8
};

// A version follows, as a float, and tells the file from a note that starts with these letters.
bool ob_is_pmx(const char *bytes, size_t size)
{
    return size >= 4 && memcmp(bytes, "PMX ", 4) == 0 &&
           (size < 9 || (uint8_t)bytes[6] < ' ' || bytes[8] == SETTING_COUNT);
}

const char *ob_pmx_text(reader *pmx, size_t limit)
{
    return ob_mmd_text(pmx->in, ob_mmd_count(pmx->in, 4, 1), pmx->encoding, limit);
}

void ob_pmx_skip_text(reader *pmx)
{
    ob_mmd_skip(pmx->in, ob_mmd_count(pmx->in, 4, 1));
}

const char *ob_pmx_name(reader *pmx)
{
    const char *name = ob_pmx_text(pmx, OB_NAME_LIMIT);

    if (name[0] == '\0') {
        return ob_pmx_text(pmx, OB_NAME_LIMIT);
    }
    ob_pmx_skip_text(pmx);
    return name;
}

uint32_t ob_pmx_byte(reader *pmx, const char *what, uint32_t highest)
{
    uint32_t value = ob_mmd_unsigned(pmx->in, 1);

    if (value > highest) {
        ob_mmd_fail(pmx->in, ob_mmd_last(pmx->in, 1), "%s is %u, but PMX has 0 to %u", what, value,
                    highest);
        return 0;
    }
    return value;
}

static size_t read_width(ob_mmd_cursor *in)
{
    uint32_t width = ob_mmd_unsigned(in, 1);

    if (width != 1 && width != 2 && width != 4) {
        ob_mmd_fail(in, ob_mmd_last(in, 1), "an index has 1, 2 or 4 bytes, not %u", width);
        return 1;
    }
    return width;
}

static void read_header(reader *pmx)
{
    ob_mmd_cursor *in = pmx->in;

    ob_mmd_skip(in, strlen("PMX "));

    float version = ob_mmd_loose_number(in);
    pmx->has_soft_bodies = fabsf(version - 2.1f) < 0.01f;
    if (version != 2 && !pmx->has_soft_bodies) {
        ob_mmd_fail(in, ob_mmd_last(in, 4), "the version is %g, not 2.0 or 2.1", version);
    }

    uint32_t settings = ob_mmd_unsigned(in, 1);
    if (settings < SETTING_COUNT) {
        ob_mmd_fail(in, ob_mmd_last(in, 1), "there are %u settings, not 8", settings);
    }
    pmx->encoding = ob_pmx_byte(pmx, "the encoding", 1) == 0 ? OB_MMD_UTF16 : OB_MMD_UTF8;
    pmx->extra_uvs = ob_pmx_byte(pmx, "the number of extra UVs", 4);
    pmx->widths.vertex = read_width(in);
    pmx->widths.texture = read_width(in);
    pmx->widths.material = read_width(in);
    pmx->widths.bone = read_width(in);
    pmx->widths.morph = read_width(in);
    pmx->widths.body = read_width(in);
    ob_mmd_skip(in, settings - SETTING_COUNT);

    // The name and the comment, in two languages.
    for (int i = 0; i < 4; i++) {
        ob_pmx_skip_text(pmx);
    }
}

static void skip_panels(reader *pmx)
{
    ob_mmd_cursor *in = pmx->in;
    uint32_t count = ob_mmd_list(in, "the display panels", 4, NAMES_SIZE + 5);

    for (uint32_t i = 0; ob_mmd_record(in, "display panel", i, count); i++) {
        ob_pmx_skip_text(pmx);
        ob_pmx_skip_text(pmx);
        ob_mmd_skip(in, 1);
        for (uint32_t left = ob_mmd_count(in, 4, 2); left > 0 && !in->failed; left--) {
            bool is_morph = ob_pmx_byte(pmx, "the kind of an item", 1) == 1;

            ob_mmd_skip(in, is_morph ? pmx->widths.morph : pmx->widths.bone);
        }
    }
}

static void read_physics(reader *pmx)
{
    enum {
        PLAIN_HINGE = 1, // six degrees of freedom, like kind 0, but with no springs
        LAST_HINGE = 5
    };
    ob_mmd_file *file = pmx->file;

    file->body_count = ob_mmd_list(pmx->in, "the rigid bodies", 4, NAMES_SIZE + FLOATS(14));
    file->bodies = OB_MMD_NEW(pmx->in, ob_model_body, file->body_count);
    for (uint32_t i = 0; ob_mmd_record(pmx->in, "rigid body", i, file->body_count); i++) {
        file->bodies[i].name = ob_pmx_name(pmx);
        ob_mmd_read_body(file, pmx->widths.bone, &file->bodies[i]);
    }

    file->hinge_count = ob_mmd_list(pmx->in, "the joints", 4, NAMES_SIZE + FLOATS(24));
    file->hinges = OB_MMD_NEW(pmx->in, ob_model_hinge, file->hinge_count);
    for (uint32_t i = 0; ob_mmd_record(pmx->in, "joint", i, file->hinge_count); i++) {
        ob_model_hinge *hinge = &file->hinges[i];

        hinge->name = ob_pmx_name(pmx);

        uint32_t kind = ob_pmx_byte(pmx, "its kind", LAST_HINGE);
        ob_mmd_read_hinge(file, pmx->widths.body, hinge);
        if (kind >= PLAIN_HINGE) {
            hinge->shift_stiffness = hinge->turn_stiffness = OB_ZERO;
        }
        if (kind > PLAIN_HINGE) {
            ob_mmd_lose(file, OB_MMD_SPECIAL_JOINTS, hinge->name);
        }
    }
}

static void skip_soft_bodies(reader *pmx)
{
    ob_mmd_cursor *in = pmx->in;
    size_t settings_size = 5 + pmx->widths.material + FLOATS(30);
    size_t anchor_size = pmx->widths.body + pmx->widths.vertex + 1;
    uint32_t count = ob_mmd_list(in, "the soft bodies", 4, NAMES_SIZE + settings_size);

    for (uint32_t i = 0; ob_mmd_record(in, "soft body", i, count); i++) {
        ob_mmd_lose(pmx->file, OB_MMD_SOFT_BODIES, ob_pmx_name(pmx));
        ob_mmd_skip(in, settings_size);
        ob_mmd_skip(in, ob_mmd_count(in, 4, anchor_size) * anchor_size);
        ob_mmd_skip(in, ob_mmd_count(in, 4, pmx->widths.vertex) * pmx->widths.vertex); // pins
    }
}

static void parse(ob_mmd_file *file)
{
    reader pmx = {.file = file, .in = &file->in};

    read_header(&pmx);
    ob_pmx_read_vertices(&pmx);
    ob_mmd_read_triangles(file, pmx.widths.vertex);
    ob_pmx_read_textures(&pmx);
    ob_pmx_read_materials(&pmx);
    ob_pmx_read_bones(&pmx);
    ob_pmx_read_morphs(&pmx);
    skip_panels(&pmx);
    read_physics(&pmx);
    if (pmx.has_soft_bodies && !ob_mmd_at_end(pmx.in)) {
        skip_soft_bodies(&pmx);
    }
}

bool ob_pmx_read(ob_import *import, ob_error *error)
{
    return ob_mmd_read(import, parse, error);
}
