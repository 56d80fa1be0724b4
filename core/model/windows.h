// A building's windows: where ghosts leave and enter it. Immutable.
#pragma once

#include "math/vec3.h"

#include <stdint.h>

enum {
    OB_WINDOW_LIMIT = 10000
};

typedef struct ob_window {
    const char *name;
    const char *group; // "" for none
    ob_vec3 center;
    ob_vec3 normal;          // unit, out of the building
    const ob_vec3 *vertices; // the outline, in order either way round; there may be none
    uint32_t vertex_count;
} ob_window;

typedef struct ob_windows {
    const ob_window *items; // in the file's order
    uint32_t count;         // at least 1
} ob_windows;
