#include "live/roster.h"

#include <string.h>

size_t roster_count(const roster *self)
{
    return OB_BUFFER_COUNT(&self->scenes, live *);
}

live *roster_at(const roster *self, size_t index)
{
    return OB_BUFFER_ITEMS(&self->scenes, live *)[index];
}

// Where the name is, or else where it belongs.
static bool search(const roster *self, const char *name, size_t *index)
{
    *index = 0;
    while (*index < roster_count(self) && strcmp(roster_at(self, *index)->name, name) < 0) {
        ++*index;
    }
    return *index < roster_count(self) && strcmp(roster_at(self, *index)->name, name) == 0;
}

live *roster_find(const roster *self, const char *name, ob_error *error)
{
    size_t index;

    if (!search(self, name, &index)) {
        ob_error_set(error, OB_NOT_FOUND, "There is no scene \"%s\".", name);
        return NULL;
    }
    return roster_at(self, index);
}

live *roster_start(roster *self, const char *name, const ob_document *document, ob_scene *scene,
                   uint64_t epoch)
{
    size_t count = roster_count(self);
    size_t index;

    search(self, name, &index);

    live *started = NULL;
    if (ob_buffer_extend(&self->scenes, sizeof started) != NULL) {
        started = live_start(&self->context, name, document, scene, epoch);
    }
    if (started == NULL) {
        ob_buffer_truncate(&self->scenes, count * sizeof started);
        return NULL;
    }

    live **scenes = OB_BUFFER_ITEMS(&self->scenes, live *);
    memmove(&scenes[index + 1], &scenes[index], (count - index) * sizeof *scenes);
    scenes[index] = started;
    return started;
}

void roster_end(roster *self, const char *name, const ob_error *reason)
{
    live **scenes = OB_BUFFER_ITEMS(&self->scenes, live *);
    size_t index;

    if (search(self, name, &index)) {
        live *ended = scenes[index];

        memmove(&scenes[index], &scenes[index + 1],
                (roster_count(self) - index - 1) * sizeof *scenes);
        ob_buffer_truncate(&self->scenes, self->scenes.size - sizeof *scenes);
        live_end(ended, reason);
    }
}

void roster_free(roster *self, const ob_error *reason)
{
    while (roster_count(self) > 0) {
        roster_end(self, roster_at(self, 0)->name, reason);
    }
    ob_buffer_free(&self->scenes);
}
