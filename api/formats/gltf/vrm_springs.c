// Spring bones and their colliders, in both versions of VRM.
#include "formats/gltf/vrm.h"

// VRM's numbers are for one frame, whatever its length. Avatars are tuned at this many a second.
#define FRAME_RATE 60.0f

// Colliders, as a group's entry holds them.
typedef struct group {
    const uint32_t *guards;
    uint32_t count;
} group;

static float read_amount(ob_gltf *file, const cJSON *json, const char *key, float fallback)
{
    float value = ob_gltf_number(file, json, key, fallback);

    if (value < 0) {
        ob_gltf_fail(file, ob_gltf_member(file, json, key), "Expected 0 or more, but found %g.",
                     value);
    }
    return value;
}

static ob_vec3 read_vector(ob_gltf *file, const cJSON *json, const char *key, ob_vec3 fallback)
{
    float values[3];

    return ob_gltf_numbers(file, json, key, values, 3) ? ob_gltf_vec3(values) : fallback;
}

static ob_vec3 read_old_vector(ob_gltf *file, const cJSON *json, const char *key, ob_vec3 fallback)
{
    const cJSON *parts = ob_gltf_object(file, json, key);
    float x = ob_gltf_number(file, parts, "x", 0);
    float y = ob_gltf_number(file, parts, "y", 0);
    float z = ob_gltf_number(file, parts, "z", 0);

    return parts != NULL ? (ob_vec3){x, y, z} : fallback;
}

// In each frame a tail keeps 1 - drag of its last step, and moves on by the forces times the
// frame's length. That is a central difference of: (1 - drag / 2) x'' + rate drag x' = rate force.
static const ob_model_spring *read_settings(ob_gltf *file, const cJSON *json, bool old,
                                            group guards)
{
    const ob_vec3 down = {0, -1, 0};
    ob_model_spring *spring = OB_GLTF_NEW(file, ob_model_spring, 1);
    float drag = ob_min(read_amount(file, json, "dragForce", old ? 0.4f : 0.5f), 1);
    float rate = FRAME_RATE / (1 - drag / 2);
    float stiffness =
        read_amount(file, json, old ? "stiffiness" : "stiffness", 1); // as it is spelt
    float power = ob_gltf_number(file, json, "gravityPower", 0);
    ob_vec3 way = (old ? read_old_vector : read_vector)(file, json, "gravityDir", down);

    if (spring != NULL) {
        *spring = (ob_model_spring){
            .radius = read_amount(file, json, "hitRadius", 0),
            .stiffness = rate * stiffness,
            .damping = rate * drag,
            .gravity = ob_scale(way, rate * power),
            .guards = guards.guards,
            .guard_count = guards.count,
        };
    }
    return spring;
}

static const group *find_group(ob_gltf *file, const ob_gltf_table *groups, const cJSON *index)
{
    const ob_gltf_entry *entry = ob_gltf_find(file, groups, index);

    return entry != NULL ? entry->made : NULL;
}

// Each collider of the spring's groups, once. The list lives with the model.
static group read_guards(ob_gltf *file, const cJSON *spring, const ob_gltf_table *groups)
{
    const cJSON *indices = ob_gltf_array(file, spring, "colliderGroups");
    bool *listed = OB_GLTF_NEW(file, bool, file->vrm->guard_count);
    uint32_t *guards = OB_GLTF_NEW(file, uint32_t, file->vrm->guard_count);
    uint32_t count = 0;
    const cJSON *index;

    cJSON_ArrayForEach(index, indices) {
        const group *one = find_group(file, groups, index);

        if (one == NULL || listed == NULL || guards == NULL ||
            !ob_gltf_charge(file, one->count, 4)) {
            return (group){0};
        }
        for (uint32_t i = 0; i < one->count; i++) {
            if (!listed[one->guards[i]]) {
                listed[one->guards[i]] = true;
                guards[count++] = one->guards[i];
            }
        }
    }

    const uint32_t *kept = ob_arena_copy(file->import->asset->arena, guards, count, sizeof *guards);
    file->failed = file->failed || (kept == NULL && !ob_fail_memory(file->error));
    return (group){kept, count};
}

