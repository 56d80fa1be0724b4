// What a reader is given, and what it leaves behind.
#pragma once

#include "formats/asset.h"

typedef struct ob_import {
    // The file. Text has become UTF-8 without a byte order mark, if it had one. No NUL follows.
    const char *bytes;
    size_t size;

    ob_asset *asset;    // the reader sets `model` and `windows`, in the asset's arena
    ob_buffer warnings; // const char *
} ob_import;

// Adds a sentence to the asset's warnings.
void ob_import_warn(ob_import *import, const char *format, ...) OB_PRINTF(2);
