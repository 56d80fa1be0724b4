// The files that came with a model: the rest of its zip, or of its folder on disk.
#pragma once

#include "base/error.h"

typedef struct ob_bundle ob_bundle;

struct ob_bundle {
    // `path` is UTF-8 and as the model's file means it, with no URL escapes: relative to that file,
    // with either kind of slash, in any letter case, or even absolute on its author's machine. It
    // never leads out of the bundle. The bytes last as long as the bundle. OB_NOT_FOUND if there is
    // no such file.
    bool (*open)(ob_bundle *self, const char *path, const char **bytes, size_t *size,
                 ob_error *error);
};
