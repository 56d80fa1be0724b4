#include "scene/journal.h"

#include <assert.h>

size_t ob_journal_length(const ob_journal *journal)
{
    return OB_BUFFER_COUNT(&journal->records, ob_record);
}

static const ob_record *record_at(const ob_journal *journal, size_t index)
{
    if (index >= ob_journal_length(journal)) {
        return NULL;
    }
    return &OB_BUFFER_ITEMS(&journal->records, ob_record)[index];
}

void ob_journal_free(ob_journal *journal)
{
    for (size_t i = 0; i < ob_journal_length(journal); i++) {
        const ob_plan *plan = record_at(journal, i)->plan;

        if (plan != NULL) {
            ob_arena_release(plan->arena);
        }
    }
    ob_buffer_free(&journal->records);
    ob_buffer_free(&journal->inputs);
}

bool ob_journal_add(ob_journal *journal, const ob_record *record, const ob_input *inputs)
{
    ob_record added = *record;
    size_t input_size = record->input_count * sizeof *inputs;

    if (!ob_buffer_reserve(&journal->records, sizeof added) ||
        !ob_buffer_reserve(&journal->inputs, input_size)) {
        ob_buffer_truncate(&journal->records, journal->records.size);
        ob_buffer_truncate(&journal->inputs, journal->inputs.size);
        return false;
    }

    added.first_input = OB_BUFFER_COUNT(&journal->inputs, ob_input);
    ob_buffer_append(&journal->records, &added, sizeof added);
    ob_buffer_append(&journal->inputs, inputs, input_size);
    if (record->plan != NULL) {
        ob_arena_retain(record->plan->arena);
    }
    return true;
}

static bool apply(const ob_journal *journal, const ob_record *record, ob_scene *scene,
                  ob_error *error)
{
    const ob_input *inputs = OB_BUFFER_ITEMS(&journal->inputs, ob_input);

    switch (record->type) {
    case OB_RECORD_INPUTS:
        return ob_scene_tick(scene, inputs + record->first_input, record->input_count, error);
    case OB_RECORD_EDIT:
        return ob_scene_edit(scene, record->plan, error);
    case OB_RECORD_JOIN:
        return ob_scene_join(scene, record->player, error);
    case OB_RECORD_LEAVE:
        return ob_scene_leave(scene, record->player, error);
    }
    return true;
}

bool ob_journal_replay(const ob_journal *journal, size_t *next, ob_scene *scene, uint64_t tick,
                       ob_error *error)
{
    for (;;) {
        const ob_record *record = record_at(journal, *next);
        uint64_t now = ob_scene_world(scene)->tick;
        bool due = record != NULL && record->tick == now;

        assert(record == NULL || record->tick >= now);
        if (now >= tick && (!due || record->type == OB_RECORD_INPUTS)) {
            return true;
        }
        if (due ? !apply(journal, record, scene, error) : !ob_scene_tick(scene, NULL, 0, error)) {
            return false;
        }
        *next += due;
    }
}
