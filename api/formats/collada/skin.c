#include "formats/collada/skin.h"

#include <string.h>

enum {
    WEIGHT_COST = 64,
    BIND_COST = 256
};

typedef struct skinning {
    ob_collada *dae;
    const ob_collada_scene *scene;
    uint32_t place;
    ob_collada_mesh *mesh;

    uint32_t *roots; // the places that <skeleton> names
    uint32_t root_count;

    ob_bind *binds; // those of the joints that were found, and perhaps one that holds still
    uint32_t bind_count;
    uint32_t *joint_binds; // for each of the skin's joints, its bind or OB_NONE
    uint32_t joint_count;
    ob_matrix world; // from the bind shape to about where it rests

    ob_xml *v;
    const ob_collada_list *counts, *indices;
    uint32_t stride, joint_offset, weight_offset;
    ob_collada_source weights;
} skinning;

static bool find_roots(skinning *skin)
{
    const ob_xml *instance = skin->mesh->instance;

    skin->roots = OB_COLLADA_NEW(skin->dae, uint32_t, instance->descendants);
    if (skin->roots == NULL) {
        return false;
    }
    OB_XML_EACH(skeleton, instance, "skeleton") {
        const char *id =
            ob_xml_attribute(ob_collada_find(skin->dae, NULL, skeleton->text, "node"), "id");
        uint32_t root =
            ob_collada_scene_nearest(skin->dae, skin->scene, OB_COLLADA_ID, id, skin->place);

        if (root != OB_NONE) {
            skin->roots[skin->root_count++] = root;
        }
        if (!ob_collada_charge(skin->dae, 0, 0)) {
            return false;
        }
    }
    return true;
}

// The standard has names be sids under the roots, and IDREFs be ids. Exporters use any of the
// three keys for either, and leave out roots. `place` is OB_NONE if there is no such node.
static bool find_joint(const skinning *skin, const char *name, bool by_id, uint32_t *place)
{
    const ob_collada_key keys[] = {by_id ? OB_COLLADA_ID : OB_COLLADA_SID,
                                   by_id ? OB_COLLADA_SID : OB_COLLADA_ID, OB_COLLADA_NAME};
    ob_collada *dae = skin->dae;

    *place = OB_NONE;
    for (int k = 0; k < OB_COLLADA_KEY_COUNT; k++) {
        for (uint32_t i = 0; i < skin->root_count && *place == OB_NONE; i++) {
            *place = ob_collada_scene_under(dae, skin->scene, keys[k], name, skin->roots[i]);
            if (!ob_collada_charge(dae, strlen(name), 1)) {
                return false;
            }
        }
    }

    uint32_t from = skin->root_count > 0 ? skin->roots[0] : skin->place;
    for (int k = 0; k < OB_COLLADA_KEY_COUNT && *place == OB_NONE; k++) {
        *place = ob_collada_scene_nearest(dae, skin->scene, keys[k], name, from);
    }
    return ob_collada_charge(dae, BIND_COST + strlen(name), 1);
}

static bool add_bind(skinning *skin, const ob_collada_source *names,
                     const ob_collada_source *matrices, uint32_t joint)
{
    const char *name = ob_collada_word(names, joint);
    const char *slash = strrchr(name, '/'); // a SIDREF is a path
    uint32_t found;
    float values[16];

    if (!find_joint(skin, name, names->by_id, &found) ||
        (found == OB_NONE && slash != NULL && !find_joint(skin, slash + 1, false, &found))) {
        return false;
    }
    skin->joint_binds[joint] = found != OB_NONE ? skin->bind_count : OB_NONE;
    if (found == OB_NONE) {
        ob_collada_warn(
            skin->dae, names->element,
            "the joint \"%.128s\" is not in the scene, so its points stay as they are bound.",
            name);
        return true;
    }
    if (matrices->element != NULL && !ob_collada_item(skin->dae, matrices, joint, values, 12)) {
        return false;
    }

    const ob_collada_place *place = ob_collada_place_at(skin->scene, found);
    ob_bind bind = {place->drafted,
                    matrices->element ? ob_collada_matrix(values) : OB_MATRIX_IDENTITY};
    if (skin->bind_count == 0) {
        skin->world = ob_matrix_mul(&place->world, &bind.inverse_bind);
    }
    skin->binds[skin->bind_count++] = bind;
    return true;
}

