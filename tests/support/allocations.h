// Counts the allocations that our own code makes on this thread, and fails one on request.
#pragma once

#include <stdbool.h>
#include <stddef.h>

size_t allocation_count(void);

// Lets `count` more succeed, and fails the one after that.
void fail_allocation_after(size_t count);

// Calls the failure off. Returns whether it happened.
bool allocation_failed(void);
