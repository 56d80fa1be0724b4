#include "live/pace.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>

double pace_time_of(const pace *self, uint64_t tick)
{
    return self->anchor_time + (double)(tick - self->anchor_tick) / self->tick_rate;
}

double pace_lateness(const pace *self, uint64_t tick, double now)
{
    return fmax(0, now - pace_time_of(self, tick + 1));
}

uint32_t pace_due(const pace *self, uint64_t tick, double now)
{
    if (now < pace_time_of(self, tick + 1)) {
        return 0;
    }
    return 1 + (uint32_t)(fmin(pace_lateness(self, tick, now), PACE_CATCH_UP) * self->tick_rate);
}

double pace_forgive(pace *self, uint64_t tick, double now)
{
    double excess = fmax(0, pace_lateness(self, tick, now) - PACE_CATCH_UP);

    self->anchor_time += excess;
    return excess;
}

void step_times_add(step_times *self, float seconds)
{
    self->seconds[self->count++ % OB_COUNT_OF(self->seconds)] = seconds;
}

static int compare_floats(const void *a, const void *b)
{
    float first = *(const float *)a;
    float second = *(const float *)b;

    return (first > second) - (first < second);
}

step_summary step_times_summarize(const step_times *self)
{
    step_times sorted = *self;
    size_t count =
        self->count < OB_COUNT_OF(self->seconds) ? self->count : OB_COUNT_OF(self->seconds);

    if (count == 0) {
        return (step_summary){0};
    }
    qsort(sorted.seconds, count, sizeof *sorted.seconds, compare_floats);
    return (step_summary){
        .median = sorted.seconds[(count - 1) / 2],
        .p99 = sorted.seconds[(count * 99 - 1) / 100],
        .longest = sorted.seconds[count - 1],
    };
}
