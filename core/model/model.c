#include "model/model.h"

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

        ob_vec3 first = ob_points_get(points, corners[0]);
        ob_vec3 area = ob_cross(ob_sub(ob_points_get(points, corners[1]), first),
                                ob_sub(ob_points_get(points, corners[2]), first));

        for (int k = 0; k < 3; k++) {
            ob_points_set(normals, corners[k], ob_add(ob_points_get(normals, corners[k]), area));
        }
    }

    for (uint32_t i = 0; i < points->count; i++) {
        ob_points_set(normals, i, ob_normalize(ob_points_get(normals, i), OB_AXIS_Y));
    }
}
