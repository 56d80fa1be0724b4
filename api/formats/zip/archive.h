// The files of a zip archive in memory, unpacked as they are asked for.
#pragma once

#include "import/import.h"

enum {
    OB_ZIP_FILE_LIMIT = 10000,
    OB_ZIP_SPELLINGS = 4,
};

typedef struct ob_zip_entry {
    const char *path; // UTF-8, as ob_path_join writes it
    uint64_t index;
    size_t size;
    const char *bytes; // NULL until it is unpacked

    // An archive need not say how its names are encoded, so there is a key for each likely reading.
    uint64_t keys[OB_ZIP_SPELLINGS];
    uint64_t base_keys[OB_ZIP_SPELLINGS];
} ob_zip_entry;

typedef struct ob_zip_archive {
    ob_zip_entry *entries; // without folders, hidden files and macOS's extras
    size_t count;

    ob_import *import;
    ob_arena *arena;
    struct zip *zip;
} ob_zip_archive;

// Of the import's bytes. Close it even if this fails.
bool ob_zip_open(ob_zip_archive *archive, ob_import *import, ob_error *error);
void ob_zip_close(ob_zip_archive *archive);

// The first `size` bytes of an entry that has so many.
bool ob_zip_peek(ob_zip_archive *archive, const ob_zip_entry *entry, char *bytes, size_t size,
                 ob_error *error);

// Sets the entry's `bytes`, which last until the archive is closed.
bool ob_zip_unpack(ob_zip_archive *archive, ob_zip_entry *entry, ob_error *error);
