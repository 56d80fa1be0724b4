#include "document/schema.h"

#include "document/fields.h"
#include "document/lists.h"
#include "scene/kinds.h"

#include <stdio.h>

static bool is_numeric(const ob_parameter *row)
{
    return row->type == OB_PARAMETER_NUMBER || row->type == OB_PARAMETER_INTEGER ||
           row->type == OB_PARAMETER_LIFETIME;
}

static const char *type_name(const ob_parameter *row)
{
    static const char *const names[] = {
        [OB_PARAMETER_NUMBER] = "number",     [OB_PARAMETER_INTEGER] = "integer",
        [OB_PARAMETER_BOOLEAN] = "boolean",   [OB_PARAMETER_CHOICE] = "choice",
        [OB_PARAMETER_VECTOR] = "vector",     [OB_PARAMETER_POINTS] = "points",
        [OB_PARAMETER_ENTITY] = "entity",     [OB_PARAMETER_WINDOWS] = "windows",
        [OB_PARAMETER_CLIP] = "clip",         [OB_PARAMETER_COLLIDERS] = "colliders",
        [OB_PARAMETER_JOINTS] = "joints",     [OB_PARAMETER_CURVE] = "curve",
        [OB_PARAMETER_LIFETIME] = "lifetime", [OB_PARAMETER_PLACE] = "place",
        [OB_PARAMETER_ROLES] = "roles",       [OB_PARAMETER_POSE] = "pose",
    };

    return names[row->type];
}

static void write_list(ob_writer *writer, const char *key, const char *const *items)
{
    ob_write_array(writer, key);
    for (; *items != NULL; items++) {
        ob_write_text(writer, NULL, *items);
    }
    ob_write_array_end(writer);
}

// What the schema and the table of kinds say in the same words.
static void write_default_and_range(ob_writer *writer, const ob_parameter *row)
{
    if (is_numeric(row)) {
        ob_write_double(writer, "default", row->fallback);
        ob_write_double(writer, "minimum", row->range.low);
        ob_write_double(writer, "maximum", row->range.high);
    } else if (row->type == OB_PARAMETER_BOOLEAN) {
        ob_write_bool(writer, "default", row->fallback != 0);
    } else if (row->type == OB_PARAMETER_CHOICE) {
        ob_write_text(writer, "default", row->choices[(size_t)row->fallback]);
    } else if (row->type == OB_PARAMETER_CURVE) {
        ob_write_curve(writer, "default", row->curve);
    }
}

static void write_row(ob_writer *writer, const ob_parameter *row)
{
    ob_write_object(writer, NULL);
    ob_write_text(writer, "name", row->name);
    ob_write_text(writer, "type", type_name(row));
    ob_write_bool(writer, "required", row->required);
    ob_write_text(writer, "help", row->help);
    write_default_and_range(writer, row);

    if (row->unit != NULL) {
        ob_write_text(writer, "unit", row->unit);
    }
    if (row->choices != NULL) {
        write_list(writer, "choices", row->choices);
    }
    if (is_numeric(row)) {
        ob_write_array(writer, "slider");
        ob_write_double(writer, NULL, row->slider.low);
        ob_write_double(writer, NULL, row->slider.high);
        ob_write_array_end(writer);
    }
    ob_write_object_end(writer);
}

static void write_kind_list(ob_writer *writer, const char *key, const ob_kind *const *kinds)
{
    ob_write_array(writer, key);
    for (; *kinds != NULL; kinds++) {
        ob_write_object(writer, NULL);
        ob_write_text(writer, "type", (*kinds)->type);
        ob_write_text(writer, "help", (*kinds)->help);
        ob_write_array(writer, "parameters");
        for (const ob_parameter *row = (*kinds)->parameters; row->name != NULL; row++) {
            write_row(writer, row);
        }
        ob_write_array_end(writer);
        ob_write_object_end(writer);
    }
    ob_write_array_end(writer);
}

void ob_write_kinds(ob_writer *writer)
{
    ob_write_object(writer, NULL);
    write_kind_list(writer, "motions", ob_motion_kinds);
    write_kind_list(writer, "deformers", ob_deformer_kinds);
    ob_write_object_end(writer);
}

