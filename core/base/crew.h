// Threads that the caller lends to the core, which has none of its own.
//
// Work is cut into pieces by its size alone, and each piece writes only what is its own. So no
// result depends on how many threads there are, or on which of them took a piece.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef void ob_job(void *context, uint32_t piece);

typedef struct ob_crew {
    // Calls `job` once for each piece, in any order and on any threads, and waits for them all.
    void (*run)(struct ob_crew *crew, ob_job *job, void *context, uint32_t count);
} ob_crew;

// With NULL for `crew`, the calling thread does it all.
static inline void ob_crew_run(ob_crew *crew, ob_job *job, void *context, uint32_t count)
{
    // Waking a thread takes about as long as a few pieces do.
    enum {
        WORTH_SHARING = 8
    };

    if (crew != NULL && count >= WORTH_SHARING) {
        crew->run(crew, job, context, count);
        return;
    }
    for (uint32_t piece = 0; piece < count; piece++) {
        job(context, piece);
    }
}
