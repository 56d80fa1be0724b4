// The binary chunk is written first, one buffer view for each array, while the accessors that
// describe it collect in lists. The JSON then takes its place in front.
//
// All primitives share the vertex arrays, and differ in their indices.
#include "formats/glb_writer.h"

#include "json/writer.h"

#include <stdio.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "glTF's arrays are little-endian");

enum {
    UNSIGNED_SHORT = 5123,
    UNSIGNED_INT = 5125,
    FLOAT = 5126,
    ARRAY_BUFFER = 34962,
    ELEMENT_ARRAY_BUFFER = 34963,
    SET_SIZE = 4 // joints in each JOINTS_n
};

typedef struct glb {
    const ob_model *model;
    ob_buffer *out; // holds the binary chunk from `start` on
    size_t start;
    size_t view_start;
    uint32_t count; // of accessors, and so of views

    ob_writer views;
    ob_writer accessors;
    ob_writer attributes;
} glb;

// Describes what was written since the last call, and gives its accessor. The accessor's object is
// left open. `target` may be 0.
static uint32_t open_accessor(glb *file, const char *type, int component, size_t count, int target)
{
    ob_write_object(&file->views, NULL);
    ob_write_integer(&file->views, "buffer", 0);
    ob_write_integer(&file->views, "byteOffset", file->view_start - file->start);
    ob_write_integer(&file->views, "byteLength", file->out->size - file->view_start);
    if (target != 0) {
        ob_write_integer(&file->views, "target", target);
    }
    ob_write_object_end(&file->views);

    ob_buffer_append(file->out, "\0\0\0", (file->start - file->out->size) & 3);
    file->view_start = file->out->size;

    ob_write_object(&file->accessors, NULL);
    ob_write_integer(&file->accessors, "bufferView", file->count);
    ob_write_integer(&file->accessors, "componentType", component);
    ob_write_integer(&file->accessors, "count", count);
    ob_write_text(&file->accessors, "type", type);
    return file->count++;
}

static void open_attribute(glb *file, const char *name, const char *type, int component)
{
    uint32_t accessor =
        open_accessor(file, type, component, file->model->vertex_count, ARRAY_BUFFER);

    ob_write_integer(&file->attributes, name, accessor);
}

static void add_attribute(glb *file, const char *name, const char *type, int component)
{
    open_attribute(file, name, type, component);
    ob_write_object_end(&file->accessors);
}

// The bounds are those of the vertices, which need not use every point.
static void add_positions(glb *file)
{
    const ob_model *model = file->model;
    ob_vec3 lower = {INFINITY, INFINITY, INFINITY};
    ob_vec3 upper = ob_scale(lower, -1);

    for (uint32_t i = 0; i < model->vertex_count; i++) {
        ob_vec3 position = ob_points_get(&model->points, model->vertices[i].point);

        lower = ob_vec3_min(lower, position);
        upper = ob_vec3_max(upper, position);
        ob_buffer_append(file->out, &position, sizeof position);
    }
    open_attribute(file, "POSITION", "VEC3", FLOAT);
    ob_write_vec3(&file->accessors, "min", lower);
    ob_write_vec3(&file->accessors, "max", upper);
    ob_write_object_end(&file->accessors);
}

static void add_field(glb *file, const char *name, const char *type, size_t offset, size_t size)
{
    char *to = ob_buffer_extend(file->out, file->model->vertex_count * size);

    for (uint32_t i = 0; to != NULL && i < file->model->vertex_count; i++) {
        memcpy(to + i * size, (const char *)&file->model->vertices[i] + offset, size);
    }
    add_attribute(file, name, type, FLOAT);
}

static void add_vertices(glb *file)
{
    const ob_model *model = file->model;
    bool mapped = false;
    bool colored = false;

    for (uint32_t i = 0; i < model->vertex_count; i++) {
        const ob_vertex *vertex = &model->vertices[i];
        float point = (float)vertex->point;

        mapped = mapped || vertex->uv[0] != 0 || vertex->uv[1] != 0;
        colored = colored || !ob_vec3_equal(vertex->color, (ob_vec3){1, 1, 1});
        ob_buffer_append(file->out, &point, sizeof point);
    }
    add_attribute(file, "_POINT", "SCALAR", FLOAT);

    add_positions(file);
    add_field(file, "NORMAL", "VEC3", offsetof(ob_vertex, normal), sizeof(ob_vec3));
    if (mapped) {
        add_field(file, "TEXCOORD_0", "VEC2", offsetof(ob_vertex, uv), 2 * sizeof(float));
    }
    if (colored) {
        add_field(file, "COLOR_0", "VEC3", offsetof(ob_vertex, color), sizeof(ob_vec3));
    }
}

// Joint 0 with no weight, where the vertex has fewer.
static ob_influence influence_of(const ob_model *model, uint32_t vertex, uint32_t index)
{
    const uint32_t *starts = &model->rig->starts[model->vertices[vertex].point];

    return index < starts[1] - starts[0] ? model->rig->influences[starts[0] + index]
                                         : (ob_influence){0};
}

