// A connection's output. Nearly every send is taken whole by the kernel, in one system call. Only
// the rest of one that is not goes into libuv's queue, and that still shares the blobs.

#include "net/socket.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

typedef struct waiting_write {
    uv_write_t request;
    blob *keepers[OUTPUT_PIECE_LIMIT];
    char copies[]; // of the pieces that have no keeper
} waiting_write;

static void free_write(waiting_write *waiting)
{
    for (size_t i = 0; i < OUTPUT_PIECE_LIMIT; i++) {
        blob_release(waiting->keepers[i]);
    }
    free(waiting);
}

static void on_written(uv_write_t *request, int status)
{
    connection *link = request->handle->data;

    free_write((waiting_write *)request);
    link->waiting_writes--;
    if (status < 0) {
        connection_close(link);
    } else if (connection_is_drained(link)) {
        link->protocol->on_drained(link->owner);
    }
}

// `buffers` are what is left of `pieces`.
static bool write_later(connection *link, const output_piece *pieces, uv_buf_t *buffers,
                        size_t count)
{
    size_t copied_size = 0;

    for (size_t i = 0; i < count; i++) {
        copied_size += pieces[i].keeper == NULL ? buffers[i].len : 0;
    }

    waiting_write *waiting = calloc(1, sizeof *waiting + copied_size);
    if (waiting == NULL) {
        return false;
    }

    char *copy = waiting->copies;
    for (size_t i = 0; i < count; i++) {
        if (pieces[i].keeper != NULL) {
            waiting->keepers[i] = blob_retain(pieces[i].keeper);
        } else if (buffers[i].len > 0) {
            buffers[i].base = memcpy(copy, buffers[i].base, buffers[i].len);
            copy += buffers[i].len;
        }
    }

    uv_stream_t *stream = connection_stream(link);
    if (uv_write(&waiting->request, stream, buffers, (unsigned)count, on_written) < 0) {
        free_write(waiting);
        return false;
    }
    link->waiting_writes++;
    return true;
}

void connection_send(connection *link, const output_piece *pieces, size_t count)
{
    uv_buf_t buffers[OUTPUT_PIECE_LIMIT];

    assert(count <= OUTPUT_PIECE_LIMIT);
    if (!connection_is_open(link)) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        buffers[i] = (uv_buf_t){.base = (char *)pieces[i].data, .len = pieces[i].size};
    }

    int result = uv_try_write(connection_stream(link), buffers, (unsigned)count);
    if (result < 0 && result != UV_EAGAIN) {
        connection_close(link);
        return;
    }

    size_t taken = result > 0 ? (size_t)result : 0;
    size_t first = 0;
    while (first < count && taken >= buffers[first].len) {
        taken -= buffers[first++].len;
    }
    if (first == count) {
        return;
    }

    buffers[first].base += taken;
    buffers[first].len -= taken;
    if (!write_later(link, pieces + first, buffers + first, count - first)) {
        connection_close(link);
    }
}

bool connection_is_drained(const connection *link)
{
    return connection_is_open(link) && link->waiting_writes == 0;
}
