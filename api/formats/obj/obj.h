// Wavefront OBJ: polygons, with their normals, texture coordinates, colours and materials.
#pragma once

#include "import/import.h"

// Whether one of the first statements is OBJ's.
bool ob_is_obj(const char *text, size_t size);

// An error names the line.
bool ob_obj_read(ob_import *import, ob_error *error);
