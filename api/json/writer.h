// Writes JSON straight into a buffer, with no tree in between. Start from `{.out = &buffer}`.
//
// Each value takes the key that it has in its object, or NULL inside an array and at the top. The
// text is compact, on one line, and valid whatever the strings and numbers hold. Check
// `out->failed` at the end.
#pragma once

#include "base/buffer.h"
#include "math/axes.h"

#include <cJSON.h>
#include <stdint.h>

typedef struct ob_writer {
    ob_buffer *out;
    const ob_axes *axes; // that points and poses are written in; NULL for ours
    bool after_value;    // so the next one needs a comma
} ob_writer;

void ob_write_object(ob_writer *writer, const char *key);
void ob_write_object_end(ob_writer *writer);
void ob_write_array(ob_writer *writer, const char *key);
void ob_write_array_end(ob_writer *writer);

// NULL is written as null, and a byte that is not UTF-8 as U+FFFD.
void ob_write_text(ob_writer *writer, const char *key, const char *text);
void ob_write_bool(ob_writer *writer, const char *key, bool value);
void ob_write_integer(ob_writer *writer, const char *key, uint64_t value);

// With few digits, but enough to read back the same number. What is not finite becomes null.
void ob_write_float(ob_writer *writer, const char *key, float value);
void ob_write_double(ob_writer *writer, const char *key, double value);

void ob_write_vec3(ob_writer *writer, const char *key, ob_vec3 value);
void ob_write_quat(ob_writer *writer, const char *key, ob_quat value);

// These two are converted to the writer's axes. The second writes position, rotation and scale,
// into an object that is open.
void ob_write_point(ob_writer *writer, const char *key, ob_vec3 point);
void ob_write_transform(ob_writer *writer, const ob_transform *transform);

void ob_write_tree(ob_writer *writer, const char *key, const cJSON *tree);

// `json` is text already: a whole value, or with no key, members of the object that is open.
void ob_write_raw(ob_writer *writer, const char *key, const char *json);
