// Files that are compiled into the program, by scripts/embed.sh.
#pragma once

#include <stddef.h>

typedef struct embedded_file {
    const char *path; // its folder and name, as in "viewer/index.html"; NULL ends the list
    const char *data; // followed by a NUL
    size_t size;
    const char *etag;
} embedded_file;

// In the order of their names, within each folder.
extern const embedded_file embedded_files[];

// The file's name if it is in `folder`, and else NULL.
const char *embedded_name(const embedded_file *file, const char *folder);

// NULL if there is none.
const embedded_file *embedded_find(const char *folder, const char *name);
