// Text from before Unicode, brought to UTF-8.
#pragma once

#include "base/buffer.h"

#include <iconv.h>

// As Windows has it, with the backslash in its place.
#define OB_SHIFT_JIS "CP932"

// Start from `{.name = ...}`, with a name that iconv knows.
typedef struct ob_code_page {
    const char *name;
    bool tried, opened;
    iconv_t converter;
} ob_code_page;

// Appends the text. A character that is cut short at the end is dropped, and a byte that means
// nothing becomes '?'. False if either happened.
bool ob_code_page_decode(ob_code_page *page, const char *text, size_t size, ob_buffer *out);

void ob_code_page_close(ob_code_page *page);
