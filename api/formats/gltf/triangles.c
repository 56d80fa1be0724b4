// A primitive's lists, strips and fans, as triangles in the draft.
#include "formats/gltf/mesh.h"

enum {
    VERTEX_COST = 128 // in the builder, and in the model
};

// Which of the primitive's indices make a triangle.
static ob_triangle corners_of(ob_gltf_mode mode, uint32_t triangle)
{
    uint32_t odd = triangle % 2;

    if (mode == OB_GLTF_STRIP) {
        return (ob_triangle){{triangle, triangle + 1 + odd, triangle + 2 - odd}};
    }
    if (mode == OB_GLTF_FAN) {
        return (ob_triangle){{triangle + 1, triangle + 2, 0}};
    }
    return (ob_triangle){{3 * triangle, 3 * triangle + 1, 3 * triangle + 2}};
}

static bool look_up(ob_gltf *file, const ob_gltf_primitive *primitive, ob_triangle *triangle)
{
    const ob_gltf_accessor *indices = primitive->indices;
    uint32_t count = primitive->shape->positions->count;

    for (int i = 0; indices != NULL && i < 3; i++) {
        double index = indices->values[triangle->vertices[i]];

        if (index < 0 || index >= count) {
            return ob_gltf_fail(file, indices->json, "Index %u is %.0f, but there are %u vertices.",
                                triangle->vertices[i], index, count);
        }
        triangle->vertices[i] = (uint32_t)index;
    }
    return true;
}

static ob_corner make_corner(const ob_gltf_primitive *primitive, uint32_t vertex,
                             uint32_t first_point)
{
    ob_vertex made = {.point = first_point + primitive->shape->points[vertex], .color = OB_WHITE};

    if (primitive->normals != NULL) {
        made.normal =
            ob_normalize(ob_gltf_vec3(ob_gltf_element(primitive->normals, vertex)), OB_ZERO);
    }
    if (primitive->colors != NULL) {
        made.color = ob_gltf_vec3(ob_gltf_element(primitive->colors, vertex));
    }
    for (int i = 0; primitive->uvs != NULL && i < 2; i++) {
        const float *uv = ob_gltf_element(primitive->uvs, vertex);
        const float *row = primitive->material->uv_matrix[i];

        made.uv[i] = row[0] * uv[0] + row[1] * uv[1] + row[2];
    }
    return (ob_corner){.vertex = made};
}

static bool charge(ob_gltf *file, const ob_gltf_primitive *primitive)
{
    uint64_t vertices = 3 * (uint64_t)primitive->triangle_count;
    ob_error error;

    if (primitive->normals != NULL && primitive->normals->count < vertices) {
        vertices = primitive->normals->count;
    }

    bool ok = ob_import_charge_mesh(file->import, 0, primitive->triangle_count, &error);
    return ob_gltf_adopt(file, ok, &error) && ob_gltf_charge(file, 1 + vertices, VERTEX_COST);
}

bool ob_gltf_add_triangles(ob_gltf *file, const ob_gltf_primitive *primitive, uint32_t first_point)
{
    if (!charge(file, primitive)) {
        return false;
    }
    file->draft.builder.part = primitive->material->part;

    for (uint32_t i = 0; i < primitive->triangle_count; i++) {
        ob_triangle triangle = corners_of(primitive->mode, i);
        const uint32_t *vertices = triangle.vertices;
        ob_corner corners[3];

        if (!look_up(file, primitive, &triangle)) {
            return false;
        }

        // A strip repeats a vertex to jump to its next piece.
        if (primitive->mode == OB_GLTF_STRIP &&
            (vertices[0] == vertices[1] || vertices[1] == vertices[2] ||
             vertices[2] == vertices[0])) {
            continue;
        }
        for (int k = 0; k < 3; k++) {
            corners[k] = make_corner(primitive, vertices[k], first_point);
        }
        ob_builder_polygon(&file->draft.builder, corners, 3);
    }
    return true;
}
