// Materials, as far as their base colour, and the textures that it needs.
#include "formats/gltf/reader.h"

#include "formats/images/image.h"

#include <string.h>

enum {
    CLAMP_TO_EDGE = 33071,
    MIRRORED_REPEAT = 33648
};

static float fraction(float value)
{
    return ob_clamp(value, 0, 1);
}

static ob_vec3 color_of(const float *values, float strength)
{
    return ob_vec3_min(ob_vec3_max(ob_scale(ob_gltf_vec3(values), strength), OB_ZERO), OB_WHITE);
}

static void load_image(ob_gltf *file, const ob_gltf_entry *entry, const ob_image **image)
{
    const char *uri = ob_gltf_text(file, entry->json, "uri", "");
    const char *name = ob_gltf_name(file, ob_gltf_member(file, entry->json, "name"), "image",
                                    ob_gltf_index(&file->images, entry));
    const ob_gltf_view *view =
        ob_gltf_read_view(file, ob_gltf_member(file, entry->json, "bufferView"));
    const ob_gltf_bytes *bytes = view != NULL ? &view->bytes : NULL;
    ob_error error;
    bool ok = true;

    if (bytes == NULL && ob_gltf_is_data_uri(uri)) {
        bytes = ob_gltf_load(file, ob_gltf_member(file, entry->json, "uri"));
    }
    if (file->failed) {
        return;
    }

    if (bytes != NULL) {
        ok = ob_image_from_bytes(file->import, name, bytes->data, bytes->size, image, &error);
    } else if (uri[0] != '\0') {
        ok = ob_image_from_path(file->import, ob_gltf_path(file, uri), image, &error);
    } else {
        ob_import_warn(file->import, "The texture \"%s\" has no data.", name);
    }
    ob_gltf_adopt(file, ok, &error);
}

// NULL if it cannot be used.
static const ob_image *read_image(ob_gltf *file, const cJSON *index)
{
    ob_gltf_entry *entry = ob_gltf_find(file, &file->images, index);

    if (entry == NULL) {
        return NULL;
    }
    if (entry->made == NULL) {
        const ob_image **image = OB_GLTF_NEW(file, const ob_image *, 1);

        if (image == NULL) {
            return NULL;
        }
        load_image(file, entry, image);
        entry->made = image;
    }
    return *(const ob_image *const *)entry->made;
}

static ob_wrap read_wrap(ob_gltf *file, const ob_gltf_entry *sampler, const char *key)
{
    uint32_t code = sampler != NULL ? ob_gltf_whole(file, sampler->json, key, 0) : 0;

    return code == CLAMP_TO_EDGE     ? OB_WRAP_CLAMP
           : code == MIRRORED_REPEAT ? OB_WRAP_MIRROR
                                     : OB_WRAP_REPEAT;
}

static void read_texture(ob_gltf *file, const cJSON *use, ob_material *material)
{
    const ob_gltf_entry *texture =
        ob_gltf_find(file, &file->textures, ob_gltf_member(file, use, "index"));

    if (texture == NULL) {
        return;
    }

    const cJSON *source = ob_gltf_member(file, texture->json, "source");
    const ob_gltf_entry *sampler =
        ob_gltf_find(file, &file->samplers, ob_gltf_member(file, texture->json, "sampler"));

    if (source == NULL) {
        ob_import_warn(file->import, "The texture of \"%s\" has no PNG or JPEG image.",
                       material->name);
    }
    material->texture = read_image(file, source);
    material->wrap[0] = read_wrap(file, sampler, "wrapS");
    material->wrap[1] = read_wrap(file, sampler, "wrapT");
}

static void read_mapping(ob_gltf *file, const cJSON *use, ob_gltf_material *made)
{
    const cJSON *transform = ob_gltf_extension(file, use, "KHR_texture_transform");
    float offset[2] = {0, 0};
    float scale[2] = {1, 1};
    double angle = ob_gltf_number(file, transform, "rotation", 0);

    ob_gltf_numbers(file, transform, "offset", offset, 2);
    ob_gltf_numbers(file, transform, "scale", scale, 2);

    // Anticlockwise as the image is seen, where v runs down.
    ob_quat turn = ob_quat_about(OB_AXIS_Z, -angle);
    ob_vec3 u = ob_rotate(turn, (ob_vec3){scale[0], 0, 0});
    ob_vec3 v = ob_rotate(turn, (ob_vec3){0, scale[1], 0});

    memcpy(made->uv_matrix, (float[2][3]){{u.x, v.x, offset[0]}, {u.y, v.y, offset[1]}},
           sizeof made->uv_matrix);
    made->uv_set =
        ob_gltf_whole(file, transform, "texCoord", ob_gltf_whole(file, use, "texCoord", 0));
}

