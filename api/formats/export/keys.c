#include "formats/export/keys.h"

#include <stdlib.h>
#include <string.h>

enum {
    SLOPE_IN = -1,
    VALUE = 0,
    SLOPE_OUT = 1
};

static const float *key_part(const ob_track *track, size_t key, int part)
{
    size_t index = track->interpolation == OB_CUBIC ? 3 * key + (size_t)(1 + part) : key;

    return &track->values[index * ob_channel_width(track->channel)];
}

// How many keys lie before `time`, or with `inclusive` also at it.
static uint32_t count_keys(const ob_track *track, float time, bool inclusive)
{
    uint32_t low = 0;
    uint32_t high = track->key_count;

    while (low < high) {
        uint32_t middle = low + (high - low) / 2;

        if (track->times[middle] < time || (inclusive && track->times[middle] == time)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void find_slope(const ob_track *track, uint32_t from, float time, float *slope)
{
    double span = (double)track->times[from + 1] - track->times[from];
    double t = ((double)time - track->times[from]) / span;

    for (uint32_t i = 0; i < ob_channel_width(track->channel); i++) {
        double rise = (double)key_part(track, from + 1, VALUE)[i] - key_part(track, from, VALUE)[i];
        double rate = rise / span;

        if (track->interpolation == OB_CUBIC) {
            rate = 6 * t * (1 - t) * rate +
                   (1 - t) * (1 - 3 * t) * key_part(track, from, SLOPE_OUT)[i] +
                   t * (3 * t - 2) * key_part(track, from + 1, SLOPE_IN)[i];
        }
        slope[i] = isfinite((float)rate) ? (float)rate : 0;
    }
}

// On the stretch that ends with the key `next`.
static ob_limit limit_before_key(const ob_track *track, uint32_t next, float time)
{
    size_t size = ob_channel_width(track->channel) * sizeof(float);
    ob_limit limit = {0};

    if (next == 0 || next == track->key_count || track->interpolation == OB_STEP) {
        memcpy(limit.value, key_part(track, next == 0 ? 0 : next - 1, VALUE), size);
        return limit;
    }
    if (time == track->times[next - 1] || time == track->times[next]) {
        memcpy(limit.value, key_part(track, next - (time < track->times[next]), VALUE), size);
    } else {
        ob_track_sample(track, time, limit.value);
    }
    find_slope(track, next - 1, time, limit.slope);
    return limit;
}

ob_limit ob_track_before(const ob_track *track, float time)
{
    return limit_before_key(track, count_keys(track, time, false), time);
}

ob_limit ob_track_after(const ob_track *track, float time)
{
    return limit_before_key(track, count_keys(track, time, true), time);
}

static int by_time(const void *first, const void *second)
{
    float a = *(const float *)first;
    float b = *(const float *)second;

    return (a > b) - (a < b);
}

bool ob_key_times(const ob_clip *clip, const ob_track *const *tracks, uint32_t count,
                  ob_buffer *times)
{
    ob_buffer_truncate(times, 0);
    ob_buffer_append(times, &clip->start, sizeof(float));
    ob_buffer_append(times, &clip->end, sizeof(float));

    for (uint32_t i = 0; i < count; i++) {
        uint32_t first = tracks[i] != NULL ? count_keys(tracks[i], clip->start, true) : 0;
        uint32_t end = tracks[i] != NULL ? count_keys(tracks[i], clip->end, false) : 0;

        if (first < end) {
            ob_buffer_append(times, &tracks[i]->times[first], (end - first) * sizeof(float));
        }
    }
    if (times->failed) {
        return false;
    }

    float *all = OB_BUFFER_ITEMS(times, float);
    size_t kept = 1;

    qsort(all, OB_BUFFER_COUNT(times, float), sizeof(float), by_time);
    for (size_t i = 1; i < OB_BUFFER_COUNT(times, float); i++) {
        if (all[i] > all[kept - 1]) {
            all[kept++] = all[i];
        }
    }
    ob_buffer_truncate(times, kept * sizeof(float));
    return true;
}
