// Two passes: the first collects points, normals and texture coordinates, and the second makes the
// faces. So a face may come before its points, and colours are known to be fractions or bytes
// before one is used.
#include "formats/obj.h"

#include "base/hash.h"
#include "base/text.h"
#include "formats/words.h"
#include "model/builder.h"
#include "model/builtin.h"
#include "json/read.h"

// A larger mesh with no word on smoothing is a scan or a simulation, and is not meant to be
// faceted.
#define FACETED_POINT_LIMIT 10000

typedef enum list {
    POINTS,
    UVS,
    NORMALS,
    LIST_COUNT
} list;

// What is passed over. Each kind makes one warning, however often it occurs.
typedef enum remark {
    LINES,
    CURVES,
    SHORT_FACES,
    BAD_ATTRIBUTES,
    MANY_PARTS,
    UNKNOWN,
    REMARK_COUNT,
    HARMLESS = REMARK_COUNT
} remark;

static const char *const remark_texts[REMARK_COUNT] = {
    [LINES] = "Lines and loose points are not drawn",
    [CURVES] = "Curves and free-form surfaces were dropped; convert them to polygons",
    [SHORT_FACES] = "Faces with fewer than three corners were dropped",
    [BAD_ATTRIBUTES] = "Missing or unreadable normals and texture coordinates were replaced",
    [MANY_PARTS] = "Groups and materials beyond the 256th were merged with it",
    [UNKNOWN] = "Statements that OBJ does not have were skipped",
};

typedef struct reader {
    ob_import *import;
    ob_error *error;
    ob_words words;
    ob_builder builder;

    ob_buffer lists[LIST_COUNT]; // ob_vec3; for the points, their colours
    size_t passed[LIST_COUNT];   // how many of each the second pass has met
    float brightest;             // of the colours; 0 if there are none
    bool commas;

    ob_buffer corners; // ob_corner: the present face
    size_t triangle_count;
    uint32_t smoothing;
    ob_word group, material, library;
    bool part_chosen;
    ob_pool parts; // the hash of each one's name

    struct {
        size_t count;
        size_t first_line;
    } remarks[REMARK_COUNT];
} reader;

#define fail_here(obj, format, ...) \
    ob_fail((obj)->error, OB_BAD_FILE, "Line %zu: " format, (obj)->words.line, __VA_ARGS__)

static void note(reader *obj, remark kind)
{
    if (kind != HARMLESS && obj->remarks[kind].count++ == 0) {
        obj->remarks[kind].first_line = obj->words.line;
    }
}

static bool add_to_list(reader *obj, list kind, ob_vec3 item)
{
    ob_buffer_append(&obj->lists[kind], &item, sizeof item);
    return !obj->lists[kind].failed || ob_fail_memory(obj->error);
}

// x y z, then perhaps a weight, a colour, or a colour and its opacity.
static bool read_point(reader *obj)
{
    float values[7];
    size_t count = 0;

    for (ob_word word; ob_words_next(&obj->words, &word); count++) {
        double value;

        if (!ob_word_number(word, &value, &obj->commas) || fabs(value) > OB_COORDINATE_LIMIT) {
            return fail_here(obj, "expected a number from -%.0f to %.0f, but found \"%.*s\".",
                             OB_COORDINATE_LIMIT, OB_COORDINATE_LIMIT, OB_WORD_SHOWN(word));
        }
        if (count < OB_COUNT_OF(values)) {
            values[count] = (float)value;
        }
    }
    if (count < 3) {
        return fail_here(obj, "a point needs x, y and z, but this one has %zu of them.", count);
    }
    if (ob_builder_point_count(&obj->builder) == OB_POINT_LIMIT) {
        return ob_fail(obj->error, OB_LIMIT, "Line %zu: a model may have at most %d points.",
                       obj->words.line, OB_POINT_LIMIT);
    }

    ob_vec3 color = {INFINITY, INFINITY, INFINITY}; // white on either scale
    if (count >= 6) {
        color = (ob_vec3){values[3], values[4], values[5]};
        obj->brightest =
            ob_max(ob_max(obj->brightest, 1), ob_max(color.x, ob_max(color.y, color.z)));
    }
    ob_builder_point(&obj->builder, (ob_vec3){values[0], values[1], values[2]});
    return add_to_list(obj, POINTS, color);
}

