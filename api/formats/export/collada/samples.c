#include "formats/export/collada/samples.h"

#include <assert.h>

// How far a line may stray, as a share of the track's range, or of a unit quaternion.
#define TOLERANCE 1e-4f

enum {
    MOST_PIECES = 128, // between two keys
    MOST_TRACKS = 3,
};

static float find_tolerance(const ob_track *track)
{
    if (track == NULL || track->interpolation != OB_CUBIC ||
        track->channel == OB_CHANNEL_ROTATION) {
        return TOLERANCE;
    }

    size_t width = ob_channel_width(track->channel);
    const float *first = &track->values[width];
    float range = 0;

    for (size_t key = 1; key < track->key_count; key++) {
        for (size_t i = 0; i < width; i++) {
            range = ob_max(range, fabsf(first[3 * width * key + i] - first[i]));
        }
    }
    return TOLERANCE * range;
}

// A curve strays from its chord by at most an eighth of its second derivative.
static uint32_t count_pieces(const ob_track *track, float tolerance, float from, float to)
{
    ob_limit start = ob_track_after(track, from);
    ob_limit end = ob_track_before(track, to);
    float bend = 0;

    for (uint32_t i = 0; i < ob_channel_width(track->channel); i++) {
        float rise = end.value[i] - start.value[i];
        float out = start.slope[i] * (to - from) - rise;
        float in = end.slope[i] * (to - from) - rise;

        // A matrix does not say which axis is mirrored, so it cannot blend through a flat scale.
        if (track->channel == OB_CHANNEL_SCALE && (start.value[i] < 0) != (end.value[i] < 0)) {
            return MOST_PIECES;
        }
        if (track->interpolation == OB_CUBIC) {
            bend = ob_max(bend, ob_max(fabsf(4 * out + 2 * in), fabsf(2 * out + 4 * in)));
            bend = ob_max(bend, track->channel == OB_CHANNEL_ROTATION ? rise * rise : 0);
        }
    }
    if (bend <= 8 * tolerance) {
        return 1;
    }
    return (uint32_t)ob_min(ceilf(sqrtf(bend / (8 * tolerance))), MOST_PIECES);
}

static bool jumps_at(const ob_track *track, float time)
{
    ob_limit before = ob_track_before(track, time);
    ob_limit after = ob_track_after(track, time);
    bool jumps = false;

    for (int i = 0; i < 4; i++) {
        jumps = jumps || before.value[i] != after.value[i];
    }
    return jumps;
}

static void append_if_later(ob_buffer *times, float time)
{
    size_t count = OB_BUFFER_COUNT(times, float);

    if (count == 0 || time > OB_BUFFER_ITEMS(times, float)[count - 1]) {
        ob_buffer_append(times, &time, sizeof time);
    }
}

static void append_stretch(ob_buffer *times, const ob_track *const *tracks, const float *tolerances,
                           uint32_t count, const float ends[2])
{
    uint32_t pieces = 1;
    bool jumps = false;

    for (uint32_t i = 0; i < count; i++) {
        if (tracks[i] != NULL) {
            uint32_t needed = count_pieces(tracks[i], tolerances[i], ends[0], ends[1]);

            pieces = needed > pieces ? needed : pieces;
            jumps = jumps || jumps_at(tracks[i], ends[1]);
        }
    }
    for (uint32_t i = 1; i < pieces; i++) {
        append_if_later(times, (float)(ends[0] + ((double)ends[1] - ends[0]) * i / pieces));
    }
    if (jumps) {
        append_if_later(times, nextafterf(ends[1], -INFINITY));
    }
    append_if_later(times, ends[1]);
}

bool ob_sample_times(const ob_clip *clip, const ob_track *const *tracks, uint32_t count,
                     ob_buffer *times)
{
    float tolerances[MOST_TRACKS];
    ob_buffer keys = {0};

    assert(count <= MOST_TRACKS);
    for (uint32_t i = 0; i < count; i++) {
        tolerances[i] = find_tolerance(tracks[i]);
    }

    bool ok = ob_key_times(clip, tracks, count, &keys);

    ob_buffer_truncate(times, 0);
    append_if_later(times, clip->start);
    for (size_t i = 0; ok && i + 1 < OB_BUFFER_COUNT(&keys, float); i++) {
        append_stretch(times, tracks, tolerances, count, OB_BUFFER_ITEMS(&keys, float) + i);
    }
    ob_buffer_free(&keys);
    return ok && !times->failed;
}
