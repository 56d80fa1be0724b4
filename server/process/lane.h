// Threads that do work for the event loop. A lane of one thread works, and finishes, in order.
#pragma once

#include "base/crew.h"
#include "base/error.h"
#include "process/queue.h"

#include <uv.h>

typedef struct lane lane;

// It belongs to the lane from its submission until `done`.
typedef struct task {
    queue_link link;
    void (*work)(struct task *task); // on one of the lane's threads
    void (*done)(struct task *task); // then on the loop's
} task;

// `name` is shown by top and perf; at most 15 bytes.
lane *lane_start(uv_loop_t *loop, const char *name, unsigned thread_count, ob_error *error);

// From the loop's thread.
void lane_submit(lane *self, task *job);

// Lets any thread share a job with those of the lane's that have no task.
ob_crew *lane_crew(lane *self);

// Once the last task is done, ends the threads and frees the lane. Accepts NULL.
void lane_close(lane *self);
