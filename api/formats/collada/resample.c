// A track is straight between its keys, but the file's curves and stacks of turns are not. So each
// of the file's key times gets a key (two, where the value jumps), and the piece between two keys
// is halved until it follows the file closely. A morph's weight is handled as a position's X.
#include "formats/collada/resample.h"

#include <stdlib.h>
#include <string.h>

#define SHIFT_TOLERANCE 5e-5f // of the model's size
#define TURN_TOLERANCE 7e-5f  // between quaternions, which is half the angle: 0.008 degrees
#define RATIO_TOLERANCE 5e-5f // of a scale, or a weight
#define ROUNDING 1e-6f        // of a position's own size

// About 130 degrees. Near a half turn, rounding would decide which way round is the short one.
#define WIDEST_TURN 0.9f

enum {
    DEPTH_LIMIT = 14,
    KEY_COST = 160 // in the draft and the model
};

typedef struct key {
    float time;
    ob_transform pose;
} key;

typedef struct resampling {
    ob_collada *dae;
    const ob_collada_channel *const *channels;
    size_t count;

    ob_collada_stack stack; // a copy of the node's, for the channels to write on
    bool exact;             // one matrix, whose keys are blended as a track's are
    float tolerance;        // for positions
    bool shears;

    ob_buffer times, keys;
} resampling;

static void drive(const ob_collada_channel *channel, double time, bool before, float *values)
{
    if (channel->curve.poses != NULL) {
        ob_transform pose = ob_collada_curve_pose(&channel->curve, time, before);
        ob_matrix matrix = ob_matrix_from(&pose);

        memcpy(values, matrix.m, sizeof matrix.m);
        return;
    }
    for (uint32_t i = 0; i < channel->width; i++) {
        values[channel->lane + i] =
            ob_collada_curve_value(&channel->curve, channel->from + i, time, before);
    }
}

static ob_transform evaluate(resampling *job, double time, bool before)
{
    const ob_collada_channel *last = job->channels[job->count - 1];
    ob_transform pose = OB_TRANSFORM_IDENTITY;

    if (job->exact) {
        return ob_collada_curve_pose(&last->curve, time, before);
    }
    job->dae->steps += 2 * (job->count + job->stack.count);
    if (last->node == NULL) {
        pose.position.x = ob_collada_curve_value(&last->curve, last->from, time, before);
        return pose;
    }
    for (size_t i = 0; i < job->count; i++) {
        drive(job->channels[i], time, before, job->stack.steps[job->channels[i]->target].values);
    }
    return ob_collada_stack_pose(&job->stack);
}

static float turn_between(ob_quat a, ob_quat b)
{
    ob_quat turn = ob_quat_mul(ob_quat_inverse(a), b);

    return ob_length((ob_vec3){turn.x, turn.y, turn.z});
}

static bool differ(const resampling *job, const ob_transform *a, const ob_transform *b)
{
    return ob_distance(a->position, b->position) >
               job->tolerance + ROUNDING * ob_length(a->position) ||
           turn_between(a->rotation, b->rotation) > TURN_TOLERANCE ||
           ob_distance(a->scale, b->scale) > RATIO_TOLERANCE * ob_max(ob_length(a->scale), 1e-2f);
}

// The outer probes are where an S-shaped piece strays most. Being irrational, they are not fooled
// by whole turns.
static bool follows(resampling *job, const key *from, const key *to)
{
    static const double probes[] = {0.5, 0.21132486540518713, 0.78867513459481287};

    if (turn_between(from->pose.rotation, to->pose.rotation) > WIDEST_TURN) {
        return false;
    }

    for (int i = 0; i < 3; i++) {
        double time = from->time + probes[i] * ((double)to->time - from->time);
        ob_transform truth = evaluate(job, time, false);
        ob_transform blend = ob_collada_blend(&from->pose, &to->pose, (float)probes[i]);

        if (differ(job, &truth, &blend)) {
            return false;
        }
    }
    return true;
}

