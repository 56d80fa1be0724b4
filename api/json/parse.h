// The one way in for JSON text.
#pragma once

#include "base/error.h"

#include <cJSON.h>

enum {
    OB_JSON_DEPTH_LIMIT = 64,
    OB_JSON_SIZE_LIMIT = 4 * 1024 * 1024
};

// Parses RFC 8259, in UTF-8 or UTF-16, with or without a byte order mark. Repeated keys, NUL in a
// string and numbers that overflow are errors. An error gives the line and the column. The caller
// frees the result with cJSON_Delete.
cJSON *ob_json_parse(const char *text, size_t size, ob_error *error);
