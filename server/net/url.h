// The parts of a request's target.
#pragma once

#include "base/arena.h"
#include "base/error.h"

// Undoes percent-encoding. A broken escape, NUL or bad UTF-8 is an error. '+' stays as it is.
char *url_decode(ob_arena *arena, const char *text, size_t size, ob_error *error);

typedef struct url_parameter {
    const char *name;
    const char *value; // decoded, with '+' as a space; "" without '='
} url_parameter;

typedef struct url_query {
    const url_parameter *items;
    size_t count;
} url_query;

// A name that appears twice is an error.
bool url_parse_query(ob_arena *arena, const char *text, url_query *query, ob_error *error);

// NULL if it is absent.
const url_parameter *url_find(const url_query *query, const char *name);