// Exporters write NaN for a collapsed face's normal. The shape does not depend on it.
static ob_vec3 read_attribute(reader *obj)
{
    double values[3] = {0};
    ob_word word;

    for (int i = 0; i < 3 && ob_words_next(&obj->words, &word); i++) {
        if (!ob_word_number(word, &values[i], &obj->commas) || fabs(values[i]) > 1e15) {
            note(obj, BAD_ATTRIBUTES);
            return OB_ZERO;
        }
    }
    return (ob_vec3){values[0], values[1], values[2]};
}

static bool read_uv(reader *obj)
{
    ob_vec3 uv = read_attribute(obj);

    return add_to_list(obj, UVS, (ob_vec3){uv.x, 1 - uv.y, 0});
}

static bool read_normal(reader *obj)
{
    return add_to_list(obj, NORMALS, ob_normalize(read_attribute(obj), OB_ZERO));
}

static float from_srgb(float value, float white)
{
    value = ob_clamp(value / white, 0, 1);
    if (value == 1) {
        return 1;
    }
    return value <= 0.04045f ? value / 12.92f : (float)ob_pow((value + 0.055) / 1.055, 2.4);
}

static void convert_colors(reader *obj)
{
    ob_vec3 *colors = OB_BUFFER_ITEMS(&obj->lists[POINTS], ob_vec3);
    float white = obj->brightest >= 2 ? 255 : 1;

    for (size_t i = 0; i < OB_BUFFER_COUNT(&obj->lists[POINTS], ob_vec3); i++) {
        colors[i] = (ob_vec3){from_srgb(colors[i].x, white), from_srgb(colors[i].y, white),
                              from_srgb(colors[i].z, white)};
    }
}

// Splits "1/2/3", "1//3", "1/2" or "1". An index that is left out is 0.
static bool parse_corner(ob_word word, int64_t indices[LIST_COUNT])
{
    const char *at = word.start;

    for (int i = 0; i < LIST_COUNT; i++) {
        int sign = at < word.end && *at == '-' ? -1 : 1;
        int64_t value = 0;

        at += at < word.end && (*at == '-' || *at == '+');
        for (; at < word.end && *at >= '0' && *at <= '9'; at++) {
            value = value < INT32_MAX ? 10 * value + (*at - '0') : value;
        }
        indices[i] = sign * value;
        if (at < word.end && *at++ != '/') {
            return false;
        }
    }
    return at == word.end;
}

// OB_NONE if there is no such item. A negative index counts back from the present line.
static uint32_t resolve(const reader *obj, list kind, int64_t index)
{
    int64_t count = (int64_t)OB_BUFFER_COUNT(&obj->lists[kind], ob_vec3);

    index = index < 0 ? (int64_t)obj->passed[kind] + index : index - 1;
    return index >= 0 && index < count ? (uint32_t)index : OB_NONE;
}

static bool read_corner(reader *obj, ob_word word)
{
    int64_t indices[LIST_COUNT];
    ob_vec3 items[LIST_COUNT] = {0};

    if (!parse_corner(word, indices)) {
        return fail_here(obj,
                         "expected a corner such as 1, 1/2, 1//3 or 1/2/3, but found \"%.*s\".",
                         OB_WORD_SHOWN(word));
    }

    uint32_t point = resolve(obj, POINTS, indices[POINTS]);
    if (point == OB_NONE) {
        return fail_here(obj,
                         "the corner \"%.*s\" names no point. The file has %u, numbered from 1.",
                         OB_WORD_SHOWN(word), ob_builder_point_count(&obj->builder));
    }
    for (list kind = 0; kind < LIST_COUNT; kind++) {
        uint32_t index = resolve(obj, kind, indices[kind]);

        if (index != OB_NONE) {
            items[kind] = OB_BUFFER_ITEMS(&obj->lists[kind], ob_vec3)[index];
        } else if (indices[kind] != 0) {
            note(obj, BAD_ATTRIBUTES);
        }
    }

    ob_corner corner = {{point, items[NORMALS], {items[UVS].x, items[UVS].y}, items[POINTS]},
                        obj->smoothing};
    ob_buffer_append(&obj->corners, &corner, sizeof corner);
    return !obj->corners.failed || ob_fail_memory(obj->error);
}

