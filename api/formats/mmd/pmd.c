// PMD has records of fixed sizes and names in Shift-JIS. It grew by sections being added at its
// end, so a file may stop before any of those.
#include "formats/mmd/mmd.h"

#include "base/text.h"
#include "formats/mmd/file.h"
#include "import/words.h"

#include <string.h>

// In bytes.
enum {
    NAME_SIZE = 20,
    COMMENT_SIZE = 256,
    VERTEX_SIZE = 38,
    MATERIAL_SIZE = 70,
    BONE_SIZE = 39,
    CHAIN_SIZE = 11,
    MORPH_SIZE = 25,
    OFFSET_SIZE = 16,
    PANEL_NAME_SIZE = 50,
    TOON_NAMES_SIZE = 10 * 100,
    BODY_SIZE = 83,
    HINGE_SIZE = 124,
};

enum {
    BONE_TURNS_WITH_ANOTHER = 5,
    BONE_TURNS_BY_A_SHARE = 9,
};

// The version follows, as the float 1.
bool ob_is_pmd(const char *bytes, size_t size)
{
    return size >= 3 && memcmp(bytes, "Pmd", 3) == 0 && (size == 3 || bytes[3] == '\0');
}

static const char *read_name(ob_mmd_cursor *in)
{
    return ob_mmd_text(in, NAME_SIZE, OB_MMD_SHIFT_JIS, OB_NAME_LIMIT);
}

static void read_vertices(ob_mmd_file *file)
{
    ob_mmd_cursor *in = &file->in;

    ob_mmd_start_vertices(file, VERTEX_SIZE);
    for (uint32_t i = 0; ob_mmd_record(in, "vertex", i, file->vertex_count); i++) {
        ob_mmd_vertex *vertex = &file->vertices[i];

        ob_mmd_read_vertex(file, vertex);
        vertex->bones[0] = ob_mmd_index(in, 2);
        vertex->bones[1] = ob_mmd_index(in, 2);
        vertex->weights[0] = ob_min((float)ob_mmd_unsigned(in, 1) / 100, 1);
        vertex->weights[1] = 1 - vertex->weights[0];
        ob_mmd_skip(in, 1); // whether it is outlined
    }
}

static bool is_sphere_map(const char *name, size_t length)
{
    ob_word ending = {name + (length > 4 ? length - 4 : 0), name + length};

    return ob_word_is(ending, ".sph") || ob_word_is(ending, ".spa");
}

// The field holds a texture, a sphere map, or both with a '*' between them.
static const char *read_texture(ob_mmd_cursor *in)
{
    const char *name = read_name(in);
    size_t length = strcspn(name, "*");

    if (is_sphere_map(name, length) && name[length] == '*') {
        name += length + 1;
        length = strlen(name);
    }

    char *texture = is_sphere_map(name, length) ? NULL : OB_MMD_NEW(in, char, length + 1);

    return texture != NULL ? memcpy(texture, name, length) : "";
}

static void read_materials(ob_mmd_file *file)
{
    ob_mmd_cursor *in = &file->in;

    file->material_count = ob_mmd_list(in, "the materials", 4, MATERIAL_SIZE);
    file->materials = OB_MMD_NEW(in, ob_mmd_material, file->material_count);
    for (uint32_t i = 0; ob_mmd_record(in, "material", i, file->material_count); i++) {
        ob_mmd_material *material = &file->materials[i];

        material->place = in->place;
        material->name = "";
        material->color = ob_mmd_loose_vector(in);
        material->opacity = ob_mmd_loose_number(in);
        material->double_sided = material->opacity < 1; // PMD has no other way to ask for it
        ob_mmd_skip(in, 7 * sizeof(float) + 2);         // highlight, ambient, toon and outline
        material->corner_count = ob_mmd_unsigned(in, 4);
        material->texture = read_texture(in);
    }
}

static void read_bones(ob_mmd_file *file)
{
    ob_mmd_cursor *in = &file->in;

    file->bone_count = ob_mmd_list(in, "the bones", 2, BONE_SIZE);
    file->bones = OB_MMD_NEW(in, ob_mmd_bone, file->bone_count);
    for (uint32_t i = 0; ob_mmd_record(in, "bone", i, file->bone_count); i++) {
        ob_mmd_bone *bone = &file->bones[i];

        bone->place = in->place;
        bone->name = read_name(in);
        bone->parent = ob_mmd_optional(file, 2, "bone", file->bone_count);
        ob_mmd_skip(in, 2); // its tip

        uint32_t kind = ob_mmd_unsigned(in, 1);
        if (kind == BONE_TURNS_WITH_ANOTHER || kind == BONE_TURNS_BY_A_SHARE) {
            ob_mmd_lose(file, OB_MMD_INHERITANCE, bone->name);
        }
        ob_mmd_skip(in, 2); // the bone that drives it
        bone->position = ob_mmd_position(in);
    }
}

