// The skeleton's nodes, and the one that shows the mesh.
#include "formats/export/collada/document.h"
#include "formats/export/family.h"
#include "formats/export/weights.h"

#define IDENTITY "<matrix sid=\"transform\">1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</matrix>\n"

static void open_joint(ob_buffer *out, const ob_joint *joint, uint32_t index)
{
    ob_buffer_format(out, "<node id=\"joint-%u\"", index);
    ob_dae_name(out, joint->name);
    ob_buffer_text(out, " sid=\"");
    ob_dae_label(out, joint->name, "joint", index);
    ob_buffer_text(out, "\" type=\"JOINT\">\n<matrix sid=\"transform\">");
    ob_dae_transform(out, joint->rest);
    ob_dae_end(out, "</matrix>\n");
}

static void write_joints(ob_buffer *out, const ob_rig *rig, const ob_family *families)
{
    uint32_t joint = families[rig->joint_count].first_child;

    while (joint != OB_NONE) {
        uint32_t next = families[joint].first_child;

        open_joint(out, &rig->joints[joint], joint);
        for (; next == OB_NONE && joint != OB_NONE; joint = rig->joints[joint].parent) {
            ob_buffer_text(out, "</node>\n");
            next = families[joint].next_sibling;
        }
        joint = next;
    }
}

static void write_skeletons(ob_buffer *out, const ob_model *model)
{
    for (uint32_t i = 0; i < model->rig->joint_count; i++) {
        if (model->rig->joints[i].parent == OB_NONE) {
            ob_buffer_format(out, "<skeleton>#joint-%u</skeleton>\n", i);
        }
    }
    if (ob_weights_need_anchor(model)) {
        ob_buffer_text(out, "<skeleton>#fixed-points</skeleton>\n");
    }
}

static void write_bindings(ob_buffer *out, const ob_model *model)
{
    ob_buffer_text(out, "<bind_material><technique_common>\n");
    for (uint32_t i = 0; i < model->part_count; i++) {
        ob_buffer_format(out, "<instance_material symbol=\"material-%u\" target=\"#material-%u\">",
                         i, i);
        if (model->parts[i].material.texture != NULL) {
            ob_buffer_text(out, "<bind_vertex_input semantic=\"UVMap\" "
                                "input_semantic=\"TEXCOORD\" input_set=\"0\"/>");
        }
        ob_buffer_text(out, "</instance_material>\n");
    }
    ob_buffer_text(out, "</technique_common></bind_material>\n");
}

static void write_instance(ob_buffer *out, const ob_model *model)
{
    const char *id = model->rig != NULL ? "skin" : model->morph_count > 0 ? "morph" : "mesh";
    const char *kind = model->rig != NULL || model->morph_count > 0 ? "controller" : "geometry";

    ob_buffer_format(out, "<node id=\"mesh-node\" name=\"mesh\">\n<instance_%s url=\"#the-%s\">\n",
                     kind, id);
    if (model->rig != NULL) {
        write_skeletons(out, model);
    }
    if (model->part_count > 0) {
        write_bindings(out, model);
    }
    ob_buffer_format(out, "</instance_%s>\n</node>\n", kind);
}

bool ob_dae_add_scene(const ob_dae *file, ob_error *error)
{
    const ob_model *model = file->model;
    ob_buffer *out = file->out;

    ob_buffer_text(out, "<library_visual_scenes>\n<visual_scene id=\"the-scene\">\n");
    if (model->rig != NULL) {
        const ob_family *families = ob_rig_families(model->rig, file->scratch);

        if (families == NULL) {
            return ob_fail_memory(error);
        }
        write_joints(out, model->rig, families);
    }
    if (ob_weights_need_anchor(model)) {
        ob_buffer_text(out, "<node id=\"fixed-points\" name=\"fixed-points\" sid=\"fixed-points\" "
                            "type=\"JOINT\">\n" IDENTITY "</node>\n");
    }
    if (model->points.count > 0) {
        write_instance(out, model);
    }
    if (model->points.count == 0 || model->clip_count > 0) {
        ob_buffer_text(out, "<node id=\"idle-node\" name=\"idle\">\n" IDENTITY "</node>\n");
    }
    ob_buffer_text(out, "</visual_scene>\n</library_visual_scenes>\n"
                        "<scene><instance_visual_scene url=\"#the-scene\"/></scene>\n");
    return true;
}
