// Reads one entity of a document.
#include "document/reader.h"

#include "scene/kinds.h"

#include <assert.h>

static bool read_scale(const cJSON *json, ob_vec3 *scale, ob_error *error)
{
    double factor;

    if (cJSON_IsArray(json)) {
        return ob_json_vec3(json, scale, error);
    }
    if (!ob_json_number(json, -OB_COORDINATE_LIMIT, OB_COORDINATE_LIMIT, &factor, error)) {
        return false;
    }
    *scale = (ob_vec3){(float)factor, (float)factor, (float)factor};
    return true;
}

static bool read_pose(ob_reader *reader, const cJSON *json, ob_transform *pose)
{
    const cJSON *position = ob_json_member(json, "position");
    const cJSON *rotation = ob_json_member(json, "rotation");
    const cJSON *scale = ob_json_member(json, "scale");

    *pose = OB_TRANSFORM_IDENTITY;
    if (position != NULL && !ob_json_vec3(position, &pose->position, reader->error)) {
        return ob_fail_within(reader->error, "position");
    }
    if (rotation != NULL && !ob_json_quat(rotation, &pose->rotation, reader->error)) {
        return ob_fail_within(reader->error, "rotation");
    }
    if (scale != NULL && !read_scale(scale, &pose->scale, reader->error)) {
        return ob_fail_within(reader->error, "scale");
    }
    ob_write_transform(&reader->full, pose);
    return true;
}

static bool read_count(ob_reader *reader, const cJSON *json, ob_definition *definition)
{
    double count;

    if (!ob_json_integer(json, 0, OB_ENTITY_LIMIT, &count, reader->error)) {
        return false;
    }
    definition->numbered = true;
    definition->count = (uint32_t)count;
    ob_write_tree(&reader->full, "count", json);
    return true;
}

static bool read_parent(ob_reader *reader, const cJSON *json, ob_definition *definition)
{
    const char *name;

    if (!ob_json_name(json, &name, reader->error)) {
        return false;
    }
    ob_write_text(&reader->full, "parent", name);
    definition->parent = (ob_link){.name = ob_arena_text(reader->arena, name), .field = "parent"};
    return definition->parent.name != NULL || ob_fail_memory(reader->error);
}

static bool read_parent_joint(ob_reader *reader, const cJSON *json, ob_definition *definition)
{
    const char *name;

    if (!ob_json_name(json, &name, reader->error)) {
        return false;
    }
    ob_write_text(&reader->full, "parent_joint", name);
    definition->parent_joint_name = ob_arena_text(reader->arena, name);
    return definition->parent_joint_name != NULL || ob_fail_memory(reader->error);
}

static bool read_model_transform(ob_reader *reader, const cJSON *json, ob_definition *definition)
{
    ob_transform transform;

    ob_write_object(&reader->full, "model_transform");
    if (!ob_check_fields(json, ob_transform_fields, reader->error) ||
        !read_pose(reader, json, &transform)) {
        return false;
    }
    ob_write_object_end(&reader->full);

    ob_matrix matrix = ob_matrix_from(&transform);
    definition->fit = ob_arena_copy(reader->arena, &matrix, 1, sizeof matrix);
    return definition->fit != NULL || ob_fail_memory(reader->error);
}

static bool read_model(ob_reader *reader, const cJSON *json, ob_definition *definition)
{
    const ob_asset *asset = ob_read_asset(reader, json, true);

    if (asset == NULL) {
        return false;
    }
    definition->model = asset->model;
    reader->model = asset->model;
    ob_write_tree(&reader->full, "model", json);
    return true;
}

// The member that says which table describes the rest of an object.
static bool read_tag(ob_reader *reader, const cJSON *json, const char *tag,
                     const char *const *choices, uint32_t *index)
{
    if (!ob_json_tag(json, tag, choices, index, reader->error)) {
        return false;
    }
    ob_write_text(&reader->full, tag, choices[*index]);
    return true;
}

static bool read_collider(ob_reader *reader, const cJSON *json, ob_definition *definition)
{
    ob_shape_values values = {.size.value = {1, 1, 1}};
    ob_entry entry = {.parameters = &values};
    uint32_t shape = 0;

    ob_write_object(&reader->full, "collider");
    if (!read_tag(reader, json, "shape", ob_shape_names, &shape) ||
        !ob_read_parameters(reader, json, "shape", ob_shape_parameters[shape], &entry)) {
        return false;
    }

    ob_vec3 size = values.size.value;
    if (size.x < 0 || size.y < 0 || size.z < 0) {
        ob_error_set(reader->error, OB_INVALID_VALUE, "A box's sides cannot be negative.");
        return ob_fail_within(reader->error, "size");
    }
    definition->collider = (ob_collider){shape + 1, values.radius, values.height, size};
    if (definition->collider.shape == OB_SHAPE_BOX && !values.size.given) {
        ob_write_vec3(&reader->full, "size", size);
    }
    ob_write_object_end(&reader->full);
    return true;
}

