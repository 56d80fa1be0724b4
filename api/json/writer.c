#include "json/writer.h"

#include "base/text.h"
#include "json/number.h"

#include <string.h>

static void put(ob_writer *writer, char symbol)
{
    ob_buffer_append(writer->out, &symbol, 1);
}

static void put_escaped(ob_buffer *out, const char *text, size_t size)
{
    size_t start = 0;

    for (size_t i = 0; i < size; i++) {
        unsigned char byte = (unsigned char)text[i];

        if (byte < 0x20 || byte == '"' || byte == '\\') {
            ob_buffer_append(out, text + start, i - start);
            ob_buffer_format(out, byte < 0x20 ? "\\u%04x" : "\\%c", byte);
            start = i + 1;
        }
    }
    ob_buffer_append(out, text + start, size - start);
}

static void put_string(ob_writer *writer, const char *text)
{
    size_t size = strlen(text);

    put(writer, '"');
    for (size_t at = 0; at < size; at++) {
        size_t valid = ob_utf8_prefix(text + at, size - at);

        put_escaped(writer->out, text + at, valid);
        at += valid;
        if (at < size) {
            ob_buffer_text(writer->out, "\\ufffd");
        }
    }
    put(writer, '"');
}

static void begin_value(ob_writer *writer, const char *key)
{
    if (writer->after_value) {
        put(writer, ',');
    }
    if (key != NULL) {
        put_string(writer, key);
        put(writer, ':');
    }
    writer->after_value = true;
}

static void begin_container(ob_writer *writer, const char *key, char bracket)
{
    begin_value(writer, key);
    put(writer, bracket);
    writer->after_value = false;
}

static void end_container(ob_writer *writer, char bracket)
{
    put(writer, bracket);
    writer->after_value = true;
}

void ob_write_object(ob_writer *writer, const char *key)
{
    begin_container(writer, key, '{');
}

void ob_write_object_end(ob_writer *writer)
{
    end_container(writer, '}');
}

void ob_write_array(ob_writer *writer, const char *key)
{
    begin_container(writer, key, '[');
}

void ob_write_array_end(ob_writer *writer)
{
    end_container(writer, ']');
}

void ob_write_raw(ob_writer *writer, const char *key, const char *json)
{
    begin_value(writer, key);
    ob_buffer_text(writer->out, json);
}

void ob_write_text(ob_writer *writer, const char *key, const char *text)
{
    if (text == NULL) {
        ob_write_raw(writer, key, "null");
        return;
    }
    begin_value(writer, key);
    put_string(writer, text);
}

void ob_write_bool(ob_writer *writer, const char *key, bool value)
{
    ob_write_raw(writer, key, value ? "true" : "false");
}

void ob_write_integer(ob_writer *writer, const char *key, uint64_t value)
{
    char text[OB_NUMBER_SIZE];

    begin_value(writer, key);
    ob_buffer_append(writer->out, text, ob_print_integer(text, value));
}

static size_t print_float_or_null(char *text, float value)
{
    static const char null[] = {'n', 'u', 'l', 'l'};

    if (!isfinite(value)) {
        memcpy(text, null, sizeof null);
        return sizeof null;
    }
    return ob_print_float(text, value);
}

void ob_write_float(ob_writer *writer, const char *key, float value)
{
    char text[OB_NUMBER_SIZE];

    begin_value(writer, key);
    ob_buffer_append(writer->out, text, print_float_or_null(text, value));
}

void ob_write_double(ob_writer *writer, const char *key, double value)
{
    char text[OB_NUMBER_SIZE];

    if (!isfinite(value)) {
        ob_write_raw(writer, key, "null");
        return;
    }
    begin_value(writer, key);
    ob_buffer_append(writer->out, text, ob_print_double(text, value));
}

// An array of at most four.
static void write_floats(ob_writer *writer, const char *key, const float *values, size_t count)
{
    char text[4 * (OB_NUMBER_SIZE + 1) + 1];
    size_t length = 0;

    for (size_t i = 0; i < count; i++) {
        text[length++] = i == 0 ? '[' : ',';
        length += print_float_or_null(text + length, values[i]);
    }
    text[length++] = ']';

    begin_value(writer, key);
    ob_buffer_append(writer->out, text, length);
}

void ob_write_vec3(ob_writer *writer, const char *key, ob_vec3 value)
{
    write_floats(writer, key, (float[]){value.x, value.y, value.z}, 3);
}

void ob_write_quat(ob_writer *writer, const char *key, ob_quat value)
{
    write_floats(writer, key, (float[]){value.x, value.y, value.z, value.w}, 4);
}

void ob_write_point(ob_writer *writer, const char *key, ob_vec3 point)
{
    ob_write_vec3(writer, key, writer->axes != NULL ? ob_axes_point(writer->axes, point) : point);
}

void ob_write_transform(ob_writer *writer, const ob_transform *transform)
{
    ob_transform theirs =
        writer->axes != NULL ? ob_axes_transform(writer->axes, transform) : *transform;

    ob_write_vec3(writer, "position", theirs.position);
    ob_write_quat(writer, "rotation", theirs.rotation);
    ob_write_vec3(writer, "scale", theirs.scale);
}

void ob_write_tree(ob_writer *writer, const char *key, const cJSON *tree)
{
    if (cJSON_IsObject(tree) || cJSON_IsArray(tree)) {
        bool keyed = cJSON_IsObject(tree);

        begin_container(writer, key, keyed ? '{' : '[');
        for (const cJSON *item = tree->child; item != NULL; item = item->next) {
            ob_write_tree(writer, keyed ? item->string : NULL, item);
        }
        end_container(writer, keyed ? '}' : ']');
    } else if (cJSON_IsNumber(tree)) {
        ob_write_double(writer, key, tree->valuedouble);
    } else if (cJSON_IsBool(tree)) {
        ob_write_bool(writer, key, cJSON_IsTrue(tree));
    } else {
        ob_write_text(writer, key, cJSON_GetStringValue(tree));
    }
}