static bool read_joints(skinning *skin, const ob_xml *joints)
{
    ob_collada *dae = skin->dae;
    const ob_xml *input = ob_collada_needed_input(dae, joints, "JOINT");
    ob_collada_source names;
    ob_collada_source matrices;

    if (input == NULL || !ob_collada_name_source(dae, input, &names) ||
        !ob_collada_float_source(dae, ob_collada_input(joints, "INV_BIND_MATRIX"), 16, &matrices)) {
        return false;
    }
    if (matrices.element != NULL && matrices.count < names.count) {
        return ob_collada_fail(dae, joints, "it has %u joints, but %u inverse bind matrices.",
                               names.count, matrices.count);
    }
    skin->joint_count = names.count;
    skin->binds = OB_COLLADA_NEW(dae, ob_bind, names.count + 1);
    skin->joint_binds = skin->binds != NULL ? OB_COLLADA_NEW(dae, uint32_t, names.count) : NULL;

    bool ok = skin->joint_binds != NULL;
    for (uint32_t i = 0; ok && i < names.count; i++) {
        ok = add_bind(skin, &names, &matrices, i);
    }
    return ok;
}

static bool read_lists(skinning *skin, const ob_xml *element)
{
    static const ob_collada_list none = {0};
    ob_collada *dae = skin->dae;
    const ob_xml *joint = ob_collada_needed_input(dae, element, "JOINT");
    const ob_xml *weight = joint != NULL ? ob_collada_needed_input(dae, element, "WEIGHT") : NULL;
    ob_xml *vcount = ob_xml_child(element, "vcount");

    if (weight == NULL || !ob_collada_count(dae, joint, "offset", &skin->joint_offset) ||
        !ob_collada_count(dae, weight, "offset", &skin->weight_offset) ||
        !ob_collada_index_stride(dae, element, &skin->stride) ||
        !ob_collada_float_source(dae, weight, 1, &skin->weights)) {
        return false;
    }
    skin->v = ob_xml_child(element, "v");
    skin->counts = vcount != NULL ? ob_collada_integers(dae, vcount) : &none;
    if (skin->counts == NULL) {
        return false;
    }
    skin->indices = skin->v != NULL ? ob_collada_integers(dae, skin->v) : &none;
    return skin->indices != NULL;
}

static bool check_counts(const skinning *skin, const ob_xml *element)
{
    uint32_t points = skin->mesh->positions.count;
    uint64_t total = 0;

    if (skin->counts->count > points) {
        return ob_collada_fail(skin->dae, element,
                               "it has weights for %zu points, but the mesh has %u.",
                               skin->counts->count, points);
    }
    for (size_t i = 0; i < skin->counts->count; i++) {
        total += (uint32_t)skin->counts->integers[i];
    }
    if (total > skin->indices->count || total * skin->stride != skin->indices->count) {
        return ob_collada_fail(
            skin->dae, element,
            "<vcount> adds up to %llu weights of %u indices, but <v> has %zu indices.",
            (unsigned long long)total, skin->stride, skin->indices->count);
    }
    if (skin->counts->count < points) {
        ob_collada_warn(skin->dae, element, "only %zu of the mesh's %u points have weights.",
                        skin->counts->count, points);
    }
    return ob_collada_charge(skin->dae, total, WEIGHT_COST);
}

