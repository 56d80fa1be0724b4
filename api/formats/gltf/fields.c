// Checked values out of the JSON, and failures that say where they are.
#include "formats/gltf/reader.h"

#include "base/text.h"
#include "json/read.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// Finding a member walks its object, which must not make reading slow.
enum {
    MEMBER_LIMIT = 1024
};

// Searching for the place after a failure spares every caller from carrying it along. The parser
// has bounded the depth.
static bool point_at(const cJSON *from, const cJSON *at, ob_error *error)
{
    size_t index = 0;

    for (const cJSON *item = from->child; item != NULL; item = item->next, index++) {
        if (item != at && !point_at(item, at, error)) {
            continue;
        }
        if (item->string != NULL) {
            ob_error_within(error, item->string);
        } else {
            ob_error_within_index(error, index);
        }
        return true;
    }
    return false;
}

bool ob_gltf_fail(ob_gltf *file, const cJSON *at, const char *format, ...)
{
    ob_error place = {0};
    char cause[sizeof place.detail];
    va_list arguments;

    if (file->failed) {
        return false;
    }
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);

    bool nested = point_at(file->root, at, &place);
    ob_error_set(file->error, OB_BAD_FILE, "At %.200s: %s",
                 nested ? place.pointer : "the top level", cause);
    memcpy(file->error->pointer, place.pointer, sizeof place.pointer);
    file->failed = true;
    return false;
}

bool ob_gltf_adopt(ob_gltf *file, bool ok, const ob_error *error)
{
    if (!ok && !file->failed) {
        *file->error = *error;
        file->failed = true;
    }
    return !file->failed;
}

bool ob_gltf_charge(ob_gltf *file, uint64_t count, size_t size)
{
    file->failed = file->failed || !ob_import_charge(file->import, count, size, file->error);
    return !file->failed;
}

void *ob_gltf_allocate(ob_gltf *file, uint64_t count, size_t size)
{
    if (!ob_gltf_charge(file, count, size)) {
        return NULL;
    }

    void *memory = ob_arena_allocate(file->scratch, count, size);
    file->failed = memory == NULL && !ob_fail_memory(file->error);
    return memory;
}

// NULL unless `json` is there and `fits`.
static const cJSON *expect(ob_gltf *file, const cJSON *json, bool fits, const char *expectation)
{
    ob_error mismatch;

    if (json != NULL && !fits) {
        ob_json_mismatch(json, expectation, &mismatch);
        ob_gltf_fail(file, json, "%s", mismatch.detail);
    }
    return fits ? json : NULL;
}

const cJSON *ob_gltf_member(ob_gltf *file, const cJSON *object, const char *key)
{
    uint32_t seen = 0;

    if (object == NULL || !cJSON_IsObject(object)) {
        return NULL;
    }
    for (const cJSON *member = object->child; member != NULL; member = member->next) {
        if (strcmp(member->string, key) == 0) {
            return cJSON_IsNull(member) ? NULL : member;
        }
        if (++seen > MEMBER_LIMIT) {
            ob_gltf_fail(file, object, "An object may have at most %d members.", MEMBER_LIMIT);
            break;
        }
    }
    return NULL;
}

const cJSON *ob_gltf_need(ob_gltf *file, const cJSON *object, const char *key)
{
    const cJSON *json = ob_gltf_member(file, object, key);

    if (json == NULL) {
        ob_gltf_fail(file, object, "\"%s\" is missing.", key);
    }
    return json;
}

const cJSON *ob_gltf_object(ob_gltf *file, const cJSON *object, const char *key)
{
    const cJSON *json = ob_gltf_member(file, object, key);

    return expect(file, json, cJSON_IsObject(json), "an object");
}

const cJSON *ob_gltf_array(ob_gltf *file, const cJSON *object, const char *key)
{
    const cJSON *json = ob_gltf_member(file, object, key);

    return expect(file, json, cJSON_IsArray(json), "an array");
}

const cJSON *ob_gltf_extension(ob_gltf *file, const cJSON *object, const char *name)
{
    return ob_gltf_object(file, ob_gltf_object(file, object, "extensions"), name);
}

