// The data folder.
#pragma once

#include "base/error.h"

// Makes the folder and its parents, and locks it against other servers. Returns a descriptor that
// holds the lock until it is closed or the process ends, or -1.
int folder_lock(const char *path, ob_error *error);
