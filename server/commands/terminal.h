// Printing for people. A file's names may hold anything, and must not steer the terminal.
#pragma once

#include "base/error.h"

#include <stdio.h>

// Prints one line, with control characters and bytes that are not UTF-8 as \xNN.
void print_line(FILE *out, const char *format, ...) OB_PRINTF(2);

// Prints the error, about `subject` unless that is NULL, and gives `status` back.
int complain(int status, const char *subject, const ob_error *error);
