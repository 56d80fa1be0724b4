// A command's arguments, read by a table into a struct. Each option is a flag, and an environment
// variable that the flag overrides.
#pragma once

#include "base/error.h"

#include <stdio.h>

enum {
    EXIT_USAGE = 2
};

// A table ends with `{0}`. A row with neither flag nor variable is an operand, such as FILE. All
// of those are needed, in the table's order.
typedef struct option {
    const char *flag; // NULL for a secret, which would show in the list of processes
    const char *variable;
    const char *value; // its placeholder; NULL for a switch
    bool (*read)(const char *text, void *field, ob_error *error); // the error says what it expected
    size_t offset;
    const char *help;
} option;

// Readers, for a `const char *` and a `bool`.
bool option_text(const char *text, void *field, ob_error *error);
bool option_switch(const char *text, void *field, ob_error *error);

// `arguments` ends with NULL. The fields borrow from them and from the environment.
bool options_read(const option *rows, void *fields, char **arguments, ob_error *error);

void options_print_help(const option *rows, FILE *out);
