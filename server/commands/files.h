// Whole files. The errors do not name the path.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

// `path` may be a pipe. `limit` is a whole number of MiB, in bytes.
bool file_read(const char *path, size_t limit, ob_buffer *bytes, ob_error *error);

// All or nothing: a failure leaves the file that was there as it was.
bool file_replace(const char *path, const ob_buffer *bytes, ob_error *error);
