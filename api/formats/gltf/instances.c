// Each node's own copy of its mesh, with its skin and its morphs.
#include "formats/gltf/mesh.h"

// In the draft, and in the model.
enum {
    BIND_COST = 256,
    WEIGHT_COST = 96,
    MORPH_COST = 512,
    OFFSET_COST = 64
};

typedef struct skin {
    ob_bind *binds;
    uint32_t count;
} skin;

static const skin *read_skin(ob_gltf *file, ob_gltf_entry *entry)
{
    if (entry == NULL || entry->made != NULL) {
        return entry != NULL ? entry->made : NULL;
    }

    const cJSON *joints = ob_gltf_need(file, entry->json, "joints");
    const cJSON *index = ob_gltf_member(file, entry->json, "inverseBindMatrices");
    const ob_gltf_accessor *matrices = ob_gltf_read_finite(file, index, "MAT4");
    uint32_t count = (uint32_t)cJSON_GetArraySize(joints);
    ob_bind *binds = OB_GLTF_NEW(file, ob_bind, count);
    skin *made = OB_GLTF_NEW(file, skin, 1);

    if (joints == NULL || binds == NULL || made == NULL) {
        return NULL;
    }
    if (matrices != NULL && matrices->count < count) {
        ob_gltf_fail(file, index, "There are %u matrices for %u joints.", matrices->count, count);
        return NULL;
    }

    // The joints were checked when the nodes were added.
    const cJSON *joint = joints->child;
    for (uint32_t i = 0; i < count; i++, joint = joint->next) {
        binds[i].node = file->tree[joint->valueint].drafted;
        binds[i].inverse_bind =
            matrices != NULL ? ob_gltf_matrix(ob_gltf_element(matrices, i)) : OB_MATRIX_IDENTITY;
    }
    *made = (skin){binds, count};
    entry->made = made;
    return made;
}

// Gives whether any joint moves the point. One that has no weight may be any number at all.
static bool add_point_weights(ob_gltf *file, ob_gltf_point source, uint32_t point,
                              uint32_t joint_count)
{
    const ob_gltf_shape *shape = source.shape;
    bool bound = false;

    ob_gltf_charge(file, shape->set_count, 4 * sizeof(float));
    for (uint32_t i = 0; i < 4 * shape->set_count; i++) {
        float joint = ob_gltf_element(shape->joints[i / 4], source.vertex)[i % 4];
        float weight = ob_gltf_element(shape->weights[i / 4], source.vertex)[i % 4];

        if (weight <= 0 || !ob_gltf_charge(file, 1, WEIGHT_COST)) {
            continue;
        }
        if (joint < 0 || joint >= joint_count || joint != floorf(joint)) {
            return ob_gltf_fail(file, shape->joints[i / 4]->json,
                                "Vertex %u is bound to joint %g, but the skin has %u joints.",
                                source.vertex, joint, joint_count);
        }
        ob_draft_weight(&file->draft, point, (uint32_t)joint, weight);
        bound = true;
    }
    return bound;
}

static void add_weights(ob_gltf *file, const ob_gltf_mesh *mesh, uint32_t first_point,
                        uint32_t joint_count)
{
    uint32_t loose = 0;

    for (uint32_t i = 0; i < mesh->point_count && !file->failed; i++) {
        loose += !add_point_weights(file, mesh->points[i], first_point + i, joint_count);
    }
    if (loose > 0) {
        ob_import_warn(file->import, "No joint moves %u of the points of \"%s\".", loose,
                       mesh->name);
    }
}

static void add_offsets(ob_gltf *file, const ob_gltf_mesh *mesh, uint32_t target, uint32_t morph,
                        uint32_t first_point)
{
    for (uint32_t i = 0; i < mesh->point_count; i++) {
        ob_gltf_point source = mesh->points[i];
        const ob_gltf_accessor *offsets = source.shape->targets[target];
        ob_vec3 offset =
            offsets != NULL ? ob_gltf_vec3(ob_gltf_element(offsets, source.vertex)) : OB_ZERO;

        if (!ob_vec3_equal(offset, OB_ZERO) && ob_gltf_charge(file, 1, OFFSET_COST)) {
            ob_draft_offset(&file->draft, morph, first_point + i, offset);
        }
    }
}

