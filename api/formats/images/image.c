#include "formats/images/image.h"

#include "base/hash.h"
#include "base/text.h"
#include "formats/images/codecs.h"
#include "import/paths.h"

#include <stdlib.h>

enum {
    PATH_LIMIT = 4096,
    SLOT_COUNT = 2 * PATH_LIMIT,
};

// The paths that have been asked for, as a hash table.
typedef struct known_paths {
    size_t count;
    struct known_path {
        const char *path;
        const ob_image *image;
    } slots[SLOT_COUNT];
} known_paths;

static bool starts_with(const ob_image *file, const char *mark)
{
    return file->size >= strlen(mark) && memcmp(file->bytes, mark, strlen(mark)) == 0;
}

// The image then has the bytes of `png`.
static bool convert(ob_import *import, ob_image *image, ob_buffer *png, ob_error *error)
{
    ob_pixels pixels = {0};
    bool ok = starts_with(image, "BM") ? ob_bmp_decode(import, image, &pixels, error)
                                       : ob_tga_decode(import, image, &pixels, error);

    if (ok) {
        ob_pixels_repair_alpha(&pixels);
        ok = ob_png_write(&pixels, png, error);
    }
    free(pixels.data);
    image->bytes = png->data;
    image->size = png->size;
    return ok;
}

static bool refuse(const ob_image *image, ob_error *error)
{
    static const char *const kinds[][2] = {
        {"DDS ", "DDS"},
        {"GIF8", "GIF"},
        {"RIFF", "WebP"},
        {"\xABKTX", "KTX"},
        {"8BPS", "a Photoshop file"},
        {"II*", "TIFF"},
        {"MM", "TIFF"},
        {"v/1\x01", "OpenEXR"},
    };
    const char *kind = "of an unknown kind";

    for (size_t i = 0; i < OB_COUNT_OF(kinds); i++) {
        kind = starts_with(image, kinds[i][0]) ? kinds[i][1] : kind;
    }
    return ob_fail(error, OB_BAD_FILE, "it is %s. Save it as PNG, JPEG, BMP or TGA", kind);
}

// By its content, since a texture is often saved in another format under its old name.
static bool prepare(ob_import *import, ob_image *image, ob_buffer *png, ob_error *error)
{
    if (starts_with(image, OB_PNG_SIGNATURE)) {
        return ob_png_check(image, error);
    }
    if (starts_with(image, "\xFF\xD8\xFF")) {
        return ob_jpeg_check(image, error);
    }
    if (starts_with(image, "BM") || ob_is_tga(image)) {
        return convert(import, image, png, error) && ob_png_check(image, error);
    }
    return refuse(image, error);
}

static bool keep(ob_import *import, const ob_image *passing, const ob_image **image,
                 ob_error *error)
{
    if (!ob_import_charge(import, passing->size, 1, error)) {
        return false;
    }

    ob_arena *arena = import->asset->arena;
    ob_image kept = *passing;

    kept.name = ob_arena_text(arena, passing->name);
    kept.bytes = ob_arena_copy(arena, passing->bytes, passing->size, 1);
    if (kept.name != NULL && kept.bytes != NULL) {
        *image = ob_arena_copy(arena, &kept, 1, sizeof kept);
    }
    return *image != NULL || ob_fail_memory(error);
}

bool ob_image_from_bytes(ob_import *import, const char *name, const char *bytes, size_t size,
                         const ob_image **image, ob_error *error)
{
    ob_image passing = {.name = name, .bytes = bytes, .size = size};
    ob_buffer png = {0};
    ob_error problem;
    bool ok = true;

    *image = NULL;
    if (prepare(import, &passing, &png, &problem)) {
        ok = keep(import, &passing, image, error);
    } else if (problem.code == OB_BAD_FILE) {
        ob_import_warn(import, "The texture \"%.255s\" is left out: %s.", name, problem.detail);
    } else {
        *error = problem;
        ok = false;
    }
    ob_buffer_free(&png);
    return ok;
}

static bool load(ob_import *import, const char *path, const ob_image **image, ob_error *error)
{
    const char *bytes = NULL;
    size_t size = 0;
    ob_error problem;

    if (ob_import_open(import, path, &bytes, &size, &problem)) {
        return ob_image_from_bytes(import, ob_path_base(path), bytes, size, image, error);
    }
    if (problem.code == OB_OUT_OF_MEMORY || problem.code == OB_LIMIT) {
        *error = problem;
        return false;
    }
    if (problem.code != OB_NOT_FOUND) {
        ob_import_warn(import, "A texture is left out. %s", problem.detail);
    } else {
        ob_import_warn(import, "The texture \"%.255s\" is missing.%s", path,
                       import->bundle == NULL ? " Upload it with the model, in a zip." : "");
    }
    return true;
}

static known_paths *paths_of(ob_import *import)
{
    if (import->images.size == 0 && ob_buffer_extend(&import->images, sizeof(known_paths))) {
        memset(import->images.data, 0, sizeof(known_paths));
    }
    return import->images.failed ? NULL : OB_BUFFER_ITEMS(&import->images, known_paths);
}

static struct known_path *find_slot(known_paths *known, const char *path)
{
    size_t index = ob_hash_mix(ob_hash_text(path)) % SLOT_COUNT;

    while (known->slots[index].path != NULL && strcmp(known->slots[index].path, path) != 0) {
        index = (index + 1) % SLOT_COUNT;
    }
    return &known->slots[index];
}

bool ob_image_from_path(ob_import *import, const char *path, const ob_image **image,
                        ob_error *error)
{
    known_paths *known = paths_of(import);

    if (known == NULL) {
        return ob_fail_memory(error);
    }

    struct known_path *slot = find_slot(known, path);

    *image = slot->image;
    if (slot->path != NULL) {
        return true;
    }
    if (known->count == PATH_LIMIT) {
        ob_import_warn(import, "Textures past the first %d are left out.", PATH_LIMIT);
        return true;
    }
    if (!ob_import_charge(import, strlen(path) + 1, 1, error) ||
        !load(import, path, image, error)) {
        return false;
    }
    known->count++;
    *slot = (struct known_path){ob_arena_text(import->asset->arena, path), *image};
    return slot->path != NULL || ob_fail_memory(error);
}
