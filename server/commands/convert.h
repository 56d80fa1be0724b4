// `obake convert`.
#pragma once

#include <stdio.h>

// `arguments` ends with NULL. Returns the exit status.
int convert_main(char **arguments);

void convert_print_help(FILE *out);
