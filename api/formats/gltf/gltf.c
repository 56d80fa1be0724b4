// The two containers, and the steps from their JSON to a model.
#include "formats/gltf/gltf.h"

#include "formats/gltf/reader.h"
#include "formats/gltf/skim.h"
#include "formats/gltf/vrm.h"
#include "json/parse.h"

#include <stdlib.h>
#include <string.h>

enum {
    HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8
};

static bool refuse_version(const char *version, ob_error *error)
{
    return ob_fail(error, OB_UNSUPPORTED_FORMAT,
                   "This is glTF %.32s, which obake does not read. Export it as glTF 2.0.",
                   version);
}

// A later 2.x is readable as 2.0, unless it says otherwise.
static bool check_version(ob_gltf *file)
{
    const cJSON *asset = ob_gltf_need(file, file->root, "asset");
    const cJSON *given = ob_gltf_need(file, asset, "version");
    const char *least = ob_gltf_text(file, asset, "minVersion", "2.0");
    const char *version = cJSON_IsNumber(given) && given->valuedouble < 2
                              ? "1.0"
                              : ob_gltf_text(file, asset, "version", "");

    if (file->failed) {
        return false;
    }
    if (version[0] != '2' || (version[1] != '.' && version[1] != '\0')) {
        return refuse_version(version, file->error);
    }
    return strtod(least, NULL) <= 2 || refuse_version(least, file->error);
}

static bool list_contents(ob_gltf *file)
{
    file->accessors = ob_gltf_list(file, file->root, "accessors");
    file->animations = ob_gltf_list(file, file->root, "animations");
    file->buffers = ob_gltf_list(file, file->root, "buffers");
    file->views = ob_gltf_list(file, file->root, "bufferViews");
    file->images = ob_gltf_list(file, file->root, "images");
    file->materials = ob_gltf_list(file, file->root, "materials");
    file->meshes = ob_gltf_list(file, file->root, "meshes");
    file->nodes = ob_gltf_list(file, file->root, "nodes");
    file->samplers = ob_gltf_list(file, file->root, "samplers");
    file->scenes = ob_gltf_list(file, file->root, "scenes");
    file->skins = ob_gltf_list(file, file->root, "skins");
    file->textures = ob_gltf_list(file, file->root, "textures");
    return !file->failed;
}

static bool finish(ob_gltf *file)
{
    ob_asset *asset = file->import->asset;

    if (ob_gltf_extension(file, file->root, "VRM") != NULL ||
        ob_gltf_extension(file, file->root, "VRMC_vrm") != NULL) {
        asset->format = "vrm";
    }

    uint32_t *joints = OB_GLTF_NEW(file, uint32_t, file->nodes.count);
    if (file->failed) {
        return false;
    }

    ob_model *model = ob_draft_finish(&file->draft, asset->arena, NULL, joints, file->error);
    if (model != NULL && model->triangle_count == 0 && model->rig == NULL) {
        return ob_gltf_fail(file, file->root, "The file's scene has no triangles and no skeleton.");
    }
    asset->model = model;
    return model != NULL && ob_vrm_finish(file, model, joints);
}

static cJSON *parse(ob_import *import, ob_gltf_bytes text, const char *place, ob_error *error)
{
    if (!ob_import_charge(import, ob_gltf_parsing_cost(text.data, text.size), 1, error)) {
        return NULL;
    }

    cJSON *root = ob_json_parse(text.data, text.size, error);
    if (root == NULL && error->code == OB_BAD_JSON) {
        ob_error cause = *error;

        ob_error_set(error, OB_BAD_FILE, "%s is not valid JSON. %s", place, cause.detail);
        memcpy(error->pointer, cause.pointer, sizeof cause.pointer);
    }
    return root;
}

// Frees `root`, which is NULL if parsing failed.
static bool read_document(ob_import *import, cJSON *root, ob_gltf_bytes binary, ob_error *error)
{
    if (root == NULL) {
        return false;
    }

    ob_gltf file = {
        .import = import,
        .error = error,
        .scratch = ob_arena_create(),
        .root = root,
        .binary = binary,
    };
    bool ok = (file.scratch != NULL || ob_fail_memory(error)) && check_version(&file) &&
              ob_gltf_check_extensions(&file) && list_contents(&file) && ob_gltf_add_nodes(&file) &&
              ob_gltf_add_meshes(&file) && ob_gltf_add_clips(&file) && finish(&file);

    ob_draft_free(&file.draft);
    ob_arena_release(file.scratch);
    cJSON_Delete(root);
    return ok;
}

bool ob_gltf_read(ob_import *import, ob_error *error)
{
    cJSON *root = parse(import, (ob_gltf_bytes){import->bytes, import->size}, "The glTF", error);

    return read_document(import, root, (ob_gltf_bytes){0}, error);
}

static uint32_t word_at(const ob_import *import, size_t offset)
{
    const unsigned char *bytes = (const unsigned char *)import->bytes + offset;

    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static bool check_header(const ob_import *import, ob_error *error)
{
    if (import->size < HEADER_SIZE) {
        return ob_fail(error, OB_BAD_FILE, "The GLB is cut off at byte %zu, within its header.",
                       import->size);
    }
    if (word_at(import, 4) == 1) {
        return refuse_version("1.0", error);
    }
    if (word_at(import, 4) != 2) {
        return ob_fail(error, OB_UNSUPPORTED_FORMAT,
                       "Byte 4 says that this is version %u of GLB, but obake reads version 2.",
                       word_at(import, 4));
    }
    if (word_at(import, 8) > import->size) {
        return ob_fail(error, OB_BAD_FILE, "The GLB is cut off at byte %zu of %u.", import->size,
                       word_at(import, 8));
    }
    return true;
}

// The first chunk of each kind counts, and whatever follows the two is of no concern.
static bool find_chunks(const ob_import *import, ob_gltf_bytes *text, ob_gltf_bytes *binary,
                        ob_error *error)
{
    size_t end = word_at(import, 8);
    size_t at = HEADER_SIZE;

    while (at + CHUNK_HEADER_SIZE <= end && (text->data == NULL || binary->data == NULL)) {
        const char *kind = import->bytes + at + 4;
        ob_gltf_bytes chunk = {import->bytes + at + CHUNK_HEADER_SIZE, word_at(import, at)};

        if (chunk.size > import->size - at - CHUNK_HEADER_SIZE) {
            return ob_fail(error, OB_BAD_FILE,
                           "The chunk at byte %zu has %zu bytes, but the GLB ends at byte %zu.", at,
                           chunk.size, import->size);
        }
        if (text->data == NULL && memcmp(kind, "JSON", 4) == 0) {
            *text = chunk;
        } else if (binary->data == NULL && memcmp(kind, "BIN", 4) == 0) {
            *binary = chunk;
        }
        at += CHUNK_HEADER_SIZE + chunk.size;
    }
    return text->data != NULL ||
           ob_fail(error, OB_BAD_FILE, "The GLB has no JSON chunk at byte %d.", HEADER_SIZE);
}

bool ob_glb_read(ob_import *import, ob_error *error)
{
    ob_gltf_bytes text = {0};
    ob_gltf_bytes binary = {0};

    if (!check_header(import, error) || !find_chunks(import, &text, &binary, error)) {
        return false;
    }

    // The padding should be spaces, but some exporters use zeros.
    while (text.size > 0 && text.data[text.size - 1] == '\0') {
        text.size--;
    }
    return read_document(import, parse(import, text, "The GLB's first chunk", error), binary,
                         error);
}
