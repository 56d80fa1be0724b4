// Each primitive has vertices of its own, since a program that loads the file keeps a copy of every
// morph target for each primitive's whole array.
#pragma once

#include "formats/export/glb/file.h"

typedef struct ob_primitive {
    uint32_t part;  // OB_NONE in a model with no triangles, which is drawn as points
    uint32_t first; // of its vertices
    uint32_t count;
} ob_primitive;

typedef struct ob_primitives {
    ob_primitive *list;
    uint32_t count;

    // The last primitive ends with a vertex for each point that no triangle uses.
    ob_vertex *vertices;
    uint32_t vertex_count;
    ob_triangle *triangles; // the model's, counting from their primitive's first vertex
} ob_primitives;

// False if memory ran out.
bool ob_primitives_split(ob_primitives *primitives, const ob_model *model, ob_arena *arena);

// Adds the morphs' arrays. Gives, for each primitive in turn, an accessor for each morph; or NULL
// if memory ran out.
const uint32_t *ob_glb_add_targets(ob_glb *file, const ob_primitives *primitives);
