// Textures. A model holds only PNG and JPEG, which is all that a GLB may.
//
// A texture that is missing, broken or of a kind that cannot be converted is no error: these add a
// warning, give NULL as the image, and succeed.
#pragma once

#include "import/import.h"

// From bytes inside the model's file. The image lives in the asset's arena.
bool ob_image_from_bytes(ob_import *import, const char *name, const char *bytes, size_t size,
                         const ob_image **image, ob_error *error);

// From a file of the bundle. Asking again for a path gives the same image, and no second warning.
bool ob_image_from_path(ob_import *import, const char *path, const ob_image **image,
                        ob_error *error);
