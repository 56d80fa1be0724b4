// The materials of an OBJ file, from the .mtl files that it names.
#pragma once

#include "import/import.h"
#include "import/words.h"
#include "model/pool.h"

typedef struct ob_obj_material {
    ob_material material;     // without its name and its texture
    const char *texture;      // a path from the OBJ file, or NULL
    float scale[2], shift[2]; // of the texture coordinates, with v running up
    bool has_color, has_opacity;
} ob_obj_material;

// Start from `{0}`.
typedef struct ob_obj_library {
    ob_pool files;       // the hash of each name that has been asked for
    ob_pool names;       // the hash of each material's
    ob_buffer materials; // ob_obj_material, one for each name
    bool any_read, any_missing;
} ob_obj_library;

// `names` is what follows "mtllib". A file that is missing or faulty is only a warning.
bool ob_obj_library_read(ob_obj_library *library, ob_import *import, ob_word names,
                         ob_error *error);

// NULL if there is none of that name. No more files may be read after this.
const ob_obj_material *ob_obj_library_find(ob_obj_library *library, ob_word name);

void ob_obj_library_free(ob_obj_library *library);
