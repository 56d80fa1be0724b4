// Numbers as text.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Room for any number that these functions print.
enum {
    OB_NUMBER_SIZE = 32
};

// Each returns the length, and writes no NUL. Values must be finite.
size_t ob_print_integer(char text[OB_NUMBER_SIZE], uint64_t value);
size_t ob_print_float(char text[OB_NUMBER_SIZE], float value);
size_t ob_print_double(char text[OB_NUMBER_SIZE], double value);
