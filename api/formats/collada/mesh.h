// A <geometry>'s points and polygons.
#pragma once

#include "formats/collada/source.h"

typedef struct ob_collada_mesh {
    const ob_xml *element; // the <mesh>
    const ob_xml *vertices;
    const ob_xml *instance; // that binds its materials, or NULL
    ob_collada_source positions;
    uint32_t first_point; // in the draft
} ob_collada_mesh;

// Finds the positions. A geometry that is no mesh gets a warning, and a NULL `element`.
bool ob_collada_mesh_open(ob_collada *dae, const ob_xml *geometry, ob_collada_mesh *mesh);

// Adds it to the draft's present mesh. `world` is about where it rests, to measure the model by.
bool ob_collada_mesh_draft(ob_collada *dae, ob_collada_mesh *mesh, const ob_matrix *world);
