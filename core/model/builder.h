// Collects points and polygons, and makes a model of them. Start from `{0}`.
//
// Corners that agree in everything become one vertex, and triangles are gathered by part. When
// memory runs out, later calls do nothing, and ob_builder_finish says so.
#pragma once

#include "model/model.h"
#include "model/pool.h"

#define OB_WHITE ((ob_vec3){1, 1, 1})

typedef struct ob_corner {
    // A zero normal is derived: from the polygons that share the point and `smoothing`, by their
    // areas, or from this polygon alone if `smoothing` is 0. Colours are held within 0 and 1.
    ob_vertex vertex;
    uint32_t smoothing;
} ob_corner;

typedef struct ob_builder {
    uint32_t part;           // that new polygons go to
    uint32_t rough_polygons; // concave ones that were too intricate to cut, and became fans

    ob_pool points;        // ob_vec3
    ob_pool corners;       // ob_corner, one for each vertex
    ob_pool fans;          // a point and a smoothing group
    ob_buffer fan_areas;   // ob_vec3, one for each fan
    ob_buffer vertex_fans; // uint32_t, one for each vertex
    ob_buffer histories;   // the vertices that each point had first and last
    ob_buffer faces;       // a triangle and its part
    ob_buffer materials;   // ob_material, one for each part
    ob_buffer scratch;
    uint32_t smoothing_count;
    int64_t budget; // for ob_triangulate
    bool failed;
} ob_builder;

// Adds a point, and gives its index.
uint32_t ob_builder_point(ob_builder *builder, ob_vec3 position);

// The same, unless an earlier call of this function had the very same position.
uint32_t ob_builder_shared_point(ob_builder *builder, ob_vec3 position);

uint32_t ob_builder_point_count(const ob_builder *builder);

// Starts a part, and gives its number. The material's name is borrowed until the model is made.
uint32_t ob_builder_add_part(ob_builder *builder, const ob_material *material);

// Goes on with the part whose material has this name, or starts one. For a handful of parts.
void ob_builder_use(ob_builder *builder, const ob_material *material);

// A smoothing group that this function has not given before.
uint32_t ob_builder_smoothing(ob_builder *builder);

// Three corners or more, anticlockwise as seen from outside. There must be a part.
void ob_builder_polygon(ob_builder *builder, const ob_corner *corners, uint32_t count);

// Leaves out empty parts, and frees the builder. NULL if memory ran out at any time.
ob_model *ob_builder_finish(ob_builder *builder, ob_arena *arena);

void ob_builder_free(ob_builder *builder);