// `items` is the schema of each.
static void write_array_of(ob_writer *writer, const char *items, ob_range count)
{
    ob_write_text(writer, "type", "array");
    ob_write_raw(writer, "items", items);
    ob_write_double(writer, "minItems", count.low);
    if (count.high > 0) {
        ob_write_double(writer, "maxItems", count.high);
    }
}

// `values` is the schema of each. With NULL for `keys`, any will do.
static void write_map_of(ob_writer *writer, const char *values, const char *const *keys)
{
    ob_write_text(writer, "type", "object");
    ob_write_raw(writer, "additionalProperties", values);
    if (keys != NULL) {
        ob_write_object(writer, "propertyNames");
        write_list(writer, "enum", keys);
        ob_write_object_end(writer);
    }
}

static void write_curve_keys(ob_writer *writer, ob_range range)
{
    char key[256];

    snprintf(key, sizeof key,
             "{\"type\":\"array\",\"minItems\":2,\"maxItems\":2,\"prefixItems\":["
             "{\"type\":\"number\",\"minimum\":0,\"maximum\":1},"
             "{\"type\":\"number\",\"minimum\":%d,\"maximum\":%d}]}",
             (int)range.low, (int)range.high);
    write_array_of(writer, key, (ob_range){1, OB_CURVE_KEY_LIMIT});
}

static void write_property(ob_writer *writer, const ob_parameter *row)
{
    ob_write_object(writer, row->name);
    ob_write_text(writer, "description", row->help);
    write_default_and_range(writer, row);

    switch (row->type) {
    case OB_PARAMETER_CHOICE:
        write_list(writer, "enum", row->choices);
        break;
    case OB_PARAMETER_VECTOR:
        ob_write_text(writer, "$ref", "#/$defs/vector");
        break;
    case OB_PARAMETER_ENTITY:
        ob_write_text(writer, "$ref", "#/$defs/name");
        break;
    case OB_PARAMETER_WINDOWS:
        ob_write_text(writer, "$ref", "#/$defs/windows");
        break;
    case OB_PARAMETER_CLIP:
        ob_write_raw(writer, "anyOf",
                     "[{\"$ref\":\"#/$defs/name\"},{\"type\":\"integer\",\"minimum\":0}]");
        break;
    case OB_PARAMETER_POINTS:
        write_array_of(writer, "{\"$ref\":\"#/$defs/vector\"}", row->range);
        break;
    case OB_PARAMETER_COLLIDERS:
    case OB_PARAMETER_JOINTS:
        write_array_of(writer, "{\"$ref\":\"#/$defs/name\"}", row->range);
        break;
    case OB_PARAMETER_CURVE:
        write_curve_keys(writer, row->range);
        break;
    case OB_PARAMETER_LIFETIME:
        ob_write_raw(writer, "anyOf", "[{\"type\":\"number\"},{\"const\":\"never\"}]");
        break;
    case OB_PARAMETER_PLACE:
        ob_write_raw(writer, "anyOf",
                     "[{\"$ref\":\"#/$defs/vector\"},{\"$ref\":\"#/$defs/name\"}]");
        break;
    case OB_PARAMETER_ROLES:
        write_map_of(writer, "{\"$ref\":\"#/$defs/name\"}", row->choices);
        break;
    case OB_PARAMETER_POSE:
        write_map_of(writer, "{\"$ref\":\"#/$defs/quaternion\"}", NULL);
        break;
    default:
        ob_write_text(writer, "type", type_name(row));
    }
    ob_write_object_end(writer);
}

