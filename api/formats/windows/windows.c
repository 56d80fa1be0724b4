#include "formats/windows/windows.h"

#include "base/text.h"

// A field that is null counts as absent: that is how Python's None is saved.
static const cJSON *field(const cJSON *json, const char *key)
{
    const cJSON *member = ob_json_member(json, key);

    return cJSON_IsNull(member) ? NULL : member;
}

// Unknown fields are ignored, but one of them may be the needed field, misspelt.
static const char *near_miss(const cJSON *json, const char *key)
{
    ob_suggestion suggestion = {.wrong = key};

    for (const cJSON *member = json->child; member != NULL; member = member->next) {
        ob_suggestion_offer(&suggestion, member->string);
    }
    return suggestion.distance <= 2 && ob_json_member(json, key) == NULL ? suggestion.nearest
                                                                         : NULL;
}

static bool fail_missing(const cJSON *json, const char *key, const char *advice, ob_error *error)
{
    const char *found = near_miss(json, key);

    if (found != NULL) {
        ob_error_set(error, OB_MISSING_FIELD,
                     "The field \"%s\" is needed. Did you mean it by \"%.64s\"?", key, found);
    } else {
        ob_error_set(error, OB_MISSING_FIELD, "The field \"%s\" is needed%s.", key, advice);
    }
    return ob_fail_within(error, key);
}

static bool read_vertices(const cJSON *json, ob_arena *arena, ob_window *window, ob_error *error)
{
    if (!cJSON_IsArray(json)) {
        return ob_json_mismatch(json, "an array of [x, y, z]", error);
    }

    ob_vec3 *vertices = OB_ARENA_NEW(arena, ob_vec3, (size_t)cJSON_GetArraySize(json));
    if (vertices == NULL) {
        return ob_fail_memory(error);
    }
    for (const cJSON *item = json->child; item != NULL; item = item->next) {
        if (!ob_json_vec3(item, &vertices[window->vertex_count], error)) {
            return ob_fail_within_index(error, window->vertex_count);
        }
        window->vertex_count++;
    }
    window->vertices = vertices;
    return true;
}

static bool read_center(const cJSON *json, ob_window *window, ob_error *error)
{
    const cJSON *center = field(json, "center");
    double sum[3] = {0};

    if (center != NULL) {
        return ob_json_vec3(center, &window->center, error) || ob_fail_within(error, "center");
    }
    if (window->vertex_count < 3) {
        return fail_missing(json, "center", ", or three \"vertices\" or more", error);
    }
    for (uint32_t i = 0; i < window->vertex_count; i++) {
        sum[0] += window->vertices[i].x;
        sum[1] += window->vertices[i].y;
        sum[2] += window->vertices[i].z;
    }
    window->center = (ob_vec3){sum[0] / window->vertex_count, sum[1] / window->vertex_count,
                               sum[2] / window->vertex_count};
    return true;
}

// An outline may run either way round, so it cannot stand in for the normal.
static bool read_normal(const cJSON *json, ob_window *window, ob_error *error)
{
    const cJSON *normal = field(json, "normal");
    ob_vec3 given;

    if (normal == NULL) {
        return fail_missing(json, "normal", ", to tell which side of the window is outside", error);
    }
    if (!ob_json_vec3(normal, &given, error)) {
        return ob_fail_within(error, "normal");
    }

    float size = ob_max(fabsf(given.x), ob_max(fabsf(given.y), fabsf(given.z)));
    if (size == 0) {
        ob_error_set(error, OB_INVALID_VALUE,
                     "A normal of zero length has no direction. It points out of the building.");
        return ob_fail_within(error, "normal");
    }
    window->normal =
        ob_normalize((ob_vec3){given.x / size, given.y / size, given.z / size}, OB_AXIS_Z);
    return true;
}

static bool read_group(const cJSON *json, ob_arena *arena, ob_window *window, ob_error *error)
{
    if (json == NULL) {
        window->group = "";
    } else if (cJSON_IsString(json)) {
        window->group = ob_arena_text(arena, json->valuestring);
    } else if (cJSON_IsNumber(json)) {
        window->group = ob_arena_format(arena, "%.16g", json->valuedouble + 0);
    } else {
        return ob_json_mismatch(json, "a string or a number", error);
    }
    return window->group != NULL || ob_fail_memory(error);
}

static bool read_window(const cJSON *json, ob_arena *arena, ob_window *window, ob_error *error)
{
    const cJSON *vertices = field(json, "vertices");

    if (!ob_check_name(json->string, error)) {
        return false;
    }
    if (!cJSON_IsObject(json)) {
        return ob_json_mismatch(json, "a window, {\"center\": [...], \"normal\": [...]}", error);
    }
    if (vertices != NULL && !read_vertices(vertices, arena, window, error)) {
        return ob_fail_within(error, "vertices");
    }
    if (!read_center(json, window, error) || !read_normal(json, window, error)) {
        return false;
    }
    if (!read_group(field(json, "group"), arena, window, error)) {
        return ob_fail_within(error, "group");
    }
    window->name = ob_arena_text(arena, json->string);
    return window->name != NULL || ob_fail_memory(error);
}

static bool read_windows(const cJSON *json, ob_arena *arena, ob_windows *windows, ob_error *error)
{
    if (!cJSON_IsObject(json)) {
        return ob_json_mismatch(json, "an object of windows by their names", error);
    }

    int count = cJSON_GetArraySize(json);
    if (count == 0) {
        return ob_fail(error, OB_INVALID_VALUE, "There are no windows. At least one is needed.");
    }
    if (count > OB_WINDOW_LIMIT) {
        return ob_fail(error, OB_LIMIT, "There are %d windows, and the limit is %d.", count,
                       OB_WINDOW_LIMIT);
    }

    ob_window *items = OB_ARENA_NEW(arena, ob_window, (size_t)count);
    if (items == NULL) {
        return ob_fail_memory(error);
    }
    for (const cJSON *member = json->child; member != NULL; member = member->next) {
        if (!read_window(member, arena, &items[windows->count++], error)) {
            return ob_fail_within(error, member->string);
        }
    }
    windows->items = items;
    return true;
}

const ob_windows *ob_windows_read(const cJSON *json, ob_arena *arena, ob_error *error)
{
    ob_windows *windows = OB_ARENA_NEW(arena, ob_windows, 1);

    if (windows == NULL) {
        ob_fail_memory(error);
        return NULL;
    }
    return read_windows(json, arena, windows, error) ? windows : NULL;
}
