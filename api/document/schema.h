// The parameter tables, as programs read them.
#pragma once

#include "json/writer.h"

// The scene document's JSON Schema (2020-12).
void ob_write_schema(ob_writer *writer);

// {"motions": [...], "deformers": [...]}, from which a client can make its controls.
void ob_write_kinds(ob_writer *writer);
