// PMX's header sets the encoding of its text and the width of each kind of index. No section states
// its size, so even what is dropped has to be walked through.
#include "formats/mmd/mmd.h"

#include "base/text.h"
#include "formats/mmd/file.h"
#include "formats/paths.h"

#include <string.h>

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
    SETTING_COUNT = 8,
    NAMES_SIZE = 8, // the least that a record with a name takes
};

enum weight_kind {
    BDEF1,
    BDEF2,
    BDEF4,
    SDEF,
    QDEF
};

enum material_flag {
    DOUBLE_SIDED = 0x01,
    POINTS_OR_LINES = 0xC0,
};

enum bone_flag {
    TIP_IS_A_BONE = 0x0001,
    HAS_IK = 0x0020,
    INHERITS = 0x0300,
    HAS_FIXED_AXIS = 0x0400,
    HAS_LOCAL_AXES = 0x0800,
    HAS_OUTSIDE_PARENT = 0x2000,
};

enum morph_kind {
    GROUP_MORPH,
    VERTEX_MORPH,
    BONE_MORPH,
    FIRST_UV_MORPH,
    LAST_UV_MORPH = 7,
    MATERIAL_MORPH,
    FLIP_MORPH,
    IMPULSE_MORPH,
};

#define FLOATS(count) ((count) * sizeof(float))

// A version follows, as a float, and tells the file from a note that starts with these letters.
bool ob_is_pmx(const char *bytes, size_t size)
{
    return size >= 4 && memcmp(bytes, "PMX ", 4) == 0 &&
           (size < 9 || (uint8_t)bytes[6] < ' ' || bytes[8] == SETTING_COUNT);
}

static const char *read_text(reader *pmx, size_t limit)
{
    return ob_mmd_text(pmx->in, ob_mmd_count(pmx->in, 4, 1), pmx->encoding, limit);
}

static void skip_text(reader *pmx)
{
    ob_mmd_skip(pmx->in, ob_mmd_count(pmx->in, 4, 1));
}

// Motions address the Japanese name, so the English one only stands in.
static const char *read_name(reader *pmx)
{
    const char *name = read_text(pmx, OB_NAME_LIMIT);

    if (name[0] == '\0') {
        return read_text(pmx, OB_NAME_LIMIT);
    }
    skip_text(pmx);
    return name;
}

static uint32_t read_byte(reader *pmx, const char *what, uint32_t highest)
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
    pmx->encoding = read_byte(pmx, "the encoding", 1) == 0 ? OB_MMD_UTF16 : OB_MMD_UTF8;
    pmx->extra_uvs = read_byte(pmx, "the number of extra UVs", 4);
    pmx->widths.vertex = read_width(in);
    pmx->widths.texture = read_width(in);
    pmx->widths.material = read_width(in);
    pmx->widths.bone = read_width(in);
    pmx->widths.morph = read_width(in);
    pmx->widths.body = read_width(in);
    ob_mmd_skip(in, settings - SETTING_COUNT);

    // The name and the comment, in two languages.
    for (int i = 0; i < 4; i++) {
        skip_text(pmx);
    }
}

static void read_weights(reader *pmx, ob_mmd_vertex *vertex)
{
    static const int counts[] = {[BDEF1] = 1, [BDEF2] = 2, [BDEF4] = 4, [SDEF] = 2, [QDEF] = 4};
    uint32_t kind = read_byte(pmx, "its kind of weights", QDEF);

    for (int i = 0; i < counts[kind]; i++) {
        vertex->bones[i] = ob_mmd_index(pmx->in, pmx->widths.bone);
    }
    if (counts[kind] == 4) {
        for (int i = 0; i < 4; i++) {
            vertex->weights[i] = ob_mmd_number(pmx->in);
        }
    } else {
        vertex->weights[0] = kind == BDEF1 ? 1 : ob_mmd_number(pmx->in);
        vertex->weights[1] = 1 - vertex->weights[0];
    }
    if (kind == SDEF || kind == QDEF) {
        ob_mmd_lose(pmx->file, OB_MMD_SPHERICAL_WEIGHTS, "");
    }
    ob_mmd_skip(pmx->in, kind == SDEF ? FLOATS(9) : 0);
}

static void read_vertices(reader *pmx)
{
    ob_mmd_file *file = pmx->file;

    ob_mmd_start_vertices(file, FLOATS(9) + 2);
    for (uint32_t i = 0; ob_mmd_record(pmx->in, "vertex", i, file->vertex_count); i++) {
        ob_mmd_read_vertex(file, &file->vertices[i]);
        ob_mmd_skip(pmx->in, FLOATS(4 * pmx->extra_uvs));
        read_weights(pmx, &file->vertices[i]);
        ob_mmd_skip(pmx->in, FLOATS(1)); // the width of its outline
    }
}

