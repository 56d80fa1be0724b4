#include "formats/obj/library.h"

#include "formats/obj/mtl.h"
#include "json/unicode.h"

enum {
    FILE_LIMIT = 256
};

// Turns the failure to read a file into a warning, unless it ends the import.
static bool forgive(ob_import *import, const char *path, const ob_error *error)
{
    if (error->code == OB_OUT_OF_MEMORY || error->code == OB_LIMIT) {
        return false;
    }
    if (error->code == OB_NOT_FOUND) {
        ob_import_warn(import, "The materials in \"%.255s\" are missing.%s", path,
                       import->bundle == NULL ? " Upload them with the model, in a zip." : "");
    } else {
        ob_import_warn(import, "The materials in \"%.255s\" were not read. %s", path,
                       error->detail);
    }
    return true;
}

static bool read_file(ob_obj_library *library, ob_import *import, ob_word name, ob_error *error)
{
    size_t known = OB_BUFFER_COUNT(&library->files.items, uint64_t);

    if (known == FILE_LIMIT) {
        ob_import_warn(import, "Only the first %d .mtl files were read.", FILE_LIMIT);
        return true;
    }
    if (ob_mtl_add_name(&library->files, name) < known) {
        return true;
    }

    const char *path = ob_mtl_path(import, "", name);
    ob_buffer converted = {0};
    const char *text = NULL;
    size_t size = 0;

    if (path == NULL || library->files.items.failed) {
        return ob_fail_memory(error);
    }

    bool ok = ob_import_open(import, path, &text, &size, error) &&
              ob_import_charge(import, size, 1, error) &&
              ob_text_to_utf8(&text, &size, &converted, error) &&
              ob_mtl_read(library, import, path, (ob_word){text, text + size}, error);

    ob_buffer_free(&converted);
    library->any_read = library->any_read || ok;
    library->any_missing = library->any_missing || !ok;
    return ok || forgive(import, path, error);
}

// The format has spaces between names, but exporters leave them inside names too. So a name runs on
// to the next ".mtl".
bool ob_obj_library_read(ob_obj_library *library, ob_import *import, ob_word names, ob_error *error)
{
    for (const char *at = names.start; at < names.end;) {
        at++;

        bool ends_name = at - names.start > 4 && ob_word_is((ob_word){at - 4, at}, ".mtl");

        if (at < names.end && (!ends_name || (unsigned char)*at > ' ')) {
            continue;
        }
        if (!read_file(library, import, (ob_word){names.start, at}, error)) {
            return false;
        }
        while (at < names.end && (unsigned char)*at <= ' ') {
            at++;
        }
        names.start = at;
    }
    return true;
}

const ob_obj_material *ob_obj_library_find(ob_obj_library *library, ob_word name)
{
    uint32_t index = ob_mtl_add_name(&library->names, name);

    return index < OB_BUFFER_COUNT(&library->materials, ob_obj_material)
               ? OB_BUFFER_ITEMS(&library->materials, ob_obj_material) + index
               : NULL;
}

void ob_obj_library_free(ob_obj_library *library)
{
    ob_pool_free(&library->files);
    ob_pool_free(&library->names);
    ob_buffer_free(&library->materials);
}