// A part is named after its material, or else its group or object.
static bool choose_part(reader *obj)
{
    ob_word word = obj->material.end > obj->material.start ? obj->material : obj->group;
    size_t length = (size_t)(word.end - word.start);
    uint64_t hash = ob_hash_bytes(OB_HASH_START, word.start, length);
    size_t known = OB_BUFFER_COUNT(&obj->parts.items, uint64_t);
    uint32_t part = ob_pool_add(&obj->parts, &hash, sizeof hash);

    obj->part_chosen = true;
    if (part == OB_NONE) {
        return ob_fail_memory(obj->error);
    }
    if (part >= OB_OBJ_PART_LIMIT) {
        note(obj, MANY_PARTS);
        obj->builder.part = OB_OBJ_PART_LIMIT - 1;
        return true;
    }
    if (part < known) {
        obj->builder.part = part;
        return true;
    }

    ob_material material = ob_plain_material;
    char *name =
        ob_arena_format(obj->import->asset->arena, "%.*s",
                        (int)(length < OB_NAME_LIMIT ? length : OB_NAME_LIMIT), word.start);
    if (name == NULL) {
        return ob_fail_memory(obj->error);
    }
    ob_utf8_repair(name);
    material.name = name[0] != '\0' ? name : material.name;
    material.color = obj->brightest > 0 ? OB_WHITE : material.color;
    material.double_sided = true; // OBJ does not say, and modellers show both sides
    ob_builder_add_part(&obj->builder, &material);
    return true;
}

static bool read_face(reader *obj)
{
    size_t count = 0;

    ob_buffer_truncate(&obj->corners, 0);
    for (ob_word word; ob_words_next(&obj->words, &word); count++) {
        if (count >= 2 && ++obj->triangle_count > OB_OBJ_TRIANGLE_LIMIT) {
            return ob_fail(obj->error, OB_LIMIT, "Line %zu: a model may have at most %d triangles.",
                           obj->words.line, OB_OBJ_TRIANGLE_LIMIT);
        }
        if (!read_corner(obj, word)) {
            return false;
        }
    }
    if (count < 3) {
        note(obj, SHORT_FACES);
        return true;
    }
    if (!obj->part_chosen && !choose_part(obj)) {
        return false;
    }
    ob_builder_polygon(&obj->builder, OB_BUFFER_ITEMS(&obj->corners, ob_corner), (uint32_t)count);
    return true;
}

static bool read_group(reader *obj)
{
    obj->group = ob_words_rest(&obj->words);
    obj->part_chosen = false;
    return true;
}

static bool read_material(reader *obj)
{
    obj->material = ob_words_rest(&obj->words);
    obj->part_chosen = false;
    return true;
}

static bool read_library(reader *obj)
{
    obj->library = ob_words_rest(&obj->words);
    return true;
}

static bool read_smoothing(reader *obj)
{
    ob_word word;
    bool off =
        !ob_words_next(&obj->words, &word) || ob_word_is(word, "off") || ob_word_is(word, "0");

    obj->smoothing =
        off ? 0
            : (uint32_t)ob_hash_bytes(OB_HASH_START, word.start, word.end - word.start) | 1u << 31;
    return true;
}

// The first rows are in the order of `list`.
static const struct statement {
    const char *keyword;
    bool (*read)(reader *obj);
    remark remark; // for one that is not read
} statements[] = {
    {"v", read_point, HARMLESS},
    {"vt", read_uv, HARMLESS},
    {"vn", read_normal, HARMLESS},
    {"f", read_face, HARMLESS},
    {"fo", read_face, HARMLESS},
    {"g", read_group, HARMLESS},
    {"o", read_group, HARMLESS},
    {"s", read_smoothing, HARMLESS},
    {"usemtl", read_material, HARMLESS},
    {"mtllib", read_library, HARMLESS},
    {"l", NULL, LINES},
    {"p", NULL, LINES},
    {"curv", NULL, CURVES},
    {"curv2", NULL, CURVES},
    {"surf", NULL, CURVES},
    {"vp", NULL, HARMLESS},
    {"cstype", NULL, HARMLESS},
    {"deg", NULL, HARMLESS},
    {"bmat", NULL, HARMLESS},
    {"step", NULL, HARMLESS},
    {"parm", NULL, HARMLESS},
    {"trim", NULL, HARMLESS},
    {"hole", NULL, HARMLESS},
    {"end", NULL, HARMLESS},
    {"mg", NULL, HARMLESS},
    {"usemap", NULL, HARMLESS},
    {"maplib", NULL, HARMLESS},
};

