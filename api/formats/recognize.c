#include "formats/recognize.h"

#include "base/text.h"
#include "formats/gltf/gltf.h"
#include "formats/obj.h"
#include "formats/windows_file.h"

#include <string.h>

enum {
    HEAD_SIZE = 1024 // how far into a file a mark is looked for
};

#define ANYWHERE SIZE_MAX

// A row matches by its test if it has one, and else by its mark.
typedef struct signature {
    const char *mark;
    size_t offset;
    bool (*test)(const char *bytes, size_t size);
    ob_format format;
} signature;

// It has no mark, but its count of triangles gives its size.
static bool is_binary_stl(const char *bytes, size_t size)
{
    uint32_t triangles = 0;

    if (size > 84) {
        memcpy(&triangles, bytes + 80, sizeof triangles);
    }
    return triangles > 0 && size == 84 + 50 * (uint64_t)triangles;
}

static bool is_empty(const char *bytes, size_t size)
{
    (void)bytes;
    return size == 0;
}

#define EXPORT "Export the mesh as Wavefront OBJ, in metres with Y up."
#define UNPACK "Unpack it, and upload the OBJ or windows file inside."
#define NO_TEXTURES "Textures are not used. Upload the mesh, as Wavefront OBJ."
#define NO_COMMENTS "If it is a windows file, remove the comments: JSON has none."
#define REFUSED(what, instead)               \
    {                                        \
        .title = (what), .advice = (instead) \
    }

// The first match counts. Marks in fixed places come first, since a comment in an OBJ file may
// well name another format.
static const signature signatures[] = {
    {.test = is_empty, .format = REFUSED("an empty file", "With curl, use --data-binary @FILE.")},
    {"glTF", 0, NULL, {"binary glTF", "glb", ob_glb_read, NULL}},
    {"Kaydara FBX", 0, NULL, REFUSED("FBX", EXPORT)},
    {"; FBX", 0, NULL, REFUSED("FBX", EXPORT)},
    {"PMX ", 0, NULL, REFUSED("PMX", EXPORT)},
    {"Pmd", 0, NULL, REFUSED("PMD", EXPORT)},
    {"BLENDER", 0, NULL, REFUSED("a .blend file", EXPORT)},
    {"\x28\xB5\x2F\xFD", 0, NULL,
     REFUSED("Zstandard data, as in a compressed .blend file", EXPORT)},
    {"PXR-USDC", 0, NULL, REFUSED("USD", EXPORT)},
    {"#usda", 0, NULL, REFUSED("USD", EXPORT)},
    {"Ogawa", 0, NULL, REFUSED("Alembic", EXPORT)},
    {"\x89HDF", 0, NULL, REFUSED("HDF5, as in an old Alembic file", EXPORT)},
    {"//Maya", 0, NULL, REFUSED("a Maya scene", EXPORT)},
    {"ply\n", 0, NULL, REFUSED("PLY", EXPORT)},
    {"ply\r", 0, NULL, REFUSED("PLY", EXPORT)},
    {"solid", 0, NULL, REFUSED("STL", EXPORT)},
    {.test = is_binary_stl, .format = REFUSED("STL", EXPORT)},
    {"PK\x03\x04", 0, NULL, REFUSED("a zip archive (or USDZ)", UNPACK)},
    {"\x1F\x8B", 0, NULL, REFUSED("gzip data", UNPACK)},
    {"\x89PNG", 0, NULL, REFUSED("a PNG image", NO_TEXTURES)},
    {"\xFF\xD8\xFF", 0, NULL, REFUSED("a JPEG image", NO_TEXTURES)},
    {"GIF8", 0, NULL, REFUSED("a GIF image", NO_TEXTURES)},
    {"WEBPVP8", 8, NULL, REFUSED("a WebP image", NO_TEXTURES)},
    {"version https://git-lfs", 0, NULL,
     REFUSED("a Git LFS pointer", "Run \"git lfs pull\" to get the file itself.")},
    {"--", 0, NULL,
     REFUSED("a multipart form", "Send the bare file: with curl, --data-binary @FILE.")},
    {.test = ob_is_gltf, .format = {"glTF", "gltf", ob_gltf_read, NULL}},
    {.test = ob_is_json, .format = {"JSON", "windows", ob_windows_file_read, NULL}},
    {.test = ob_is_obj, .format = {"Wavefront OBJ", "obj", ob_obj_read, NULL}},
    {"<COLLADA", ANYWHERE, NULL, REFUSED("COLLADA", EXPORT)},
    {"```", 0, NULL, REFUSED("Markdown", "Remove the fences around the file's text.")},
    {"//", 0, NULL, REFUSED("text with a comment in front", NO_COMMENTS)},
    {"/*", 0, NULL, REFUSED("text with a comment in front", NO_COMMENTS)},
    {"newmtl ", ANYWHERE, NULL, REFUSED("an OBJ file's materials (.mtl)", "Upload the .obj file.")},
};

static const ob_format unknown =
    REFUSED("a file of an unknown kind", "Upload a Wavefront OBJ mesh, or a windows file in JSON.");

static bool has_mark(const char *bytes, size_t size, const char *mark, size_t offset)
{
    return size >= offset + strlen(mark) && memcmp(bytes + offset, mark, strlen(mark)) == 0;
}

static bool matches(const signature *row, const char *bytes, size_t size)
{
    if (row->test != NULL) {
        return row->test(bytes, size);
    }
    if (row->offset != ANYWHERE) {
        return has_mark(bytes, size, row->mark, row->offset);
    }
    for (size_t offset = 0; offset < HEAD_SIZE; offset++) {
        if (has_mark(bytes, size, row->mark, offset)) {
            return true;
        }
    }
    return false;
}

const ob_format *ob_recognize(const char *bytes, size_t size)
{
    for (size_t i = 0; i < OB_COUNT_OF(signatures); i++) {
        if (matches(&signatures[i], bytes, size)) {
            return &signatures[i].format;
        }
    }
    return &unknown;
}
