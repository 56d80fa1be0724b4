#include "json/patch.h"

#include "base/names.h"

static bool merge_member(cJSON *target, cJSON *member, const cJSON *change, ob_error *error)
{
    cJSON *merged = member;

    if (cJSON_IsNull(change)) {
        cJSON_Delete(member != NULL ? cJSON_DetachItemViaPointer(target, member) : NULL);
        return true;
    }
    if (member != NULL && cJSON_IsObject(member) && cJSON_IsObject(change)) {
        return ob_json_merge(&merged, change, error);
    }

    merged = NULL;
    bool ok = ob_json_merge(&merged, change, error);
    if (ok && member == NULL) {
        ok = cJSON_AddItemToObject(target, change->string, merged) || ob_fail_memory(error);
    } else if (ok) {
        // It takes over the member's key, and its place in the order.
        cJSON_free(merged->string);
        merged->string = member->string;
        member->string = NULL;
        cJSON_ReplaceItemViaPointer(target, member, merged);
    }
    if (!ok) {
        cJSON_Delete(merged);
    }
    return ok;
}

// For each member of the patch, the target's member of that name or NULL. Looking each one up in
// turn would take quadratic time on a large scene.
static cJSON **pair_members(ob_arena *arena, const cJSON *target, const cJSON *patch)
{
    size_t count = (size_t)cJSON_GetArraySize(patch);
    cJSON **members = OB_ARENA_NEW(arena, cJSON *, count);
    ob_names keys;
    uint32_t index = 0;

    if (members == NULL || !ob_names_init(&keys, arena, count)) {
        return NULL;
    }
    for (const cJSON *change = patch->child; change != NULL; change = change->next) {
        ob_names_add(&keys, change->string, index++);
    }
    for (cJSON *member = target->child; member != NULL; member = member->next) {
        index = ob_names_find(&keys, member->string);
        if (index != OB_NONE) {
            members[index] = member;
        }
    }
    return members;
}

bool ob_json_merge(cJSON **target, const cJSON *patch, ob_error *error)
{
    if (*target == NULL || !cJSON_IsObject(*target) || !cJSON_IsObject(patch)) {
        cJSON_Delete(*target);
        *target = cJSON_IsObject(patch) ? cJSON_CreateObject() : cJSON_Duplicate(patch, true);
        if (*target == NULL) {
            return ob_fail_memory(error);
        }
    }
    if (!cJSON_IsObject(patch)) {
        return true;
    }

    ob_arena *arena = ob_arena_create();
    cJSON **members = arena != NULL ? pair_members(arena, *target, patch) : NULL;
    bool ok = members != NULL || ob_fail_memory(error);

    for (const cJSON *change = patch->child; ok && change != NULL; change = change->next) {
        ok = merge_member(*target, *members++, change, error);
    }
    ob_arena_release(arena);
    return ok;
}
