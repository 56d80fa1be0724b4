// A first-in, first-out list whose links live inside its items. Start from `{0}`.
#pragma once

#include <stddef.h>

// From a member to the struct that holds it.
#define CONTAINER_OF(pointer, type, member) \
    ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

typedef struct queue_link {
    struct queue_link *next;
} queue_link;

typedef struct queue {
    queue_link *first;
    queue_link *last;
} queue;

static inline void queue_push(queue *items, queue_link *link)
{
    link->next = NULL;
    if (items->first == NULL) {
        items->first = link;
    } else {
        items->last->next = link;
    }
    items->last = link;
}

// NULL if it is empty.
static inline queue_link *queue_pop(queue *items)
{
    queue_link *link = items->first;

    if (link != NULL) {
        items->first = link->next;
    }
    return link;
}

// Moves all of `more` to the end of `items`.
static inline void queue_append(queue *items, queue *more)
{
    if (more->first == NULL) {
        return;
    }
    if (items->first == NULL) {
        items->first = more->first;
    } else {
        items->last->next = more->first;
    }
    items->last = more->last;
    *more = (queue){0};
}
