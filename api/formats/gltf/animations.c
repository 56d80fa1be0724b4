// Animations, as clips. Every one is kept, even if nothing in it is, so that they keep their
// places.
#include "formats/gltf/reader.h"

#include "base/text.h"

#include <string.h>

enum {
    CLIP_COST = 512,
    TRACK_COST = 256,
    NUMBER_COST = 16 // of a key, in the draft and in the model
};

// In the order of ob_channel and of ob_interpolation.
static const char *const paths[] = {"translation", "rotation", "scale", "weights"};
static const char *const output_types[] = {"VEC3", "VEC4", "VEC3", "SCALAR"};
static const char *const interpolations[] = {"STEP", "LINEAR", "CUBICSPLINE"};

typedef struct animation {
    const char *name;
    uint32_t number; // counted from 1
    ob_gltf_table samplers;
    ob_buffer *values; // scratch, for one track
} animation;

static uint32_t find_word(const char *word, const char *const *words, size_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(word, words[i]) == 0) {
            return i;
        }
    }
    return OB_NONE;
}

static const ob_gltf_accessor *read_times(ob_gltf *file, const cJSON *sampler)
{
    return ob_gltf_read_finite(file, ob_gltf_need(file, sampler, "input"), "SCALAR");
}

// Gives a track that lacks only its target and its values.
static bool read_keys(ob_gltf *file, const cJSON *sampler, ob_track *track)
{
    const char *method = ob_gltf_text(file, sampler, "interpolation", "LINEAR");
    uint32_t interpolation = find_word(method, interpolations, OB_COUNT_OF(interpolations));
    const ob_gltf_accessor *times = read_times(file, sampler);

    if (times == NULL || !ob_gltf_charge(file, times->count, sizeof(float))) {
        return false;
    }
    if (interpolation == OB_NONE) {
        return ob_gltf_fail(file, ob_gltf_member(file, sampler, "interpolation"),
                            "\"%.64s\" is not STEP, LINEAR or CUBICSPLINE.", method);
    }
    for (uint32_t i = 1; i < times->count; i++) {
        if (times->values[i] < times->values[i - 1]) {
            return ob_gltf_fail(file, times->json, "Key %u is earlier than the one before it.", i);
        }
    }
    track->interpolation = (ob_interpolation)interpolation;
    track->key_count = times->count;
    track->times = times->values;
    return true;
}

// Rounding, above all to integers, leaves rotations a little off their length.
static void normalize_rotations(float *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++, values += 4) {
        ob_quat turn = ob_quat_normalize((ob_quat){values[0], values[1], values[2], values[3]});

        memcpy(values, &turn, sizeof turn);
    }
}

// Takes every `step`th number from `output`, since the weights of a node's morphs are interleaved.
static void add_track(ob_gltf *file, const animation *clip, ob_track track, const float *output,
                      uint32_t step)
{
    uint64_t size = ob_track_size(&track);

    if (!ob_gltf_charge(file, 1, TRACK_COST + (size + track.key_count) * NUMBER_COST)) {
        return;
    }
    ob_buffer_truncate(clip->values, 0);

    float *values = ob_buffer_extend(clip->values, size * sizeof *values);
    if (values == NULL) {
        file->failed = !ob_fail_memory(file->error);
        return;
    }
    for (uint64_t i = 0; i < size; i++) {
        values[i] = output[i * step];
    }
    if (track.channel == OB_CHANNEL_ROTATION && track.interpolation != OB_CUBIC) {
        normalize_rotations(values, track.key_count);
    }
    track.values = values;
    ob_draft_track(&file->draft, &track);
}