static void warn_of_center(ob_gltf *file, const cJSON *spring)
{
    if (cJSON_GetNumberValue(ob_gltf_member(file, spring, "center")) >= 0) {
        ob_import_warn(file->import, "A spring bone's \"center\" is dropped: it trails behind the "
                                     "whole model's movement too.");
    }
}

// The first spring that names a node has it.
static void give_spring(ob_gltf *file, uint32_t node, const ob_model_spring *spring,
                        const cJSON *tail)
{
    if (node != OB_NONE && spring != NULL && file->vrm->nodes[node].spring == NULL) {
        file->vrm->nodes[node].spring = spring;
        file->vrm->nodes[node].tail = tail;
        file->tree[node].is_joint = true;
        file->vrm->spring_count++;
    }
}

// Makes room for a group of that many, and gives its list to fill.
static uint32_t *begin_group(ob_gltf *file, ob_gltf_entry *entry, uint32_t count)
{
    uint32_t *guards = OB_GLTF_NEW(file, uint32_t, count);
    group *made = OB_GLTF_NEW(file, group, 1);

    if (guards == NULL || made == NULL) {
        return NULL;
    }
    *made = (group){guards, count};
    entry->made = made;
    return guards;
}

static void read_old_group(ob_gltf *file, ob_gltf_entry *entry)
{
    uint32_t node = ob_vrm_joint(file, ob_gltf_need(file, entry->json, "node"));
    ob_gltf_table spheres = ob_gltf_list(file, entry->json, "colliders");
    uint32_t count = node != OB_NONE ? spheres.count : 0;
    uint32_t *guards = begin_group(file, entry, count);

    for (uint32_t i = 0; guards != NULL && i < count; i++) {
        const cJSON *json = spheres.entries[i].json;
        ob_vec3 center = read_old_vector(file, json, "offset", OB_ZERO);

        // Its exporter left these in Unity's axes.
        center.z = -center.z;
        guards[i] = file->vrm->guard_count++;
        file->vrm->guards[guards[i]] =
            (ob_vrm_guard){node, {center, center}, read_amount(file, json, "radius", 0)};
    }
}

static ob_gltf_table read_old_groups(ob_gltf *file, const cJSON *json)
{
    ob_gltf_table groups = ob_gltf_list(file, json, "colliderGroups");
    uint64_t count = 0;

    for (uint32_t i = 0; i < groups.count; i++) {
        count += cJSON_GetArraySize(ob_gltf_array(file, groups.entries[i].json, "colliders"));
    }
    file->vrm->guards = OB_GLTF_NEW(file, ob_vrm_guard, count);
    for (uint32_t i = 0; !file->failed && i < groups.count; i++) {
        read_old_group(file, &groups.entries[i]);
    }
    return groups;
}

static const cJSON *first_child(ob_gltf *file, uint32_t node)
{
    const cJSON *children = ob_gltf_array(file, file->nodes.entries[node].json, "children");

    return children != NULL ? children->child : NULL;
}

// The file names only the roots. All that is under them swings alike.
void ob_vrm_read_old_springs(ob_gltf *file, const cJSON *json, const uint32_t *order)
{
    ob_gltf_table groups = read_old_groups(file, json);
    ob_gltf_table springs = ob_gltf_list(file, json, "boneGroups");
    const cJSON *index;

    for (uint32_t i = 0; !file->failed && i < springs.count; i++) {
        const cJSON *one = springs.entries[i].json;
        const cJSON *roots = ob_gltf_array(file, one, "bones");
        const ob_model_spring *spring =
            read_settings(file, one, true, read_guards(file, one, &groups));

        warn_of_center(file, one);
        cJSON_ArrayForEach(index, roots) {
            uint32_t node = ob_vrm_joint(file, index);

            give_spring(file, node, spring, node != OB_NONE ? first_child(file, node) : NULL);
        }
    }
    for (uint32_t i = 0; i < file->nodes.count; i++) {
        uint32_t parent = file->tree[order[i]].parent;

        if (parent != OB_NONE) {
            give_spring(file, order[i], file->vrm->nodes[parent].spring,
                        first_child(file, order[i]));
        }
    }
}