static void add_weight_set(glb *file, uint32_t set)
{
    size_t count = (size_t)file->model->vertex_count * SET_SIZE;
    char name[32];

    for (size_t i = 0; i < count; i++) {
        uint16_t joint =
            influence_of(file->model, i / SET_SIZE, set * SET_SIZE + i % SET_SIZE).joint;

        ob_buffer_append(file->out, &joint, sizeof joint);
    }
    snprintf(name, sizeof name, "JOINTS_%u", set);
    add_attribute(file, name, "VEC4", UNSIGNED_SHORT);

    for (size_t i = 0; i < count; i++) {
        float weight =
            influence_of(file->model, i / SET_SIZE, set * SET_SIZE + i % SET_SIZE).weight;

        ob_buffer_append(file->out, &weight, sizeof weight);
    }
    snprintf(name, sizeof name, "WEIGHTS_%u", set);
    add_attribute(file, name, "VEC4", FLOAT);
}

// The inverse bind matrices come last.
static void add_skin(glb *file)
{
    const ob_rig *rig = file->model->rig;
    uint32_t sets = 0;

    for (uint32_t i = 0; i < file->model->points.count; i++) {
        while (sets * SET_SIZE < rig->starts[i + 1] - rig->starts[i]) {
            add_weight_set(file, sets++);
        }
    }
    for (uint32_t i = 0; i < rig->joint_count; i++) {
        const ob_matrix *matrix = &rig->joints[i].inverse_bind;

        for (int k = 0; k < 4; k++) {
            const float column[] = {matrix->m[0][k], matrix->m[1][k], matrix->m[2][k],
                                    k == 3 ? 1 : 0};

            ob_buffer_append(file->out, column, sizeof column);
        }
    }
    open_accessor(file, "MAT4", FLOAT, rig->joint_count, 0);
    ob_write_object_end(&file->accessors);
}

static void add_indices(glb *file, const ob_part *part)
{
    const ob_triangle *triangles = &file->model->triangles[part->first_triangle];
    size_t count = 3 * (size_t)part->triangle_count;
    bool wide = file->model->vertex_count > UINT16_MAX; // the largest index would restart a strip

    if (wide) {
        ob_buffer_append(file->out, triangles, part->triangle_count * sizeof *triangles);
    }
    for (size_t i = 0; !wide && i < count; i++) {
        uint16_t index = (uint16_t)triangles[i / 3].vertices[i % 3];

        ob_buffer_append(file->out, &index, sizeof index);
    }
    open_accessor(file, "SCALAR", wide ? UNSIGNED_INT : UNSIGNED_SHORT, count,
                  ELEMENT_ARRAY_BUFFER);
    ob_write_object_end(&file->accessors);
}

static void write_material(ob_writer *json, const ob_material *material)
{
    ob_vec3 color = material->color;

    ob_write_object(json, NULL);
    ob_write_text(json, "name", material->name);
    ob_write_object(json, "pbrMetallicRoughness");
    ob_write_quat(json, "baseColorFactor", (ob_quat){color.x, color.y, color.z, material->opacity});
    ob_write_float(json, "metallicFactor", material->metallic);
    ob_write_float(json, "roughnessFactor", material->roughness);
    ob_write_object_end(json);
    ob_write_vec3(json, "emissiveFactor", material->emissive);
    ob_write_text(json, "alphaMode", material->opacity < 1 ? "BLEND" : "OPAQUE");
    ob_write_bool(json, "doubleSided", material->double_sided);
    if (material->unlit) {
        ob_write_raw(json, "extensions", "{\"KHR_materials_unlit\":{}}");
    }
    ob_write_object_end(json);
}

// Part n has material n, and its indices are accessor n.
static void write_mesh(ob_writer *json, const glb *file)
{
    const ob_model *model = file->model;
    bool unlit = false;

    ob_write_array(json, "meshes");
    ob_write_object(json, NULL);
    ob_write_array(json, "primitives");
    for (uint32_t i = 0; i < model->part_count; i++) {
        ob_write_object(json, NULL);
        ob_write_raw(json, "attributes", file->attributes.out->data);
        ob_write_integer(json, "indices", i);
        ob_write_integer(json, "material", i);
        ob_write_object_end(json);
    }
    ob_write_array_end(json);
    ob_write_object_end(json);
    ob_write_array_end(json);

    ob_write_array(json, "materials");
    for (uint32_t i = 0; i < model->part_count; i++) {
        write_material(json, &model->parts[i].material);
        unlit = unlit || model->parts[i].material.unlit;
    }
    ob_write_array_end(json);
    if (unlit) {
        ob_write_raw(json, "extensionsUsed", "[\"KHR_materials_unlit\"]");
    }
}

// Node 0 is the mesh and node 1 holds the skeleton's roots, since a skin needs a common one.
#define FIRST_JOINT_NODE 2

static void write_children(ob_writer *json, const ob_rig *rig, uint32_t parent)
{
    bool any = false;

    for (uint32_t i = 0; i < rig->joint_count; i++) {
        if (rig->joints[i].parent == parent) {
            if (!any) {
                ob_write_array(json, "children");
            }
            ob_write_integer(json, NULL, FIRST_JOINT_NODE + i);
            any = true;
        }
    }
    if (any) {
        ob_write_array_end(json);
    }
}

