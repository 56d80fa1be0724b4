// The running scenes, by name. Used on the loop.
#pragma once

#include "live/live.h"

// Start from `{.context = ...}`.
typedef struct roster {
    live_context context;
    ob_buffer scenes; // of live *, in the order of their names
} roster;

size_t roster_count(const roster *self);
live *roster_at(const roster *self, size_t index);

// NULL, with the error, if there is none.
live *roster_find(const roster *self, const char *name, ob_error *error);

// As live_start. No scene may have the name yet.
live *roster_start(roster *self, const char *name, const ob_document *document, ob_scene *scene,
                   uint64_t epoch);

// Fine if there is no such scene.
void roster_end(roster *self, const char *name, const ob_error *reason);

// Ends them all.
void roster_free(roster *self, const ob_error *reason);
