#include "process/embedded.h"

#include <string.h>

const char *embedded_name(const embedded_file *file, const char *folder)
{
    size_t length = strlen(folder);

    if (strncmp(file->path, folder, length) != 0 || file->path[length] != '/') {
        return NULL;
    }
    return file->path + length + 1;
}

const embedded_file *embedded_find(const char *folder, const char *name)
{
    for (const embedded_file *file = embedded_files; file->path != NULL; file++) {
        const char *own = embedded_name(file, folder);

        if (own != NULL && strcmp(own, name) == 0) {
            return file;
        }
    }
    return NULL;
}
