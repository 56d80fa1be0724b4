// The server's own threads, lent to a scene.
#pragma once

#include "process/lane.h"

typedef struct test_crew {
    uv_loop_t loop;
    lane *threads;
} test_crew;

// With the caller, that makes `count` threads.
ob_crew *start_crew(test_crew *self, unsigned count);
void stop_crew(test_crew *self);
