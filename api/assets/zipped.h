// A zip archive that holds a model and the files that it needs.
#pragma once

#include "import/import.h"

// Finds the model, and reads it with the rest of the archive as its bundle. The asset gets that
// model's format, and an error names its entry.
bool ob_zip_read(ob_import *import, ob_error *error);
