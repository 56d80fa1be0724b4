#include "support/allocations.h"

#include <stdint.h>

static _Thread_local size_t made;
static _Thread_local size_t doomed = SIZE_MAX;

size_t allocation_count(void)
{
    return made;
}

void fail_allocation_after(size_t count)
{
    doomed = made + count;
}

bool allocation_failed(void)
{
    bool failed = made > doomed;

    doomed = SIZE_MAX;
    return failed;
}

// The linker's --wrap decides these names.
// NOLINTBEGIN(bugprone-reserved-identifier)
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *memory, size_t size);

void *__wrap_malloc(size_t size)
{
    return made++ == doomed ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return made++ == doomed ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t size)
{
    return made++ == doomed ? NULL : __real_realloc(memory, size);
}
// NOLINTEND(bugprone-reserved-identifier)
