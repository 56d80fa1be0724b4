#include "model/model.h"

static void add_triangle(const ob_points *points, const uint32_t corners[3],
                         const ob_points *normals)
{
    for (int k = 0; k < 3; k++) {
        ob_vec3 corner = ob_points_get(points, corners[k]);
        ob_vec3 ahead = ob_sub(ob_points_get(points, corners[(k + 1) % 3]), corner);
        ob_vec3 behind = ob_sub(ob_points_get(points, corners[(k + 2) % 3]), corner);
        ob_vec3 area = ob_cross(ahead, behind);
        float angle = (float)ob_atan2(ob_length(area), ob_dot(ahead, behind));

        ob_points_set(
            normals, corners[k],
            ob_add_scaled(ob_points_get(normals, corners[k]), ob_normalize(area, OB_ZERO), angle));
    }
}

void ob_model_normals(const ob_model *model, const ob_points *points, const ob_points *normals)
{
    for (uint32_t i = 0; i < points->count; i++) {
        ob_points_set(normals, i, OB_ZERO);
    }

    for (uint32_t i = 0; i < model->triangle_count; i++) {
        uint32_t corners[3];

        for (int k = 0; k < 3; k++) {
            corners[k] = model->vertices[model->triangles[i].vertices[k]].point;
        }
        add_triangle(points, corners, normals);
    }

    for (uint32_t i = 0; i < points->count; i++) {
        ob_points_set(normals, i, ob_normalize(ob_points_get(normals, i), OB_AXIS_Y));
    }
}
