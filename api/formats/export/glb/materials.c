// Part n has material n.
#include "formats/export/glb/file.h"
#include "formats/export/surface.h"

static void write_alpha(ob_writer *json, const ob_material *material)
{
    ob_alpha alpha = material->texture != NULL ? material->alpha : OB_ALPHA_IGNORED;

    if (material->opacity < 1 || alpha == OB_ALPHA_BLENDS) {
        ob_write_text(json, "alphaMode", "BLEND");
    } else if (alpha == OB_ALPHA_CUTS) {
        ob_write_text(json, "alphaMode", "MASK");
        ob_write_float(json, "alphaCutoff", ob_max(material->cutoff, 0));
    } else {
        ob_write_text(json, "alphaMode", "OPAQUE");
    }
}

static void write_material(ob_writer *json, const ob_material *material, uint32_t texture)
{
    ob_vec3 color = material->color;

    ob_write_object(json, NULL);
    ob_write_text(json, "name", material->name);
    ob_write_object(json, "pbrMetallicRoughness");
    ob_write_quat(json, "baseColorFactor", (ob_quat){color.x, color.y, color.z, material->opacity});
    if (material->texture != NULL) {
        ob_write_object(json, "baseColorTexture");
        ob_write_integer(json, "index", texture);
        ob_write_object_end(json);
    }
    ob_write_float(json, "metallicFactor", material->metallic);
    ob_write_float(json, "roughnessFactor", material->roughness);
    ob_write_object_end(json);
    ob_write_vec3(json, "emissiveFactor", material->emissive);
    write_alpha(json, material);
    ob_write_bool(json, "doubleSided", material->double_sided);
    if (material->unlit) {
        ob_write_raw(json, "extensions", "{\"KHR_materials_unlit\":{}}");
    }
    ob_write_object_end(json);
}

// One for each pair of ways to wrap.
static void write_samplers(ob_writer *json)
{
    static const int codes[] = {
        [OB_WRAP_REPEAT] = 10497, [OB_WRAP_CLAMP] = 33071, [OB_WRAP_MIRROR] = 33648};

    ob_write_array(json, "samplers");
    for (int i = 0; i < 9; i++) {
        ob_write_object(json, NULL);
        ob_write_integer(json, "wrapS", codes[i / 3]);
        ob_write_integer(json, "wrapT", codes[i % 3]);
        ob_write_object_end(json);
    }
    ob_write_array_end(json);
}

static void add_images(ob_glb *file, const ob_images *images)
{
    ob_writer *json = &file->json;

    ob_write_array(json, "images");
    for (uint32_t i = 0; i < images->count; i++) {
        const ob_image *image = images->list[i];

        ob_buffer_append(file->out, image->bytes, image->size);
        ob_write_object(json, NULL);
        ob_write_text(json, "name", image->name != NULL ? image->name : "");
        ob_write_text(json, "mimeType", image->media_type);
        ob_write_integer(json, "bufferView", ob_glb_view(file, 0));
        ob_write_object_end(json);
    }
    ob_write_array_end(json);
}

static void write_textures(ob_writer *json, const ob_model *model, const ob_images *images)
{
    ob_write_array(json, "textures");
    for (uint32_t i = 0; i < model->part_count; i++) {
        const ob_material *material = &model->parts[i].material;

        if (material->texture != NULL) {
            ob_write_object(json, NULL);
            ob_write_integer(json, "source", images->of_part[i]);
            ob_write_integer(json, "sampler", 3 * material->wrap[0] + material->wrap[1]);
            ob_write_object_end(json);
        }
    }
    ob_write_array_end(json);
}

bool ob_glb_add_materials(ob_glb *file, ob_error *error)
{
    const ob_model *model = file->model;
    uint32_t textures = 0;
    bool unlit = false;
    ob_images images;

    if (model->part_count == 0) {
        return true;
    }
    if (!ob_images_find(&images, model, file->scratch)) {
        return ob_fail_memory(error);
    }

    ob_write_array(&file->json, "materials");
    for (uint32_t i = 0; i < model->part_count; i++) {
        const ob_material *material = &model->parts[i].material;

        write_material(&file->json, material, textures);
        textures += material->texture != NULL;
        unlit = unlit || material->unlit;
    }
    ob_write_array_end(&file->json);

    if (unlit) {
        ob_write_raw(&file->json, "extensionsUsed", "[\"KHR_materials_unlit\"]");
    }
    if (textures > 0) {
        write_textures(&file->json, model, &images);
        write_samplers(&file->json);
        add_images(file, &images);
    }
    return true;
}
