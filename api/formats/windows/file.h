// A windows file as an asset: its windows, and the building that they make.
#pragma once

#include "import/import.h"

// Whether the text starts as a JSON object or array does.
bool ob_is_json(const char *text, size_t size);

// Refuses other kinds of JSON by their names.
bool ob_windows_file_read(ob_import *import, ob_error *error);
