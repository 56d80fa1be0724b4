// A COLLADA file that is being written.
//
// Every id that we make up has a hyphen. A user's name serves as an id or a sid only if it is plain
// and has none, so the two never clash.
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "model/model.h"

typedef struct ob_dae {
    const ob_model *model;
    ob_arena *scratch;
    ob_buffer *out; // holds the file from `start` on
    size_t start;
} ob_dae;

// Whether so many more bytes keep the file within its limit.
bool ob_dae_has_room(const ob_dae *file, uint64_t size, ob_error *error);

// A user's text as the attribute `name`, after a space.
void ob_dae_name(ob_buffer *out, const char *name);

// The name itself if it is plain, since three.js shows it; else "KIND-INDEX".
void ob_dae_label(ob_buffer *out, const char *name, const char *kind, uint32_t index);

// Each is followed by a space.
void ob_dae_integer(ob_buffer *out, uint64_t value);
void ob_dae_floats(ob_buffer *out, const float *values, size_t count);
void ob_dae_vec3(ob_buffer *out, ob_vec3 value);
void ob_dae_color(ob_buffer *out, ob_vec3 linear); // as sRGB
void ob_dae_matrix(ob_buffer *out, const ob_matrix *matrix);

// As a matrix that can be taken apart again: no axis is scaled quite to nothing.
void ob_dae_transform(ob_buffer *out, ob_transform transform);

// Ends a list of such values with `tags`.
void ob_dae_end(ob_buffer *out, const char *tags);

typedef struct ob_dae_layout {
    const char *array; // the element's name
    uint32_t stride;
    const char *params;
} ob_dae_layout;

#define OB_DAE_PARAM(name, type) "<param name=\"" name "\" type=\"" type "\"/>"

// The caller writes `count` items' values between the two.
void ob_dae_open_source(ob_buffer *out, const char *id, const ob_dae_layout *layout, size_t count);
void ob_dae_close_source(ob_buffer *out, const char *id, const ob_dae_layout *layout, size_t count);

// The sections.
bool ob_dae_add_materials(const ob_dae *file, ob_error *error);
bool ob_dae_add_geometries(const ob_dae *file, ob_error *error);
bool ob_dae_add_controllers(const ob_dae *file, ob_error *error);
bool ob_dae_add_clips(const ob_dae *file, ob_error *error);
bool ob_dae_add_scene(const ob_dae *file, ob_error *error);
