// The lists of numbers and names in elements' text. Each is parsed once, when it is first wanted.
#pragma once

#include "formats/collada/document.h"

typedef struct ob_collada_list {
    size_t count;

    // One of these. What is infinite, absurdly large or not a number is NaN, for its user to judge.
    float *floats;
    int32_t *integers;
    const char **names;
} ob_collada_list;

// NULL on failure. An element must always be read in the same way.
const ob_collada_list *ob_collada_floats(ob_collada *dae, ob_xml *element);
const ob_collada_list *ob_collada_integers(ob_collada *dae, ob_xml *element);
const ob_collada_list *ob_collada_names(ob_collada *dae, ob_xml *element);

// Exactly `count` finite numbers.
bool ob_collada_values(ob_collada *dae, ob_xml *element, float *values, size_t count);

// These leave `value` alone if there is no such attribute.
bool ob_collada_number(ob_collada *dae, const ob_xml *element, const char *attribute, float *value);
bool ob_collada_count(ob_collada *dae, const ob_xml *element, const char *attribute,
                      uint32_t *value);

// From 16 numbers, row by row. The last row is taken to be 0 0 0 1.
ob_matrix ob_collada_matrix(const float *values);

bool ob_collada_finite(const float *values, size_t count);
