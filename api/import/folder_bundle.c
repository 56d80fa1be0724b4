#define _XOPEN_SOURCE 700 // NOLINT: the name is reserved for just this use

#include "import/folder_bundle.h"

#include "base/arena.h"
#include "import/paths.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct file {
    const char *path;
    const char *bytes;
    size_t size;
    const struct file *next;
} file;

typedef struct folder {
    ob_bundle bundle;
    ob_arena *arena;
    const file *files; // that have been read
    size_t total_size;

    // Real paths, with no symbolic link in them.
    char top[PATH_MAX];
    char found[PATH_MAX];
    size_t found_size;
} folder;

static bool is_inside(const folder *self, const char *real)
{
    size_t length = strlen(self->top);

    return strncmp(real, self->top, length) == 0 &&
           (length == 1 || real[length] == '/' || real[length] == '\0');
}

// Moves `found` on to one of its entries, unless that leads outside.
static bool enter(folder *self, const char *name)
{
    char path[PATH_MAX];
    char real[PATH_MAX];

    if (snprintf(path, sizeof path, "%s/%s", self->found, name) >= (int)sizeof path ||
        realpath(path, real) == NULL || !is_inside(self, real)) {
        return false;
    }
    memcpy(self->found, real, strlen(real) + 1);
    return true;
}

static bool enter_any_spelling(folder *self, const char *name)
{
    DIR *listing = opendir(self->found);
    uint64_t key = ob_path_key(name);
    bool entered = false;

    if (listing == NULL) {
        return false;
    }
    for (const struct dirent *entry; !entered && (entry = readdir(listing)) != NULL;) {
        entered = ob_path_key(entry->d_name) == key && enter(self, entry->d_name);
    }
    closedir(listing);
    return entered;
}

static bool find(void *context, const char *place)
{
    folder *self = context;
    struct stat status;

    memcpy(self->found, self->top, sizeof self->top);
    while (*place != '\0') {
        char name[OB_PATH_SIZE];
        size_t length = strcspn(place, "/");

        snprintf(name, sizeof name, "%.*s", (int)length, place);
        if (!enter(self, name) && !enter_any_spelling(self, name)) {
            return false;
        }
        place += length + (place[length] == '/');
    }
    if (stat(self->found, &status) != 0 || !S_ISREG(status.st_mode)) {
        return false;
    }
    self->found_size = (size_t)status.st_size;
    return true;
}

static bool read_whole(const char *path, char *bytes, size_t size, ob_error *error)
{
    FILE *stream = fopen(path, "rb");

    if (stream == NULL) {
        return ob_fail(error, OB_BAD_FILE, "\"%s\" cannot be opened: %s.", path, strerror(errno));
    }

    bool whole = fread(bytes, 1, size, stream) == size;

    fclose(stream);
    return whole || ob_fail(error, OB_BAD_FILE, "\"%s\" cannot be read to its end.", path);
}

// Puts the file that was found at the head of the list.
static bool load(folder *self, ob_error *error)
{
    if (self->found_size > OB_BUNDLE_LIMIT - self->total_size) {
        return ob_fail(error, OB_LIMIT, "With \"%s\", the model's files come to more than 1 GiB.",
                       self->found);
    }

    file *added = OB_ARENA_NEW(self->arena, file, 1);
    char *bytes = OB_ARENA_NEW(self->arena, char, self->found_size + 1);
    const char *path = ob_arena_text(self->arena, self->found);

    if (added == NULL || bytes == NULL || path == NULL) {
        return ob_fail_memory(error);
    }
    self->total_size += self->found_size;
    if (!read_whole(path, bytes, self->found_size, error)) {
        return false;
    }
    *added = (file){path, bytes, self->found_size, self->files};
    self->files = added;
    return true;
}

static bool open_file(ob_bundle *bundle, const char *path, const char **bytes, size_t *size,
                      ob_error *error)
{
    folder *self = (folder *)bundle;

    if (!ob_path_search("", path, find, self)) {
        return ob_fail(error, OB_NOT_FOUND,
                       "The file needs \"%.255s\", which is not in its folder.", path);
    }

    const file *known = self->files;

    while (known != NULL && strcmp(known->path, self->found) != 0) {
        known = known->next;
    }
    if (known == NULL && !load(self, error)) {
        return false;
    }
    known = known != NULL ? known : self->files;
    *bytes = known->bytes;
    *size = known->size;
    return true;
}

static bool find_top(folder *self, const char *model_path, ob_error *error)
{
    const char *slash = strrchr(model_path, '/');
    int length = slash != NULL ? (int)(slash - model_path) + 1 : 0;
    const char *path = ob_arena_format(self->arena, "%.*s.", length, model_path);

    if (path == NULL) {
        return ob_fail_memory(error);
    }
    return realpath(path, self->top) != NULL ||
           ob_fail(error, OB_NOT_FOUND, "The folder of \"%s\" cannot be opened: %s.", model_path,
                   strerror(errno));
}

ob_bundle *ob_folder_bundle_open(const char *model_path, ob_error *error)
{
    ob_arena *arena = ob_arena_create();
    folder *self = arena != NULL ? OB_ARENA_NEW(arena, folder, 1) : NULL;

    if (self == NULL) {
        ob_arena_release(arena);
        ob_fail_memory(error);
        return NULL;
    }
    self->bundle.open = open_file;
    self->arena = arena;
    if (!find_top(self, model_path, error)) {
        ob_arena_release(arena);
        return NULL;
    }
    return &self->bundle;
}

void ob_folder_bundle_close(ob_bundle *bundle)
{
    if (bundle != NULL) {
        ob_arena_release(((folder *)bundle)->arena);
    }
}
