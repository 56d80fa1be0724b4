// One .mtl file.
#pragma once

#include "formats/obj/library.h"

// Adds its materials to the library. A statement that makes no sense is only a warning.
bool ob_mtl_read(ob_obj_library *library, ob_import *import, const char *path, ob_word text,
                 ob_error *error);

// The index of the name in a pool of hashes, where it is added if it is new.
uint32_t ob_mtl_add_name(ob_pool *pool, ob_word name);

// The path of a file that is named in the file at `from`. OBJ has no encoding, so a name that is
// not UTF-8 is read in whichever way finds a file. NULL if memory ran out.
const char *ob_mtl_path(ob_import *import, const char *from, ob_word name);
