// A mesh's primitives: their attributes, checked against each other.
#include "formats/gltf/mesh.h"

#include <stdio.h>
#include <string.h>

// NULL if there is none. Unless it has to be `finite`, its wild numbers have become 0.
static const ob_gltf_accessor *read_attribute(ob_gltf *file, const cJSON *index, const char *types,
                                              const ob_gltf_shape *shape, bool finite)
{
    const ob_gltf_accessor *accessor = finite ? ob_gltf_read_finite(file, index, types)
                                              : ob_gltf_read_accessor(file, index, types);

    if (accessor != NULL && accessor->count != shape->positions->count) {
        ob_gltf_fail(file, index, "The accessor has %u elements, but there are %u vertices.",
                     accessor->count, shape->positions->count);
        return NULL;
    }
    return accessor;
}

static const cJSON *find_set(ob_gltf *file, const cJSON *attributes, const char *name, uint32_t set)
{
    char key[32];

    snprintf(key, sizeof key, "%s_%u", name, set);
    return ob_gltf_member(file, attributes, key);
}

static void read_weights(ob_gltf *file, const cJSON *attributes, ob_gltf_shape *shape)
{
    while (find_set(file, attributes, "JOINTS", shape->set_count) != NULL ||
           find_set(file, attributes, "WEIGHTS", shape->set_count) != NULL) {
        shape->set_count++;
    }
    shape->joints = OB_GLTF_NEW(file, const ob_gltf_accessor *, shape->set_count);
    shape->weights = OB_GLTF_NEW(file, const ob_gltf_accessor *, shape->set_count);

    for (uint32_t i = 0; i < shape->set_count && !file->failed; i++) {
        const cJSON *joints = find_set(file, attributes, "JOINTS", i);
        const cJSON *weights = find_set(file, attributes, "WEIGHTS", i);

        if (joints == NULL || weights == NULL) {
            ob_gltf_fail(file, attributes, "JOINTS_%u and WEIGHTS_%u need each other.", i, i);
        }
        shape->joints[i] = read_attribute(file, joints, "VEC4", shape, true);
        shape->weights[i] = read_attribute(file, weights, "VEC4", shape, false);
    }
}

static void read_targets(ob_gltf *file, const cJSON *json, const ob_gltf_mesh *mesh,
                         ob_gltf_shape *shape)
{
    ob_gltf_table targets = ob_gltf_list(file, json, "targets");

    shape->targets = OB_GLTF_NEW(file, const ob_gltf_accessor *, mesh->target_count);
    for (uint32_t i = 0; i < targets.count && !file->failed; i++) {
        const cJSON *index = ob_gltf_member(file, targets.entries[i].json, "POSITION");

        shape->targets[i] = read_attribute(file, index, "VEC3", shape, true);
    }
}

// Mostly they name the same accessors, but some exporters write a copy for each primitive.
static bool shapes_agree(ob_gltf *file, const ob_gltf_mesh *mesh, const ob_gltf_shape *a,
                         const ob_gltf_shape *b)
{
    size_t set_size = a->set_count * sizeof *a->joints;

    if (a->set_count != b->set_count) {
        return false;
    }
    if (memcmp(a->joints, b->joints, set_size) == 0 &&
        memcmp(a->weights, b->weights, set_size) == 0 &&
        memcmp(a->targets, b->targets, mesh->target_count * sizeof *a->targets) == 0) {
        return true;
    }

    // Charged for the time that it takes.
    bool alike = ob_gltf_charge(file, a->positions->count, 1 + a->set_count + mesh->target_count);
    for (uint32_t i = 0; alike && i < a->positions->count; i++) {
        alike = ob_gltf_move_alike(mesh, (ob_gltf_point){a, i}, (ob_gltf_point){b, i});
    }
    return alike;
}

// The shape of an earlier primitive, if it will do. NULL if there are no positions.
static const ob_gltf_shape *read_shape(ob_gltf *file, const cJSON *json, const cJSON *attributes,
                                       ob_gltf_mesh *mesh)
{
    const cJSON *index = ob_gltf_member(file, attributes, "POSITION");
    const cJSON *labels = ob_gltf_member(file, attributes, "_POINT");
    ob_gltf_shape shape = {.positions = ob_gltf_read_finite(file, index, "VEC3")};

    if (shape.positions == NULL) {
        return NULL;
    }
    shape.labels = ob_gltf_read_accessor(file, labels, "SCALAR VEC2 VEC3 VEC4");
    read_weights(file, attributes, &shape);
    read_targets(file, json, mesh, &shape);
    if (file->failed) {
        return NULL;
    }

    uint32_t *latest = &file->latest_shapes[index->valueint];
    if (*latest >= mesh->shape_count || mesh->shapes[*latest].positions != shape.positions ||
        !shapes_agree(file, mesh, &mesh->shapes[*latest], &shape)) {
        *latest = mesh->shape_count++;
        mesh->shapes[*latest] = shape;
    }
    mesh->weighted = mesh->weighted || shape.set_count > 0;
    return &mesh->shapes[*latest];
}

