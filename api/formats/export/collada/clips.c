// One animation for each joint or morph that a clip moves, and the clips that list them.
#include "formats/export/collada/document.h"
#include "formats/export/collada/samples.h"

#include <stdio.h>

// A joint's tracks, by their channel; or a morph's, as the first.
typedef struct target {
    const ob_track *tracks[3];
} target;

typedef struct animator {
    const ob_dae *file;
    uint32_t joint_count;
    target *targets; // the joints, then the morphs
    ob_buffer times;
    ob_buffer clips; // the elements of their library
    uint32_t count;  // of animations
} animator;

static const ob_dae_layout seconds = {"float_array", 1, OB_DAE_PARAM("TIME", "float")};
static const ob_dae_layout weights = {"float_array", 1, OB_DAE_PARAM("MORPH_WEIGHT", "float")};
static const ob_dae_layout matrices = {"float_array", 16, OB_DAE_PARAM("TRANSFORM", "float4x4")};
static const ob_dae_layout words = {"Name_array", 1, OB_DAE_PARAM("INTERPOLATION", "name")};

// `rest` is NULL for a morph.
static void write_value(ob_buffer *out, const target *moved, const ob_transform *rest, float time)
{
    if (rest == NULL) {
        ob_dae_floats(out, ob_track_after(moved->tracks[0], time).value, 1);
        return;
    }

    ob_transform pose = *rest;
    for (ob_channel channel = 0; channel <= OB_CHANNEL_SCALE; channel++) {
        if (moved->tracks[channel] == NULL) {
            continue;
        }

        ob_limit at = ob_track_after(moved->tracks[channel], time);
        ob_vec3 vector = {at.value[0], at.value[1], at.value[2]};
        if (channel == OB_CHANNEL_ROTATION) {
            pose.rotation = ob_quat_normalize((ob_quat){vector.x, vector.y, vector.z, at.value[3]});
        } else {
            *(channel == OB_CHANNEL_POSITION ? &pose.position : &pose.scale) = vector;
        }
    }
    ob_dae_transform(out, pose);
}

static void write_sources(const animator *self, const target *moved, const ob_transform *rest)
{
    const ob_dae_layout *layout = rest != NULL ? &matrices : &weights;
    const float *times = OB_BUFFER_ITEMS(&self->times, float);
    size_t count = OB_BUFFER_COUNT(&self->times, float);
    ob_buffer *out = self->file->out;
    char id[48];

    snprintf(id, sizeof id, "motion-%u-times", self->count);
    ob_dae_open_source(out, id, &seconds, count);
    ob_dae_floats(out, times, count);
    ob_dae_close_source(out, id, &seconds, count);

    snprintf(id, sizeof id, "motion-%u-values", self->count);
    ob_dae_open_source(out, id, layout, count);
    for (size_t i = 0; i < count; i++) {
        write_value(out, moved, rest, times[i]);
    }
    ob_dae_close_source(out, id, layout, count);

    snprintf(id, sizeof id, "motion-%u-kinds", self->count);
    ob_dae_open_source(out, id, &words, count);
    for (size_t i = 0; i < count; i++) {
        ob_buffer_text(out, "LINEAR ");
    }
    ob_dae_close_source(out, id, &words, count);
}

static bool add_animation(animator *self, const ob_clip *clip, const target *moved,
                          const ob_transform *rest, const char *address, ob_error *error)
{
    ob_buffer *out = self->file->out;
    uint32_t id = self->count;

    if (!ob_sample_times(clip, moved->tracks, 3, &self->times)) {
        return ob_fail_memory(error);
    }
    if (!ob_dae_has_room(self->file, self->times.size * (rest != NULL ? 32 : 4), error)) {
        return false;
    }

    ob_buffer_format(out, "<animation id=\"motion-%u\">\n", id);
    write_sources(self, moved, rest);
    ob_buffer_format(out,
                     "<sampler id=\"motion-%u-sampler\">\n"
                     "<input semantic=\"INPUT\" source=\"#motion-%u-times\"/>\n"
                     "<input semantic=\"OUTPUT\" source=\"#motion-%u-values\"/>\n"
                     "<input semantic=\"INTERPOLATION\" source=\"#motion-%u-kinds\"/>\n"
                     "</sampler>\n"
                     "<channel source=\"#motion-%u-sampler\" target=\"%s\"/>\n"
                     "</animation>\n",
                     id, id, id, id, id, address);
    ob_buffer_format(&self->clips, "<instance_animation url=\"#motion-%u\"/>\n", id);
    self->count++;
    return true;
}

