// What the scene's nodes carry: geometries, bare or under controllers.
#pragma once

#include "formats/collada/scene.h"

// The scene must be in the draft. A file without one shows each geometry at the origin.
bool ob_collada_instances_draft(ob_collada *dae, const ob_collada_scene *scene);