// `bind` is OB_NONE for joint -1, which is the bind shape itself.
static bool read_weight(const skinning *skin, const int32_t *indices, uint32_t *bind, float *weight)
{
    int32_t joint = indices[skin->joint_offset];
    int32_t item = indices[skin->weight_offset];

    if (joint != -1 && (uint32_t)joint >= skin->joint_count) {
        return ob_collada_fail(skin->dae, skin->v,
                               "it has the joint index %d, but there are %u joints.", joint,
                               skin->joint_count);
    }
    if ((uint32_t)item >= skin->weights.count) {
        return ob_collada_fail(skin->dae, skin->v,
                               "it has the weight index %d, but there are %u weights.", item,
                               skin->weights.count);
    }
    *bind = joint != -1 ? skin->joint_binds[joint] : OB_NONE;
    return ob_collada_item(skin->dae, &skin->weights, (uint32_t)item, weight, 1);
}

// A point that is only in part the bind shape's needs a joint that holds still. The first pass,
// with `shared`, checks the weights and says whether there is such a point. The second adds them.
static bool pass_weights(const skinning *skin, bool *shared, uint32_t still)
{
    const int32_t *indices = skin->indices->integers;

    for (uint32_t i = 0; indices != NULL && i < skin->counts->count; i++) {
        bool moves = false;
        bool stays = false;

        for (int32_t k = 0; k < skin->counts->integers[i]; k++, indices += skin->stride) {
            uint32_t bind;
            float weight;

            if (!read_weight(skin, indices, &bind, &weight)) {
                return false;
            }
            moves = moves || (weight > 0 && bind != OB_NONE);
            stays = stays || (weight > 0 && bind == OB_NONE);
            bind = bind != OB_NONE ? bind : still;
            if (shared == NULL && bind != OB_NONE) {
                ob_draft_weight(&skin->dae->draft, skin->mesh->first_point + i, bind, weight);
            }
        }
        if (shared != NULL && moves && stays) {
            *shared = true;
        }
    }
    return true;
}

static bool read_shape(ob_collada *dae, const ob_xml *skin, ob_matrix *shape)
{
    ob_xml *element = ob_xml_child(skin, "bind_shape_matrix");
    float values[16] = {[0] = 1, [5] = 1, [10] = 1};
    bool ok = *ob_xml_text(element) == '\0' || ob_collada_values(dae, element, values, 16);

    *shape = ob_collada_matrix(values);
    return ok;
}

bool ob_collada_skin_draft(ob_collada *dae, const ob_collada_scene *scene, uint32_t place,
                           const ob_xml *skin, ob_collada_mesh *mesh)
{
    const ob_xml *joints = ob_xml_child(skin, "joints");
    const ob_xml *weights = ob_xml_child(skin, "vertex_weights");
    skinning state = {dae, scene, place, mesh, .world = OB_MATRIX_IDENTITY};
    uint32_t still = OB_NONE;
    bool shared = false;
    ob_matrix shape;

    if (joints == NULL || weights == NULL) {
        return ob_collada_fail(dae, skin, "it has no <%s>.", joints ? "vertex_weights" : "joints");
    }
    if (!read_shape(dae, skin, &shape) || !find_roots(&state) || !read_joints(&state, joints) ||
        !read_lists(&state, weights) || !check_counts(&state, weights) ||
        !pass_weights(&state, &shared, OB_NONE)) {
        return false;
    }
    if (shared) {
        if (dae->still_node == OB_NONE) {
            dae->still_node =
                ob_draft_node(&dae->draft, "bind_shape", OB_NONE, &OB_TRANSFORM_IDENTITY, false);
        }
        still = state.bind_count++;
        state.binds[still] = (ob_bind){dae->still_node, OB_MATRIX_IDENTITY};
    }

    ob_matrix world = ob_matrix_mul(&state.world, &shape);
    ob_draft_skinned_mesh(&dae->draft, &shape, state.binds, state.bind_count);
    return ob_collada_mesh_draft(dae, mesh, &world) && pass_weights(&state, NULL, still);
}