static bool add_key(resampling *job, const key *added)
{
    if (!ob_collada_pose_finite(&added->pose)) {
        return ob_collada_fail(job->dae, job->channels[0]->element,
                               "at %g s the transform is too large.", added->time);
    }
    return ob_collada_charge(job->dae, 1, KEY_COST) &&
           ob_collada_append(job->dae, &job->keys, added, sizeof *added);
}

// Adds the keys after `from`, up to `to` itself.
static bool add_piece(resampling *job, const key *from, const key *to, int depth)
{
    key middle = {.time = from->time + (to->time - from->time) / 2};

    if (job->exact || depth == DEPTH_LIMIT || middle.time <= from->time ||
        middle.time >= to->time || follows(job, from, to)) {
        return add_key(job, to);
    }
    middle.pose = evaluate(job, middle.time, false);
    return add_piece(job, from, &middle, depth + 1) && add_piece(job, &middle, to, depth + 1);
}

static int compare_times(const void *left, const void *right)
{
    float a = *(const float *)left;
    float b = *(const float *)right;

    return (a > b) - (a < b);
}

// Those inside the clip, and its ends if there are keys beyond them.
static bool gather_times(resampling *job, float start, float end)
{
    for (size_t i = 0; i < job->count; i++) {
        const ob_collada_curve *curve = &job->channels[i]->curve;
        uint32_t first = ob_collada_curve_passed(curve, start, true);
        uint32_t last = ob_collada_curve_passed(curve, end, false);

        if ((first > 0 && !ob_collada_append(job->dae, &job->times, &start, sizeof start)) ||
            !ob_collada_append(job->dae, &job->times, curve->times + first,
                               (last - first) * sizeof(float)) ||
            (last < curve->count && !ob_collada_append(job->dae, &job->times, &end, sizeof end))) {
            return false;
        }
    }
    if (job->count > 1) {
        qsort(job->times.data, OB_BUFFER_COUNT(&job->times, float), sizeof(float), compare_times);
    }
    return true;
}

static bool same_pose(const ob_transform *a, const ob_transform *b)
{
    return ob_vec3_equal(a->position, b->position) && ob_quat_equal(a->rotation, b->rotation) &&
           ob_vec3_equal(a->scale, b->scale);
}

static bool make_keys(resampling *job)
{
    const float *times = OB_BUFFER_ITEMS(&job->times, float);
    key latest = {0};

    for (size_t i = 0; i < OB_BUFFER_COUNT(&job->times, float); i++) {
        if (i > 0 && times[i] == times[i - 1]) {
            continue;
        }

        key arriving = {times[i], evaluate(job, times[i], true)};
        key leaving = {times[i], evaluate(job, times[i], false)};
        if (!job->exact && !job->shears) {
            ob_matrix matrix = ob_collada_stack_matrix(&job->stack);

            job->shears = ob_collada_shears(&matrix);
        }
        if (!(i > 0 ? add_piece(job, &latest, &arriving, 0) : add_key(job, &arriving)) ||
            (!same_pose(&arriving.pose, &leaving.pose) && !add_key(job, &leaving))) {
            return false;
        }
        latest = leaving;
    }
    return true;
}

// `room` takes five numbers a key. A value that never changes needs only one key.
static ob_track make_track(const resampling *job, ob_channel channel, float *room)
{
    const key *keys = OB_BUFFER_ITEMS(&job->keys, key);
    uint32_t count = (uint32_t)OB_BUFFER_COUNT(&job->keys, key);
    uint32_t width = ob_channel_width(channel);
    float *values = room + count;
    bool changes = false;

    for (uint32_t i = 0; i < count; i++) {
        const ob_transform *pose = &keys[i].pose;
        const void *value = channel == OB_CHANNEL_ROTATION ? (const void *)&pose->rotation
                            : channel == OB_CHANNEL_SCALE  ? &pose->scale
                                                           : &pose->position;

        room[i] = keys[i].time;
        memcpy(values + i * width, value, width * sizeof(float));
        for (uint32_t k = 0; k < width; k++) {
            changes = changes || values[i * width + k] != values[k];
        }
    }
    return (ob_track){0, channel, OB_LINEAR, changes ? count : 1, room, values};
}

