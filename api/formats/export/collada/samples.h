// Times at which to sample tracks, so that straight lines between the samples follow them closely.
// Matrix keys are all that every program reads, and three.js joins those by lines, whatever the
// file says.
#pragma once

#include "formats/export/keys.h"

// As ob_key_times, for up to three tracks, with more times along curves, and one more just before
// each jump.
bool ob_sample_times(const ob_clip *clip, const ob_track *const *tracks, uint32_t count,
                     ob_buffer *times);
