// Immutable bytes with a count of references, so that one encoded message can be written to many
// sockets. Any thread may retain and release a blob.
#pragma once

#include "base/buffer.h"

typedef struct blob blob;

// Takes the buffer's memory and leaves it empty. NULL, with the memory freed, if the buffer had
// failed or memory ran out. The caller holds the one reference.
blob *blob_take(ob_buffer *buffer);

// Over bytes that outlive it. NULL if memory ran out.
blob *blob_borrow(const char *data, size_t size);

blob *blob_retain(blob *bytes);
void blob_release(blob *bytes); // accepts NULL

const char *blob_data(const blob *bytes);
size_t blob_size(const blob *bytes);

typedef struct blob_slice {
    blob *bytes;
    size_t offset;
    size_t size;
} blob_slice;

static inline blob_slice blob_whole(blob *bytes)
{
    return (blob_slice){bytes, 0, blob_size(bytes)};
}
