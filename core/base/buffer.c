#include "base/buffer.h"

#include <assert.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void ob_buffer_free(ob_buffer *buffer)
{
    free(buffer->data);
    *buffer = (ob_buffer){0};
}

void ob_buffer_truncate(ob_buffer *buffer, size_t size)
{
    assert(size <= buffer->size);

    buffer->size = size;
    buffer->failed = false;
    if (buffer->data != NULL) {
        buffer->data[size] = '\0';
    }
}

bool ob_buffer_reserve(ob_buffer *buffer, size_t size)
{
    if (buffer->failed || size > SIZE_MAX / 4) {
        buffer->failed = true;
        return false;
    }

    size_t needed = buffer->size + size + 1;
    if (buffer->data != NULL && needed <= buffer->capacity) {
        return true;
    }

    size_t capacity = 2 * buffer->capacity + 128;
    if (capacity < needed) {
        capacity = needed;
    }

    char *data = realloc(buffer->data, capacity);
    if (data == NULL) {
        buffer->failed = true;
        return false;
    }
    data[buffer->size] = '\0';
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

void *ob_buffer_extend(ob_buffer *buffer, size_t size)
{
    if (!ob_buffer_reserve(buffer, size)) {
        return NULL;
    }

    char *start = buffer->data + buffer->size;
    buffer->size += size;
    buffer->data[buffer->size] = '\0';
    return start;
}

void ob_buffer_append(ob_buffer *buffer, const void *bytes, size_t size)
{
    void *start = ob_buffer_extend(buffer, size);

    if (start != NULL && size > 0) {
        memcpy(start, bytes, size);
    }
}

void ob_buffer_text(ob_buffer *buffer, const char *text)
{
    ob_buffer_append(buffer, text, strlen(text));
}

void ob_buffer_format(ob_buffer *buffer, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    char *start = ob_buffer_extend(buffer, size);
    if (start != NULL) {
        va_start(arguments, format);
        vsnprintf(start, size + 1, format, arguments);
        va_end(arguments);
    }
}
