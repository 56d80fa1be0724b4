// Tracks, taken apart to be keyed anew: cut to their clip, or several on one set of times.
#pragma once

#include "base/buffer.h"
#include "model/clip.h"

// How a track arrives at a time, or leaves it.
typedef struct ob_limit {
    float value[4];
    float slope[4]; // per second; not meaningful for a rotation that is not cubic
} ob_limit;

ob_limit ob_track_before(const ob_track *track, float time);
ob_limit ob_track_after(const ob_track *track, float time);

// Fills `times` with floats that strictly rise: the clip's start, the tracks' key times within the
// clip, and its end. Tracks may be NULL. False if memory ran out.
bool ob_key_times(const ob_clip *clip, const ob_track *const *tracks, uint32_t count,
                  ob_buffer *times);