static void read_textures(reader *pmx)
{
    pmx->texture_count = ob_mmd_list(pmx->in, "the textures", 4, 4);
    pmx->textures = OB_MMD_NEW(pmx->in, const char *, pmx->texture_count);
    for (uint32_t i = 0; ob_mmd_record(pmx->in, "texture", i, pmx->texture_count); i++) {
        pmx->textures[i] = read_text(pmx, OB_PATH_SIZE);
    }
}

static void read_material(reader *pmx, ob_mmd_material *material)
{
    ob_mmd_cursor *in = pmx->in;

    material->place = in->place;
    material->name = read_name(pmx);
    material->color = ob_mmd_loose_vector(in);
    material->opacity = ob_mmd_loose_number(in);
    ob_mmd_skip(in, FLOATS(7)); // highlight and ambient

    uint32_t flags = ob_mmd_unsigned(in, 1);
    material->double_sided = (flags & DOUBLE_SIDED) != 0;
    if ((flags & POINTS_OR_LINES) != 0) {
        ob_mmd_lose(pmx->file, OB_MMD_LINES, material->name);
    }
    ob_mmd_skip(in, FLOATS(5)); // outline

    uint32_t texture = ob_mmd_index(in, pmx->widths.texture);
    material->texture = texture < pmx->texture_count ? pmx->textures[texture] : "";
    if (texture != OB_NONE && texture >= pmx->texture_count) {
        ob_import_warn(in->import, "The material \"%s\" has texture %u, which the file lacks.",
                       material->name, texture);
    }
    ob_mmd_skip(in, pmx->widths.texture + 1); // sphere map

    bool shared_toon = ob_mmd_unsigned(in, 1) != 0;
    ob_mmd_skip(in, shared_toon ? 1 : pmx->widths.texture);
    skip_text(pmx);
    material->corner_count = ob_mmd_unsigned(in, 4);
}

static void read_materials(reader *pmx)
{
    ob_mmd_file *file = pmx->file;

    file->material_count = ob_mmd_list(pmx->in, "the materials", 4, NAMES_SIZE + FLOATS(16));
    file->materials = OB_MMD_NEW(pmx->in, ob_mmd_material, file->material_count);
    for (uint32_t i = 0; ob_mmd_record(pmx->in, "material", i, file->material_count); i++) {
        read_material(pmx, &file->materials[i]);
    }
}

static void skip_chain(reader *pmx)
{
    ob_mmd_skip(pmx->in, pmx->widths.bone + 4 + FLOATS(1)); // its end, and how it is solved

    uint32_t links = ob_mmd_count(pmx->in, 4, pmx->widths.bone + 1);
    for (uint32_t i = 0; i < links && !pmx->in->failed; i++) {
        ob_mmd_skip(pmx->in, pmx->widths.bone);

        bool limited = ob_mmd_unsigned(pmx->in, 1) != 0;
        ob_mmd_skip(pmx->in, limited ? FLOATS(6) : 0);
    }
}

static void read_bone(reader *pmx, ob_mmd_bone *bone)
{
    ob_mmd_cursor *in = pmx->in;

    bone->place = in->place;
    bone->name = read_name(pmx);
    bone->position = ob_mmd_position(in);
    bone->parent = ob_mmd_optional(pmx->file, pmx->widths.bone, "bone", pmx->file->bone_count);
    ob_mmd_skip(in, 4); // its turn in the order of solving

    uint32_t flags = ob_mmd_unsigned(in, 2);
    ob_mmd_skip(in, (flags & TIP_IS_A_BONE) != 0 ? pmx->widths.bone : FLOATS(3));
    if ((flags & INHERITS) != 0) {
        ob_mmd_lose(pmx->file, OB_MMD_INHERITANCE, bone->name);
        ob_mmd_skip(in, pmx->widths.bone + FLOATS(1));
    }
    ob_mmd_skip(in, (flags & HAS_FIXED_AXIS) != 0 ? FLOATS(3) : 0);
    ob_mmd_skip(in, (flags & HAS_LOCAL_AXES) != 0 ? FLOATS(6) : 0);
    ob_mmd_skip(in, (flags & HAS_OUTSIDE_PARENT) != 0 ? 4 : 0);
    if ((flags & HAS_IK) != 0) {
        ob_mmd_lose(pmx->file, OB_MMD_IK, bone->name);
        skip_chain(pmx);
    }
}

static void read_bones(reader *pmx)
{
    ob_mmd_file *file = pmx->file;

    file->bone_count = ob_mmd_list(pmx->in, "the bones", 4, NAMES_SIZE + FLOATS(5));
    file->bones = OB_MMD_NEW(pmx->in, ob_mmd_bone, file->bone_count);
    for (uint32_t i = 0; ob_mmd_record(pmx->in, "bone", i, file->bone_count); i++) {
        read_bone(pmx, &file->bones[i]);
    }
}

static void read_offsets(reader *pmx, ob_mmd_morph *morph)
{
    morph->offset_count = ob_mmd_count(pmx->in, 4, pmx->widths.vertex + FLOATS(3));
    morph->offsets = OB_MMD_NEW(pmx->in, ob_mmd_offset, morph->offset_count);
    for (uint32_t i = 0; i < morph->offset_count && !pmx->in->failed; i++) {
        morph->offsets[i].vertex =
            ob_mmd_reference(pmx->file, pmx->widths.vertex, "vertex", pmx->file->vertex_count);
        morph->offsets[i].offset = ob_mmd_position(pmx->in);
    }
}

