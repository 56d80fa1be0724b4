#include "json/patch.h"

#include "base/buffer.h"
#include "json/parse.h"
#include "json/read.h"

#include <stdlib.h>
#include <string.h>

// Each `copy` can double the target, so what they copy in all has a limit, in nodes and bytes.
enum {
    COPY_LIMIT = OB_JSON_SIZE_LIMIT,
    OPERATION_LIMIT = 10000
};

// Where a pointer leads.
typedef struct place {
    cJSON *container; // NULL for the root
    cJSON *item;      // NULL if there is nothing there yet
    const char *key;  // the last step; valid until the next pointer is followed
    size_t depth;
} place;

typedef struct patcher {
    cJSON **root;
    ob_buffer step;
    size_t copied;
    ob_error *error;
} patcher;

// Decodes the step that `*pointer` is at, and moves past it.
static bool take_step(patcher *self, const char **pointer)
{
    const char *at = *pointer + 1;

    ob_buffer_truncate(&self->step, 0);
    ob_buffer_reserve(&self->step, 0);
    for (; *at != '\0' && *at != '/'; at++) {
        if (*at != '~') {
            ob_buffer_append(&self->step, at, 1);
        } else if (*++at == '0' || *at == '1') {
            ob_buffer_text(&self->step, *at == '0' ? "~" : "/");
        } else {
            return ob_fail(self->error, OB_INVALID_VALUE, "In a pointer, write '~' as \"~0\".");
        }
    }
    *pointer = at;
    return !self->step.failed || ob_fail_memory(self->error);
}

// False if an item of that name could not even be added.
static bool find_child(cJSON *container, const char *key, cJSON **item)
{
    if (!cJSON_IsArray(container)) {
        *item = cJSON_IsObject(container) ? cJSON_GetObjectItemCaseSensitive(container, key) : NULL;
        return cJSON_IsObject(container);
    }

    size_t digits = strspn(key, "0123456789");
    if (digits == 0 || digits > 9 || key[digits] != '\0' || (key[0] == '0' && digits > 1)) {
        *item = NULL;
        return strcmp(key, "-") == 0;
    }

    int index = (int)strtol(key, NULL, 10);
    *item = cJSON_GetArrayItem(container, index);
    return *item != NULL || index == cJSON_GetArraySize(container);
}

static bool follow(patcher *self, const char *pointer, bool must_exist, place *found)
{
    *found = (place){.item = *self->root};
    if (*pointer != '\0' && *pointer != '/') {
        return ob_fail(self->error, OB_INVALID_VALUE, "A pointer starts with '/'.");
    }

    for (const char *rest = pointer; *rest != '\0'; found->depth++) {
        if (!take_step(self, &rest)) {
            return false;
        }
        found->container = found->item;
        found->key = self->step.data;

        if (!find_child(found->container, found->key, &found->item) ||
            (found->item == NULL && (must_exist || *rest != '\0'))) {
            return ob_fail(
                self->error, OB_CONFLICT,
                "There is nothing at \"%.*s\". What is left at its default is not in the "
                "document: set it with \"add\".",
                (int)(rest - pointer < 400 ? rest - pointer : 400), pointer);
        }
    }
    return true;
}

// Follows the pointer in the operation's member `key`.
static bool locate(patcher *self, const cJSON *operation, const char *key, bool must_exist,
                   place *found)
{
    const cJSON *pointer = ob_json_member(operation, key);

    if (pointer == NULL) {
        return ob_json_missing(key, self->error);
    }
    if (!cJSON_IsString(pointer)) {
        ob_json_mismatch(pointer, "a JSON pointer", self->error);
        return ob_fail_within(self->error, key);
    }
    return follow(self, pointer->valuestring, must_exist, found) ||
           ob_fail_within(self->error, key);
}

// Returns its depth, and adds its nodes and its strings' bytes to `size`.
static size_t measure(const cJSON *json, size_t *size)
{
    size_t deepest = 0;

    *size += 1 + (json->string != NULL ? strlen(json->string) : 0) +
             (cJSON_IsString(json) ? strlen(json->valuestring) : 0);
    for (const cJSON *child = json->child; child != NULL; child = child->next) {
        size_t depth = 1 + measure(child, size);

        deepest = depth > deepest ? depth : deepest;
    }
    return deepest;
}

// Debian 12's cJSON_InsertItemInArray refuses every place but the first. The first item's `prev` is
// the last item.
static void insert_before(cJSON *array, cJSON *item, cJSON *value)
{
    *(item == array->child ? &array->child : &item->prev->next) = value;
    value->prev = item->prev;
    value->next = item;
    item->prev = value;
}

