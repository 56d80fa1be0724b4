// The fields of a document that belong to no kind. The reader and the JSON Schema share them.
#pragma once

#include "physics/collider.h"
#include "world/parameter.h"

typedef struct ob_field {
    const char *name;   // NULL ends a table
    const char *schema; // the members of its JSON Schema
    const char *help;
} ob_field;

extern const ob_field ob_scene_fields[];
extern const ob_field ob_entity_fields[];
extern const ob_field ob_transform_fields[];
extern const ob_field ob_anchor_fields[];

// A collider's parameters, as read.
typedef struct ob_shape_values {
    float radius;
    float height;
    ob_optional_vec3 size;
} ob_shape_values;

// Both are indexed by ob_shape - 1. The names end with NULL.
extern const char *const ob_shape_names[];
extern const ob_parameter *const ob_shape_parameters[];