// A kind in the wrong stack is a slip that deserves better than a list of the right ones.
static bool check_stack(const cJSON *json, const ob_kind *const *kinds, ob_error *error)
{
    bool motions = kinds == ob_motion_kinds;
    const char *type = cJSON_GetStringValue(ob_json_member(json, "type"));

    if (type != NULL && ob_kind_find(motions ? ob_deformer_kinds : ob_motion_kinds, type) != NULL) {
        ob_error_set(error, OB_INVALID_VALUE, "\"%s\" belongs in \"%s\".", type,
                     motions ? "deformers" : "motion");
        return ob_fail_within(error, "type");
    }
    return true;
}

static bool read_entry(ob_reader *reader, const cJSON *json, const ob_kind *const *kinds,
                       ob_entry *entry)
{
    const char *types[32] = {0};
    uint32_t index = 0;

    for (size_t i = 0; kinds[i] != NULL; i++) {
        assert(i + 1 < sizeof types / sizeof *types);
        types[i] = kinds[i]->type;
    }

    ob_write_object(&reader->full, NULL);
    if (!check_stack(json, kinds, reader->error) ||
        !read_tag(reader, json, "type", types, &index)) {
        return false;
    }

    entry->kind = ob_kind_find(kinds, types[index]);
    entry->parameters = ob_arena_allocate(reader->arena, 1, entry->kind->parameters_size);
    if (entry->parameters == NULL) {
        return ob_fail_memory(reader->error);
    }
    if (!ob_read_parameters(reader, json, "type", entry->kind->parameters, entry)) {
        return false;
    }
    ob_write_object_end(&reader->full);
    return true;
}

static bool read_stack(ob_reader *reader, const cJSON *entity, const char *key,
                       const ob_kind *const *kinds, ob_definition *definition)
{
    const cJSON *json = ob_json_member(entity, key);
    const cJSON *item;
    size_t index = 0;

    if (json != NULL && (!cJSON_IsArray(json) || cJSON_GetArraySize(json) > OB_STACK_LIMIT)) {
        ob_json_mismatch(json, "an array of at most 16, as in [{\"type\": ...}]", reader->error);
        return ob_fail_within(reader->error, key);
    }

    ob_write_array(&reader->full, key);
    cJSON_ArrayForEach(item, json) {
        if (!read_entry(reader, item, kinds, &definition->entries[definition->entry_count++])) {
            ob_error_within_index(reader->error, index);
            return ob_fail_within(reader->error, key);
        }
        index++;
    }
    ob_write_array_end(&reader->full);
    return true;
}

static bool read_stacks(ob_reader *reader, const cJSON *json, ob_definition *definition)
{
    size_t count = (size_t)cJSON_GetArraySize(ob_json_member(json, "motion")) +
                   (size_t)cJSON_GetArraySize(ob_json_member(json, "deformers"));

    definition->entries = OB_ARENA_NEW(reader->arena, ob_entry, count);
    if (definition->entries == NULL) {
        return ob_fail_memory(reader->error);
    }
    if (!read_stack(reader, json, "motion", ob_motion_kinds, definition)) {
        return false;
    }
    definition->motion_count = definition->entry_count;
    return read_stack(reader, json, "deformers", ob_deformer_kinds, definition);
}

static bool read_optional(ob_reader *reader, const cJSON *json, const char *key,
                          bool (*read)(ob_reader *, const cJSON *, ob_definition *),
                          ob_definition *definition)
{
    const cJSON *member = ob_json_member(json, key);

    return member == NULL || read(reader, member, definition) || ob_fail_within(reader->error, key);
}

bool ob_read_definition(ob_reader *reader, const cJSON *json, ob_definition *definition)
{
    const cJSON *occluder = ob_json_member(json, "occluder");
    bool occludes = false;

    if (!ob_check_fields(json, ob_entity_fields, reader->error)) {
        return false;
    }
    if (occluder != NULL && !ob_json_bool(occluder, &occludes, reader->error)) {
        return ob_fail_within(reader->error, "occluder");
    }

    definition->count = 1;
    reader->model = NULL;
    ob_write_object(&reader->full, definition->name);
    ob_write_bool(&reader->full, "occluder", occludes);

    bool ok = read_pose(reader, json, &definition->pose) &&
              read_optional(reader, json, "count", read_count, definition) &&
              read_optional(reader, json, "parent", read_parent, definition) &&
              read_optional(reader, json, "model", read_model, definition) &&
              read_optional(reader, json, "parent_joint", read_parent_joint, definition) &&
              read_optional(reader, json, "model_transform", read_model_transform, definition) &&
              read_optional(reader, json, "collider", read_collider, definition) &&
              read_stacks(reader, json, definition);

    ob_write_object_end(&reader->full);
    return ok;
}
