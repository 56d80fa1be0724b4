// The one model type, which every reader and every built-in shape yields. It is immutable.
//
// Points are what deformers move, in the file's order and number. Vertices are what is drawn: a
// point has one for each side of a seam or a hard edge.
#pragma once

#include "model/rig.h"

enum {
    OB_POINT_LIMIT = 2000000
};

typedef struct ob_vertex {
    uint32_t point;
    ob_vec3 normal; // unit
    float uv[2];    // as in glTF: v runs down
    ob_vec3 color;  // linear; multiplies the material's
} ob_vertex;

typedef struct ob_triangle {
    uint32_t vertices[3]; // anticlockwise, seen from outside
} ob_triangle;

typedef struct ob_material {
    const char *name;
    ob_vec3 color;    // linear
    float opacity;    // under 1: blended
    ob_vec3 emissive; // linear, each at most 1
    float metallic;
    float roughness;
    bool double_sided;
    bool unlit; // shows its colour times the vertices', whatever the light
} ob_material;

// A run of triangles that share a material. The parts cover the triangles, in order.
typedef struct ob_part {
    uint32_t first_triangle;
    uint32_t triangle_count;
    ob_material material;
} ob_part;

typedef struct ob_model {
    ob_points points;
    ob_vec3 lower, upper; // the points' bounds

    const ob_vertex *vertices;
    uint32_t vertex_count;
    const ob_triangle *triangles;
    uint32_t triangle_count;
    const ob_part *parts;
    uint32_t part_count;

    const ob_rig *rig; // NULL without a skeleton
} ob_model;

// A unit normal for each of `points`, which are the model's, moved: the mean of its triangles',
// weighted by area. A point in no triangle gets +Y.
void ob_model_normals(const ob_model *model, const ob_points *points, const ob_points *normals);