static void skip_chains(ob_mmd_file *file)
{
    ob_mmd_cursor *in = &file->in;
    uint32_t count = ob_mmd_list(in, "the IK chains", 2, CHAIN_SIZE);

    for (uint32_t i = 0; ob_mmd_record(in, "IK chain", i, count); i++) {
        uint32_t bone = ob_mmd_unsigned(in, 2);

        ob_mmd_lose(file, OB_MMD_IK, bone < file->bone_count ? file->bones[bone].name : "");
        ob_mmd_skip(in, 2); // its end

        uint32_t links = ob_mmd_unsigned(in, 1);
        ob_mmd_skip(in, 2 + sizeof(float) + 2 * links);
    }
}

static void read_morph(ob_mmd_file *file, const ob_mmd_morph *base, ob_mmd_morph *morph)
{
    ob_mmd_cursor *in = &file->in;
    const char *kind = base != NULL ? "base vertex" : "vertex";
    uint32_t range = base != NULL ? base->offset_count : file->vertex_count;

    morph->name = read_name(in);
    morph->offset_count = ob_mmd_count(in, 4, OFFSET_SIZE);
    morph->offsets = OB_MMD_NEW(in, ob_mmd_offset, morph->offset_count);
    ob_mmd_skip(in, 1); // its panel
    for (uint32_t i = 0; i < morph->offset_count && !in->failed; i++) {
        uint32_t index = ob_mmd_reference(file, 4, kind, range);

        morph->offsets[i].vertex =
            base != NULL && !in->failed ? base->offsets[index].vertex : index;
        morph->offsets[i].offset = ob_mmd_position(in);
    }
}

// The first is no morph, but the list of vertices that the others index.
static void read_morphs(ob_mmd_file *file)
{
    ob_mmd_cursor *in = &file->in;
    uint32_t count = ob_mmd_list(in, "the morphs", 2, MORPH_SIZE);
    ob_mmd_morph *morphs = OB_MMD_NEW(in, ob_mmd_morph, count);

    for (uint32_t i = 0; ob_mmd_record(in, "morph", i, count); i++) {
        read_morph(file, i > 0 ? morphs : NULL, &morphs[i]);
    }
    if (count > 0 && !in->failed) {
        file->morphs = morphs + 1;
        file->morph_count = count - 1;
    }
}

static uint32_t skip_list(ob_mmd_cursor *in, const char *name, size_t width, size_t size)
{
    uint32_t count = ob_mmd_list(in, name, width, size);

    ob_mmd_skip(in, count * size);
    return count;
}

// What only the editor shows.
static void skip_labels(ob_mmd_file *file)
{
    ob_mmd_cursor *in = &file->in;

    skip_list(in, "the morph panel", 1, 2);

    uint32_t panels = skip_list(in, "the names of the bone panels", 1, PANEL_NAME_SIZE);

    skip_list(in, "the bone panels", 4, 3);
    ob_mmd_section(in, "the English names");
    if (!ob_mmd_at_end(in) && ob_mmd_unsigned(in, 1) != 0) {
        ob_mmd_skip(in, COMMENT_SIZE + (1 + file->bone_count + file->morph_count) * NAME_SIZE +
                            panels * PANEL_NAME_SIZE);
    }
    ob_mmd_section(in, "the toon textures");
    ob_mmd_skip(in, ob_mmd_at_end(in) ? 0 : TOON_NAMES_SIZE);
}

static void read_physics(ob_mmd_file *file)
{
    ob_mmd_cursor *in = &file->in;

    file->body_count = ob_mmd_list(in, "the rigid bodies", 4, BODY_SIZE);
    file->bodies = OB_MMD_NEW(in, ob_model_body, file->body_count);
    for (uint32_t i = 0; ob_mmd_record(in, "rigid body", i, file->body_count); i++) {
        ob_model_body *body = &file->bodies[i];

        body->name = read_name(in);
        ob_mmd_read_body(file, 2, body);

        // It is placed from its bone, or from the first if it has none.
        uint32_t bone = body->joint != OB_NONE ? body->joint : 0;
        if (bone < file->bone_count) {
            body->position = ob_add(body->position, file->bones[bone].position);
        }
    }

    file->hinge_count = ob_mmd_list(in, "the joints", 4, HINGE_SIZE);
    file->hinges = OB_MMD_NEW(in, ob_model_hinge, file->hinge_count);
    for (uint32_t i = 0; ob_mmd_record(in, "joint", i, file->hinge_count); i++) {
        file->hinges[i].name = read_name(in);
        ob_mmd_read_hinge(file, 4, &file->hinges[i]);
    }
}

static void parse(ob_mmd_file *file)
{
    ob_mmd_skip(&file->in, strlen("Pmd") + sizeof(float) + NAME_SIZE + COMMENT_SIZE);
    read_vertices(file);
    ob_mmd_read_triangles(file, 2);
    read_materials(file);
    read_bones(file);
    skip_chains(file);
    read_morphs(file);
    skip_labels(file);
    if (!ob_mmd_at_end(&file->in)) {
        read_physics(file);
    }
}

bool ob_pmd_read(ob_import *import, ob_error *error)
{
    return ob_mmd_read(import, parse, error);
}
