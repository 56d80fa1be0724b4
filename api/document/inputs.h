// Inputs, from a request's body or a stream.
#pragma once

#include "world/kind.h"
#include "json/read.h"

// Appends one input, or an array of them, to `inputs` as ob_input: all of them, or none. Unless
// `player` is NULL, the sender is that player, and may not move another's entities.
bool ob_inputs_read(const cJSON *json, const ob_world *world, const char *player, ob_buffer *inputs,
                    ob_error *error);

// Fails with `code` because the world has no such entity, and suggests one.
bool ob_fail_no_entity(const ob_world *world, const char *name, ob_code code, ob_error *error);