static ob_vrm_guard read_collider(ob_gltf *file, const cJSON *json)
{
    const cJSON *index = ob_gltf_need(file, json, "node");
    const cJSON *shapes = ob_gltf_need(file, json, "shape");
    const cJSON *capsule = ob_gltf_object(file, shapes, "capsule");
    const cJSON *shape = capsule != NULL ? capsule : ob_gltf_object(file, shapes, "sphere");
    ob_vrm_guard guard = {.node = ob_vrm_joint(file, index)};

    if (guard.node == OB_NONE) {
        ob_gltf_fail(file, index, "A collider needs a node.");
    } else if (shape == NULL) {
        ob_gltf_fail(file, shapes, "Expected a \"sphere\" or a \"capsule\".");
    }
    guard.ends[0] = read_vector(file, shape, "offset", OB_ZERO);
    guard.ends[1] = capsule != NULL ? read_vector(file, shape, "tail", OB_ZERO) : guard.ends[0];
    guard.radius = read_amount(file, shape, "radius", 0);
    return guard;
}

static void read_group(ob_gltf *file, ob_gltf_entry *entry, const ob_gltf_table *colliders)
{
    const cJSON *indices = ob_gltf_array(file, entry->json, "colliders");
    uint32_t *guards = begin_group(file, entry, cJSON_GetArraySize(indices));
    const cJSON *index;

    cJSON_ArrayForEach(index, indices) {
        const ob_gltf_entry *collider = ob_gltf_find(file, colliders, index);

        if (collider != NULL && guards != NULL) {
            *guards++ = ob_gltf_index(colliders, collider);
        }
    }
}

// Each joint but the last swings, and ends at the next.
static void read_spring(ob_gltf *file, const cJSON *json, const ob_gltf_table *groups)
{
    ob_gltf_table joints = ob_gltf_list(file, json, "joints");
    group guards = read_guards(file, json, groups);

    warn_of_center(file, json);
    for (uint32_t i = 0; i + 1 < joints.count; i++) {
        const cJSON *joint = joints.entries[i].json;
        uint32_t node = ob_vrm_joint(file, ob_gltf_need(file, joint, "node"));
        const cJSON *tail = ob_gltf_need(file, joints.entries[i + 1].json, "node");

        if (ob_vrm_joint(file, tail) != OB_NONE) {
            give_spring(file, node, read_settings(file, joint, false, guards), tail);
        }
    }
}

void ob_vrm_read_springs(ob_gltf *file, const cJSON *json)
{
    ob_gltf_table colliders = ob_gltf_list(file, json, "colliders");
    ob_gltf_table groups = ob_gltf_list(file, json, "colliderGroups");
    ob_gltf_table springs = ob_gltf_list(file, json, "springs");

    file->vrm->guards = OB_GLTF_NEW(file, ob_vrm_guard, colliders.count);
    for (uint32_t i = 0; !file->failed && i < colliders.count; i++) {
        file->vrm->guards[file->vrm->guard_count++] =
            read_collider(file, colliders.entries[i].json);
    }
    for (uint32_t i = 0; !file->failed && i < groups.count; i++) {
        read_group(file, &groups.entries[i], &colliders);
    }
    for (uint32_t i = 0; !file->failed && i < springs.count; i++) {
        read_spring(file, springs.entries[i].json, &groups);
    }
}
