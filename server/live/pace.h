// When a running scene's ticks are due. Times are seconds on a monotonic clock.
//
// Deadlines are counted from one anchor, so a late tick does not delay those after it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// A scene catches up by at most this many seconds, and lets the rest of the time go.
#define PACE_CATCH_UP 0.25

typedef struct pace {
    uint32_t tick_rate;
    uint64_t anchor_tick;
    double anchor_time; // at which the anchor tick was due
} pace;

// For a tick at or after the anchor.
double pace_time_of(const pace *self, uint64_t tick);

// How overdue the tick after `tick` is; 0 if it is not.
double pace_lateness(const pace *self, uint64_t tick, double now);

// How many ticks after `tick` are due.
uint32_t pace_due(const pace *self, uint64_t tick, double now);

// Lets go of any lateness beyond PACE_CATCH_UP, and returns how much that was.
double pace_forgive(pace *self, uint64_t tick, double now);

// The latest steps' durations.
typedef struct step_times {
    float seconds[600];
    uint64_t count;
} step_times;

typedef struct step_summary {
    float median, p99, longest;
} step_summary;

void step_times_add(step_times *self, float seconds);

// By nearest rank; zeros if there have been no steps.
step_summary step_times_summarize(const step_times *self);
