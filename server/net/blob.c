#include "net/blob.h"

#include <stdatomic.h>
#include <stdlib.h>

struct blob {
    atomic_size_t references;
    const char *data;
    size_t size;
    char *owned; // NULL if the bytes are borrowed
};

blob *blob_borrow(const char *data, size_t size)
{
    blob *bytes = malloc(sizeof *bytes);

    if (bytes != NULL) {
        atomic_init(&bytes->references, 1);
        bytes->data = data != NULL ? data : "";
        bytes->size = size;
        bytes->owned = NULL;
    }
    return bytes;
}

blob *blob_take(ob_buffer *buffer)
{
    blob *bytes = buffer->failed ? NULL : blob_borrow(buffer->data, buffer->size);

    if (bytes == NULL) {
        ob_buffer_free(buffer);
        return NULL;
    }
    bytes->owned = buffer->data;
    *buffer = (ob_buffer){0};
    return bytes;
}

blob *blob_retain(blob *bytes)
{
    atomic_fetch_add_explicit(&bytes->references, 1, memory_order_relaxed);
    return bytes;
}

void blob_release(blob *bytes)
{
    if (bytes != NULL && atomic_fetch_sub(&bytes->references, 1) == 1) {
        free(bytes->owned);
        free(bytes);
    }
}

const char *blob_data(const blob *bytes)
{
    return bytes->data;
}

size_t blob_size(const blob *bytes)
{
    return bytes->size;
}
