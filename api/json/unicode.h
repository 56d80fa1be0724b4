// Text as editors and shells save it, brought to plain UTF-8.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <stdint.h>

// Moves `text` past a UTF-8 byte order mark. UTF-16, which Windows PowerShell writes, is converted
// into `storage`, which the caller frees, and `text` then points there.
bool ob_text_to_utf8(const char **text, size_t *size, ob_buffer *storage, ob_error *error);

void ob_append_utf8(ob_buffer *out, uint32_t code);

bool ob_is_surrogate(uint32_t unit);

// Turns `first` into the character that the two stand for. False if they are no pair.
bool ob_join_surrogates(uint32_t *first, uint32_t second);
