// Brings XML to UTF-8. Declarations are often wrong, so the bytes have the first word: text that is
// valid UTF-8 is taken as that. Other text is in the encoding that it declares, or else in
// Windows-1252, with a warning.
#pragma once

#include "import/import.h"

// If the text has to be converted, `text` and `size` move to a copy in `arena`.
bool ob_xml_to_utf8(ob_import *import, ob_arena *arena, const char **text, size_t *size,
                    ob_error *error);