static void add_tracks(ob_gltf *file, const animation *clip, const cJSON *sampler,
                       const ob_gltf_node *node, ob_channel channel)
{
    const cJSON *index = ob_gltf_need(file, sampler, "output");
    const ob_gltf_accessor *output = ob_gltf_read_finite(file, index, output_types[channel]);
    uint32_t first = channel == OB_CHANNEL_WEIGHT ? node->first_morph : node->drafted;
    uint32_t count = channel == OB_CHANNEL_WEIGHT ? node->morph_count : 1;
    ob_track track = {.channel = channel};

    if (output == NULL || !read_keys(file, sampler, &track) || track.key_count == 0) {
        return;
    }

    uint64_t needed = ob_track_size(&track) / output->width * count;
    if (count > 0 && output->count != needed) {
        ob_gltf_fail(file, index, "There are %u values, but %u keys need %llu.", output->count,
                     track.key_count, (unsigned long long)needed);
    }
    for (uint32_t i = 0; i < count && !file->failed; i++) {
        track.target = first + i;
        add_track(file, clip, track, output->values + i, count);
    }
}

static void add_channel(ob_gltf *file, const animation *clip, const cJSON *json)
{
    const cJSON *target = ob_gltf_need(file, json, "target");
    const char *path = ob_gltf_text(file, target, "path", "");
    uint32_t channel = find_word(path, paths, OB_COUNT_OF(paths));
    const ob_gltf_entry *sampler =
        ob_gltf_find(file, &clip->samplers, ob_gltf_need(file, json, "sampler"));
    const ob_gltf_entry *entry =
        ob_gltf_find(file, &file->nodes, ob_gltf_member(file, target, "node"));

    // Only an extension can give another path a meaning.
    if (channel == OB_NONE && ob_gltf_object(file, target, "extensions") == NULL) {
        ob_gltf_fail(file, ob_gltf_need(file, target, "path"),
                     "\"%.64s\" is not translation, rotation, scale or weights.", path);
        return;
    }
    if (sampler == NULL || entry == NULL || channel == OB_NONE) {
        const cJSON *pointer = ob_gltf_extension(file, target, "KHR_animation_pointer");

        ob_import_warn(file->import, "The clip \"%s\" animates \"%.128s\"%s, which is dropped.",
                       clip->name, ob_gltf_text(file, pointer, "pointer", path),
                       channel != OB_NONE ? " of no node" : "");
        return;
    }

    uint32_t index = ob_gltf_index(&file->nodes, entry);
    ob_gltf_node *node = &file->tree[index];
    if (node->animated[channel] == clip->number) {
        ob_import_warn(file->import,
                       "The clip \"%s\" animates the %s of node %u twice. The first is kept.",
                       clip->name, path, index);
    } else if (node->drafted != OB_NONE) {
        node->animated[channel] = clip->number;
        add_tracks(file, clip, sampler->json, node, (ob_channel)channel);
    }
}

// A clip runs from its first key to its last.
static void start_clip(ob_gltf *file, const animation *clip)
{
    float start = INFINITY;
    float end = -INFINITY;

    for (uint32_t i = 0; i < clip->samplers.count; i++) {
        const ob_gltf_accessor *times = read_times(file, clip->samplers.entries[i].json);

        if (times != NULL && times->count > 0) {
            start = ob_min(start, times->values[0]);
            end = ob_max(end, times->values[times->count - 1]);
        }
    }
    if (ob_gltf_charge(file, 1, CLIP_COST)) {
        ob_draft_clip(&file->draft, clip->name, start <= end ? start : 0, start <= end ? end : 0);
    }
}

bool ob_gltf_add_clips(ob_gltf *file)
{
    ob_buffer values = {0};

    for (uint32_t i = 0; i < file->animations.count && !file->failed; i++) {
        const cJSON *json = file->animations.entries[i].json;
        ob_gltf_table channels = ob_gltf_list(file, json, "channels");
        animation clip = {
            .name = ob_gltf_name(file, ob_gltf_member(file, json, "name"), "clip", i),
            .number = i + 1,
            .samplers = ob_gltf_list(file, json, "samplers"),
            .values = &values,
        };

        start_clip(file, &clip);
        for (uint32_t k = 0; k < channels.count && !file->failed; k++) {
            add_channel(file, &clip, channels.entries[k].json);
        }
    }
    ob_buffer_free(&values);
    return !file->failed;
}