// An object whose member `tag` is `name`, and whose other members are the table's.
static void write_variant(ob_writer *writer, const char *tag, const char *name, const char *help,
                          const ob_parameter *table)
{
    ob_write_object(writer, NULL);
    ob_write_text(writer, "description", help);
    ob_write_text(writer, "type", "object");
    ob_write_bool(writer, "additionalProperties", false);

    ob_write_array(writer, "required");
    ob_write_text(writer, NULL, tag);
    for (const ob_parameter *row = table; row->name != NULL; row++) {
        if (row->required) {
            ob_write_text(writer, NULL, row->name);
        }
    }
    ob_write_array_end(writer);

    ob_write_object(writer, "properties");
    ob_write_object(writer, tag);
    ob_write_text(writer, "const", name);
    ob_write_object_end(writer);
    for (const ob_parameter *row = table; row->name != NULL; row++) {
        write_property(writer, row);
    }
    ob_write_object_end(writer);
    ob_write_object_end(writer);
}

static void write_stack_entry(ob_writer *writer, const char *key, const ob_kind *const *kinds)
{
    ob_write_object(writer, key);
    ob_write_array(writer, "oneOf");
    for (; *kinds != NULL; kinds++) {
        write_variant(writer, "type", (*kinds)->type, (*kinds)->help, (*kinds)->parameters);
    }
    ob_write_array_end(writer);
    ob_write_object_end(writer);
}

static void write_collider(ob_writer *writer)
{
    ob_write_object(writer, "collider");
    ob_write_array(writer, "oneOf");
    for (size_t i = 0; ob_shape_names[i] != NULL; i++) {
        write_variant(writer, "shape", ob_shape_names[i], "A solid, in its entity's space.",
                      ob_shape_parameters[i]);
    }
    ob_write_array_end(writer);
    ob_write_object_end(writer);
}

// Into an object that is open. `required` is a field's name, or NULL.
static void write_fields(ob_writer *writer, const ob_field *fields, const char *required)
{
    ob_write_text(writer, "type", "object");
    ob_write_bool(writer, "additionalProperties", false);
    write_list(writer, "required", (const char *const[]){required, NULL});

    ob_write_object(writer, "properties");
    for (; fields->name != NULL; fields++) {
        ob_write_object(writer, fields->name);
        ob_write_text(writer, "description", fields->help);
        ob_write_raw(writer, NULL, fields->schema);
        ob_write_object_end(writer);
    }
    ob_write_object_end(writer);
}

static void write_coordinates(ob_writer *writer, const char *key, uint64_t count)
{
    ob_write_object(writer, key);
    ob_write_text(writer, "type", "array");
    ob_write_raw(writer, "items", "{\"$ref\":\"#/$defs/coordinate\"}");
    ob_write_integer(writer, "minItems", count);
    ob_write_integer(writer, "maxItems", count);
    ob_write_object_end(writer);
}

void ob_write_schema(ob_writer *writer)
{
    ob_write_object(writer, NULL);
    ob_write_text(writer, "$schema", "https://json-schema.org/draft/2020-12/schema");
    ob_write_text(writer, "title", "obake scene document");
    write_fields(writer, ob_scene_fields, "entities");

    ob_write_object(writer, "$defs");
    ob_write_raw(writer, "name", "{\"type\":\"string\",\"minLength\":1,\"maxLength\":255}");
    ob_write_raw(writer, "coordinate", "{\"type\":\"number\",\"minimum\":-1e6,\"maximum\":1e6}");
    ob_write_raw(writer, "windows",
                 "{\"anyOf\":[{\"$ref\":\"#/$defs/name\"},"
                 "{\"type\":\"object\",\"additionalProperties\":{\"type\":\"object\"}}]}");
    write_coordinates(writer, "vector", 3);
    write_coordinates(writer, "quaternion", 4);

    ob_write_object(writer, "entity");
    write_fields(writer, ob_entity_fields, NULL);
    ob_write_object_end(writer);

    ob_write_object(writer, "transform");
    write_fields(writer, ob_transform_fields, NULL);
    ob_write_object_end(writer);

    ob_write_object(writer, "anchor");
    write_fields(writer, ob_anchor_fields, "position");
    ob_write_object_end(writer);

    write_collider(writer);
    write_stack_entry(writer, "motion", ob_motion_kinds);
    write_stack_entry(writer, "deformer", ob_deformer_kinds);
    ob_write_object_end(writer);
    ob_write_object_end(writer);
}
