// An error as JSON.
#pragma once

#include "base/error.h"
#include "json/writer.h"

// Writes the members of an RFC 9457 problem document, all but its optional "type", into an object
// that is open: title, status, code, detail, and pointer if there is one.
void ob_write_problem(ob_writer *writer, const ob_error *error);
