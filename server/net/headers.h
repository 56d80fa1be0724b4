// A request's headers, as one run of "name\0value\0" pairs in which no name repeats.
#pragma once

#include "base/buffer.h"

// A repeated name has its values joined with ", ". Check `headers->failed`.
void headers_add(ob_buffer *headers, const char *name, const char *value, size_t value_size);

const char *headers_find(const ob_buffer *headers, const char *name);

// Whether a value that is a list has this item, ignoring case and any ";parameters".
bool header_list_has(const char *list, const char *item);
