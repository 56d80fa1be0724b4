#include "formats/collada/clips.h"

#include "formats/collada/resample.h"

#include <stdlib.h>
#include <string.h>

enum {
    CLIP_COST = 512
};

typedef struct clipping {
    ob_collada *dae;
    const ob_collada_scene *scene;
    const ob_collada_channel *channels;
    size_t count;

    uint32_t *users; // for each channel, the latest clip that has it, from 1
    uint32_t clip;
    const ob_collada_channel **chosen; // for that clip
    size_t chosen_count;
    bool warned; // of two channels for one value
} clipping;

// The channels under an element are a run, since they are in the order of the file.
static void choose_under(clipping *job, const ob_xml *element)
{
    size_t low = 0;

    for (size_t high = job->count; low < high;) {
        size_t middle = low + (high - low) / 2;

        if (job->channels[middle].element->index < element->index) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    for (size_t i = low;
         i < job->count && job->channels[i].element->index <= element->index + element->descendants;
         i++) {
        if (job->users[i] != job->clip) {
            job->users[i] = job->clip;
            job->chosen[job->chosen_count++] = &job->channels[i];
        }
        job->dae->steps++;
    }
}

// Nodes come first, and then morphs.
static uint64_t owner_of(const ob_collada_channel *channel)
{
    return channel->node != NULL ? channel->node->index : (UINT64_C(1) << 32) + channel->target;
}

static int compare_owners(const void *left, const void *right)
{
    const ob_collada_channel *a = *(const ob_collada_channel *const *)left;
    const ob_collada_channel *b = *(const ob_collada_channel *const *)right;

    if (owner_of(a) != owner_of(b)) {
        return owner_of(a) < owner_of(b) ? -1 : 1;
    }
    return (a > b) - (a < b);
}

// Blender writes all of an armature's actions this way, with no clips to tell them apart.
static void warn_of_rivals(clipping *job, const ob_collada_channel *const *channels, size_t count)
{
    for (size_t i = 1; i < count && !job->warned; i++) {
        for (size_t k = 0; k < i && k < 64 && !job->warned; k++) {
            const ob_collada_channel *a = channels[k];
            const ob_collada_channel *b = channels[i];

            if (a->target == b->target && a->lane == b->lane && a->width == b->width) {
                ob_collada_warn(
                    job->dae, a->element,
                    "\"%.128s\" has another channel in the same clip. Here and wherever "
                    "else that is so, only the last is played.",
                    ob_xml_attribute(a->element, "target"));
                job->warned = true;
            }
        }
    }
}

// An end that is missing is that of the keys. So is one of 0, which exporters write for none.
static bool find_span(clipping *job, const ob_xml *element, float *start, float *end)
{
    float first = INFINITY;
    float last = -INFINITY;

    for (size_t i = 0; i < job->chosen_count; i++) {
        const ob_collada_curve *curve = &job->chosen[i]->curve;

        first = ob_min(first, curve->times[0]);
        last = ob_max(last, curve->times[curve->count - 1]);
    }
    *start = element != NULL ? 0 : first;
    *end = NAN;
    if (!ob_collada_number(job->dae, element, "start", start) ||
        !ob_collada_number(job->dae, element, "end", end)) {
        return false;
    }
    if (isnan(*end) || (*end == 0 && *start == 0)) {
        *end = ob_max(last, *start);
    }
    return *end >= *start ||
           ob_collada_fail(job->dae, element, "it ends at %g s, before it starts at %g s.", *end,
                           *start);
}

// Of the chosen channels. `element` may be NULL.
static bool add_clip(clipping *job, const ob_xml *element)
{
    const ob_collada_channel **chosen = job->chosen;
    float start;
    float end;

    if (!ob_collada_charge(job->dae, 1, CLIP_COST) || !find_span(job, element, &start, &end)) {
        return false;
    }
    ob_draft_clip(&job->dae->draft, ob_collada_name(element, "default"), start, end);
    qsort(chosen, job->chosen_count, sizeof *chosen, compare_owners);
    for (size_t first = 0, next = 0; first < job->chosen_count; first = next) {
        while (next < job->chosen_count && owner_of(chosen[next]) == owner_of(chosen[first])) {
            next++;
        }
        warn_of_rivals(job, chosen + first, next - first);
        if (!ob_collada_resample(job->dae, job->scene, chosen + first, next - first, start, end)) {
            return false;
        }
    }
    return true;
}

static bool read_clip(clipping *job, const ob_xml *element)
{
    job->clip++;
    job->chosen_count = 0;
    OB_XML_EACH(instance, element, "instance_animation") {
        const char *url = ob_xml_attribute(instance, "url");
        const ob_xml *animation = ob_collada_find(job->dae, NULL, url, "animation");

        if (animation != NULL) {
            choose_under(job, animation);
        } else {
            ob_collada_warn(job->dae, instance, "the file has no animation \"%.128s\".", url);
        }
        if (!ob_collada_charge(job->dae, 0, 0)) {
            return false;
        }
    }

    // One that lists nothing is only a span of time.
    if (ob_xml_child(element, "instance_animation") == NULL) {
        choose_under(job, job->dae->root);
    }
    return add_clip(job, element);
}

static bool repeats(const char *behavior)
{
    return *behavior != '\0' && strcmp(behavior, "CONSTANT") != 0 &&
           strcmp(behavior, "UNDEFINED") != 0;
}

// As COLLADA 1.5 and Maya write it.
static bool goes_beyond_keys(const ob_xml *element)
{
    if (ob_xml_is(element, "pre_infinity") || ob_xml_is(element, "post_infinity")) {
        return repeats(element->text);
    }
    return ob_xml_is(element, "sampler") && (repeats(ob_xml_attribute(element, "pre_behavior")) ||
                                             repeats(ob_xml_attribute(element, "post_behavior")));
}

bool ob_collada_clips_draft(ob_collada *dae, const ob_collada_scene *scene,
                            const ob_buffer *channels)
{
    clipping job = {
        .dae = dae,
        .scene = scene,
        .channels = OB_BUFFER_ITEMS(channels, ob_collada_channel),
        .count = OB_BUFFER_COUNT(channels, ob_collada_channel),
    };
    bool cycles = false;

    if (job.count == 0) {
        return true;
    }
    job.users = OB_COLLADA_NEW(dae, uint32_t, job.count);
    job.chosen =
        job.users != NULL ? OB_COLLADA_NEW(dae, const ob_collada_channel *, job.count) : NULL;
    if (job.chosen == NULL) {
        return false;
    }
    for (const ob_xml *element = dae->root->child; element != NULL; element = element->following) {
        if (ob_xml_is(element, "animation_clip") && !read_clip(&job, element)) {
            return false;
        }
        if (!cycles && goes_beyond_keys(element)) {
            ob_collada_warn(dae, element, "curves hold still beyond their keys, and do not go on.");
            cycles = true;
        }
    }
    if (job.clip == 0) {
        job.clip++;
        choose_under(&job, dae->root);
        return add_clip(&job, NULL);
    }
    for (size_t i = 0; i < job.count; i++) {
        if (job.users[i] == 0) {
            ob_collada_warn(dae, job.channels[i].element,
                            "the animation of \"%.128s\" was dropped, as is any that no clip has.",
                            ob_xml_attribute(job.channels[i].element, "target"));
            break;
        }
    }
    return true;
}
