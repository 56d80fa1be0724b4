// A glTF mesh, checked and with its points numbered, ready for each node that shows it.
#pragma once

#include "formats/gltf/reader.h"

// The attributes that decide where vertices go. Primitives that agree in them share one.
typedef struct ob_gltf_shape {
    const ob_gltf_accessor *positions;
    const ob_gltf_accessor *labels; // _POINT, or NULL
    const ob_gltf_accessor **joints, **weights;
    uint32_t set_count;
    const ob_gltf_accessor **targets; // the offsets for each of the mesh's targets, or NULL

    uint32_t *points; // of the mesh, one for each vertex
} ob_gltf_shape;

typedef enum ob_gltf_mode {
    OB_GLTF_TRIANGLES = 4, // those before are points and lines
    OB_GLTF_STRIP,
    OB_GLTF_FAN,
} ob_gltf_mode;

typedef struct ob_gltf_primitive {
    const ob_gltf_shape *shape;
    const ob_gltf_material *material;
    const ob_gltf_accessor *indices, *normals, *uvs, *colors; // each may be NULL
    ob_gltf_mode mode;
    uint32_t triangle_count;
} ob_gltf_primitive;

// A vertex that stands for a point.
typedef struct ob_gltf_point {
    const ob_gltf_shape *shape;
    uint32_t vertex;
} ob_gltf_point;

typedef struct ob_gltf_mesh {
    const cJSON *json;
    const char *name;

    ob_gltf_primitive *primitives;
    uint32_t primitive_count;
    ob_gltf_shape *shapes;
    uint32_t shape_count;
    ob_gltf_point *points;
    uint32_t point_count;

    uint32_t target_count;
    const cJSON *target_names; // an array, or NULL
    bool weighted;
} ob_gltf_mesh;

// meshes.c
const ob_gltf_mesh *ob_gltf_read_mesh(ob_gltf *file, ob_gltf_entry *entry);

// points.c

// Whether two vertices are in the same place, and stay together in every pose.
bool ob_gltf_move_alike(const ob_gltf_mesh *mesh, ob_gltf_point a, ob_gltf_point b);

bool ob_gltf_number_points(ob_gltf *file, ob_gltf_mesh *mesh);

// triangles.c
bool ob_gltf_add_triangles(ob_gltf *file, const ob_gltf_primitive *primitive, uint32_t first_point);
