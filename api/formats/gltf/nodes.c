// The tree of nodes: which are in the scene, which are joints, and where they rest.
//
// A file lists its nodes in any order, and its tree may be of any depth. So nothing here recurses:
// the nodes are sorted once, parents first, and then walked forwards or backwards.
#include "formats/gltf/reader.h"

#include "formats/gltf/vrm.h"

enum {
    NODE_COST = 512 // in the draft, with its name
};

// NULL after any failure.
static ob_gltf_node *find_node(ob_gltf *file, const cJSON *index)
{
    const ob_gltf_entry *entry = ob_gltf_find(file, &file->nodes, index);

    return entry != NULL ? &file->tree[ob_gltf_index(&file->nodes, entry)] : NULL;
}

static bool link_parents(ob_gltf *file)
{
    for (uint32_t i = 0; i < file->nodes.count; i++) {
        file->tree[i] = (ob_gltf_node){.parent = OB_NONE, .drafted = OB_NONE};
    }
    for (uint32_t i = 0; i < file->nodes.count; i++) {
        const cJSON *children = ob_gltf_array(file, file->nodes.entries[i].json, "children");
        const cJSON *index;

        cJSON_ArrayForEach(index, children) {
            ob_gltf_node *child = find_node(file, index);

            if (child == NULL) {
                return false;
            }
            if (child->parent != OB_NONE && child->parent != i) {
                return ob_gltf_fail(file, index, "Node %d is already a child of node %u.",
                                    index->valueint, child->parent);
            }
            child->parent = i;
        }
    }
    return !file->failed;
}

// The file's order, but that a node's ancestors are moved in front of it.
static const uint32_t *sort_nodes(ob_gltf *file)
{
    uint32_t *order = OB_GLTF_NEW(file, uint32_t, file->nodes.count);
    uint32_t *climbs = OB_GLTF_NEW(file, uint32_t, file->nodes.count); // that met it, from 1
    uint32_t sorted = 0;

    if (order == NULL || climbs == NULL) {
        return NULL;
    }
    for (uint32_t i = 0; i < file->nodes.count; i++) {
        uint32_t first = sorted;
        uint32_t node = i;

        for (; node != OB_NONE && climbs[node] == 0; node = file->tree[node].parent) {
            climbs[node] = i + 1;
            sorted++;
        }
        if (node != OB_NONE && climbs[node] == i + 1) {
            ob_gltf_fail(file, file->nodes.entries[node].json, "The node is its own ancestor.");
            return NULL;
        }

        node = i;
        for (uint32_t place = sorted; place > first; node = file->tree[node].parent) {
            order[--place] = node;
        }
    }
    return order;
}

static bool has_mesh(ob_gltf *file, uint32_t node)
{
    return ob_gltf_member(file, file->nodes.entries[node].json, "mesh") != NULL;
}

// A file without scenes shows everything.
static bool mark_scene(ob_gltf *file, const uint32_t *order)
{
    const ob_gltf_entry *scene = NULL;
    uint32_t hidden = 0;

    if (file->scenes.count > 0) {
        scene = ob_gltf_find(file, &file->scenes, ob_gltf_member(file, file->root, "scene"));
        scene = scene != NULL ? scene : file->scenes.entries;
    }

    const cJSON *roots = scene != NULL ? ob_gltf_array(file, scene->json, "nodes") : NULL;
    const cJSON *index;
    cJSON_ArrayForEach(index, roots) {
        ob_gltf_node *root = find_node(file, index);

        if (root == NULL) {
            return false;
        }
        root->shown = true;
    }

    for (uint32_t i = 0; i < file->nodes.count; i++) {
        ob_gltf_node *node = &file->tree[order[i]];

        node->shown |= node->parent != OB_NONE ? file->tree[node->parent].shown : scene == NULL;
        hidden += !node->shown && has_mesh(file, order[i]);
    }
    if (hidden > 0) {
        ob_import_warn(file->import, "Meshes outside the default scene are left out: %u of them.",
                       hidden);
    }
    return !file->failed;
}

