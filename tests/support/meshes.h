// Meshes made to measure, and brute-force geometry in doubles that shares no code with the product.
#pragma once

#include "support/scenes.h"

typedef struct mesh {
    ob_vec3 *points;
    uint32_t point_count;
    uint32_t (*triangles)[3];
    uint32_t triangle_count;
} mesh;

// With room for this many, and none yet.
mesh mesh_reserve(uint32_t points, uint32_t triangles);
void mesh_add_triangle(mesh *self, uint32_t a, uint32_t b, uint32_t c);
void mesh_free(mesh *self);

// Around Z. With `seams` it is cut open both ways round, as it is for texture coordinates.
mesh torus_mesh(double radius, double thickness_radius, uint32_t around, uint32_t across,
                bool seams);

// A square in XZ that faces up.
mesh sheet_mesh(double size, uint32_t cells);

// Of radius 1, with 20 * 4^levels triangles.
mesh icosphere_mesh(int levels);

// Along Z from -1 to 1. The section is in XY, anticlockwise, and all in sight of its first corner.
mesh prism_mesh(const float (*section)[2], uint32_t count);

// From -1 to 1.
mesh cube_mesh(void);

// Only points.
mesh loose_points(const ob_vec3 *points, uint32_t count);

// With three points of its own for each triangle.
mesh split_mesh(const mesh *whole);

void turn_inside_out(mesh *self);

// Each of its points is one vertex.
ob_model *model_from(const mesh *self, ob_arena *arena);

// Makes it an asset, and frees it.
void offer_mesh(const char *name, mesh self);

// An entity's present points and triangles.
mesh mesh_in(ob_scene *scene, const char *name);

// The distance to the nearest triangle. `nearest` may be NULL.
double reference_distance(const mesh *self, ob_vec3 point, ob_vec3 *nearest);

// From the triangles' solid angles.
bool reference_contains(const mesh *self, ob_vec3 point);

// How far inside the point is; 0 if it is outside.
double reference_depth(const mesh *self, ob_vec3 point);

double reference_volume(const mesh *self);

// Each point's third of its triangles' areas, and its normal, weighted by their angles.
void reference_frames(const mesh *self, double *areas, ob_vec3 *normals);
