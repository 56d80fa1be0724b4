#include "formats/obj/reader.h"

#include "base/hash.h"
#include "base/text.h"
#include "formats/images/image.h"
#include "model/builtin/builtin.h"

bool ob_obj_read_group(reader *obj)
{
    obj->group = ob_words_rest(&obj->words);
    obj->part_chosen = false;
    return true;
}

bool ob_obj_read_material(reader *obj)
{
    obj->material = ob_words_rest(&obj->words);
    obj->part_chosen = false;
    return true;
}

// NULL if the present material has no definition.
static const ob_obj_material *find_definition(reader *obj)
{
    if (obj->material.start == obj->material.end || !obj->library.any_read) {
        return NULL;
    }

    const ob_obj_material *defined = ob_obj_library_find(&obj->library, obj->material);

    if (defined == NULL && !obj->library.any_missing) {
        note(obj, UNDEFINED_MATERIALS);
    }
    return defined;
}

static bool make_material(reader *obj, const ob_obj_material *defined, ob_material *material)
{
    bool has_color = defined != NULL && defined->has_color;

    *material = defined != NULL ? defined->material : ob_plain_material;
    if (defined != NULL && defined->texture != NULL) {
        if (!ob_image_from_path(obj->import, defined->texture, &material->texture, obj->error)) {
            return false;
        }

        // Maya writes black for a colour that a texture replaces.
        has_color = has_color && !ob_vec3_equal(material->color, OB_ZERO);
    }
    if (!has_color) {
        bool is_painted = material->texture != NULL || obj->brightest > 0;

        material->color = is_painted ? OB_WHITE : ob_plain_material.color;
    }
    if (material->texture == NULL || !material->texture->has_alpha) {
        material->alpha = OB_ALPHA_IGNORED;
    }
    material->double_sided = true; // OBJ does not say, and modellers show both sides
    return true;
}

static bool add_part(reader *obj, ob_word word)
{
    const ob_obj_material *defined = find_definition(obj);
    size_t length = (size_t)(word.end - word.start);
    ob_material material;
    char *name =
        ob_arena_format(obj->import->asset->arena, "%.*s",
                        (int)(length < OB_NAME_LIMIT ? length : OB_NAME_LIMIT), word.start);

    if (name == NULL || obj->library.names.items.failed) {
        return ob_fail_memory(obj->error);
    }
    if (!make_material(obj, defined, &material)) {
        return false;
    }
    ob_utf8_repair(name);
    material.name = name[0] != '\0' ? name : material.name;
    obj->part_materials[ob_builder_add_part(&obj->builder, &material)] = defined;
    return true;
}

// A part is named after its material, or else its group or object.
bool ob_obj_choose_part(reader *obj)
{
    ob_word word = obj->material.end > obj->material.start ? obj->material : obj->group;
    uint64_t hash = ob_hash_bytes(OB_HASH_START, word.start, (size_t)(word.end - word.start));
    size_t known = OB_BUFFER_COUNT(&obj->parts.items, uint64_t);
    uint32_t part = ob_pool_add(&obj->parts, &hash, sizeof hash);

    obj->part_chosen = true;
    if (part == OB_NONE) {
        return ob_fail_memory(obj->error);
    }
    if (part >= OB_OBJ_PART_LIMIT) {
        note(obj, MANY_PARTS);
        obj->builder.part = OB_OBJ_PART_LIMIT - 1;
        return true;
    }
    if (part < known) {
        obj->builder.part = part;
        return true;
    }
    return add_part(obj, word);
}
