#pragma once

#include <stdlib.h>
#include <time.h>

static inline double clock_ms(clockid_t which)
{
    struct timespec now;

    clock_gettime(which, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static inline double cpu_ms(void)
{
    return clock_ms(CLOCK_THREAD_CPUTIME_ID);
}

static inline int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Sorts the times.
static inline double percentile(double *times, size_t count, size_t percent)
{
    qsort(times, count, sizeof *times, compare_doubles);
    return times[(count * percent - 1) / 100];
}
