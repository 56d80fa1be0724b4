// The mesh, and a geometry of offsets for each morph. A corner has two indices: its point's, and
// its vertex's for everything else.
#include "formats/export/collada/document.h"
#include "formats/export/surface.h"

#include <stdio.h>

#define FLOAT(name) OB_DAE_PARAM(name, "float")

static const ob_dae_layout xyz = {"float_array", 3, FLOAT("X") FLOAT("Y") FLOAT("Z")};
static const ob_dae_layout rgb = {"float_array", 3, FLOAT("R") FLOAT("G") FLOAT("B")};
static const ob_dae_layout st = {"float_array", 2, FLOAT("S") FLOAT("T")};

static void write_normal(ob_buffer *out, const ob_vertex *vertex)
{
    ob_dae_vec3(out, vertex->normal);
}

static void write_uv(ob_buffer *out, const ob_vertex *vertex)
{
    ob_dae_floats(out, (float[]){vertex->uv[0], 1 - vertex->uv[1]}, 2);
}

static void write_color(ob_buffer *out, const ob_vertex *vertex)
{
    ob_dae_color(out, vertex->color);
}

static void write_field(const ob_dae *file, const char *id, const ob_dae_layout *layout,
                        void (*write)(ob_buffer *out, const ob_vertex *vertex))
{
    const ob_model *model = file->model;

    ob_dae_open_source(file->out, id, layout, model->vertex_count);
    for (uint32_t i = 0; i < model->vertex_count; i++) {
        write(file->out, &model->vertices[i]);
    }
    ob_dae_close_source(file->out, id, layout, model->vertex_count);
}

static void write_triangles(const ob_dae *file, uint32_t index, bool mapped, bool colored)
{
    const ob_model *model = file->model;
    const ob_part *part = &model->parts[index];
    ob_buffer *out = file->out;

    ob_buffer_format(out,
                     "<triangles material=\"material-%u\" count=\"%u\">\n"
                     "<input semantic=\"VERTEX\" source=\"#mesh-vertices\" offset=\"0\"/>\n"
                     "<input semantic=\"NORMAL\" source=\"#mesh-normals\" offset=\"1\"/>\n",
                     index, part->triangle_count);
    if (mapped) {
        ob_buffer_text(
            out, "<input semantic=\"TEXCOORD\" source=\"#mesh-uvs\" offset=\"1\" set=\"0\"/>\n");
    }
    if (colored) {
        ob_buffer_text(
            out, "<input semantic=\"COLOR\" source=\"#mesh-colors\" offset=\"1\" set=\"0\"/>\n");
    }

    ob_buffer_text(out, "<p>");
    for (size_t i = 0; i < 3 * (size_t)part->triangle_count; i++) {
        uint32_t vertex = model->triangles[part->first_triangle + i / 3].vertices[i % 3];

        ob_dae_integer(out, model->vertices[vertex].point);
        ob_dae_integer(out, vertex);
    }
    ob_dae_end(out, "</p>\n</triangles>\n");
}

static void write_mesh(const ob_dae *file)
{
    const ob_model *model = file->model;
    bool mapped = ob_model_is_mapped(model);
    bool colored = ob_model_is_colored(model);
    ob_buffer *out = file->out;

    ob_buffer_text(out, "<geometry id=\"the-mesh\" name=\"mesh\">\n<mesh>\n");
    ob_dae_open_source(out, "mesh-positions", &xyz, model->points.count);
    for (uint32_t i = 0; i < model->points.count; i++) {
        ob_dae_vec3(out, ob_points_get(&model->points, i));
    }
    ob_dae_close_source(out, "mesh-positions", &xyz, model->points.count);

    write_field(file, "mesh-normals", &xyz, write_normal);
    if (mapped) {
        write_field(file, "mesh-uvs", &st, write_uv);
    }
    if (colored) {
        write_field(file, "mesh-colors", &rgb, write_color);
    }
    ob_buffer_text(out, "<vertices id=\"mesh-vertices\">"
                        "<input semantic=\"POSITION\" source=\"#mesh-positions\"/></vertices>\n");
    for (uint32_t i = 0; i < model->part_count; i++) {
        write_triangles(file, i, mapped, colored);
    }
    ob_buffer_text(out, "</mesh>\n</geometry>\n");
}

// `offsets` has one for each point. They are all zero, before and after.
static void write_morph(const ob_dae *file, uint32_t index, ob_vec3 *offsets)
{
    const ob_morph *morph = &file->model->morphs[index];
    uint32_t count = file->model->points.count;
    ob_buffer *out = file->out;
    char id[48];

    snprintf(id, sizeof id, "morph-%u-positions", index);
    ob_buffer_format(out, "<geometry id=\"morph-%u\"", index);
    ob_dae_name(out, morph->name);
    ob_buffer_text(out, ">\n<mesh>\n");

    for (uint32_t i = 0; i < morph->count; i++) {
        offsets[morph->points[i]] = morph->offsets[i];
    }
    ob_dae_open_source(out, id, &xyz, count);
    for (uint32_t i = 0; i < count; i++) {
        ob_dae_vec3(out, offsets[i]);
        offsets[i] = (ob_vec3){0};
    }
    ob_dae_close_source(out, id, &xyz, count);

    ob_buffer_format(out,
                     "<vertices id=\"morph-%u-vertices\">"
                     "<input semantic=\"POSITION\" source=\"#%s\"/></vertices>\n"
                     "</mesh>\n</geometry>\n",
                     index, id);
}

bool ob_dae_add_geometries(const ob_dae *file, ob_error *error)
{
    const ob_model *model = file->model;
    uint64_t least_size = (uint64_t)model->morph_count * model->points.count * sizeof "0 0 0";
    ob_vec3 *offsets =
        OB_ARENA_NEW(file->scratch, ob_vec3, model->morph_count > 0 ? model->points.count : 0);

    if (model->points.count == 0) {
        return true;
    }
    if (offsets == NULL) {
        return ob_fail_memory(error);
    }
    if (!ob_dae_has_room(file, least_size, error)) {
        return false;
    }

    ob_buffer_text(file->out, "<library_geometries>\n");
    write_mesh(file);
    for (uint32_t i = 0; i < model->morph_count; i++) {
        write_morph(file, i, offsets);
    }
    ob_buffer_text(file->out, "</library_geometries>\n");
    return true;
}
