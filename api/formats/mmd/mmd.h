// MikuMikuDance's models: PMD, and its successor PMX (2.0 and 2.1).
#pragma once

#include "import/import.h"

bool ob_is_pmd(const char *bytes, size_t size);
bool ob_is_pmx(const char *bytes, size_t size);

// An error names the byte and the record.
bool ob_pmd_read(ob_import *import, ob_error *error);
bool ob_pmx_read(ob_import *import, ob_error *error);
