// Tells a VRM's version, and reads its humanoid map.
#include "formats/gltf/vrm.h"

#include "base/text.h"

#include <string.h>

uint32_t ob_vrm_joint(ob_gltf *file, const cJSON *index)
{
    const ob_gltf_entry *entry =
        cJSON_GetNumberValue(index) == -1 ? NULL : ob_gltf_find(file, &file->nodes, index);

    if (entry == NULL) {
        return OB_NONE;
    }

    uint32_t node = ob_gltf_index(&file->nodes, entry);
    file->tree[node].is_joint = true;
    return node;
}

static void give_role(ob_gltf *file, const cJSON *bone, const char *role)
{
    uint32_t node = ob_vrm_joint(file, ob_gltf_member(file, bone, "node"));

    if (node != OB_NONE && role[0] != '\0' && strlen(role) <= OB_NAME_LIMIT) {
        file->vrm->nodes[node].role = role;
    }
}

static void read_old_roles(ob_gltf *file, const cJSON *humanoid)
{
    ob_gltf_table bones = ob_gltf_list(file, humanoid, "humanBones");

    for (uint32_t i = 0; i < bones.count; i++) {
        const cJSON *bone = bones.entries[i].json;

        give_role(file, bone, ob_gltf_text(file, bone, "bone", ""));
    }
}

// Only the thumb's were renamed.
static const char *old_name_of(const char *role)
{
    static const char *const names[][2] = {
        {"leftThumbMetacarpal", "leftThumbProximal"},
        {"leftThumbProximal", "leftThumbIntermediate"},
        {"rightThumbMetacarpal", "rightThumbProximal"},
        {"rightThumbProximal", "rightThumbIntermediate"},
    };

    for (size_t i = 0; i < OB_COUNT_OF(names); i++) {
        if (strcmp(role, names[i][0]) == 0) {
            return names[i][1];
        }
    }
    return role;
}

static void read_roles(ob_gltf *file, const cJSON *humanoid)
{
    const cJSON *bones = ob_gltf_object(file, humanoid, "humanBones");
    const cJSON *bone;

    cJSON_ArrayForEach(bone, bones) {
        give_role(file, bone, old_name_of(bone->string));
    }
}

bool ob_vrm_read(ob_gltf *file, const uint32_t *order)
{
    const cJSON *old = ob_gltf_extension(file, file->root, "VRM");
    const cJSON *avatar = ob_gltf_extension(file, file->root, "VRMC_vrm");
    const cJSON *springs = ob_gltf_extension(file, file->root, "VRMC_springBone");

    if (old == NULL && avatar == NULL && springs == NULL) {
        return !file->failed;
    }

    ob_vrm_node *nodes = OB_GLTF_NEW(file, ob_vrm_node, file->nodes.count);
    file->vrm = OB_GLTF_NEW(file, ob_vrm, 1);
    if (nodes == NULL || file->vrm == NULL) {
        return false;
    }
    file->vrm->nodes = nodes;

    if (avatar != NULL) {
        read_roles(file, ob_gltf_object(file, avatar, "humanoid"));
    } else {
        read_old_roles(file, ob_gltf_object(file, old, "humanoid"));
    }
    if (springs != NULL) {
        ob_vrm_read_springs(file, springs);
    } else {
        ob_vrm_read_old_springs(file, ob_gltf_object(file, old, "secondaryAnimation"), order);
    }
    return !file->failed;
}
