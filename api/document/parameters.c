// Reads objects by their tables.
#include "document/reader.h"

#include "base/text.h"
#include "document/lists.h"
#include "formats/windows/windows.h"

#include <assert.h>
#include <string.h>

// The longest table, with room for a tag and the end.
enum {
    KEY_LIMIT = 48
};

bool ob_check_fields(const cJSON *json, const ob_field *table, ob_error *error)
{
    const char *known[KEY_LIMIT] = {0};

    for (size_t i = 0; table[i].name != NULL; i++) {
        known[i] = table[i].name;
    }
    return ob_json_object(json, known, error);
}

// A number, a lifetime, an integer, a boolean or a choice. With NULL for `json`, its default.
static bool read_scalar(ob_reader *reader, const cJSON *json, const ob_parameter *row, void *field)
{
    double number = row->fallback;
    bool flag = row->fallback != 0;
    uint32_t index = (uint32_t)fabs(row->fallback);
    bool ok = json == NULL;

    if (row->type == OB_PARAMETER_LIFETIME && json != NULL && cJSON_IsString(json)) {
        ok = strcmp(json->valuestring, "never") == 0 ||
             ob_json_mismatch(json, "a number of seconds, or \"never\"", reader->error);
        *(float *)field = INFINITY;
        ob_write_text(&reader->full, row->name, "never");
    } else if (row->type == OB_PARAMETER_NUMBER || row->type == OB_PARAMETER_LIFETIME) {
        ok = ok || ob_json_number(json, row->range.low, row->range.high, &number, reader->error);
        *(float *)field = ok ? (float)number : 0;
        ob_write_double(&reader->full, row->name, number);
    } else if (row->type == OB_PARAMETER_INTEGER) {
        ok = ok || ob_json_integer(json, row->range.low, row->range.high, &number, reader->error);
        *(uint32_t *)field = ok ? (uint32_t)number : 0;
        ob_write_double(&reader->full, row->name, number);
    } else if (row->type == OB_PARAMETER_BOOLEAN) {
        ok = ok || ob_json_bool(json, &flag, reader->error);
        *(bool *)field = flag;
        ob_write_bool(&reader->full, row->name, flag);
    } else {
        ok = ok || ob_json_choice(json, row->choices, &index, reader->error);
        *(uint32_t *)field = index;
        ob_write_text(&reader->full, row->name, row->choices[index]);
    }
    return ok;
}

static bool read_link(ob_reader *reader, const cJSON *json, const ob_parameter *row,
                      ob_entry *entry, uint32_t *number)
{
    ob_link *link = &entry->links[entry->link_count];
    const char *name;

    if (!ob_json_name(json, &name, reader->error)) {
        return false;
    }
    *link = (ob_link){
        .name = ob_arena_text(reader->arena, name), .field = row->name, .motion = row->motion};
    *number = entry->link_count++;
    return link->name != NULL || ob_fail_memory(reader->error);
}

static bool read_colliders(ob_reader *reader, const cJSON *json, const ob_parameter *row,
                           ob_entry *entry, uint32_t *count)
{
    if (!cJSON_IsArray(json)) {
        return ob_json_mismatch(json, "an array of entities' names", reader->error);
    }
    for (const cJSON *item = json->child; item != NULL; item = item->next, ++*count) {
        uint32_t number;

        if (!read_link(reader, item, row, entry, &number)) {
            return ob_fail_within_index(reader->error, *count);
        }
        entry->links[number].is_collider = true;
        entry->links[number].item = *count;
    }
    return true;
}

static bool read_place(ob_reader *reader, const cJSON *json, const ob_parameter *row,
                       ob_entry *entry, ob_place *place)
{
    if (cJSON_IsString(json)) {
        return read_link(reader, json, row, entry, &place->link);
    }
    return cJSON_IsArray(json)
               ? ob_json_vec3(json, &place->point, reader->error)
               : ob_json_mismatch(json, "a point, or an entity's name", reader->error);
}

static bool read_windows(ob_reader *reader, const cJSON *json, const ob_windows **windows)
{
    if (cJSON_IsObject(json)) {
        *windows = ob_windows_read(json, reader->arena, reader->error);
        return *windows != NULL;
    }
    if (!cJSON_IsString(json)) {
        return ob_json_mismatch(json, "an asset's name, or an object of windows", reader->error);
    }

    const ob_asset *asset = ob_read_asset(reader, json, false);
    if (asset == NULL) {
        return false;
    }
    *windows = asset->windows;
    return *windows != NULL ||
           ob_fail(reader->error, OB_INVALID_VALUE, "The asset \"%s\" is a model with no windows.",
                   json->valuestring);
}

