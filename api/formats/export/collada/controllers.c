// The morph and the skin.
//
// With both, the skin's source is the mesh itself and the morph stands beside it, as Blender writes
// them. A skin over a morph, which the specification describes, stops three.js from loading at all.
#include "formats/export/collada/document.h"
#include "formats/export/weights.h"

static void write_morph(ob_buffer *out, const ob_model *model)
{
    static const ob_dae_layout targets = {"IDREF_array", 1, OB_DAE_PARAM("IDREF", "IDREF")};
    static const ob_dae_layout weights = {"float_array", 1, OB_DAE_PARAM("MORPH_WEIGHT", "float")};

    ob_buffer_text(out, "<controller id=\"the-morph\">\n"
                        "<morph source=\"#the-mesh\" method=\"RELATIVE\">\n");

    ob_dae_open_source(out, "morph-targets", &targets, model->morph_count);
    for (uint32_t i = 0; i < model->morph_count; i++) {
        ob_buffer_format(out, "morph-%u ", i);
    }
    ob_dae_close_source(out, "morph-targets", &targets, model->morph_count);

    ob_dae_open_source(out, "morph-weights", &weights, model->morph_count);
    for (uint32_t i = 0; i < model->morph_count; i++) {
        ob_dae_floats(out, &model->morphs[i].weight, 1);
    }
    ob_dae_close_source(out, "morph-weights", &weights, model->morph_count);

    ob_buffer_text(out, "<targets>\n"
                        "<input semantic=\"MORPH_TARGET\" source=\"#morph-targets\"/>\n"
                        "<input semantic=\"MORPH_WEIGHT\" source=\"#morph-weights\"/>\n"
                        "</targets>\n</morph>\n</controller>\n");
}

static void write_joints(ob_buffer *out, const ob_model *model)
{
    static const ob_dae_layout names = {"Name_array", 1, OB_DAE_PARAM("JOINT", "name")};
    static const ob_dae_layout binds = {"float_array", 16, OB_DAE_PARAM("TRANSFORM", "float4x4")};
    const ob_rig *rig = model->rig;
    uint32_t count = rig->joint_count + ob_weights_need_anchor(model);

    ob_dae_open_source(out, "skin-joints", &names, count);
    for (uint32_t i = 0; i < count; i++) {
        if (i < rig->joint_count) {
            ob_dae_label(out, rig->joints[i].name, "joint", i);
            ob_buffer_text(out, " ");
        } else {
            ob_buffer_text(out, "fixed-points");
        }
    }
    ob_dae_close_source(out, "skin-joints", &names, count);

    ob_dae_open_source(out, "skin-binds", &binds, count);
    for (uint32_t i = 0; i < count; i++) {
        ob_dae_matrix(out,
                      i < rig->joint_count ? &rig->joints[i].inverse_bind : &OB_MATRIX_IDENTITY);
    }
    ob_dae_close_source(out, "skin-binds", &binds, count);
}

// Point p gets the influences from starts[p] up to starts[p + 1].
static void write_weights(ob_buffer *out, const ob_influence *influences, const uint32_t *starts,
                          uint32_t point_count)
{
    static const ob_dae_layout weights = {"float_array", 1, OB_DAE_PARAM("WEIGHT", "float")};
    uint32_t count = starts[point_count];

    ob_dae_open_source(out, "skin-weights", &weights, count);
    for (uint32_t i = 0; i < count; i++) {
        ob_dae_floats(out, &influences[i].weight, 1);
    }
    ob_dae_close_source(out, "skin-weights", &weights, count);

    ob_buffer_format(out,
                     "<joints>\n"
                     "<input semantic=\"JOINT\" source=\"#skin-joints\"/>\n"
                     "<input semantic=\"INV_BIND_MATRIX\" source=\"#skin-binds\"/>\n"
                     "</joints>\n<vertex_weights count=\"%u\">\n"
                     "<input semantic=\"JOINT\" source=\"#skin-joints\" offset=\"0\"/>\n"
                     "<input semantic=\"WEIGHT\" source=\"#skin-weights\" offset=\"1\"/>\n"
                     "<vcount>",
                     point_count);
    for (uint32_t i = 0; i < point_count; i++) {
        ob_dae_integer(out, starts[i + 1] - starts[i]);
    }
    ob_dae_end(out, "</vcount>\n<v>");
    for (uint32_t i = 0; i < count; i++) {
        ob_dae_integer(out, influences[i].joint);
        ob_dae_integer(out, i);
    }
    ob_dae_end(out, "</v>\n</vertex_weights>\n");
}

static bool add_skin(const ob_dae *file, ob_error *error)
{
    const ob_rig *rig = file->model->rig;
    uint32_t point_count = file->model->points.count;
    ob_influence *influences = OB_ARENA_NEW(file->scratch, ob_influence, rig->starts[point_count]);
    uint32_t *starts = OB_ARENA_NEW(file->scratch, uint32_t, point_count + 1);
    ob_buffer *out = file->out;

    if (influences == NULL || starts == NULL) {
        return ob_fail_memory(error);
    }
    for (uint32_t i = 0; i < point_count; i++) {
        starts[i + 1] = starts[i] + ob_weights_sort(rig, i, &influences[starts[i]]);
    }

    ob_buffer_text(out, "<controller id=\"the-skin\">\n<skin source=\"#the-mesh\">\n"
                        "<bind_shape_matrix>");
    ob_dae_matrix(out, &OB_MATRIX_IDENTITY);
    ob_dae_end(out, "</bind_shape_matrix>\n");
    write_joints(out, file->model);
    write_weights(out, influences, starts, point_count);
    ob_buffer_text(out, "</skin>\n</controller>\n");
    return true;
}

bool ob_dae_add_controllers(const ob_dae *file, ob_error *error)
{
    const ob_model *model = file->model;

    if (model->points.count == 0 || (model->rig == NULL && model->morph_count == 0)) {
        return true;
    }
    ob_buffer_text(file->out, "<library_controllers>\n");
    if (model->morph_count > 0) {
        write_morph(file->out, model);
    }
    if (model->rig != NULL && !add_skin(file, error)) {
        return false;
    }
    ob_buffer_text(file->out, "</library_controllers>\n");
    return true;
}
