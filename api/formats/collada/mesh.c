#include "formats/collada/mesh.h"

#include "formats/collada/primitive.h"

bool ob_collada_mesh_open(ob_collada *dae, const ob_xml *geometry, ob_collada_mesh *mesh)
{
    *mesh = (ob_collada_mesh){.element = ob_xml_child(geometry, "mesh")};
    if (mesh->element == NULL) {
        ob_collada_warn(dae, geometry, "\"%.128s\" is not a <mesh>, and was left out.",
                        ob_collada_name(geometry, ""));
        return true;
    }

    mesh->vertices = ob_xml_child(mesh->element, "vertices");
    if (mesh->vertices == NULL) {
        return mesh->element->child == NULL ||
               ob_collada_fail(dae, mesh->element, "it has no <vertices>.");
    }

    const ob_xml *input = ob_collada_needed_input(dae, mesh->vertices, "POSITION");
    return input != NULL && ob_collada_float_source(dae, input, 3, &mesh->positions);
}

static bool add_points(ob_collada *dae, const ob_collada_mesh *mesh, const ob_matrix *world)
{
    if (!ob_import_charge_mesh(dae->import, mesh->positions.count, 0, dae->error)) {
        return false;
    }
    for (uint32_t i = 0; i < mesh->positions.count; i++) {
        float values[3];

        if (!ob_collada_item(dae, &mesh->positions, i, values, 3)) {
            return false;
        }

        ob_vec3 point = {values[0], values[1], values[2]};
        ob_vec3 resting = ob_matrix_point(world, point);
        bool first = ob_builder_point(&dae->draft.builder, point) == 0;

        dae->lower = first ? resting : ob_vec3_min(dae->lower, resting);
        dae->upper = first ? resting : ob_vec3_max(dae->upper, resting);
    }
    return !dae->draft.builder.points.items.failed || ob_fail_memory(dae->error);
}

bool ob_collada_mesh_draft(ob_collada *dae, ob_collada_mesh *mesh, const ob_matrix *world)
{
    mesh->first_point = ob_builder_point_count(&dae->draft.builder);
    return add_points(dae, mesh, world) && ob_collada_primitives(dae, mesh);
}
