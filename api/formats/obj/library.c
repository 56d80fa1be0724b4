#include "formats/obj/library.h"

#include "base/hash.h"
#include "base/text.h"
#include "formats/code_page.h"
#include "formats/paths.h"
#include "formats/srgb.h"
#include "model/builtin.h"
#include "json/read.h"
#include "json/unicode.h"

enum {
    FILE_LIMIT = 256
};

typedef struct reader {
    ob_obj_library *library;
    ob_import *import;
    ob_error *error;
    const char *path; // of the .mtl file
    ob_words words;
    ob_obj_material *present; // NULL before the first
} reader;

static uint32_t add_name(ob_pool *pool, ob_word name)
{
    uint64_t hash = ob_hash_bytes(OB_HASH_START, name.start, (size_t)(name.end - name.start));

    return ob_pool_add(pool, &hash, sizeof hash);
}

static bool has_file(ob_import *import, const char *path)
{
    const char *bytes;
    size_t size;
    ob_error ignored;

    return ob_import_open(import, path, &bytes, &size, &ignored);
}

// The path of a file that is named in the file at `from`. OBJ has no encoding, so a name that is
// not UTF-8 is read in whichever way finds a file. NULL if memory ran out.
static const char *make_path(ob_import *import, const char *from, ob_word name)
{
    static const char *const pages[] = {OB_SHIFT_JIS, "GBK", "CP949", "CP1252"};
    int folder = (int)(ob_path_base(from) - from);
    bool quoted = name.end - name.start >= 2 && name.start[0] == '"' && name.end[-1] == '"';
    const char *start = name.start + quoted;
    size_t length = (size_t)(name.end - quoted - start);
    ob_buffer path = {0};

    length = length < OB_PATH_SIZE ? length : OB_PATH_SIZE;
    if (ob_utf8_prefix(start, length) == length) {
        return ob_arena_format(import->asset->arena, "%.*s%.*s", folder, from, (int)length, start);
    }
    for (size_t i = 0; i < OB_COUNT_OF(pages); i++) {
        ob_code_page page = {.name = pages[i]};

        ob_buffer_truncate(&path, 0);
        ob_buffer_format(&path, "%.*s", folder, from);

        bool whole = ob_code_page_decode(&page, start, length, &path);

        ob_code_page_close(&page);
        if (path.failed || (whole && has_file(import, path.data))) {
            break;
        }
    }

    const char *kept = path.failed ? NULL : ob_arena_text(import->asset->arena, path.data);

    ob_buffer_free(&path);
    return kept;
}

// As many as are there, up to `limit`. What follows them is left.
static int read_numbers(reader *mtl, float *values, int limit)
{
    int count = 0;

    for (ob_words ahead = mtl->words; count < limit; mtl->words = ahead) {
        ob_word word;
        double value;
        bool comma = false;

        if (!ob_words_next(&ahead, &word) || !ob_word_number(word, &value, &comma) ||
            fabs(value) > OB_COORDINATE_LIMIT) {
            break;
        }
        values[count++] = (float)value;
    }
    return count;
}

static void warn_of_line(const reader *mtl)
{
    ob_import_warn(mtl->import, "Line %zu of \"%.255s\" was not understood, and was skipped.",
                   mtl->words.line, mtl->path);
}

// One number stands for all three.
static void read_color(reader *mtl, ob_vec3 *color)
{
    float values[3];
    int count = read_numbers(mtl, values, 3);

    if (count == 1 || count == 3) {
        *color = ob_from_srgb((ob_vec3){values[0], values[count / 2], values[count - 1]});
    } else {
        warn_of_line(mtl);
    }
}

// "Tr" is the opposite of "d", but some exporters write it as the same. So "d" wins, and a "Tr"
// that would hide the material altogether is not believed.
static void read_opacity(reader *mtl, bool opposite)
{
    float value;

    if (read_numbers(mtl, &value, 1) == 0) {
        warn_of_line(mtl);
    } else if (!opposite) {
        mtl->present->material.opacity = ob_clamp(value, 0, 1);
        mtl->present->has_opacity = true;
    } else if (!mtl->present->has_opacity && value < 1) {
        mtl->present->material.opacity = ob_min(1 - value, 1);
    }
}

static bool takes_one_word(ob_word option)
{
    static const char *const options[] = {"-blendu",     "-blendv",  "-bm",     "-boost", "-cc",
                                          "-colorspace", "-imfchan", "-texres", "-type"};

    for (size_t i = 0; i < OB_COUNT_OF(options); i++) {
        if (ob_word_is(option, options[i])) {
            return true;
        }
    }
    return false;
}

