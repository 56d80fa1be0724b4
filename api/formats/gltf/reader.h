// What the parts of the glTF reader share.
//
// Each thing that the file lists is read when it is first needed, and only once. So a fault in
// something unused does no harm, and the work stays in proportion to the file and the model.
//
// The first failure sticks, and later ones are ignored. A function that fails gives NULL, OB_NONE
// or its fallback, so a caller reads several fields and then looks at `failed` once.
#pragma once

#include "import/import.h"
#include "model/draft/draft.h"

#include <cJSON.h>

// Beyond it, the areas of triangles would overflow a float.
#define OB_GLTF_NUMBER_LIMIT 1e9f

typedef struct ob_gltf_bytes {
    const char *data;
    size_t size;
} ob_gltf_bytes;

typedef struct ob_gltf_entry {
    const cJSON *json;
    const void *made; // what was made of it, once it has been read
} ob_gltf_entry;

// An array of objects, which cJSON could index only by walking it.
typedef struct ob_gltf_table {
    const char *key;
    ob_gltf_entry *entries;
    uint32_t count;
} ob_gltf_table;

typedef struct ob_gltf_node {
    uint32_t parent; // or OB_NONE
    bool shown;      // it is in the scene
    bool is_joint;
    uint32_t drafted; // its index in the draft, or OB_NONE
    uint32_t first_morph, morph_count;
    uint32_t animated[OB_CHANNEL_WEIGHT + 1]; // the last clip to move each channel, counted from 1
} ob_gltf_node;

typedef struct ob_gltf {
    ob_import *import;
    ob_error *error;
    bool failed;
    ob_arena *scratch;

    const cJSON *root;
    ob_gltf_bytes binary; // a GLB's own buffer
    ob_gltf_table accessors, animations, buffers, views, images, materials, meshes, nodes, samplers,
        scenes, skins, textures;

    ob_gltf_node *tree;      // one for each node
    uint32_t *latest_shapes; // for each accessor, the last in its mesh to have those positions
    const struct ob_gltf_material *plain_material;
    uint32_t morph_count;
    struct ob_vrm *vrm; // or NULL
    ob_draft draft;
} ob_gltf;

// fields.c

// Says where `at` is in the file. Always false.
bool ob_gltf_fail(ob_gltf *file, const cJSON *at, const char *format, ...) OB_PRINTF(3);

// Takes over the outcome of a call that was given `error`, and passes it on.
bool ob_gltf_adopt(ob_gltf *file, bool ok, const ob_error *error);

bool ob_gltf_charge(ob_gltf *file, uint64_t count, size_t size);

// Zeroed scratch memory, charged. NULL after any failure.
void *ob_gltf_allocate(ob_gltf *file, uint64_t count, size_t size);
#define OB_GLTF_NEW(file, type, count) ((type *)ob_gltf_allocate(file, count, sizeof(type)))

// In all of these `object` may be NULL, and a member that is null counts as absent.
const cJSON *ob_gltf_member(ob_gltf *file, const cJSON *object, const char *key);
const cJSON *ob_gltf_object(ob_gltf *file, const cJSON *object, const char *key);
const cJSON *ob_gltf_array(ob_gltf *file, const cJSON *object, const char *key);
const cJSON *ob_gltf_extension(ob_gltf *file, const cJSON *object, const char *name);
const char *ob_gltf_text(ob_gltf *file, const cJSON *object, const char *key, const char *fallback);
bool ob_gltf_flag(ob_gltf *file, const cJSON *object, const char *key);
uint32_t ob_gltf_whole(ob_gltf *file, const cJSON *object, const char *key, uint32_t fallback);
float ob_gltf_number(ob_gltf *file, const cJSON *object, const char *key, float fallback);

// Leaves `values` as they are if the member is absent, and then gives false.
bool ob_gltf_numbers(ob_gltf *file, const cJSON *object, const char *key, float *values,
                     uint32_t count);

// The member, which has to be there.
const cJSON *ob_gltf_need(ob_gltf *file, const cJSON *object, const char *key);

ob_gltf_table ob_gltf_list(ob_gltf *file, const cJSON *object, const char *key);

// The entry that the number `index` refers to. NULL for NULL, and after any failure.
ob_gltf_entry *ob_gltf_find(ob_gltf *file, const ob_gltf_table *table, const cJSON *index);

// `name` if it is a string with something in it, cut to OB_NAME_LIMIT; else as in "node7".
const char *ob_gltf_name(ob_gltf *file, const cJSON *name, const char *kind, uint32_t index);

static inline uint32_t ob_gltf_index(const ob_gltf_table *table, const ob_gltf_entry *entry)
{
    return (uint32_t)(entry - table->entries);
}

// buffers.c

bool ob_gltf_is_data_uri(const char *uri);

// What the string `uri` holds or names.
const ob_gltf_bytes *ob_gltf_load(ob_gltf *file, const cJSON *uri);

// The path that a URI names, without its escapes.
const char *ob_gltf_path(ob_gltf *file, const char *uri);

typedef struct ob_gltf_view {
    ob_gltf_bytes bytes;
    uint32_t stride; // 0 if its elements are packed
} ob_gltf_view;

const ob_gltf_view *ob_gltf_read_view(ob_gltf *file, const cJSON *index);

// accessors.c

// Whatever the file's storage, the values are floats: those hold any index that a model can use.
typedef struct ob_gltf_accessor {
    const cJSON *json;
    const char *type; // such as "VEC3"
    uint32_t count;
    uint32_t width; // numbers in an element
    const float *values;
    bool integral;       // stored as integers, and not normalised
    uint32_t first_wild; // an element with a number out of all bounds, now 0; or OB_NONE
} ob_gltf_accessor;

// `types` names those that will do, as in "VEC3 or VEC4". NULL for NULL.
const ob_gltf_accessor *ob_gltf_read_accessor(ob_gltf *file, const cJSON *index, const char *types);

// The same, but it refuses wild numbers.
const ob_gltf_accessor *ob_gltf_read_finite(ob_gltf *file, const cJSON *index, const char *types);

static inline const float *ob_gltf_element(const ob_gltf_accessor *accessor, uint32_t index)
{
    return accessor->values + (size_t)index * accessor->width;
}

static inline ob_vec3 ob_gltf_vec3(const float *values)
{
    return (ob_vec3){values[0], values[1], values[2]};
}

// From 16 numbers, column by column.
static inline ob_matrix ob_gltf_matrix(const float *values)
{
    ob_matrix matrix;

    for (int i = 0; i < 12; i++) {
        matrix.m[i % 3][i / 3] = values[i / 3 * 4 + i % 3];
    }
    return matrix;
}

// materials.c

typedef struct ob_gltf_material {
    uint32_t part;
    uint32_t uv_set;
    float uv_matrix[2][3];
} ob_gltf_material;

// For NULL, the material of primitives that have none.
const ob_gltf_material *ob_gltf_read_material(ob_gltf *file, const cJSON *index);

// extensions.c

// Refuses the file if it cannot do without one that we lack, and warns of others that matter.
bool ob_gltf_check_extensions(ob_gltf *file);
bool ob_gltf_refuse_extension(ob_gltf *file, const char *name);

// The steps that fill the draft, in their order: nodes.c, instances.c and animations.c.
bool ob_gltf_add_nodes(ob_gltf *file);
bool ob_gltf_add_meshes(ob_gltf *file);
bool ob_gltf_add_clips(ob_gltf *file);