// The count of rows if it is unknown.
static size_t find_statement(ob_word keyword)
{
    size_t row = 0;

    while (row < OB_COUNT_OF(statements) && !ob_word_is(keyword, statements[row].keyword)) {
        row++;
    }
    return row;
}

bool ob_is_obj(const char *text, size_t size)
{
    ob_words words = {text, text + size, 1};

    for (int tried = 0; words.at < words.end && tried < 16; ob_words_next_line(&words)) {
        ob_word keyword;

        if (ob_words_next(&words, &keyword)) {
            size_t row = find_statement(keyword);

            if (row < OB_COUNT_OF(statements) && statements[row].read != NULL) {
                return memchr(text, '\0', (size_t)(words.at - text)) == NULL;
            }
            tried++;
        }
    }
    return false;
}

static bool read_statement(reader *obj, ob_word keyword, bool first_pass)
{
    size_t row = find_statement(keyword);

    if (first_pass) {
        return row >= LIST_COUNT || statements[row].read(obj);
    }
    if (row < LIST_COUNT) {
        obj->passed[row]++;
    } else if (row == OB_COUNT_OF(statements)) {
        note(obj, UNKNOWN);
    } else if (statements[row].read == NULL) {
        note(obj, statements[row].remark);
    } else {
        return statements[row].read(obj);
    }
    return true;
}

static bool read_pass(reader *obj, bool first_pass)
{
    const ob_import *import = obj->import;

    obj->words = (ob_words){import->bytes, import->bytes + import->size, 1};
    for (; obj->words.at < obj->words.end; ob_words_next_line(&obj->words)) {
        ob_word keyword;

        if (ob_words_next(&obj->words, &keyword) && !read_statement(obj, keyword, first_pass)) {
            return false;
        }
    }
    return true;
}

static void warn(const reader *obj, const ob_model *model, uint32_t rough_polygons)
{
    ob_vec3 size = ob_sub(model->upper, model->lower);

    ob_import_warn(obj->import,
                   "OBJ has no units, so metres and Y up were assumed: the model is %.4g m wide, "
                   "%.4g m tall and %.4g m deep.",
                   size.x, size.y, size.z);
    if (obj->library.end > obj->library.start) {
        ob_import_warn(obj->import, "The materials in \"%.*s\" were not read.",
                       OB_WORD_SHOWN(obj->library));
    }
    if (obj->commas) {
        ob_import_warn(obj->import, "Commas in numbers were read as decimal points.");
    }
    if (rough_polygons > 0) {
        ob_import_warn(obj->import,
                       "Concave faces were too intricate to cut, and may overlap themselves (%u). "
                       "Triangulate them when you export.",
                       rough_polygons);
    }
    for (int i = 0; i < REMARK_COUNT; i++) {
        if (obj->remarks[i].count > 0) {
            ob_import_warn(obj->import, "%s (%zu, first on line %zu).", remark_texts[i],
                           obj->remarks[i].count, obj->remarks[i].first_line);
        }
    }
}

static bool read_model(reader *obj)
{
    ob_asset *asset = obj->import->asset;

    if (!read_pass(obj, true)) {
        return false;
    }
    convert_colors(obj);
    obj->smoothing = ob_builder_point_count(&obj->builder) > FACETED_POINT_LIMIT;
    if (!read_pass(obj, false)) {
        return false;
    }
    if (obj->triangle_count == 0) {
        return ob_fail(obj->error, OB_BAD_FILE,
                       "The OBJ file has %u points but no faces. Export a mesh of polygons, not "
                       "curves, lines or a point cloud.",
                       ob_builder_point_count(&obj->builder));
    }

    uint32_t rough_polygons = obj->builder.rough_polygons;
    asset->model = ob_builder_finish(&obj->builder, asset->arena);
    if (asset->model == NULL) {
        return ob_fail_memory(obj->error);
    }
    warn(obj, asset->model, rough_polygons);
    return true;
}

bool ob_obj_read(ob_import *import, ob_error *error)
{
    ob_word none = {import->bytes, import->bytes};
    reader obj = {
        .import = import, .error = error, .group = none, .material = none, .library = none};
    bool ok = read_model(&obj);

    for (int i = 0; i < LIST_COUNT; i++) {
        ob_buffer_free(&obj.lists[i]);
    }
    ob_buffer_free(&obj.corners);
    ob_pool_free(&obj.parts);
    ob_builder_free(&obj.builder);
    return ok;
}
