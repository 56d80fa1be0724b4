// Reads a PMD or PMX file from front to back.
//
// The first failure sticks: later reads give zeros and empty names, and loops over records end. So
// a record is read as a plain list of its fields, and checked once.
#pragma once

#include "import/code_page.h"
#include "import/import.h"

// For errors. Records are numbered from 0, as the editors show them.
typedef struct ob_mmd_place {
    const char *record;
    uint32_t index; // OB_NONE if it is the only one
    uint32_t byte;
} ob_mmd_place;

typedef struct ob_mmd_cursor {
    ob_import *import;
    ob_error *error;
    bool failed;

    size_t at;
    ob_mmd_place place; // of the present record

    ob_arena *scratch; // for the records and their names
    ob_buffer text;
    ob_code_page shift_jis;
} ob_mmd_cursor;

void ob_mmd_fail(ob_mmd_cursor *in, ob_mmd_place place, const char *format, ...) OB_PRINTF(3);

// The present record, at the field of this size that has just been read.
ob_mmd_place ob_mmd_last(const ob_mmd_cursor *in, size_t size);

// Charged to the import. NULL after a failure.
void *ob_mmd_allocate(ob_mmd_cursor *in, uint32_t count, size_t size);
#define OB_MMD_NEW(in, type, count) ((type *)ob_mmd_allocate(in, count, sizeof(type)))

bool ob_mmd_charge(ob_mmd_cursor *in, uint64_t count, size_t size);

// Starts a part of the file that is not a list.
void ob_mmd_section(ob_mmd_cursor *in, const char *name);

// A count of `width` bytes, of items that take `least_size` bytes or more. It fails, and gives 0,
// if the rest of the file is too short for them.
uint32_t ob_mmd_count(ob_mmd_cursor *in, size_t width, size_t least_size);

// The same, at the start of a list of records.
uint32_t ob_mmd_list(ob_mmd_cursor *in, const char *name, size_t width, size_t least_size);

// Starts a record. False, to end the loop, past the last one or after a failure.
bool ob_mmd_record(ob_mmd_cursor *in, const char *name, uint32_t index, uint32_t count);

bool ob_mmd_at_end(const ob_mmd_cursor *in);
void ob_mmd_skip(ob_mmd_cursor *in, size_t size);
uint32_t ob_mmd_unsigned(ob_mmd_cursor *in, size_t width);

// -1 is OB_NONE.
uint32_t ob_mmd_index(ob_mmd_cursor *in, size_t width);

// For a number that the shape depends on. It fails unless that is within OB_COORDINATE_LIMIT.
float ob_mmd_number(ob_mmd_cursor *in);

// For the others, which editors do leave as NaN. That gives 0, and the rest is held to the limit.
float ob_mmd_loose_number(ob_mmd_cursor *in);
ob_vec3 ob_mmd_loose_vector(ob_mmd_cursor *in);

// In our axes, and metres.
ob_vec3 ob_mmd_position(ob_mmd_cursor *in);

// Of an MMD unit, in metres.
#define OB_MMD_UNIT 0.08f

typedef enum ob_mmd_encoding {
    OB_MMD_UTF16,
    OB_MMD_UTF8,
    OB_MMD_SHIFT_JIS,
} ob_mmd_encoding;

// The next `size` bytes, up to any NUL, as UTF-8 of at most `limit` bytes. Never NULL.
const char *ob_mmd_text(ob_mmd_cursor *in, size_t size, ob_mmd_encoding encoding, size_t limit);
