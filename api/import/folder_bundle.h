// A bundle over the folder that holds a model on disk, and the folders inside that. Nothing outside
// is opened, whether a path leads there by "..", from the root or through a symbolic link.
#pragma once

#include "import/bundle.h"

// Reads nothing until a file is asked for.
ob_bundle *ob_folder_bundle_open(const char *model_path, ob_error *error);

// Accepts NULL.
void ob_folder_bundle_close(ob_bundle *bundle);
