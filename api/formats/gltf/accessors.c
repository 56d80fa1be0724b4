// Arrays of numbers, brought from each of glTF's ways of storing them to plain floats.
#include "formats/gltf/reader.h"

#include "base/text.h"

#include <string.h>

enum {
    BYTE = 5120,
    UNSIGNED_BYTE = 5121,
    SHORT = 5122,
    UNSIGNED_SHORT = 5123,
    UNSIGNED_INT = 5125,
    FLOAT = 5126,
    COUNT_LIMIT = 3 * OB_TRIANGLE_LIMIT
};

static const struct component {
    uint32_t code;
    uint32_t size;
    bool is_signed;
    double largest;
} components[] = {
    {BYTE, 1, true, INT8_MAX},
    {UNSIGNED_BYTE, 1, false, UINT8_MAX},
    {SHORT, 2, true, INT16_MAX},
    {UNSIGNED_SHORT, 2, false, UINT16_MAX},
    {UNSIGNED_INT, 4, false, UINT32_MAX},
    {FLOAT, 4, true, 1},
};

static const struct shape {
    const char *type;
    uint32_t rows, columns;
} shapes[] = {
    {"SCALAR", 1, 1}, {"VEC2", 2, 1}, {"VEC3", 3, 1}, {"VEC4", 4, 1},
    {"MAT2", 2, 2},   {"MAT3", 3, 3}, {"MAT4", 4, 4},
};

// How one element is stored.
typedef struct layout {
    struct component component;
    struct shape shape;
    bool normalized;
    uint32_t column_size;
} layout;

typedef struct run {
    const char *first;
    size_t stride;
} run;

static bool read_component(ob_gltf *file, const cJSON *json, struct component *component)
{
    const cJSON *at = ob_gltf_need(file, json, "componentType");
    uint32_t code = ob_gltf_whole(file, json, "componentType", 0);

    for (size_t i = 0; i < OB_COUNT_OF(components); i++) {
        if (components[i].code == code) {
            *component = components[i];
            return true;
        }
    }
    ob_gltf_fail(file, at, "%u is not one of glTF's component types.", code);
    return false;
}

static bool read_layout(ob_gltf *file, const cJSON *json, layout *stored)
{
    const cJSON *at = ob_gltf_need(file, json, "type");
    const char *type = ob_gltf_text(file, json, "type", "");

    if (!read_component(file, json, &stored->component)) {
        return false;
    }
    stored->normalized = ob_gltf_flag(file, json, "normalized") && stored->component.code != FLOAT;

    for (size_t i = 0; i < OB_COUNT_OF(shapes); i++) {
        if (strcmp(shapes[i].type, type) == 0) {
            uint32_t size = shapes[i].rows * stored->component.size;

            // Each column of a matrix starts on a multiple of 4 bytes.
            stored->shape = shapes[i];
            stored->column_size = shapes[i].columns > 1 ? (size + 3) / 4 * 4 : size;
            return true;
        }
    }
    ob_gltf_fail(file, at, "\"%.64s\" is not one of glTF's accessor types.", type);
    return false;
}

// The elements that the "bufferView" and "byteOffset" of `json` lead to.
static bool locate(ob_gltf *file, const cJSON *json, uint32_t count, uint32_t size, run *elements)
{
    const ob_gltf_view *view = ob_gltf_read_view(file, ob_gltf_need(file, json, "bufferView"));
    uint64_t offset = ob_gltf_whole(file, json, "byteOffset", 0);

    if (view == NULL) {
        return false;
    }

    uint64_t stride = view->stride > 0 ? view->stride : size;
    uint64_t end = count > 0 ? offset + (count - 1) * stride + size : offset;
    if (stride < size) {
        ob_gltf_fail(file, json, "Its elements have %u bytes, but its view's stride is %u.", size,
                     view->stride);
        return false;
    }
    if (end > view->bytes.size) {
        ob_gltf_fail(file, json, "Its %u elements end at byte %llu of a view that has %zu.", count,
                     (unsigned long long)end, view->bytes.size);
        return false;
    }
    *elements = (run){view->bytes.data + offset, stride};
    return true;
}

static double decode_number(const char *bytes, const struct component *component)
{
    uint32_t bits = 0;
    float real;

    for (uint32_t i = 0; i < component->size; i++) {
        bits |= (uint32_t)(unsigned char)bytes[i] << 8 * i;
    }
    if (component->code == FLOAT) {
        memcpy(&real, &bits, sizeof real);
        return real;
    }
    return bits > component->largest ? bits - 2 * (component->largest + 1) : bits;
}

static void decode_element(const char *bytes, const layout *stored, float *values)
{
    for (uint32_t column = 0; column < stored->shape.columns; column++) {
        for (uint32_t row = 0; row < stored->shape.rows; row++) {
            const char *at = bytes + column * stored->column_size + row * stored->component.size;
            double value = decode_number(at, &stored->component);

            *values++ = stored->normalized ? ob_max(value / stored->component.largest, -1) : value;
        }
    }
}