// three.js fails on an address without a slash, so a weight is named by way of its controller.
static bool add_target(animator *self, const ob_clip *clip, uint32_t index, ob_error *error)
{
    const ob_model *model = self->file->model;
    target moved = self->targets[index];
    char address[48];

    self->targets[index] = (target){0};
    if (moved.tracks[0] == NULL && moved.tracks[1] == NULL && moved.tracks[2] == NULL) {
        return true;
    }
    if (index < self->joint_count) {
        snprintf(address, sizeof address, "joint-%u/transform", index);
        return add_animation(self, clip, &moved, &model->rig->joints[index].rest, address, error);
    }
    snprintf(address, sizeof address, "the-morph/morph-weights(%u)", index - self->joint_count);
    return model->points.count == 0 || add_animation(self, clip, &moved, NULL, address, error);
}

static uint32_t index_of(const animator *self, const ob_track *track)
{
    return track->target + (track->channel == OB_CHANNEL_WEIGHT ? self->joint_count : 0);
}

static void open_clip(ob_buffer *out, const ob_clip *clip, uint32_t index)
{
    ob_buffer_text(out, "<animation_clip id=\"");
    ob_dae_label(out, clip->name, "clip", index);
    ob_buffer_text(out, "\"");
    ob_dae_name(out, clip->name);
    ob_buffer_text(out, " start=\"");
    ob_dae_floats(out, &clip->start, 1);
    ob_dae_end(out, "\" end=\"");
    ob_dae_floats(out, &clip->end, 1);
    ob_dae_end(out, "\">\n");
}

static bool add_clip(animator *self, uint32_t index, ob_error *error)
{
    const ob_clip *clip = &self->file->model->clips[index];
    uint32_t first = self->count;
    bool ok = true;

    for (uint32_t i = 0; i < clip->track_count; i++) {
        const ob_track *track = &clip->tracks[i];
        ob_channel slot = track->channel == OB_CHANNEL_WEIGHT ? 0 : track->channel;

        self->targets[index_of(self, track)].tracks[slot] = track;
    }

    open_clip(&self->clips, clip, index);
    for (uint32_t i = 0; ok && i < clip->track_count; i++) {
        ok = add_target(self, clip, index_of(self, &clip->tracks[i]), error);
    }
    // A clip must list an animation, and that must move something.
    if (ok && self->count == first) {
        ok = add_animation(self, clip, &(target){0}, &OB_TRANSFORM_IDENTITY, "idle-node/transform",
                           error);
    }
    ob_buffer_text(&self->clips, "</animation_clip>\n");
    return ok;
}

bool ob_dae_add_clips(const ob_dae *file, ob_error *error)
{
    const ob_model *model = file->model;
    animator self = {.file = file, .joint_count = model->rig != NULL ? model->rig->joint_count : 0};

    if (model->clip_count == 0) {
        return true;
    }
    self.targets = OB_ARENA_NEW(file->scratch, target, self.joint_count + model->morph_count);

    bool ok = self.targets != NULL || ob_fail_memory(error);

    ob_buffer_text(file->out, "<library_animations>\n");
    for (uint32_t i = 0; ok && i < model->clip_count; i++) {
        ok = add_clip(&self, i, error);
    }
    ob_buffer_text(file->out, "</library_animations>\n<library_animation_clips>\n");
    ob_buffer_append(file->out, self.clips.data, self.clips.size);
    ob_buffer_text(file->out, "</library_animation_clips>\n");

    ok = ok && (!self.clips.failed || ob_fail_memory(error));
    ob_buffer_free(&self.times);
    ob_buffer_free(&self.clips);
    return ok;
}
