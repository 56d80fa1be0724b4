// The rows that hold a joint together and within its limits, and those of its springs.
#pragma once

#include "physics/rows.h"

// The most that it adds.
uint32_t ob_pivot_row_count(const ob_pivot *pivot);

// For one of the assembly's pivots.
void ob_pivot_add_rows(ob_rows *rows, uint32_t index);
