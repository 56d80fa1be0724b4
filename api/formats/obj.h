// Wavefront OBJ: polygons, with their normals, texture coordinates and vertex colours.
#pragma once

#include "formats/import.h"

enum {
    OB_OBJ_PART_LIMIT = 256, // each is a draw call
    OB_OBJ_TRIANGLE_LIMIT = 4 * OB_POINT_LIMIT
};

// Whether one of the first statements is OBJ's.
bool ob_is_obj(const char *text, size_t size);

// An error names the line.
bool ob_obj_read(ob_import *import, ob_error *error);
