// The scene, the skeleton and the skin.
#include "formats/export/family.h"
#include "formats/export/glb/file.h"
#include "formats/export/weights.h"

static void write_children(ob_writer *json, const ob_family *families, uint32_t parent)
{
    if (families[parent].first_child == OB_NONE) {
        return;
    }
    ob_write_array(json, "children");
    for (uint32_t i = families[parent].first_child; i != OB_NONE; i = families[i].next_sibling) {
        ob_write_integer(json, NULL, OB_GLB_FIRST_JOINT_NODE + i);
    }
    ob_write_array_end(json);
}

static void write_joints(ob_writer *json, const ob_rig *rig, const ob_family *families)
{
    ob_write_object(json, NULL);
    write_children(json, families, rig->joint_count);
    ob_write_object_end(json);

    for (uint32_t i = 0; i < rig->joint_count; i++) {
        const ob_joint *joint = &rig->joints[i];

        ob_write_object(json, NULL);
        ob_write_text(json, "name", joint->name);
        ob_write_vec3(json, "translation", joint->rest.position);
        ob_write_quat(json, "rotation", ob_quat_normalize(joint->rest.rotation));
        ob_write_vec3(json, "scale", joint->rest.scale);
        write_children(json, families, i);
        ob_write_object_end(json);
    }
}

static void append_matrix(ob_buffer *out, const ob_matrix *matrix)
{
    for (int k = 0; k < 4; k++) {
        const float column[] = {matrix->m[0][k], matrix->m[1][k], matrix->m[2][k], k == 3 ? 1 : 0};

        ob_buffer_append(out, column, sizeof column);
    }
}

// The root is one more joint, the last, if some points must stay where they are.
static void add_skin(ob_glb *file, const ob_rig *rig)
{
    uint32_t count = rig->joint_count + ob_weights_need_anchor(file->model);
    ob_writer *json = &file->json;

    ob_write_array(json, "skins");
    ob_write_object(json, NULL);
    ob_write_array(json, "joints");
    for (uint32_t i = 0; i < count; i++) {
        bool is_root = i == rig->joint_count;

        ob_write_integer(json, NULL, is_root ? OB_GLB_ROOT_NODE : OB_GLB_FIRST_JOINT_NODE + i);
        append_matrix(file->out, is_root ? &OB_MATRIX_IDENTITY : &rig->joints[i].inverse_bind);
    }
    ob_write_array_end(json);
    ob_write_integer(json, "inverseBindMatrices",
                     ob_glb_array(file, 0, "MAT4", OB_GLB_FLOAT, count));
    ob_write_object_end(json);
    ob_write_array_end(json);
}

bool ob_glb_add_nodes(ob_glb *file, ob_error *error)
{
    const ob_model *model = file->model;
    const ob_rig *rig = model->rig;
    const ob_family *families = rig != NULL ? ob_rig_families(rig, file->scratch) : NULL;
    const char *mesh = rig != NULL ? "{\"mesh\":0,\"skin\":0}" : "{\"mesh\":0}";
    const char *scene = rig != NULL             ? "[{\"nodes\":[0,1,2]}]"
                        : model->clip_count > 0 ? "[{\"nodes\":[0,1]}]"
                                                : "[{\"nodes\":[0]}]";
    ob_writer *json = &file->json;

    if (rig != NULL && families == NULL) {
        return ob_fail_memory(error);
    }
    ob_write_integer(json, "scene", 0);
    ob_write_raw(json, "scenes", scene);

    ob_write_array(json, "nodes");
    ob_write_raw(json, NULL, model->points.count > 0 ? mesh : "{}");
    if (rig != NULL || model->clip_count > 0) {
        ob_write_raw(json, NULL, "{}");
    }
    if (rig != NULL) {
        write_joints(json, rig, families);
    }
    ob_write_array_end(json);

    if (rig != NULL) {
        add_skin(file, rig);
    }
    return true;
}