// `json` is the node's, or NULL.
static void add_morphs(ob_gltf *file, const ob_gltf_mesh *mesh, const cJSON *json,
                       uint32_t first_point)
{
    const cJSON *name = mesh->target_names != NULL ? mesh->target_names->child : NULL;
    float *weights = OB_GLTF_NEW(file, float, mesh->target_count);

    if (weights == NULL || mesh->target_count == 0) {
        return;
    }
    if (!ob_gltf_numbers(file, json, "weights", weights, mesh->target_count)) {
        ob_gltf_numbers(file, mesh->json, "weights", weights, mesh->target_count);
    }

    // Each point is charged a little, even if it stays still, for the time that it takes.
    ob_gltf_charge(file, mesh->target_count, MORPH_COST + mesh->point_count);
    for (uint32_t i = 0; i < mesh->target_count && !file->failed; i++) {
        ob_draft_morph(&file->draft, ob_gltf_name(file, name, "morph", file->morph_count),
                       weights[i]);
        add_offsets(file, mesh, i, file->morph_count++, first_point);
        name = name != NULL ? name->next : NULL;
    }
}

static bool add_points(ob_gltf *file, const ob_gltf_mesh *mesh)
{
    ob_error error;
    bool ok = ob_import_charge_mesh(file->import, mesh->point_count, 0, &error);

    if (!ob_gltf_adopt(file, ok, &error)) {
        return false;
    }
    for (uint32_t i = 0; i < mesh->point_count; i++) {
        const float *position =
            ob_gltf_element(mesh->points[i].shape->positions, mesh->points[i].vertex);

        ob_builder_point(&file->draft.builder, ob_gltf_vec3(position));
    }
    return true;
}

// `json` and `node` are NULL and OB_NONE for a mesh that stands alone.
static void add_instance(ob_gltf *file, ob_gltf_entry *entry, const cJSON *json, uint32_t node)
{
    const ob_gltf_mesh *mesh = ob_gltf_read_mesh(file, entry);
    uint32_t first_point = ob_builder_point_count(&file->draft.builder);

    if (mesh == NULL) {
        return;
    }

    const cJSON *index = mesh->weighted ? ob_gltf_member(file, json, "skin") : NULL;
    const skin *bound = read_skin(file, ob_gltf_find(file, &file->skins, index));
    if (!ob_gltf_charge(file, bound != NULL ? 1 + bound->count : 1, BIND_COST)) {
        return;
    }

    if (bound != NULL) {
        ob_draft_skinned_mesh(&file->draft, NULL, bound->binds, bound->count);
    } else {
        ob_draft_rigid_mesh(&file->draft, node);
    }
    if (add_points(file, mesh) && bound != NULL) {
        add_weights(file, mesh, first_point, bound->count);
    }
    add_morphs(file, mesh, json, first_point);
    for (uint32_t i = 0; i < mesh->primitive_count && !file->failed; i++) {
        ob_gltf_add_triangles(file, &mesh->primitives[i], first_point);
    }
}

bool ob_gltf_add_meshes(ob_gltf *file)
{
    file->latest_shapes = OB_GLTF_NEW(file, uint32_t, file->accessors.count);

    for (uint32_t i = 0; i < file->nodes.count && !file->failed; i++) {
        const cJSON *json = file->nodes.entries[i].json;
        ob_gltf_entry *mesh = ob_gltf_find(file, &file->meshes, ob_gltf_member(file, json, "mesh"));
        ob_gltf_node *node = &file->tree[i];

        if (mesh != NULL && node->shown) {
            node->first_morph = file->morph_count;
            add_instance(file, mesh, json, node->drafted);
            node->morph_count = file->morph_count - node->first_morph;
        }
    }

    // A file without nodes is a library of meshes.
    for (uint32_t i = 0; file->nodes.count == 0 && i < file->meshes.count && !file->failed; i++) {
        add_instance(file, &file->meshes.entries[i], NULL, OB_NONE);
    }
    return !file->failed;
}
