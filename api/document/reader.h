// What the files that read a document share.
//
// A reader of a part checks it, fills in the plan, and writes the part again, with its defaults,
// to `full`. Its error's pointer is relative to that part.
#pragma once

#include "document/document.h"
#include "document/fields.h"
#include "json/read.h"

typedef struct ob_reader {
    ob_arena *arena;
    const ob_asset_source *source;
    ob_buffer uses;        // of ob_asset_use
    const ob_model *model; // of the entity being read, or NULL
    ob_writer full;
    ob_error *error;
} ob_reader;

// The asset that `json` names, which the arena then keeps.
const ob_asset *ob_read_asset(ob_reader *reader, const cJSON *json, bool as_model);

// Reads the members of `json` by a table, into the entry's parameters and links. The member `tag`
// is the caller's own.
bool ob_read_parameters(ob_reader *reader, const cJSON *json, const char *tag,
                        const ob_parameter *table, ob_entry *entry);

bool ob_read_definition(ob_reader *reader, const cJSON *json, ob_definition *definition);

// An object whose keys are all in the table.
bool ob_check_fields(const cJSON *json, const ob_field *table, ob_error *error);