static void read_members(reader *pmx, ob_mmd_morph *morph)
{
    morph->member_count = ob_mmd_count(pmx->in, 4, pmx->widths.morph + FLOATS(1));
    morph->members = OB_MMD_NEW(pmx->in, ob_mmd_member, morph->member_count);
    for (uint32_t i = 0; i < morph->member_count && !pmx->in->failed; i++) {
        morph->members[i].morph =
            ob_mmd_optional(pmx->file, pmx->widths.morph, "morph", pmx->file->morph_count);
        morph->members[i].share = ob_mmd_number(pmx->in);
    }
}

static void skip_morph(reader *pmx, const ob_mmd_morph *morph, ob_mmd_loss loss, size_t item_size)
{
    ob_mmd_lose(pmx->file, loss, morph->name);
    ob_mmd_skip(pmx->in, ob_mmd_count(pmx->in, 4, item_size) * item_size);
}

static void read_morph(reader *pmx, ob_mmd_morph *morph)
{
    morph->name = read_name(pmx);
    ob_mmd_skip(pmx->in, 1); // its panel

    switch (read_byte(pmx, "its kind", IMPULSE_MORPH)) {
    case GROUP_MORPH:
        read_members(pmx, morph);
        break;
    case VERTEX_MORPH:
        read_offsets(pmx, morph);
        break;
    case BONE_MORPH:
        skip_morph(pmx, morph, OB_MMD_BONE_MORPHS, pmx->widths.bone + FLOATS(7));
        break;
    case MATERIAL_MORPH:
        skip_morph(pmx, morph, OB_MMD_MATERIAL_MORPHS, pmx->widths.material + 1 + FLOATS(28));
        break;
    case FLIP_MORPH:
        skip_morph(pmx, morph, OB_MMD_SWITCH_MORPHS, pmx->widths.morph + FLOATS(1));
        break;
    case IMPULSE_MORPH:
        skip_morph(pmx, morph, OB_MMD_SWITCH_MORPHS, pmx->widths.body + 1 + FLOATS(6));
        break;
    default:
        skip_morph(pmx, morph, OB_MMD_UV_MORPHS, pmx->widths.vertex + FLOATS(4));
        break;
    }
}

static void read_morphs(reader *pmx)
{
    ob_mmd_file *file = pmx->file;

    file->morph_count = ob_mmd_list(pmx->in, "the morphs", 4, NAMES_SIZE + 6);
    file->morphs = OB_MMD_NEW(pmx->in, ob_mmd_morph, file->morph_count);
    for (uint32_t i = 0; ob_mmd_record(pmx->in, "morph", i, file->morph_count); i++) {
        read_morph(pmx, &file->morphs[i]);
    }
}

static void skip_panels(reader *pmx)
{
    ob_mmd_cursor *in = pmx->in;
    uint32_t count = ob_mmd_list(in, "the display panels", 4, NAMES_SIZE + 5);

    for (uint32_t i = 0; ob_mmd_record(in, "display panel", i, count); i++) {
        skip_text(pmx);
        skip_text(pmx);
        ob_mmd_skip(in, 1);
        for (uint32_t left = ob_mmd_count(in, 4, 2); left > 0 && !in->failed; left--) {
            bool is_morph = read_byte(pmx, "the kind of an item", 1) == 1;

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
        file->bodies[i].name = read_name(pmx);
        ob_mmd_read_body(file, pmx->widths.bone, &file->bodies[i]);
    }

    file->hinge_count = ob_mmd_list(pmx->in, "the joints", 4, NAMES_SIZE + FLOATS(24));
    file->hinges = OB_MMD_NEW(pmx->in, ob_model_hinge, file->hinge_count);
    for (uint32_t i = 0; ob_mmd_record(pmx->in, "joint", i, file->hinge_count); i++) {
        ob_model_hinge *hinge = &file->hinges[i];

        hinge->name = read_name(pmx);

        uint32_t kind = read_byte(pmx, "its kind", LAST_HINGE);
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
        ob_mmd_lose(pmx->file, OB_MMD_SOFT_BODIES, read_name(pmx));
        ob_mmd_skip(in, settings_size);
        ob_mmd_skip(in, ob_mmd_count(in, 4, anchor_size) * anchor_size);
        ob_mmd_skip(in, ob_mmd_count(in, 4, pmx->widths.vertex) * pmx->widths.vertex); // pins
    }
}

static void parse(ob_mmd_file *file)
{
    reader pmx = {.file = file, .in = &file->in};

    read_header(&pmx);
    read_vertices(&pmx);
    ob_mmd_read_triangles(file, pmx.widths.vertex);
    read_textures(&pmx);
    read_materials(&pmx);
    read_bones(&pmx);
    read_morphs(&pmx);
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
