#include "formats/export/collada/document.h"

#include "base/text.h"
#include "json/number.h"

#include <string.h>

#define SIZE_LIMIT ((uint64_t)2 << 30)
#define LEAST_SCALE 1e-5f
#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_"

bool ob_dae_has_room(const ob_dae *file, uint64_t size, ob_error *error)
{
    return file->out->size - file->start + size <= SIZE_LIMIT ||
           ob_fail(error, OB_LIMIT, "As COLLADA the model would take over 2 GiB. GLB is smaller.");
}

// How many bytes at the start make a character that XML cannot hold, even escaped.
static size_t forbidden_size(const char *text)
{
    if (strncmp(text, "\xEF\xBF\xBE", 3) == 0 || strncmp(text, "\xEF\xBF\xBF", 3) == 0) {
        return 3;
    }
    return (unsigned char)text[0] < ' ' && strchr("\t\n\r", text[0]) == NULL;
}

void ob_dae_name(ob_buffer *out, const char *name)
{
    size_t size = strlen(name);
    size_t valid = 0;

    ob_buffer_text(out, " name=\"");
    for (size_t at = 0; at < size;) {
        valid = at < valid ? valid : at + ob_utf8_prefix(name + at, size - at);

        size_t forbidden = at < valid ? forbidden_size(name + at) : 1;
        if (forbidden > 0) {
            ob_buffer_text(out, "\xEF\xBF\xBD");
        } else if (strchr("<>&\"\t\n\r", name[at]) != NULL) {
            ob_buffer_format(out, "&#%d;", name[at]);
        } else {
            ob_buffer_append(out, name + at, 1);
        }
        at += forbidden > 0 ? forbidden : 1;
    }
    ob_buffer_text(out, "\"");
}

void ob_dae_label(ob_buffer *out, const char *name, const char *kind, uint32_t index)
{
    // Each node's matrix has the sid "transform".
    if (strspn(name, LETTERS) > 0 && name[strspn(name, LETTERS "0123456789")] == '\0' &&
        strcmp(name, "transform") != 0) {
        ob_buffer_text(out, name);
    } else {
        ob_buffer_format(out, "%s-%u", kind, index);
    }
}

void ob_dae_integer(ob_buffer *out, uint64_t value)
{
    char text[OB_NUMBER_SIZE + 1];
    size_t length = ob_print_integer(text, value);

    text[length] = ' ';
    ob_buffer_append(out, text, length + 1);
}

void ob_dae_floats(ob_buffer *out, const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char text[OB_NUMBER_SIZE + 1];
        size_t length = ob_print_float(text, isfinite(values[i]) ? values[i] : 0);

        text[length] = ' ';
        ob_buffer_append(out, text, length + 1);
    }
}

void ob_dae_vec3(ob_buffer *out, ob_vec3 value)
{
    ob_dae_floats(out, (float[]){value.x, value.y, value.z}, 3);
}

static float to_srgb(float linear)
{
    return (float)(linear <= 0.0031308 ? 12.92 * linear : 1.055 * ob_pow(linear, 1 / 2.4) - 0.055);
}

void ob_dae_color(ob_buffer *out, ob_vec3 linear)
{
    ob_dae_vec3(out, (ob_vec3){to_srgb(linear.x), to_srgb(linear.y), to_srgb(linear.z)});
}

void ob_dae_matrix(ob_buffer *out, const ob_matrix *matrix)
{
    for (int row = 0; row < 3; row++) {
        ob_dae_floats(out, matrix->m[row], 4);
    }
    ob_buffer_text(out, "0 0 0 1 ");
}

static float keep_from_zero(float scale)
{
    return scale == 0 ? LEAST_SCALE : scale;
}

void ob_dae_transform(ob_buffer *out, ob_transform transform)
{
    ob_vec3 scale = transform.scale;

    transform.scale =
        (ob_vec3){keep_from_zero(scale.x), keep_from_zero(scale.y), keep_from_zero(scale.z)};

    ob_matrix matrix = ob_matrix_from(&transform);
    ob_dae_matrix(out, &matrix);
}

void ob_dae_end(ob_buffer *out, const char *tags)
{
    if (!out->failed && out->data[out->size - 1] == ' ') {
        ob_buffer_truncate(out, out->size - 1);
    }
    ob_buffer_text(out, tags);
}

void ob_dae_open_source(ob_buffer *out, const char *id, const ob_dae_layout *layout, size_t count)
{
    ob_buffer_format(out, "<source id=\"%s\">\n<%s id=\"%s-array\" count=\"%zu\">", id,
                     layout->array, id, count * layout->stride);
}

void ob_dae_close_source(ob_buffer *out, const char *id, const ob_dae_layout *layout, size_t count)
{
    ob_dae_end(out, "</");
    ob_buffer_format(out,
                     "%s>\n<technique_common>"
                     "<accessor source=\"#%s-array\" count=\"%zu\" stride=\"%u\">%s</accessor>"
                     "</technique_common>\n</source>\n",
                     layout->array, id, count, layout->stride, layout->params);
}
