#include "process/lane.h"

#include <pthread.h>
#include <stdlib.h>

struct lane {
    uv_async_t wake_loop;
    const char *name;
    size_t outstanding; // submitted, and not yet done
    bool closing;

    pthread_mutex_t mutex; // guards the next three
    queue waiting;
    queue finished;
    bool ending;
    pthread_cond_t wake_thread;

    unsigned thread_count;
    pthread_t threads[];
};

static void *run_thread(void *argument)
{
    lane *self = argument;

    pthread_setname_np(pthread_self(), self->name);
    pthread_mutex_lock(&self->mutex);
    while (!self->ending) {
        queue_link *link = queue_pop(&self->waiting);
        if (link == NULL) {
            pthread_cond_wait(&self->wake_thread, &self->mutex);
            continue;
        }

        task *job = CONTAINER_OF(link, task, link);
        pthread_mutex_unlock(&self->mutex);
        job->work(job);

        pthread_mutex_lock(&self->mutex);
        queue_push(&self->finished, link);
        uv_async_send(&self->wake_loop);
    }
    pthread_mutex_unlock(&self->mutex);
    return NULL;
}

static void free_lane(uv_handle_t *handle)
{
    lane *self = handle->data;

    pthread_cond_destroy(&self->wake_thread);
    pthread_mutex_destroy(&self->mutex);
    free(self);
}

static void close_if_idle(lane *self)
{
    if (!self->closing || self->outstanding > 0 || uv_is_closing((uv_handle_t *)&self->wake_loop)) {
        return;
    }

    pthread_mutex_lock(&self->mutex);
    self->ending = true;
    pthread_cond_broadcast(&self->wake_thread);
    pthread_mutex_unlock(&self->mutex);

    for (unsigned i = 0; i < self->thread_count; i++) {
        pthread_join(self->threads[i], NULL);
    }
    uv_close((uv_handle_t *)&self->wake_loop, free_lane);
}

static void finish_tasks(uv_async_t *handle)
{
    lane *self = handle->data;
    queue finished = {0};

    pthread_mutex_lock(&self->mutex);
    queue_append(&finished, &self->finished);
    pthread_mutex_unlock(&self->mutex);

    for (queue_link *link; (link = queue_pop(&finished)) != NULL; self->outstanding--) {
        task *job = CONTAINER_OF(link, task, link);

        job->done(job);
    }
    close_if_idle(self);
}

lane *lane_start(uv_loop_t *loop, const char *name, unsigned thread_count, ob_error *error)
{
    lane *self = calloc(1, sizeof *self + thread_count * sizeof *self->threads);

    if (self == NULL || uv_async_init(loop, &self->wake_loop, finish_tasks) != 0) {
        free(self);
        ob_fail_memory(error);
        return NULL;
    }
    self->wake_loop.data = self;
    self->name = name;
    pthread_mutex_init(&self->mutex, NULL);
    pthread_cond_init(&self->wake_thread, NULL);

    for (; self->thread_count < thread_count; self->thread_count++) {
        int failure = pthread_create(&self->threads[self->thread_count], NULL, run_thread, self);

        if (failure != 0) {
            ob_error_set(error, OB_SYSTEM, "Cannot start a thread: %s.", uv_strerror(-failure));
            lane_close(self);
            return NULL;
        }
    }
    return self;
}

void lane_submit(lane *self, task *job)
{
    self->outstanding++;

    pthread_mutex_lock(&self->mutex);
    queue_push(&self->waiting, &job->link);
    pthread_mutex_unlock(&self->mutex);
    pthread_cond_signal(&self->wake_thread);
}

void lane_close(lane *self)
{
    if (self != NULL) {
        self->closing = true;
        close_if_idle(self);
    }
}
