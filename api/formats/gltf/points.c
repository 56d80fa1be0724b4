// Which of a mesh's vertices are one point.
//
// glTF knows only vertices, so as a rule each is a point. But our writer labels every vertex with
// its point, in the attribute _POINT. Other programs keep such labels while they edit the mesh, so
// they are believed only if the vertices that share one really do move alike.
#include "formats/gltf/mesh.h"

// An absent accessor holds zeros.
static bool same_element(const ob_gltf_accessor *a, uint32_t in_a, const ob_gltf_accessor *b,
                         uint32_t in_b, uint32_t width)
{
    for (uint32_t i = 0; i < width; i++) {
        float from_a = a != NULL ? ob_gltf_element(a, in_a)[i] : 0;
        float from_b = b != NULL ? ob_gltf_element(b, in_b)[i] : 0;

        if (from_a != from_b) {
            return false;
        }
    }
    return true;
}

bool ob_gltf_move_alike(const ob_gltf_mesh *mesh, ob_gltf_point a, ob_gltf_point b)
{
    bool alike = a.shape->set_count == b.shape->set_count &&
                 same_element(a.shape->positions, a.vertex, b.shape->positions, b.vertex, 3);

    for (uint32_t i = 0; alike && i < a.shape->set_count; i++) {
        alike = same_element(a.shape->joints[i], a.vertex, b.shape->joints[i], b.vertex, 4) &&
                same_element(a.shape->weights[i], a.vertex, b.shape->weights[i], b.vertex, 4);
    }
    for (uint32_t i = 0; alike && i < mesh->target_count; i++) {
        alike = same_element(a.shape->targets[i], a.vertex, b.shape->targets[i], b.vertex, 3);
    }
    return alike;
}

// One more than the highest; or 0, unless every vertex has a label that could be a point's.
static uint32_t count_labels(const ob_gltf_mesh *mesh)
{
    uint32_t count = 0;

    for (uint32_t i = 0; i < mesh->shape_count; i++) {
        const ob_gltf_accessor *labels = mesh->shapes[i].labels;

        if (labels == NULL || labels->width != 1 || labels->first_wild != OB_NONE ||
            labels->count != mesh->shapes[i].positions->count) {
            return 0;
        }
        for (uint32_t vertex = 0; vertex < labels->count; vertex++) {
            float label = labels->values[vertex];

            if (label < 0 || label >= OB_POINT_LIMIT || label != floorf(label)) {
                return 0;
            }
            count = (uint32_t)label >= count ? (uint32_t)label + 1 : count;
        }
    }
    return count;
}

// Finds the first vertex with each label. False if a later one differs from it.
static bool gather_labels(const ob_gltf_mesh *mesh, ob_gltf_point *labelled)
{
    for (const ob_gltf_shape *shape = mesh->shapes; shape < mesh->shapes + mesh->shape_count;
         shape++) {
        for (uint32_t vertex = 0; vertex < shape->labels->count; vertex++) {
            ob_gltf_point *first = &labelled[(uint32_t)shape->labels->values[vertex]];

            if (first->shape == NULL) {
                *first = (ob_gltf_point){shape, vertex};
            } else if (!ob_gltf_move_alike(mesh, *first, (ob_gltf_point){shape, vertex})) {
                return false;
            }
        }
    }
    return true;
}

// Labels that no vertex has are skipped, since nothing says where their points were.
static bool number_by_labels(ob_gltf *file, ob_gltf_mesh *mesh)
{
    uint32_t count = count_labels(mesh);
    ob_gltf_point *labelled = OB_GLTF_NEW(file, ob_gltf_point, count);
    uint32_t *ranks = OB_GLTF_NEW(file, uint32_t, count);

    if (count == 0 || labelled == NULL || ranks == NULL || !gather_labels(mesh, labelled)) {
        return false;
    }
    for (uint32_t label = 0; label < count; label++) {
        if (labelled[label].shape != NULL) {
            ranks[label] = mesh->point_count;
            mesh->points[mesh->point_count++] = labelled[label];
        }
    }
    for (uint32_t i = 0; i < mesh->shape_count; i++) {
        const ob_gltf_shape *shape = &mesh->shapes[i];

        for (uint32_t vertex = 0; vertex < shape->labels->count; vertex++) {
            shape->points[vertex] = ranks[(uint32_t)shape->labels->values[vertex]];
        }
    }
    return true;
}

static void number_in_order(ob_gltf_mesh *mesh)
{
    for (uint32_t i = 0; i < mesh->shape_count; i++) {
        const ob_gltf_shape *shape = &mesh->shapes[i];

        for (uint32_t vertex = 0; vertex < shape->positions->count; vertex++) {
            shape->points[vertex] = mesh->point_count;
            mesh->points[mesh->point_count++] = (ob_gltf_point){shape, vertex};
        }
    }
}

bool ob_gltf_number_points(ob_gltf *file, ob_gltf_mesh *mesh)
{
    uint64_t vertex_count = 0;

    for (uint32_t i = 0; i < mesh->shape_count; i++) {
        ob_gltf_shape *shape = &mesh->shapes[i];

        // The charge is for the time that comparing them may take.
        ob_gltf_charge(file, shape->positions->count, shape->set_count + mesh->target_count);
        shape->points = OB_GLTF_NEW(file, uint32_t, shape->positions->count);
        vertex_count += shape->positions->count;
    }
    mesh->points = OB_GLTF_NEW(file, ob_gltf_point, vertex_count);

    if (!file->failed && !number_by_labels(file, mesh)) {
        number_in_order(mesh);
    }
    return !file->failed;
}
