// A kind's parameters, each described once. Validation, defaults, the JSON Schema, the viewer's
// sliders and the reference page all come from these rows.
#pragma once

#include "math/vec3.h"

#include <stddef.h>
#include <stdint.h>

// With the C type of the field that holds it.
typedef enum ob_parameter_type {
    OB_PARAMETER_NUMBER,  // float
    OB_PARAMETER_INTEGER, // uint32_t
    OB_PARAMETER_BOOLEAN, // bool
    OB_PARAMETER_CHOICE,  // uint32_t: an index into `choices`
    OB_PARAMETER_VECTOR,  // ob_optional_vec3
    OB_PARAMETER_POINTS,  // ob_point_list
    OB_PARAMETER_ENTITY,  // uint32_t: a number for ob_slot_link, or OB_NONE
    OB_PARAMETER_WINDOWS, // const ob_windows *
    OB_PARAMETER_CLIP,    // uint32_t: an index into the model's clips
} ob_parameter_type;

typedef struct ob_optional_vec3 {
    bool given;
    ob_vec3 value;
} ob_optional_vec3;

typedef struct ob_point_list {
    const ob_vec3 *items;
    uint32_t count;
} ob_point_list;

typedef struct ob_range {
    double low, high;
} ob_range;

typedef struct ob_parameter {
    const char *name; // NULL ends a table
    ob_parameter_type type;
    size_t offset; // of its field
    bool required;
    double fallback;            // the default of a number, integer, boolean or choice
    const char *unit;           // or NULL
    ob_range range;             // what is allowed; for points, how many
    ob_range slider;            // what is usually useful
    const char *const *choices; // ends with NULL
    const char *motion;         // that the named entity must have, or NULL
    const char *help;
} ob_parameter;

// Starts a row. The parameter is named after its field in `holder`.
#define OB_PARAMETER(kind, holder, field) \
    .name = #field, .type = OB_PARAMETER_##kind, .offset = offsetof(holder, field)