// Takes over `value`. In an array it goes before the item, unless it `replaces` it.
static bool put(patcher *self, const place *at, cJSON *value, bool replaces)
{
    bool ok = true;

    if (at->depth + measure(value, &self->copied) > OB_JSON_DEPTH_LIMIT ||
        self->copied > COPY_LIMIT) {
        cJSON_Delete(value);
        return ob_fail(self->error, OB_LIMIT,
                       "The patch makes the document too large or too deep.");
    }

    if (at->container == NULL) {
        cJSON_Delete(*self->root);
        *self->root = value;
    } else if (cJSON_IsObject(at->container)) {
        ok = at->item != NULL
                 ? cJSON_ReplaceItemInObjectCaseSensitive(at->container, at->key, value)
                 : cJSON_AddItemToObject(at->container, at->key, value);
    } else if (replaces) {
        ok = cJSON_ReplaceItemViaPointer(at->container, at->item, value);
    } else if (at->item != NULL) {
        insert_before(at->container, at->item, value);
    } else {
        ok = cJSON_AddItemToArray(at->container, value);
    }

    if (!ok) {
        cJSON_Delete(value);
    }
    return ok || ob_fail_memory(self->error);
}

// Takes over `value`, which is NULL if memory ran out.
static bool put_at_path(patcher *self, const cJSON *operation, cJSON *value, bool replaces)
{
    place to = {0};

    if (value == NULL) {
        return ob_fail_memory(self->error);
    }
    if (!locate(self, operation, "path", replaces, &to)) {
        cJSON_Delete(value);
        return false;
    }
    return put(self, &to, value, replaces);
}

static cJSON *detach(patcher *self, const cJSON *operation, const char *key)
{
    place at = {0};

    if (!locate(self, operation, key, true, &at)) {
        return NULL;
    }
    if (at.container == NULL) {
        ob_error_set(self->error, OB_INVALID_VALUE, "The whole document cannot be taken away.");
        ob_error_within(self->error, key);
        return NULL;
    }
    return cJSON_DetachItemViaPointer(at.container, at.item);
}

static bool move(patcher *self, const cJSON *operation)
{
    const char *from = cJSON_GetStringValue(ob_json_member(operation, "from"));
    const char *path = cJSON_GetStringValue(ob_json_member(operation, "path"));

    if (from != NULL && path != NULL && strncmp(from, path, strlen(from)) == 0 &&
        path[strlen(from)] == '/') {
        ob_error_set(self->error, OB_INVALID_VALUE, "A value cannot be moved into itself.");
        return ob_fail_within(self->error, "path");
    }

    cJSON *value = detach(self, operation, "from");
    return value != NULL && put_at_path(self, operation, value, false);
}

// cJSON_Compare takes exponential time on nested objects, and calls close numbers equal.
static bool equal(const cJSON *a, const cJSON *b)
{
    if (b == NULL || a->type != b->type || cJSON_GetArraySize(a) != cJSON_GetArraySize(b)) {
        return false;
    }

    const cJSON *beside = b->child;
    for (const cJSON *item = a->child; item != NULL; item = item->next, beside = beside->next) {
        if (!equal(item, cJSON_IsObject(a) ? ob_json_member(b, item->string) : beside)) {
            return false;
        }
    }
    return cJSON_IsString(a) ? strcmp(a->valuestring, b->valuestring) == 0
                             : a->valuedouble == b->valuedouble;
}

static bool test(patcher *self, const cJSON *operation, const cJSON *value)
{
    place at = {0};

    if (!locate(self, operation, "path", true, &at)) {
        return false;
    }
    if (!equal(value, at.item)) {
        ob_error_set(self->error, OB_CONFLICT, "The test failed: the document has another value.");
        return ob_fail_within(self->error, "value");
    }
    return true;
}

static bool apply(patcher *self, const cJSON *operation)
{
    static const char *const names[] = {"add", "replace", "test", "remove", "move", "copy", NULL};
    enum {
        ADD,
        REPLACE,
        TEST,
        REMOVE,
        MOVE,
        COPY
    };

    const cJSON *value = ob_json_member(operation, "value");
    cJSON *removed;
    place from = {0};
    uint32_t name = 0;

    if (!ob_json_tag(operation, "op", names, &name, self->error)) {
        return false;
    }
    if (name <= TEST && value == NULL) {
        return ob_json_missing("value", self->error);
    }

    switch (name) {
    case TEST:
        return test(self, operation, value);
    case REMOVE:
        removed = detach(self, operation, "path");
        cJSON_Delete(removed);
        return removed != NULL;
    case MOVE:
        return move(self, operation);
    case COPY:
        return locate(self, operation, "from", true, &from) &&
               put_at_path(self, operation, cJSON_Duplicate(from.item, true), false);
    default:
        return put_at_path(self, operation, cJSON_Duplicate(value, true), name == REPLACE);
    }
}

bool ob_json_patch(cJSON **target, const cJSON *patch, ob_error *error)
{
    patcher self = {.root = target, .error = error};
    size_t index = 0;
    bool ok = true;

    if (!cJSON_IsArray(patch) || cJSON_GetArraySize(patch) > OPERATION_LIMIT) {
        return ob_json_mismatch(patch, "an array of at most 10000 operations", error);
    }
    for (const cJSON *operation = patch->child; ok && operation != NULL;
         operation = operation->next) {
        ok = apply(&self, operation) || ob_fail_within_index(error, index);
        index++;
    }
    ob_buffer_free(&self.step);
    return ok;
}