static bool add_tracks(resampling *job, const ob_collada_scene *scene, float *room)
{
    const ob_collada_channel *first = job->channels[0];

    if (first->node == NULL) {
        ob_track track = make_track(job, OB_CHANNEL_WEIGHT, room);

        track.target = first->target;
        ob_draft_track(&job->dae->draft, &track);
        return true;
    }
    for (ob_channel channel = OB_CHANNEL_POSITION; channel <= OB_CHANNEL_SCALE; channel++) {
        ob_track track = make_track(job, channel, room);
        uint32_t last = ((const ob_collada_node *)first->node->memo)->last_place;

        for (uint32_t i = last; i != OB_NONE; i = ob_collada_place_at(scene, i)->previous) {
            if (!ob_collada_charge(job->dae, i == last ? 1 : track.key_count, KEY_COST)) {
                return false;
            }
            track.target = ob_collada_place_at(scene, i)->drafted;
            ob_draft_track(&job->dae->draft, &track);
        }
    }
    return true;
}

// A position is in its parent's space, where the model may have another size.
static float shift_tolerance(const ob_collada *dae, const ob_collada_scene *scene,
                             const ob_collada_node *node)
{
    uint32_t parent = ob_collada_place_at(scene, node->last_place)->parent;
    ob_vec3 scale = {1, 1, 1};

    if (parent != OB_NONE) {
        scale = ob_vec3_abs(ob_matrix_decompose(&ob_collada_place_at(scene, parent)->world).scale);
    }

    float size = ob_distance(dae->lower, dae->upper) / ob_max(scale.x, ob_max(scale.y, scale.z));
    return SHIFT_TOLERANCE * (size > 0 && isfinite(size) ? size : 1);
}

static bool prepare(resampling *job, const ob_collada_scene *scene)
{
    const ob_collada_channel *last = job->channels[job->count - 1];

    if (last->node == NULL) {
        job->tolerance = RATIO_TOLERANCE;
        return true;
    }

    const ob_collada_node *node = last->node->memo;
    job->tolerance = shift_tolerance(job->dae, scene, node);
    job->exact = node->stack.count == 1 && last->curve.poses != NULL;
    for (size_t i = 0; i < job->count; i++) {
        job->shears = job->shears || job->channels[i]->curve.shears;
    }
    job->stack.count = node->stack.count;
    job->stack.steps = OB_COLLADA_NEW(job->dae, ob_collada_step, node->stack.count);
    if (job->stack.steps != NULL) {
        memcpy(job->stack.steps, node->stack.steps, node->stack.count * sizeof(ob_collada_step));
    }
    return job->stack.steps != NULL;
}

bool ob_collada_resample(ob_collada *dae, const ob_collada_scene *scene,
                         const ob_collada_channel *const *channels, size_t count, float start,
                         float end)
{
    resampling job = {.dae = dae, .channels = channels, .count = count};
    bool ok = prepare(&job, scene) && gather_times(&job, start, end) && make_keys(&job);

    if (ok) {
        float *room =
            ob_buffer_extend(&job.times, OB_BUFFER_COUNT(&job.keys, key) * 5 * sizeof *room);

        ok = room != NULL ? add_tracks(&job, scene, room) : ob_fail_memory(dae->error);
    }
    if (job.shears) {
        ob_collada_warn(dae, channels[0]->node, "the shear of \"%.128s\" was dropped.",
                        ob_collada_name(channels[0]->node, "node"));
    }
    ob_buffer_free(&job.times);
    ob_buffer_free(&job.keys);
    return ok;
}
