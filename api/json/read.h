// Takes checked values out of a JSON tree. An error says what was expected and what was found;
// the caller adds the steps of its pointer.
#pragma once

#include "base/error.h"
#include "math/quat.h"

#include <cJSON.h>
#include <stdint.h>

// No coordinate may be larger: far beyond it a float has no millimetres left, and squares overflow.
#define OB_COORDINATE_LIMIT 1e6

// NULL if there is none. Case matters.
const cJSON *ob_json_member(const cJSON *object, const char *key);

// Fails with "Expected <expectation>, but found <what `json` is>."
bool ob_json_mismatch(const cJSON *json, const char *expectation, ob_error *error);

// Fails because `key` is absent, and points at it.
bool ob_json_missing(const char *key, ob_error *error);

// Fails because `key` is unknown, and points at it. `nearest` is suggested, unless it is NULL.
bool ob_json_unknown(const char *key, const char *nearest, ob_error *error);

// An object whose keys are all among `known`, which ends with NULL.
bool ob_json_object(const cJSON *json, const char *const *known, ob_error *error);

bool ob_json_bool(const cJSON *json, bool *value, ob_error *error);
bool ob_json_number(const cJSON *json, double low, double high, double *value, ob_error *error);
bool ob_json_integer(const cJSON *json, double low, double high, double *value, ob_error *error);
bool ob_json_vec3(const cJSON *json, ob_vec3 *value, ob_error *error);

// Any length but zero is accepted, and normalised.
bool ob_json_quat(const cJSON *json, ob_quat *value, ob_error *error);

// Which of `choices`, a list that ends with NULL, `json` names.
bool ob_json_choice(const cJSON *json, const char *const *choices, uint32_t *index,
                    ob_error *error);

// The same for the member `tag` of an object, which says what kind of object it is.
bool ob_json_tag(const cJSON *json, const char *tag, const char *const *choices, uint32_t *index,
                 ob_error *error);

// A string of 1 to OB_NAME_LIMIT bytes. It is borrowed from the tree.
bool ob_json_name(const cJSON *json, const char **value, ob_error *error);

// The same rule, for a key or a part of a URL.
bool ob_check_name(const char *name, ob_error *error);