static void write_skeleton(ob_writer *json, const ob_rig *rig, uint32_t inverse_binds)
{
    ob_write_raw(json, "scenes", "[{\"nodes\":[0,1]}]");
    ob_write_array(json, "nodes");
    ob_write_raw(json, NULL, "{\"mesh\":0,\"skin\":0}");
    ob_write_object(json, NULL);
    write_children(json, rig, OB_NONE);
    ob_write_object_end(json);
    for (uint32_t i = 0; i < rig->joint_count; i++) {
        ob_write_object(json, NULL);
        ob_write_text(json, "name", rig->joints[i].name);
        ob_write_vec3(json, "translation", rig->joints[i].rest.position);
        ob_write_quat(json, "rotation", rig->joints[i].rest.rotation);
        ob_write_vec3(json, "scale", rig->joints[i].rest.scale);
        write_children(json, rig, i);
        ob_write_object_end(json);
    }
    ob_write_array_end(json);

    ob_write_array(json, "skins");
    ob_write_object(json, NULL);
    ob_write_integer(json, "inverseBindMatrices", inverse_binds);
    ob_write_array(json, "joints");
    for (uint32_t i = 0; i < rig->joint_count; i++) {
        ob_write_integer(json, NULL, FIRST_JOINT_NODE + i);
    }
    ob_write_array_end(json);
    ob_write_object_end(json);
    ob_write_array_end(json);
}

static void write_document(ob_writer *json, const glb *file)
{
    ob_write_object(json, NULL);
    ob_write_raw(json, "asset", "{\"version\":\"2.0\",\"generator\":\"obake\"}");
    ob_write_integer(json, "scene", 0);
    if (file->model->rig != NULL) {
        write_skeleton(json, file->model->rig, file->count - 1);
    } else {
        ob_write_raw(json, "scenes", "[{\"nodes\":[0]}]");
        ob_write_raw(json, "nodes", "[{\"mesh\":0}]");
    }
    write_mesh(json, file);
    ob_write_raw(json, "accessors", file->accessors.out->data);
    ob_write_raw(json, "bufferViews", file->views.out->data);
    ob_write_array(json, "buffers");
    ob_write_object(json, NULL);
    ob_write_integer(json, "byteLength", file->out->size - file->start);
    ob_write_object_end(json);
    ob_write_array_end(json);
    ob_write_object_end(json);
    ob_buffer_append(json->out, "   ", -json->out->size & 3);
}

static bool write_arrays(glb *file)
{
    ob_write_array(&file->views, NULL);
    ob_write_array(&file->accessors, NULL);
    ob_write_object(&file->attributes, NULL);
    for (uint32_t i = 0; i < file->model->part_count; i++) {
        add_indices(file, &file->model->parts[i]);
    }
    add_vertices(file);
    if (file->model->rig != NULL) {
        add_skin(file);
    }
    ob_write_array_end(&file->views);
    ob_write_array_end(&file->accessors);
    ob_write_object_end(&file->attributes);
    return !file->out->failed && !file->views.out->failed && !file->accessors.out->failed &&
           !file->attributes.out->failed;
}

// Puts the file's head and the JSON chunk in front of the binary one.
static bool wrap(const glb *file, const ob_buffer *json, ob_error *error)
{
    size_t binary_size = file->out->size - file->start;
    size_t front_size = 7 * sizeof(uint32_t) + json->size;
    const uint32_t head[] = {0x46546C67, 2, front_size + binary_size, json->size, 0x4E4F534A};
    const uint32_t binary_head[] = {binary_size, 0x004E4942};

    if (front_size + binary_size > UINT32_MAX) {
        return ob_fail(error, OB_LIMIT,
                       "The model is too large for a GLB file, which holds 4 GiB.");
    }
    if (json->failed || ob_buffer_extend(file->out, front_size) == NULL) {
        return ob_fail_memory(error);
    }

    char *start = file->out->data + file->start;
    memmove(start + front_size, start, binary_size);
    memcpy(start, head, sizeof head);
    memcpy(start + sizeof head, json->data, json->size);
    memcpy(start + sizeof head + json->size, binary_head, sizeof binary_head);
    return true;
}

bool ob_glb_write(const ob_model *model, ob_buffer *out, ob_error *error)
{
    ob_buffer views = {0};
    ob_buffer accessors = {0};
    ob_buffer attributes = {0};
    ob_buffer json = {0};
    glb file = {
        .model = model,
        .out = out,
        .start = out->size,
        .view_start = out->size,
        .views.out = &views,
        .accessors.out = &accessors,
        .attributes.out = &attributes,
    };

    bool ok = write_arrays(&file) || ob_fail_memory(error);
    if (ok) {
        write_document(&(ob_writer){.out = &json}, &file);
        ok = wrap(&file, &json, error);
    }
    ob_buffer_free(&views);
    ob_buffer_free(&accessors);
    ob_buffer_free(&attributes);
    ob_buffer_free(&json);
    return ok;
}
