// What becomes of a file that uses each extension.
#include "formats/gltf/reader.h"

#include "base/text.h"

#include <string.h>

#define UNCOMPRESSED "Export it again without compression."
#define PLAIN_TEXTURES "Export it again with PNG or JPEG textures."

typedef struct extension {
    const char *name;
    const char *advice; // if a file requires it; NULL if it may
    const char *loss;   // a warning, if a file uses it; or NULL
} extension;

static const extension known[] = {
    {.name = "KHR_lights_punctual"}, // Blender marks it as required, yet a model has no lights
    {.name = "KHR_materials_emissive_strength"},
    {.name = "KHR_materials_pbrSpecularGlossiness"},
    {.name = "KHR_materials_unlit"},
    {.name = "KHR_mesh_quantization"},
    {.name = "KHR_texture_transform"},
    {.name = "VRM"},
    {.name = "VRMC_materials_mtoon"},
    {.name = "VRMC_vrm"},
    {.name = "VRMC_node_constraint", .loss = "Constraints between joints are dropped"},
    {.name = "VRMC_springBone"},
    {.name = "VRMC_springBone_extended_collider",
     .loss = "Spring bones meet only plain spheres and capsules"},
    {.name = "EXT_meshopt_compression", .advice = UNCOMPRESSED},
    {.name = "KHR_draco_mesh_compression", .advice = UNCOMPRESSED},
    {.name = "KHR_meshopt_compression", .advice = UNCOMPRESSED},
    {.name = "EXT_texture_avif", .advice = PLAIN_TEXTURES},
    {.name = "EXT_texture_webp", .advice = PLAIN_TEXTURES},
    {.name = "KHR_texture_basisu", .advice = PLAIN_TEXTURES},
    {"EXT_mesh_gpu_instancing", "Export it again without GPU instances.",
     "A node with GPU instances shows its mesh only once"},
    {"KHR_node_visibility", "Export it again without the hidden nodes.", "Hidden nodes are shown"},
};

static const extension unknown = {.advice = "Export it again without that extension."};

static const extension *find_extension(const char *name)
{
    for (size_t i = 0; name != NULL && i < OB_COUNT_OF(known); i++) {
        if (strcmp(known[i].name, name) == 0) {
            return &known[i];
        }
    }
    return &unknown;
}

bool ob_gltf_refuse_extension(ob_gltf *file, const char *name)
{
    ob_error error;

    ob_error_set(&error, OB_UNSUPPORTED_FORMAT,
                 "The file requires the glTF extension %.128s, which obake does not read. %s", name,
                 find_extension(name)->advice);
    return ob_gltf_adopt(file, false, &error);
}

bool ob_gltf_check_extensions(ob_gltf *file)
{
    const cJSON *required = ob_gltf_array(file, file->root, "extensionsRequired");
    const cJSON *used = ob_gltf_array(file, file->root, "extensionsUsed");
    const cJSON *name;

    cJSON_ArrayForEach(name, required) {
        if (!cJSON_IsString(name)) {
            return ob_gltf_fail(file, name, "Expected the name of an extension.");
        }
        if (find_extension(name->valuestring)->advice != NULL) {
            return ob_gltf_refuse_extension(file, name->valuestring);
        }
    }
    cJSON_ArrayForEach(name, used) {
        const extension *found = find_extension(cJSON_GetStringValue(name));

        if (found->loss != NULL) {
            ob_import_warn(file->import, "%s (%s).", found->loss, found->name);
        }
    }
    return !file->failed;
}