static void count_triangles(ob_gltf *file, const cJSON *json, const ob_gltf_mesh *mesh,
                            ob_gltf_primitive *primitive)
{
    const ob_gltf_accessor *indices = primitive->indices;
    uint32_t corners = indices != NULL ? indices->count : primitive->shape->positions->count;
    uint32_t mode = ob_gltf_whole(file, json, "mode", OB_GLTF_TRIANGLES);

    if (mode > OB_GLTF_FAN) {
        ob_gltf_fail(file, json, "%u is not one of glTF's modes.", mode);
    } else if (mode < OB_GLTF_TRIANGLES) {
        ob_import_warn(file->import, "The lines and loose points of \"%s\" are not drawn.",
                       mesh->name);
    } else if (mode > OB_GLTF_TRIANGLES) {
        primitive->triangle_count = corners > 2 ? corners - 2 : 0;
    } else {
        primitive->triangle_count = corners / 3;
        if (corners % 3 != 0) {
            ob_import_warn(file->import, "An unfinished triangle of \"%s\" is left out.",
                           mesh->name);
        }
    }
    primitive->mode = (ob_gltf_mode)mode;
}

// The specification has a primitive without positions skipped.
static void read_primitive(ob_gltf *file, const cJSON *json, ob_gltf_mesh *mesh)
{
    ob_gltf_need(file, json, "attributes");

    const cJSON *attributes = ob_gltf_object(file, json, "attributes");
    const cJSON *indices = ob_gltf_member(file, json, "indices");
    const ob_gltf_shape *shape = read_shape(file, json, attributes, mesh);
    const ob_gltf_material *material =
        ob_gltf_read_material(file, ob_gltf_member(file, json, "material"));

    if (shape == NULL || material == NULL) {
        ob_import_warn(file->import, "A primitive of \"%s\" has no POSITION, and is left out.",
                       mesh->name);
        return;
    }

    const cJSON *normals = ob_gltf_member(file, attributes, "NORMAL");
    const cJSON *uvs = find_set(file, attributes, "TEXCOORD", material->uv_set);
    const cJSON *colors = ob_gltf_member(file, attributes, "COLOR_0");
    ob_gltf_primitive *primitive = &mesh->primitives[mesh->primitive_count++];

    primitive->shape = shape;
    primitive->material = material;
    primitive->indices = ob_gltf_read_accessor(file, indices, "SCALAR");
    primitive->normals = read_attribute(file, normals, "VEC3", shape, false);
    primitive->uvs = read_attribute(file, uvs, "VEC2", shape, false);
    primitive->colors = read_attribute(file, colors, "VEC3 or VEC4", shape, false);
    count_triangles(file, json, mesh, primitive);

    if (primitive->indices != NULL && !primitive->indices->integral) {
        ob_gltf_fail(file, indices, "Indices must be integers.");
    }
    if (ob_gltf_extension(file, json, "KHR_draco_mesh_compression") != NULL &&
        ob_gltf_member(file, shape->positions->json, "bufferView") == NULL) {
        ob_gltf_refuse_extension(file, "KHR_draco_mesh_compression");
    }
}

// It is no part of the specification, so nothing in it is an error.
static const cJSON *find_target_names(ob_gltf *file, const cJSON *json)
{
    const cJSON *names = ob_gltf_member(file, ob_gltf_member(file, json, "extras"), "targetNames");

    return cJSON_IsArray(names) ? names : NULL;
}

const ob_gltf_mesh *ob_gltf_read_mesh(ob_gltf *file, ob_gltf_entry *entry)
{
    if (entry->made != NULL) {
        return entry->made;
    }

    ob_gltf_table primitives = ob_gltf_list(file, entry->json, "primitives");
    ob_gltf_mesh *mesh = OB_GLTF_NEW(file, ob_gltf_mesh, 1);
    if (mesh == NULL) {
        return NULL;
    }
    mesh->json = entry->json;
    mesh->name = ob_gltf_name(file, ob_gltf_member(file, entry->json, "name"), "mesh",
                              ob_gltf_index(&file->meshes, entry));
    mesh->primitives = OB_GLTF_NEW(file, ob_gltf_primitive, primitives.count);
    mesh->shapes = OB_GLTF_NEW(file, ob_gltf_shape, primitives.count);
    mesh->target_names = find_target_names(file, entry->json);

    for (uint32_t i = 0; i < primitives.count; i++) {
        const cJSON *json = primitives.entries[i].json;
        uint32_t count = (uint32_t)cJSON_GetArraySize(ob_gltf_array(file, json, "targets"));

        mesh->target_count = count > mesh->target_count ? count : mesh->target_count;
        if (mesh->target_names == NULL) {
            mesh->target_names = find_target_names(file, json); // where VRM 0.x has them
        }
    }
    for (uint32_t i = 0; i < primitives.count && !file->failed; i++) {
        read_primitive(file, primitives.entries[i].json, mesh);
    }
    if (file->failed || !ob_gltf_number_points(file, mesh)) {
        return NULL;
    }
    entry->made = mesh;
    return mesh;
}
