// A <morph>: other geometries, blended into a mesh.
#pragma once

#include "formats/collada/mesh.h"

// The memo of a <morph> that is in use, and of the <source> of its weights.
typedef struct ob_collada_morph {
    uint32_t first; // in the draft; all instances share them
    uint32_t count;
    struct ob_collada_morph *next; // with the same source of weights
} ob_collada_morph;

// Blender writes a mesh's shape keys as a controller that nothing uses. This makes each such
// <morph> the memo of its <geometry>.
void ob_collada_adopt_morphs(ob_collada *dae);

// The mesh's points must be in the draft.
bool ob_collada_morph_draft(ob_collada *dae, ob_xml *morph, const ob_collada_mesh *mesh);
