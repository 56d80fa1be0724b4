// glTF 2, as JSON or as GLB, and VRM, which is GLB with extensions.
#pragma once

#include "import/import.h"

// Whether the text is JSON with glTF's keys. It is only skimmed, and may be broken or cut off.
bool ob_is_gltf(const char *text, size_t size);

bool ob_gltf_read(ob_import *import, ob_error *error);
bool ob_glb_read(ob_import *import, ob_error *error);
