// A growing run of bytes, also used as a growing array. Start from `{0}`.
//
// When memory runs out, `failed` is set and later writes do nothing, so a writer checks once, at
// its end. The bytes are always followed by a NUL that `size` does not count.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct ob_buffer {
    char *data; // NULL until the first write
    size_t size;
    size_t capacity;
    bool failed;
} ob_buffer;

void ob_buffer_free(ob_buffer *buffer);

// Shortens the buffer and forgets a failure, but keeps the memory.
void ob_buffer_truncate(ob_buffer *buffer, size_t size);

// Makes sure that `size` more bytes can be written without allocating.
bool ob_buffer_reserve(ob_buffer *buffer, size_t size);

// Adds `size` bytes for the caller to fill, or gives NULL. Valid until the next write.
void *ob_buffer_extend(ob_buffer *buffer, size_t size);

void ob_buffer_append(ob_buffer *buffer, const void *bytes, size_t size);
void ob_buffer_text(ob_buffer *buffer, const char *text);
void ob_buffer_format(ob_buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#define OB_BUFFER_ITEMS(buffer, type) ((type *)(void *)(buffer)->data)
#define OB_BUFFER_COUNT(buffer, type) ((buffer)->size / sizeof(type))
