// COLLADA 1.4 and 1.5: meshes, materials, skins, morphs and animation.
#pragma once

#include "import/import.h"

// Whether it is XML whose root is <COLLADA>.
bool ob_is_collada(const char *text, size_t size);

// An error names the line and the element.
bool ob_collada_read(ob_import *import, ob_error *error);
