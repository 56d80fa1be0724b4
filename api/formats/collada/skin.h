// A <skin>: a mesh's joints and weights.
#pragma once

#include "formats/collada/mesh.h"
#include "formats/collada/scene.h"

// Adds the mesh to the draft, skinned. `place` holds the mesh's <instance_controller>.
bool ob_collada_skin_draft(ob_collada *dae, const ob_collada_scene *scene, uint32_t place,
                           const ob_xml *skin, ob_collada_mesh *mesh);