// A skin that the scene uses brings its joints along, wherever they are.
static bool mark_skins(ob_gltf *file)
{
    bool *used = OB_GLTF_NEW(file, bool, file->skins.count);

    if (used == NULL) {
        return false;
    }
    for (uint32_t i = 0; i < file->nodes.count; i++) {
        const cJSON *index = ob_gltf_member(file, file->nodes.entries[i].json, "skin");
        const ob_gltf_entry *skin = ob_gltf_find(file, &file->skins, index);

        if (skin != NULL && file->tree[i].shown) {
            used[ob_gltf_index(&file->skins, skin)] = true;
        }
    }
    for (uint32_t i = 0; i < file->skins.count; i++) {
        const cJSON *joints = ob_gltf_array(file, file->skins.entries[i].json, "joints");
        const cJSON *index;

        cJSON_ArrayForEach(index, joints) {
            ob_gltf_node *joint = find_node(file, index);

            if (joint == NULL) {
                return false;
            }
            joint->is_joint |= used[i] || joint->shown;
        }
    }
    return !file->failed;
}

// A file of animation alone often has no skin to say which nodes are its skeleton.
static void mark_bare_skeleton(ob_gltf *file)
{
    if (file->animations.count > 0 && file->meshes.count == 0 && file->skins.count == 0) {
        for (uint32_t i = 0; i < file->nodes.count; i++) {
            file->tree[i].is_joint = file->tree[i].shown;
        }
    }
}

static bool is_sheared(const ob_matrix *matrix)
{
    ob_vec3 x = ob_normalize(ob_matrix_direction(matrix, OB_AXIS_X), OB_ZERO);
    ob_vec3 y = ob_normalize(ob_matrix_direction(matrix, OB_AXIS_Y), OB_ZERO);
    ob_vec3 z = ob_normalize(ob_matrix_direction(matrix, OB_AXIS_Z), OB_ZERO);

    return fabsf(ob_dot(x, y)) + fabsf(ob_dot(y, z)) + fabsf(ob_dot(z, x)) > 2e-3f;
}

static ob_transform read_rest(ob_gltf *file, const cJSON *json, const char *name)
{
    float columns[16];
    float position[3] = {0, 0, 0};
    float turn[4] = {0, 0, 0, 1};
    float scale[3] = {1, 1, 1};

    if (ob_gltf_numbers(file, json, "matrix", columns, 16)) {
        ob_matrix matrix = ob_gltf_matrix(columns);

        if (is_sheared(&matrix)) {
            ob_import_warn(file->import, "The shear in the matrix of \"%s\" is dropped.", name);
        }
        return ob_matrix_decompose(&matrix);
    }
    ob_gltf_numbers(file, json, "translation", position, 3);
    ob_gltf_numbers(file, json, "rotation", turn, 4);
    ob_gltf_numbers(file, json, "scale", scale, 3);
    return (ob_transform){
        .position = ob_gltf_vec3(position),
        .rotation = ob_quat_normalize((ob_quat){turn[0], turn[1], turn[2], turn[3]}),
        .scale = ob_gltf_vec3(scale),
    };
}

static void add_node(ob_gltf *file, uint32_t index)
{
    const cJSON *json = file->nodes.entries[index].json;
    const char *name = ob_gltf_name(file, ob_gltf_member(file, json, "name"), "node", index);
    ob_gltf_node *node = &file->tree[index];
    ob_transform rest = read_rest(file, json, name);
    uint32_t parent = node->parent != OB_NONE ? file->tree[node->parent].drafted : OB_NONE;

    if (ob_gltf_charge(file, 1, NODE_COST)) {
        node->drafted = ob_draft_node(&file->draft, name, parent, &rest, node->is_joint);
    }
    if (!file->failed && file->vrm != NULL && file->vrm->nodes[index].role != NULL) {
        ob_draft_role(&file->draft, file->vrm->nodes[index].role);
    }
}

bool ob_gltf_add_nodes(ob_gltf *file)
{
    bool *needed = OB_GLTF_NEW(file, bool, file->nodes.count);

    file->tree = OB_GLTF_NEW(file, ob_gltf_node, file->nodes.count);
    if (needed == NULL || file->tree == NULL || !link_parents(file)) {
        return false;
    }

    const uint32_t *order = sort_nodes(file);
    if (order == NULL || !mark_scene(file, order) || !mark_skins(file) ||
        !ob_vrm_read(file, order)) {
        return false;
    }
    mark_bare_skeleton(file);

    for (uint32_t i = file->nodes.count; i-- > 0;) {
        const ob_gltf_node *node = &file->tree[order[i]];

        needed[order[i]] |= node->shown || node->is_joint;
        if (needed[order[i]] && node->parent != OB_NONE) {
            needed[node->parent] = true;
        }
    }
    for (uint32_t i = 0; i < file->nodes.count && !file->failed; i++) {
        if (needed[order[i]]) {
            add_node(file, order[i]);
        }
    }
    return !file->failed;
}
