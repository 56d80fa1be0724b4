// All that came to a scene from outside, in order. An asset comes as part of a plan, which pins it.
//
// To be able to go back, keep a checkpoint, the scene's plan, and the journal's length at that
// moment. Restoring the one and replaying from the other gives the same bits as never having
// stopped.
#pragma once

#include "scene/scene.h"

typedef enum ob_record_type {
    OB_RECORD_INPUTS,
    OB_RECORD_EDIT,
    OB_RECORD_JOIN,
    OB_RECORD_LEAVE,
} ob_record_type;

typedef struct ob_record {
    ob_record_type type;
    uint64_t tick; // that the scene stood at; inputs went into the step from there to the next

    size_t first_input; // in the journal's inputs
    size_t input_count;
    const ob_plan *plan; // retained
    ob_player player;
} ob_record;

// Start from `{0}`.
struct ob_journal {
    ob_buffer records;
    ob_buffer inputs;
};

void ob_journal_free(ob_journal *journal);

size_t ob_journal_length(const ob_journal *journal);

// False, with nothing added, if memory ran out.
bool ob_journal_add(ob_journal *journal, const ob_record *record, const ob_input *inputs);

// Runs the scene up to `tick` and through the changes that were made at that tick, taking records
// from `*next` on. It leaves `*next` where a further replay would start.
bool ob_journal_replay(const ob_journal *journal, size_t *next, ob_scene *scene, uint64_t tick,
                       ob_error *error);
