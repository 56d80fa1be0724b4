// PMX's vertices, textures and materials.
#include "formats/mmd/pmx_reader.h"

#include "import/paths.h"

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

static void read_weights(reader *pmx, ob_mmd_vertex *vertex)
{
    static const int counts[] = {[BDEF1] = 1, [BDEF2] = 2, [BDEF4] = 4, [SDEF] = 2, [QDEF] = 4};
    uint32_t kind = ob_pmx_byte(pmx, "its kind of weights", QDEF);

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

void ob_pmx_read_vertices(reader *pmx)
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

void ob_pmx_read_textures(reader *pmx)
{
    pmx->texture_count = ob_mmd_list(pmx->in, "the textures", 4, 4);
    pmx->textures = OB_MMD_NEW(pmx->in, const char *, pmx->texture_count);
    for (uint32_t i = 0; ob_mmd_record(pmx->in, "texture", i, pmx->texture_count); i++) {
        pmx->textures[i] = ob_pmx_text(pmx, OB_PATH_SIZE);
    }
}

static void read_material(reader *pmx, ob_mmd_material *material)
{
    ob_mmd_cursor *in = pmx->in;

    material->place = in->place;
    material->name = ob_pmx_name(pmx);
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
    ob_pmx_skip_text(pmx);
    material->corner_count = ob_mmd_unsigned(in, 4);
}

void ob_pmx_read_materials(reader *pmx)
{
    ob_mmd_file *file = pmx->file;

    file->material_count = ob_mmd_list(pmx->in, "the materials", 4, NAMES_SIZE + FLOATS(16));
    file->materials = OB_MMD_NEW(pmx->in, ob_mmd_material, file->material_count);
    for (uint32_t i = 0; ob_mmd_record(pmx->in, "material", i, file->material_count); i++) {
        read_material(pmx, &file->materials[i]);
    }
}
