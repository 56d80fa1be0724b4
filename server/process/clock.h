#pragma once

#include <uv.h>

// Seconds on a monotonic clock.
static inline double clock_now(void)
{
    return (double)uv_hrtime() * 1e-9;
}