// False, with nothing read, at the start of the file's name.
static bool read_option(reader *mtl)
{
    ob_obj_material *present = mtl->present;
    ob_words before = mtl->words;
    ob_word word;
    float unused[3];

    ob_words_next(&mtl->words, &word);
    if (ob_word_is(word, "-s") || ob_word_is(word, "-o")) {
        read_numbers(mtl, ob_word_is(word, "-s") ? present->scale : present->shift, 2);
        read_numbers(mtl, unused, 1);
    } else if (ob_word_is(word, "-t") || ob_word_is(word, "-mm")) {
        read_numbers(mtl, unused, 3);
    } else if (ob_word_is(word, "-clamp")) {
        ob_words_next(&mtl->words, &word);
        present->material.wrap[0] = ob_word_is(word, "on") ? OB_WRAP_CLAMP : OB_WRAP_REPEAT;
        present->material.wrap[1] = present->material.wrap[0];
    } else if (takes_one_word(word)) {
        ob_words_next(&mtl->words, &word);
    } else {
        mtl->words = before;
        return false;
    }
    return true;
}

static bool read_texture(reader *mtl)
{
    while (read_option(mtl)) {
    }

    ob_word name = ob_words_rest(&mtl->words);

    if (name.start == name.end) {
        return true;
    }
    if (!ob_import_charge(mtl->import, 2, OB_PATH_SIZE, mtl->error)) {
        return false;
    }
    mtl->present->texture = make_path(mtl->import, mtl->path, name);
    return mtl->present->texture != NULL || ob_fail_memory(mtl->error);
}

// A name that comes again starts afresh.
static bool start_material(reader *mtl)
{
    ob_buffer *materials = &mtl->library->materials;

    if (!ob_import_charge(mtl->import, 4, sizeof(ob_obj_material), mtl->error)) {
        return false;
    }

    uint32_t index = add_name(&mtl->library->names, ob_words_rest(&mtl->words));

    if (index == OB_BUFFER_COUNT(materials, ob_obj_material)) {
        ob_buffer_extend(materials, sizeof(ob_obj_material));
    }
    if (index == OB_NONE || materials->failed) {
        return ob_fail_memory(mtl->error);
    }
    mtl->present = OB_BUFFER_ITEMS(materials, ob_obj_material) + index;
    *mtl->present = (ob_obj_material){.material = ob_plain_material, .scale = {1, 1}};
    return true;
}

static bool read_statement(reader *mtl, ob_word keyword)
{
    if (ob_word_is(keyword, "newmtl")) {
        return start_material(mtl);
    }
    if (mtl->present == NULL) {
        return true;
    }
    if (ob_word_is(keyword, "map_kd")) {
        return read_texture(mtl);
    }
    if (ob_word_is(keyword, "kd")) {
        read_color(mtl, &mtl->present->material.color);
        mtl->present->has_color = true;
    } else if (ob_word_is(keyword, "ke")) {
        read_color(mtl, &mtl->present->material.emissive);
    } else if (ob_word_is(keyword, "d") || ob_word_is(keyword, "tr")) {
        read_opacity(mtl, ob_word_is(keyword, "tr"));
    } else if (ob_word_is(keyword, "map_d")) {
        mtl->present->material.alpha = OB_ALPHA_BLENDS;
    }
    return true;
}

static bool read_statements(reader *mtl, const char *text, size_t size)
{
    mtl->library->any_read = true;
    mtl->words = (ob_words){text, text + size, 1};
    for (; mtl->words.at < mtl->words.end; ob_words_next_line(&mtl->words)) {
        ob_word keyword;

        if (ob_words_next(&mtl->words, &keyword) && !read_statement(mtl, keyword)) {
            return false;
        }
    }
    return true;
}

// Turns the failure to read a file into a warning, unless it ends the import.
static bool forgive(const reader *mtl)
{
    if (mtl->error->code == OB_OUT_OF_MEMORY || mtl->error->code == OB_LIMIT) {
        return false;
    }
    if (mtl->error->code == OB_NOT_FOUND) {
        ob_import_warn(mtl->import, "The materials in \"%.255s\" are missing.%s", mtl->path,
                       mtl->import->bundle == NULL ? " Upload them with the model, in a zip." : "");
    } else {
        ob_import_warn(mtl->import, "The materials in \"%.255s\" were not read. %s", mtl->path,
                       mtl->error->detail);
    }
    mtl->library->any_missing = true;
    return true;
}

static bool read_file(ob_obj_library *library, ob_import *import, ob_word name, ob_error *error)
{
    size_t known = OB_BUFFER_COUNT(&library->files.items, uint64_t);

    if (known == FILE_LIMIT || add_name(&library->files, name) < known) {
        return true;
    }

    reader mtl = {
        .library = library, .import = import, .error = error, .path = make_path(import, "", name)};
    ob_buffer converted = {0};
    const char *text = NULL;
    size_t size = 0;

    if (mtl.path == NULL || library->files.items.failed) {
        return ob_fail_memory(error);
    }

    bool ok = ob_import_open(import, mtl.path, &text, &size, error) &&
              ob_import_charge(import, size, 1, error) &&
              ob_text_to_utf8(&text, &size, &converted, error) && read_statements(&mtl, text, size);

    ob_buffer_free(&converted);
    return ok || forgive(&mtl);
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
    uint32_t index = add_name(&library->names, name);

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
