// A mesh's <triangles>, <polylist>, <polygons>, <tristrips> and <trifans>.
#pragma once

#include "formats/collada/mesh.h"

// The mesh's points must be in the draft.
bool ob_collada_primitives(ob_collada *dae, const ob_collada_mesh *mesh);
