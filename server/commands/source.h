// The model that a command is given.
#pragma once

#include "assets/assets.h"
#include "process/options.h"

typedef struct source {
    const char *path; // or a built-in's name
    const char *axes; // or NULL
} source;

// The rows of a command whose options, of `type`, have one of these named `source`.
#define SOURCE_FILE_OPTION(type)                                             \
    {                                                                        \
        NULL, NULL, "FILE", option_text, offsetof(type, source.path),        \
            "A model, a zip that holds one, a windows file, or builtin:NAME" \
    }
#define SOURCE_AXES_OPTION(type)                                                     \
    {                                                                                \
        "--axes", "OBAKE_AXES", "AXES", option_axes, offsetof(type, source.axes),    \
            "What a file that declares no axes was made in, such as blender or maya" \
    }

bool option_axes(const char *text, void *field, ob_error *error);

// Reads it, with the files beside it. The caller releases the result.
const ob_asset *source_load(const source *self, ob_error *error);
