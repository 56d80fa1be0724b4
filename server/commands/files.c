#include "commands/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_to(const char *action, ob_error *error)
{
    return ob_fail(error, OB_SYSTEM, "It cannot be %s: %s.", action, strerror(errno));
}

static bool fail_size(size_t limit, ob_error *error)
{
    return ob_fail(error, OB_TOO_LARGE, "It is over the limit of %zu MiB.", limit >> 20);
}

static bool read_all(int file, size_t limit, ob_buffer *bytes, ob_error *error)
{
    struct stat status;
    char piece[1 << 16];
    ssize_t size;

    if (fstat(file, &status) != 0) {
        return fail_to("read", error);
    }
    if ((size_t)status.st_size > limit) {
        return fail_size(limit, error);
    }

    ob_buffer_reserve(bytes, (size_t)status.st_size);
    do {
        size = read(file, piece, sizeof piece);
        if (size < 0) {
            return fail_to("read", error);
        }
        if (bytes->size + (size_t)size > limit) {
            return fail_size(limit, error);
        }
        ob_buffer_append(bytes, piece, (size_t)size);
    } while (size > 0 && !bytes->failed);
    return !bytes->failed || ob_fail_memory(error);
}

bool file_read(const char *path, size_t limit, ob_buffer *bytes, ob_error *error)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);

    if (file < 0) {
        return fail_to("read", error);
    }

    bool ok = read_all(file, limit, bytes, error);
    close(file);
    return ok;
}

// Those of the file that is replaced, or else those that a new one would get.
static mode_t permissions_for(const char *path)
{
    struct stat status;
    mode_t mask = umask(0);

    umask(mask);
    return stat(path, &status) == 0 ? status.st_mode & 0777 : 0666 & ~mask;
}

static bool write_all(int file, const ob_buffer *bytes)
{
    for (size_t done = 0; done < bytes->size;) {
        ssize_t size = write(file, bytes->data + done, bytes->size - done);

        if (size < 0) {
            return false;
        }
        done += (size_t)size;
    }
    return fsync(file) == 0;
}

static bool write_through(char *temporary, const char *path, const ob_buffer *bytes,
                          ob_error *error)
{
    int file = mkstemp(temporary);

    if (file < 0) {
        return fail_to("written", error);
    }
    fchmod(file, permissions_for(path)); // some file systems have none, which is no reason to stop

    bool ok = (write_all(file, bytes) && rename(temporary, path) == 0) || fail_to("written", error);
    close(file);
    if (!ok) {
        unlink(temporary);
    }
    return ok;
}

bool file_replace(const char *path, const ob_buffer *bytes, ob_error *error)
{
    char *resolved = realpath(path, NULL); // so that a symbolic link stays one
    const char *target = resolved != NULL ? resolved : path;
    const char *slash = strrchr(target, '/');
    ob_buffer temporary = {0};

    ob_buffer_append(&temporary, target, slash != NULL ? (size_t)(slash + 1 - target) : 0);
    ob_buffer_text(&temporary, ".obake-XXXXXX");

    bool ok = temporary.failed ? ob_fail_memory(error)
                               : write_through(temporary.data, target, bytes, error);
    ob_buffer_free(&temporary);
    free(resolved);
    return ok;
}