// Without any clips there is nothing to choose from, which the kind itself reports.
static bool read_clip(ob_reader *reader, const cJSON *json, uint32_t *index)
{
    uint32_t count = reader->model != NULL ? reader->model->clip_count : 0;
    ob_suggestion suggestion = {.wrong = cJSON_GetStringValue(json)};
    double number = 0;

    if (count == 0) {
        return true;
    }
    if (suggestion.wrong == NULL) {
        bool ok = ob_json_integer(json, 0, count - 1, &number, reader->error);

        *index = ok ? (uint32_t)number : 0;
        return ok;
    }

    for (*index = 0; *index < count; ++*index) {
        if (strcmp(reader->model->clips[*index].name, suggestion.wrong) == 0) {
            return true;
        }
        ob_suggestion_offer(&suggestion, reader->model->clips[*index].name);
    }
    return ob_fail(reader->error, OB_UNKNOWN_REFERENCE,
                   "The model has no clip \"%.255s\". Did you mean \"%s\"?", suggestion.wrong,
                   suggestion.nearest);
}

static bool read_parameter(ob_reader *reader, const cJSON *json, const ob_parameter *row,
                           void *field, ob_entry *entry)
{
    ob_optional_vec3 *vector = field;
    bool ok = json == NULL;

    switch (row->type) {
    case OB_PARAMETER_VECTOR:
        vector->given = json != NULL;
        ok = ok || ob_json_vec3(json, &vector->value, reader->error);
        break;
    case OB_PARAMETER_POINTS:
        ok = ok || ob_read_points(reader, json, row->range, field);
        break;
    case OB_PARAMETER_ENTITY:
        *(uint32_t *)field = OB_NONE;
        ok = ok || read_link(reader, json, row, entry, field);
        break;
    case OB_PARAMETER_COLLIDERS:
        ok = ok || read_colliders(reader, json, row, entry, field);
        break;
    case OB_PARAMETER_JOINTS:
        ok = ok || ob_read_joints(reader, json, row->range, field);
        break;
    case OB_PARAMETER_PLACE:
        ((ob_place *)field)->link = OB_NONE;
        ok = ok || read_place(reader, json, row, entry, field);
        break;
    case OB_PARAMETER_ROLES:
        ok = ob_read_roles(reader, json, row->choices, field);
        break;
    case OB_PARAMETER_POSE:
        ok = ok || ob_read_pose(reader, json, field);
        break;
    case OB_PARAMETER_CURVE:
        if (json == NULL) {
            *(ob_curve *)field = *row->curve;
            ob_write_curve(&reader->full, row->name, row->curve);
        }
        ok = ok || ob_read_curve(reader, json, row->range, field);
        break;
    case OB_PARAMETER_WINDOWS:
        ok = ok || read_windows(reader, json, field);
        break;
    case OB_PARAMETER_CLIP:
        ok = ok || read_clip(reader, json, field);
        break;
    default:
        return read_scalar(reader, json, row, field);
    }

    if (json != NULL) {
        ob_write_tree(&reader->full, row->name, json);
    }
    return ok;
}

bool ob_read_parameters(ob_reader *reader, const cJSON *json, const char *tag,
                        const ob_parameter *table, ob_entry *entry)
{
    const char *known[KEY_LIMIT] = {tag};
    size_t links = 0;

    for (size_t i = 0; table[i].name != NULL; i++) {
        assert(i + 2 < KEY_LIMIT);
        known[i + 1] = table[i].name;
        links += table[i].type == OB_PARAMETER_ENTITY || table[i].type == OB_PARAMETER_PLACE;
        if (table[i].type == OB_PARAMETER_COLLIDERS) {
            links += (size_t)cJSON_GetArraySize(ob_json_member(json, table[i].name));
        }
    }
    if (!ob_json_object(json, known, reader->error)) {
        return false;
    }
    entry->links = OB_ARENA_NEW(reader->arena, ob_link, links);
    if (entry->links == NULL) {
        return ob_fail_memory(reader->error);
    }

    for (const ob_parameter *row = table; row->name != NULL; row++) {
        const cJSON *member = ob_json_member(json, row->name);

        if (member == NULL && row->required) {
            return ob_json_missing(row->name, reader->error);
        }
        if (!read_parameter(reader, member, row, (char *)entry->parameters + row->offset, entry)) {
            return ob_fail_within(reader->error, row->name);
        }
    }
    return true;
}
