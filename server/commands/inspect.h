// `obake inspect`.
#pragma once

#include <stdio.h>

// `arguments` ends with NULL. Returns the exit status.
int inspect_main(char **arguments);

void inspect_print_help(FILE *out);
