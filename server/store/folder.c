#include "store/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// False with errno set. A parent that cannot be made shows when the folder itself is tried.
static bool make_folders(const char *path)
{
    char *parent = strdup(path);

    if (parent == NULL) {
        return false;
    }
    for (char *slash = strchr(parent + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(parent, 0777);
        *slash = '/';
    }
    free(parent);
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}

int folder_lock(const char *path, ob_error *error)
{
    int descriptor = make_folders(path) ? open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;

    if (descriptor >= 0 && flock(descriptor, LOCK_EX | LOCK_NB) == 0) {
        return descriptor;
    }

    if (errno == EWOULDBLOCK) {
        ob_error_set(error, OB_CONFLICT,
                     "Another obake is using the data folder %s. Stop it, or give --data another.",
                     path);
    } else {
        ob_error_set(error, OB_SYSTEM, "Cannot use the data folder %s: %s.", path, strerror(errno));
    }
    if (descriptor >= 0) {
        close(descriptor);
    }
    return -1;
}