const char *ob_gltf_text(ob_gltf *file, const cJSON *object, const char *key, const char *fallback)
{
    const cJSON *json = ob_gltf_member(file, object, key);

    json = expect(file, json, cJSON_IsString(json), "a string");
    return json != NULL ? json->valuestring : fallback;
}

bool ob_gltf_flag(ob_gltf *file, const cJSON *object, const char *key)
{
    const cJSON *json = ob_gltf_member(file, object, key);

    return cJSON_IsTrue(expect(file, json, cJSON_IsBool(json), "true or false"));
}

static uint32_t whole_of(ob_gltf *file, const cJSON *json, uint32_t fallback)
{
    double value = cJSON_GetNumberValue(json);
    bool fits = value >= 0 && value < OB_NONE && value == floor(value);

    return expect(file, json, fits, "a whole number from 0 up") != NULL ? (uint32_t)value
                                                                        : fallback;
}

uint32_t ob_gltf_whole(ob_gltf *file, const cJSON *object, const char *key, uint32_t fallback)
{
    return whole_of(file, ob_gltf_member(file, object, key), fallback);
}

static float number_of(ob_gltf *file, const cJSON *json, float fallback)
{
    double value = cJSON_GetNumberValue(json);
    bool fits = fabs(value) <= OB_GLTF_NUMBER_LIMIT;

    return expect(file, json, fits, "a number from -1e9 to 1e9") != NULL ? (float)value : fallback;
}

float ob_gltf_number(ob_gltf *file, const cJSON *object, const char *key, float fallback)
{
    return number_of(file, ob_gltf_member(file, object, key), fallback);
}

bool ob_gltf_numbers(ob_gltf *file, const cJSON *object, const char *key, float *values,
                     uint32_t count)
{
    const cJSON *array = ob_gltf_array(file, object, key);

    if (array == NULL || array->child == NULL) {
        return false;
    }
    if ((uint32_t)cJSON_GetArraySize(array) != count) {
        return ob_gltf_fail(file, array, "Expected %u numbers, but found %d.", count,
                            cJSON_GetArraySize(array));
    }
    for (const cJSON *item = array->child; item != NULL; item = item->next) {
        *values++ = number_of(file, item, 0);
    }
    return !file->failed;
}

ob_gltf_table ob_gltf_list(ob_gltf *file, const cJSON *object, const char *key)
{
    const cJSON *array = ob_gltf_array(file, object, key);
    ob_gltf_table table = {key, OB_GLTF_NEW(file, ob_gltf_entry, cJSON_GetArraySize(array)), 0};

    if (array == NULL || table.entries == NULL) {
        return table;
    }
    for (const cJSON *item = array->child; item != NULL; item = item->next) {
        table.entries[table.count++].json = expect(file, item, cJSON_IsObject(item), "an object");
    }
    return table;
}

ob_gltf_entry *ob_gltf_find(ob_gltf *file, const ob_gltf_table *table, const cJSON *index)
{
    uint32_t value = whole_of(file, index, OB_NONE);

    if (value == OB_NONE || file->failed) {
        return NULL;
    }
    if (value >= table->count) {
        ob_gltf_fail(file, index, "There is no item %u in \"%s\", which has %u.", value, table->key,
                     table->count);
        return NULL;
    }
    return &table->entries[value];
}

const char *ob_gltf_name(ob_gltf *file, const cJSON *name, const char *kind, uint32_t index)
{
    const char *given = cJSON_GetStringValue(name);
    char text[OB_NAME_LIMIT + 1] = "";
    size_t size = 0;

    while (given != NULL && given[size] != '\0' && size < OB_NAME_LIMIT) {
        size++;
    }
    if (size > 0) {
        memcpy(text, given, ob_utf8_prefix(given, size));
    } else {
        snprintf(text, sizeof text, "%s%u", kind, index);
    }

    char *kept = OB_GLTF_NEW(file, char, strlen(text) + 1);
    return kept != NULL ? memcpy(kept, text, strlen(text) + 1) : kind;
}
