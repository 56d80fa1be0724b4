// Finds the model among an archive's files, by their content.
#pragma once

#include "formats/zip/archive.h"

// Of several, it takes the least deep in folders, then the richest format, then the largest, and
// warns. With none, the error says what the archive holds instead.
ob_zip_entry *ob_zip_choose(ob_zip_archive *archive, ob_error *error);
