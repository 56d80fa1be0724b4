// Turns the channels of one node, or of one morph, into tracks.
#pragma once

#include "formats/collada/channel.h"

// Adds them to the draft's present clip, from `start` to `end`. Where two channels drive one
// value, the later counts.
bool ob_collada_resample(ob_collada *dae, const ob_collada_scene *scene,
                         const ob_collada_channel *const *channels, size_t count, float start,
                         float end);
