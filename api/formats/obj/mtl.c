#include "formats/obj/mtl.h"

#include "base/hash.h"
#include "base/text.h"
#include "import/code_page.h"
#include "import/paths.h"
#include "import/srgb.h"
#include "model/builtin/builtin.h"
#include "json/read.h"

typedef struct reader {
    ob_obj_library *library;
    ob_import *import;
    ob_error *error;
    const char *path; // of the .mtl file
    ob_words words;
    ob_obj_material *present; // NULL before the first
} reader;

uint32_t ob_mtl_add_name(ob_pool *pool, ob_word name)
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

const char *ob_mtl_path(ob_import *import, const char *from, ob_word name)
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
    mtl->present->texture = ob_mtl_path(mtl->import, mtl->path, name);
    return mtl->present->texture != NULL || ob_fail_memory(mtl->error);
}

// A name that comes again starts afresh.
static bool start_material(reader *mtl)
{
    ob_buffer *materials = &mtl->library->materials;

    if (!ob_import_charge(mtl->import, 4, sizeof(ob_obj_material), mtl->error)) {
        return false;
    }

    uint32_t index = ob_mtl_add_name(&mtl->library->names, ob_words_rest(&mtl->words));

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

bool ob_mtl_read(ob_obj_library *library, ob_import *import, const char *path, ob_word text,
                 ob_error *error)
{
    reader mtl = {library, import, error, path, {text.start, text.end, 1}, NULL};

    for (; mtl.words.at < mtl.words.end; ob_words_next_line(&mtl.words)) {
        ob_word keyword;

        if (ob_words_next(&mtl.words, &keyword) && !read_statement(&mtl, keyword)) {
            return false;
        }
    }
    return true;
}
