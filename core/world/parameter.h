// A kind's parameters, each described once. Validation, defaults, the JSON Schema, the viewer's
// sliders and the reference page all come from these rows.
#pragma once

#include "math/curve.h"
#include "math/quat.h"

#include <stddef.h>
#include <stdint.h>

// With the C type of the field that holds it.
typedef enum ob_parameter_type {
    OB_PARAMETER_NUMBER,    // float
    OB_PARAMETER_INTEGER,   // uint32_t
    OB_PARAMETER_BOOLEAN,   // bool
    OB_PARAMETER_CHOICE,    // uint32_t: an index into `choices`
    OB_PARAMETER_VECTOR,    // ob_optional_vec3
    OB_PARAMETER_POINTS,    // ob_point_list
    OB_PARAMETER_ENTITY,    // uint32_t: a number for ob_slot_link, or OB_NONE
    OB_PARAMETER_WINDOWS,   // const ob_windows *
    OB_PARAMETER_CLIP,      // uint32_t: an index into the model's clips
    OB_PARAMETER_COLLIDERS, // uint32_t: how many names. The entities are in the slot's `colliders`
    OB_PARAMETER_JOINTS,    // ob_joint_list
    OB_PARAMETER_CURVE,     // ob_curve, with x from 0 to 1
    OB_PARAMETER_LIFETIME,  // float: seconds, or INFINITY for "never"
    OB_PARAMETER_PLACE,     // ob_place
    OB_PARAMETER_ROLES,     // uint32_t[]: for each of `choices`, a joint or OB_NONE
    OB_PARAMETER_POSE,      // ob_turn_list
} ob_parameter_type;

typedef struct ob_optional_vec3 {
    bool given;
    ob_vec3 value;
} ob_optional_vec3;

typedef struct ob_point_list {
    const ob_vec3 *items;
    uint32_t count;
} ob_point_list;

// Joints of the entity's own model.
typedef struct ob_joint_list {
    const uint32_t *items;
    uint32_t count;
} ob_joint_list;

// A point, or wherever an entity is.
typedef struct ob_place {
    uint32_t link; // a number for ob_slot_link, or OB_NONE for the point
    ob_vec3 point;
} ob_place;

typedef struct ob_joint_turn {
    uint32_t joint;
    ob_quat rotation; // relative to its parent
} ob_joint_turn;

typedef struct ob_turn_list {
    const ob_joint_turn *items; // NULL if none was given
    uint32_t count;
} ob_turn_list;

typedef struct ob_range {
    double low, high;
} ob_range;

typedef struct ob_parameter {
    const char *name; // NULL ends a table
    ob_parameter_type type;
    size_t offset; // of its field
    bool required;
    double fallback;            // the default of a number, integer, boolean, choice or lifetime
    const ob_curve *curve;      // that of a curve
    const char *unit;           // or NULL
    ob_range range;             // what is allowed; for a list, how many; for a curve, of y
    ob_range slider;            // what is usually useful
    const char *const *choices; // ends with NULL
    const char *motion;         // that the named entity must have, or NULL
    const char *help;
} ob_parameter;

// Starts a row. The parameter is named after its field in `holder`.
#define OB_PARAMETER(kind, holder, field) \
    .name = #field, .type = OB_PARAMETER_##kind, .offset = offsetof(holder, field)