static bool decode_dense(ob_gltf *file, const ob_gltf_accessor *accessor, const layout *stored,
                         float *values)
{
    uint32_t size = stored->column_size * stored->shape.columns;
    run elements;

    if (!locate(file, accessor->json, accessor->count, size, &elements)) {
        return false;
    }
    for (size_t i = 0; i < accessor->count; i++) {
        decode_element(elements.first + i * elements.stride, stored, values + i * accessor->width);
    }
    return true;
}

static bool decode_sparse(ob_gltf *file, const ob_gltf_accessor *accessor, const cJSON *sparse,
                          const layout *stored, float *values)
{
    const cJSON *at = ob_gltf_need(file, sparse, "count");
    const cJSON *indices_json = ob_gltf_need(file, sparse, "indices");
    const cJSON *values_json = ob_gltf_need(file, sparse, "values");
    uint32_t count = ob_gltf_whole(file, sparse, "count", 0);
    struct component component;
    run indices;
    run elements;

    if (count > accessor->count) {
        return ob_gltf_fail(file, at, "%u elements are replaced, of only %u.", count,
                            accessor->count);
    }
    if (!read_component(file, indices_json, &component) ||
        !locate(file, indices_json, count, component.size, &indices) ||
        !locate(file, values_json, count, stored->column_size * stored->shape.columns, &elements)) {
        return false;
    }
    if (component.is_signed) {
        return ob_gltf_fail(file, indices_json, "Indices must be unsigned integers.");
    }

    for (uint32_t i = 0; i < count; i++) {
        size_t index = (size_t)decode_number(indices.first + i * indices.stride, &component);

        if (index >= accessor->count) {
            return ob_gltf_fail(file, indices_json, "Index %u is %zu, but there are %u elements.",
                                i, index, accessor->count);
        }
        decode_element(elements.first + i * elements.stride, stored,
                       values + index * accessor->width);
    }
    return true;
}

// Exporters do write NaN, mostly for the normals of triangles that have no area.
static void tame(ob_gltf_accessor *accessor, float *values)
{
    for (size_t i = (size_t)accessor->count * accessor->width; i-- > 0;) {
        if (!(fabsf(values[i]) <= OB_GLTF_NUMBER_LIMIT)) {
            accessor->first_wild = (uint32_t)(i / accessor->width);
            values[i] = 0;
        }
    }
}

static const ob_gltf_accessor *decode(ob_gltf *file, const cJSON *json)
{
    const cJSON *at = ob_gltf_need(file, json, "count");
    const cJSON *sparse = ob_gltf_object(file, json, "sparse");
    uint32_t count = ob_gltf_whole(file, json, "count", 0);
    layout stored;

    if (count > COUNT_LIMIT) {
        ob_gltf_fail(file, at, "An accessor may have at most %d elements.", COUNT_LIMIT);
    }
    if (!read_layout(file, json, &stored)) {
        return NULL;
    }

    uint32_t width = stored.shape.rows * stored.shape.columns;
    ob_gltf_accessor *accessor = OB_GLTF_NEW(file, ob_gltf_accessor, 1);
    float *values = ob_gltf_allocate(file, count, width * sizeof *values);
    if (accessor == NULL || values == NULL) {
        return NULL;
    }
    *accessor = (ob_gltf_accessor){
        .json = json,
        .type = stored.shape.type,
        .count = count,
        .width = width,
        .values = values,
        .integral = stored.component.code != FLOAT && !stored.normalized,
        .first_wild = OB_NONE,
    };

    bool dense = ob_gltf_member(file, json, "bufferView") != NULL;
    if ((dense && !decode_dense(file, accessor, &stored, values)) ||
        (sparse != NULL && !decode_sparse(file, accessor, sparse, &stored, values))) {
        return NULL;
    }
    if (!accessor->integral) {
        tame(accessor, values);
    }
    return accessor;
}

const ob_gltf_accessor *ob_gltf_read_accessor(ob_gltf *file, const cJSON *index, const char *types)
{
    ob_gltf_entry *entry = ob_gltf_find(file, &file->accessors, index);

    if (entry == NULL) {
        return NULL;
    }
    if (entry->made == NULL) {
        entry->made = decode(file, entry->json);
    }

    const ob_gltf_accessor *accessor = entry->made;
    if (accessor != NULL && strstr(types, accessor->type) == NULL) {
        ob_gltf_fail(file, index, "Accessor %u is %s, but this needs %s.",
                     ob_gltf_index(&file->accessors, entry), accessor->type, types);
    }
    return file->failed ? NULL : accessor;
}

const ob_gltf_accessor *ob_gltf_read_finite(ob_gltf *file, const cJSON *index, const char *types)
{
    const ob_gltf_accessor *accessor = ob_gltf_read_accessor(file, index, types);

    if (accessor != NULL && accessor->first_wild != OB_NONE) {
        ob_gltf_fail(file, accessor->json, "Element %u is not a number from -1e9 to 1e9.",
                     accessor->first_wild);
        return NULL;
    }
    return accessor;
}