static void read_alpha(ob_gltf *file, const cJSON *json, float alpha, ob_material *material)
{
    const char *mode = ob_gltf_text(file, json, "alphaMode", "OPAQUE");
    float cutoff = ob_gltf_number(file, json, "alphaCutoff", 0.5f);
    bool textured = material->texture != NULL;

    material->opacity = 1;
    if (strcmp(mode, "BLEND") == 0) {
        material->opacity = alpha;
        material->alpha = textured ? OB_ALPHA_BLENDS : OB_ALPHA_IGNORED;
    } else if (strcmp(mode, "MASK") == 0 && alpha < cutoff) {
        material->opacity = 0;
    } else if (strcmp(mode, "MASK") == 0 && textured) {
        material->alpha = OB_ALPHA_CUTS;
        material->cutoff = cutoff > 0 ? cutoff / alpha : 0;
    } else if (strcmp(mode, "MASK") != 0 && strcmp(mode, "OPAQUE") != 0) {
        ob_import_warn(file->import, "The material \"%s\" is opaque: \"%.64s\" is no alpha mode.",
                       material->name, mode);
    }
}

// A factor that scales a texture says little without it: it is mostly 1, where the texture is
// mostly black. So such a material is taken not to glow, and below not to be metal.
static ob_vec3 read_emissive(ob_gltf *file, const cJSON *json)
{
    const cJSON *boost = ob_gltf_extension(file, json, "KHR_materials_emissive_strength");
    float factor[3] = {0, 0, 0};

    if (ob_gltf_member(file, json, "emissiveTexture") != NULL) {
        return OB_ZERO;
    }
    ob_gltf_numbers(file, json, "emissiveFactor", factor, 3);
    return color_of(factor, ob_gltf_number(file, boost, "emissiveStrength", 1));
}

// Gives the use of the colour's texture, or NULL.
static const cJSON *read_surface(ob_gltf *file, const cJSON *json, float color[4],
                                 ob_material *material)
{
    const cJSON *glossy = ob_gltf_extension(file, json, "KHR_materials_pbrSpecularGlossiness");
    const cJSON *metal = ob_gltf_object(file, json, "pbrMetallicRoughness");

    if (glossy != NULL) {
        bool mapped = ob_gltf_member(file, glossy, "specularGlossinessTexture") != NULL;
        float gloss = fraction(ob_gltf_number(file, glossy, "glossinessFactor", 1));

        material->roughness = mapped ? 1 : 1 - gloss;
        ob_gltf_numbers(file, glossy, "diffuseFactor", color, 4);
        return ob_gltf_object(file, glossy, "diffuseTexture");
    }

    if (json != NULL && ob_gltf_member(file, metal, "metallicRoughnessTexture") == NULL) {
        material->metallic = fraction(ob_gltf_number(file, metal, "metallicFactor", 1));
    }
    material->roughness = fraction(ob_gltf_number(file, metal, "roughnessFactor", 1));
    ob_gltf_numbers(file, metal, "baseColorFactor", color, 4);
    return ob_gltf_object(file, metal, "baseColorTexture");
}

// `json` may be NULL.
static const ob_gltf_material *add_part(ob_gltf *file, const cJSON *json, const char *name)
{
    ob_gltf_material *made = OB_GLTF_NEW(file, ob_gltf_material, 1);
    float color[4] = {1, 1, 1, 1};
    ob_material material = {
        .name = name,
        .emissive = read_emissive(file, json),
        .double_sided = ob_gltf_flag(file, json, "doubleSided"),
        .unlit = ob_gltf_extension(file, json, "KHR_materials_unlit") != NULL,
    };

    if (made == NULL || !ob_gltf_charge(file, 4, sizeof material)) {
        return NULL;
    }

    const cJSON *use = read_surface(file, json, color, &material);
    material.color = color_of(color, 1);
    read_texture(file, use, &material);
    read_mapping(file, use, made);
    read_alpha(file, json, fraction(color[3]), &material);
    made->part = ob_builder_add_part(&file->draft.builder, &material);
    return file->failed ? NULL : made;
}

const ob_gltf_material *ob_gltf_read_material(ob_gltf *file, const cJSON *index)
{
    // Some exporters of VRM write -1 for none.
    if (index == NULL || cJSON_GetNumberValue(index) == -1) {
        if (file->plain_material == NULL) {
            file->plain_material = add_part(file, NULL, "default");
        }
        return file->plain_material;
    }

    ob_gltf_entry *entry = ob_gltf_find(file, &file->materials, index);
    if (entry != NULL && entry->made == NULL) {
        const char *name = ob_gltf_name(file, ob_gltf_member(file, entry->json, "name"), "material",
                                        ob_gltf_index(&file->materials, entry));

        entry->made = add_part(file, entry->json, name);
    }
    return entry != NULL ? entry->made : NULL;
}
