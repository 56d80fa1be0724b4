#include "formats/windows/file.h"

#include "formats/windows/windows.h"
#include "model/building/building.h"
#include "json/parse.h"

#include <string.h>

// Room for the most windows, with rich outlines and indented. A tree is many times its text's size.
#define SIZE_LIMIT ((size_t)32 * 1024 * 1024)

bool ob_is_json(const char *text, size_t size)
{
    size_t at = 0;

    while (at < size && text[at] != '\0' && strchr(" \t\r\n", text[at]) != NULL) {
        at++;
    }
    return at < size && (text[at] == '{' || text[at] == '[');
}

static bool resembles_window(const cJSON *json)
{
    return ob_json_member(json, "center") != NULL || ob_json_member(json, "normal") != NULL ||
           ob_json_member(json, "vertices") != NULL;
}

// NULL if it is meant to be a windows file, however faulty.
static const char *other_kind(const cJSON *json)
{
    const cJSON *entities = ob_json_member(json, "entities");

    if (entities != NULL && !resembles_window(entities)) {
        return "a scene document, not an asset. Send it to /v1/scenes/{name} or "
               "/v1/presets/{name}.";
    }
    for (const cJSON *member = json->child; member != NULL; member = member->next) {
        if (resembles_window(member) || cJSON_GetObjectItem(member, "normal") != NULL) {
            return NULL;
        }
    }
    return "JSON, but not a windows file. That has the form {\"name\": {\"center\": [x, y, z], "
           "\"normal\": [x, y, z]}, ...}.";
}

static bool convert_window(const ob_axes *axes, ob_arena *arena, ob_window *window)
{
    ob_vec3 *vertices = OB_ARENA_NEW(arena, ob_vec3, window->vertex_count);

    for (uint32_t i = 0; vertices != NULL && i < window->vertex_count; i++) {
        vertices[i] = ob_axes_point(axes, window->vertices[i]);
    }
    window->center = ob_axes_point(axes, window->center);
    window->normal = ob_axes_direction(axes, window->normal);
    window->vertices = vertices;
    return vertices != NULL;
}

// An outline may run either way round, so a mirror needs no more than this.
static bool apply_axes(ob_import *import, ob_error *error)
{
    ob_asset *asset = import->asset;
    uint32_t count = asset->windows->count;
    ob_window *items = ob_arena_copy(asset->arena, asset->windows->items, count, sizeof *items);
    bool ok = items != NULL;

    for (uint32_t i = 0; ok && i < count; i++) {
        ok = convert_window(import->from_axes, asset->arena, &items[i]);
    }
    asset->windows =
        ob_arena_copy(asset->arena, &(ob_windows){items, count}, 1, sizeof(ob_windows));
    import->axes_applied = true;
    return (ok && asset->windows != NULL) || ob_fail_memory(error);
}

static bool read_tree(ob_import *import, const cJSON *json, ob_error *error)
{
    ob_asset *asset = import->asset;
    const char *kind = json->child != NULL ? other_kind(json) : NULL;

    if (kind != NULL) {
        return ob_fail(error, OB_UNSUPPORTED_FORMAT, "This is %s", kind);
    }
    asset->windows = ob_windows_read(json, asset->arena, error);
    return asset->windows != NULL && (import->from_axes == NULL || apply_axes(import, error));
}

bool ob_windows_file_read(ob_import *import, ob_error *error)
{
    if (import->size > SIZE_LIMIT) {
        return ob_fail(error, OB_LIMIT,
                       "This JSON is not glTF, and a windows file may have only %zu MiB.",
                       SIZE_LIMIT >> 20);
    }

    cJSON *json = ob_json_parse(import->bytes, import->size, error);
    bool ok = json != NULL && read_tree(import, json, error);

    cJSON_Delete(json);
    if (!ok) {
        return false;
    }
    import->asset->model = ob_building_model(import->asset->arena, import->asset->windows);
    return import->asset->model != NULL || ob_fail_memory(error);
}
