// A target is an id, then sids after slashes, then perhaps a member: "hip/rotateX.ANGLE",
// "hip/transform(0)(3)" or "face-weights(2)". Ids and sids hold dots and brackets too, whatever the
// standard says, so a target is first tried whole.
#include "formats/collada/channel.h"

#include "base/text.h"
#include "formats/collada/morph.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TARGET_SIZE = 1024
};

typedef struct member {
    uint32_t lane; // OB_NONE for the whole
    bool by_row_and_column;
} member;

// Passes "(12)".
static bool read_subscript(const char **text, uint32_t *index)
{
    size_t digits = **text == '(' ? strspn(*text + 1, "0123456789") : 0;

    if (digits == 0 || digits > 8 || (*text)[digits + 1] != ')') {
        return false;
    }
    *index = (uint32_t)strtoul(*text + 1, NULL, 10);
    *text += digits + 2;
    return true;
}

static bool read_member(const char *text, bool skew, member *found)
{
    static const char *const names[] = {".X", ".Y", ".Z", ".ANGLE"};
    uint32_t column;

    *found = (member){OB_NONE, false};
    for (uint32_t i = 0; i < OB_COUNT_OF(names); i++) {
        if (strcmp(text, names[i]) == 0) {
            found->lane = skew ? (i + 1) % 4 : i;
            return true;
        }
    }
    if (read_subscript(&text, &found->lane) && read_subscript(&text, &column)) {
        *found = (member){4 * found->lane + column, true};
        return *text == '\0' && column < 4;
    }
    return *text == '\0';
}

// The step whose sid starts `text`, where a member follows; or OB_NONE.
static uint32_t find_step(ob_collada *dae, const ob_collada_stack *stack, const char *text,
                          member *found)
{
    for (uint32_t i = 0; i < stack->count; i++) {
        const ob_collada_step *step = &stack->steps[i];
        size_t size = strlen(step->sid);

        dae->steps += 1 + size / 8;
        if (size > 0 && strncmp(text, step->sid, size) == 0 &&
            read_member(text + size, step->kind == OB_COLLADA_SKEW, found) &&
            (found->lane == OB_NONE || found->lane < step->width) &&
            (!found->by_row_and_column || step->kind == OB_COLLADA_MATRIX)) {
            return i;
        }
    }
    return OB_NONE;
}

// The node of the scene that an id and any sids lead to, or NULL. `path` is cut up.
static const ob_xml *find_node(ob_collada *dae, const ob_collada_scene *scene, char *path)
{
    const ob_xml *node = ob_collada_find(dae, NULL, path, "node");
    char *rest = strchr(path, '/');

    if (node == NULL && rest != NULL) {
        *rest = '\0';
        node = ob_collada_find(dae, NULL, path, "node");

        // The path may also start at the <visual_scene>.
        const char *last = strrchr(rest + 1, '/');
        const char *sid = (last != NULL ? last : rest) + 1;
        const ob_collada_node *top = node != NULL ? node->memo : NULL;
        uint32_t place =
            top != NULL ? ob_collada_scene_under(dae, scene, OB_COLLADA_SID, sid, top->last_place)
                        : ob_names_find(&scene->keys[OB_COLLADA_SID], sid);

        return place != OB_NONE ? ob_collada_place_at(scene, place)->element : NULL;
    }
    return node != NULL && node->memo != NULL ? node : NULL;
}

static bool read_curve(ob_collada *dae, ob_xml *element, uint32_t width, ob_collada_curve *curve)
{
    const ob_xml *sampler = ob_collada_follow(dae, element, "source", "sampler");

    // A <channel> that found its target is its own memo.
    element->memo = element;
    return sampler != NULL && ob_collada_curve_read(dae, sampler, width, curve);
}

static bool fail_width(ob_collada *dae, const ob_xml *element, uint32_t wanted, uint32_t given)
{
    return ob_collada_fail(dae, element,
                           "\"%.128s\" takes %u numbers a key, but its sampler has %u.",
                           ob_xml_attribute(element, "target"), wanted, given);
}

static bool add_node_channel(ob_collada *dae, const ob_collada_scene *scene, ob_xml *element,
                             ob_buffer *channels)
{
    ob_collada_channel channel = {.element = element};
    char path[TARGET_SIZE];
    member part;

    snprintf(path, sizeof path, "%s", ob_xml_attribute(element, "target"));

    char *slash = strrchr(path, '/');
    if (slash == NULL) {
        return true;
    }
    *slash = '\0';
    channel.node = find_node(dae, scene, path);

    ob_collada_node *node = channel.node != NULL ? channel.node->memo : NULL;
    channel.target = node != NULL ? find_step(dae, &node->stack, slash + 1, &part) : OB_NONE;
    if (channel.target == OB_NONE) {
        return ob_collada_charge(dae, 0, 0);
    }

    const ob_collada_step *step = &node->stack.steps[channel.target];
    channel.width = part.lane == OB_NONE ? step->width : 1;
    channel.lane = part.lane == OB_NONE ? 0 : part.lane;
    channel.by_row_and_column = part.by_row_and_column;
    if (!read_curve(dae, element, channel.width, &channel.curve)) {
        return false;
    }
    if (channel.curve.count == 0) {
        return true;
    }
    if (step->kind == OB_COLLADA_ROTATE && channel.width == 4 && channel.curve.width == 1) {
        channel.lane = 3;
        channel.width = 1;
    }
    if (channel.curve.width != channel.width) {
        return fail_width(dae, element, channel.width, channel.curve.width);
    }
    node->animated = true;
    return (channel.width != 16 || ob_collada_curve_decompose(dae, &channel.curve)) &&
           ob_collada_append(dae, channels, &channel, sizeof channel);
}

static uint32_t transpose(uint32_t lane)
{
    return lane % 4 * 4 + lane / 4;
}

// How ill a channel fits a lane of its matrix: the last row never changes, and the other numbers
// tend to start as they rest.
static double misfit(const ob_collada_channel *channel, uint32_t lane)
{
    const ob_collada_node *node = channel->node->memo;

    for (uint32_t i = 0; lane >= 12 && lane < 15 && i < channel->curve.count; i++) {
        if (fabsf(channel->curve.values[i]) > 1e-5f) {
            return 1e15;
        }
    }
    return fabsf(channel->curve.values[0] - node->stack.steps[channel->target].values[lane]);
}

// The standard has (row)(column), but exporters for 3ds Max write (column)(row).
static void settle_subscripts(const ob_buffer *channels)
{
    ob_collada_channel *all = OB_BUFFER_ITEMS(channels, ob_collada_channel);
    size_t count = OB_BUFFER_COUNT(channels, ob_collada_channel);
    double straight = 0;
    double crossed = 0;

    for (size_t i = 0; i < count; i++) {
        if (all[i].by_row_and_column) {
            straight += misfit(&all[i], all[i].lane);
            crossed += misfit(&all[i], transpose(all[i].lane));
        }
    }

    bool transposed = straight > 1e-3 + 100 * crossed;
    for (size_t i = 0; transposed && i < count; i++) {
        if (all[i].by_row_and_column) {
            all[i].lane = transpose(all[i].lane);
        }
    }
}

bool ob_collada_node_channels(ob_collada *dae, const ob_collada_scene *scene, ob_buffer *channels)
{
    for (ob_xml *element = dae->root; element != NULL; element = element->following) {
        if (ob_xml_is(element, "channel") && !add_node_channel(dae, scene, element, channels)) {
            return false;
        }
    }
    settle_subscripts(channels);
    return true;
}

// The weights are named by their <source> or their array, or by way of their <controller>.
static const ob_collada_morph *find_morph(ob_collada *dae, char *path)
{
    const ob_xml *source = ob_collada_find(dae, NULL, path, "source");
    const ob_xml *array = ob_collada_find(dae, NULL, path, "float_array");

    source = source == NULL && array != NULL ? array->parent : source;
    if (source != NULL && ob_xml_is(source, "source")) {
        return source->memo;
    }
    path[strcspn(path, "/")] = '\0';

    const ob_xml *morph = ob_xml_child(ob_collada_find(dae, NULL, path, "controller"), "morph");
    return morph != NULL ? morph->memo : NULL;
}

static bool add_morph_channel(ob_collada *dae, ob_xml *element, ob_buffer *channels)
{
    ob_collada_channel channel = {.element = element, .width = 1};
    char path[TARGET_SIZE];
    member part = {OB_NONE, false};

    snprintf(path, sizeof path, "%s", ob_xml_attribute(element, "target"));

    char *bracket = strrchr(path, '(');
    if (bracket != NULL && read_member(bracket, false, &part)) {
        *bracket = '\0';
    }

    const ob_collada_morph *morph = find_morph(dae, path);
    if (morph == NULL || (part.lane != OB_NONE && part.lane >= morph->count)) {
        return ob_collada_charge(dae, 0, 0);
    }

    uint32_t width = part.lane == OB_NONE ? morph->count : 1;
    uint32_t first = part.lane == OB_NONE ? 0 : part.lane;
    if (!read_curve(dae, element, width, &channel.curve)) {
        return false;
    }
    if (channel.curve.count > 0 && channel.curve.width != width) {
        return fail_width(dae, element, width, channel.curve.width);
    }
    for (; morph != NULL && channel.curve.count > 0; morph = morph->next) {
        for (channel.from = 0; channel.from < width && first + channel.from < morph->count;
             channel.from++) {
            channel.target = morph->first + first + channel.from;
            if (!ob_collada_append(dae, channels, &channel, sizeof channel)) {
                return false;
            }
        }
    }
    return true;
}

static int compare_order(const void *left, const void *right)
{
    const ob_collada_channel *a = left;
    const ob_collada_channel *b = right;

    if (a->element != b->element) {
        return a->element->index < b->element->index ? -1 : 1;
    }
    return (a->target > b->target) - (a->target < b->target);
}

bool ob_collada_morph_channels(ob_collada *dae, ob_buffer *channels)
{
    enum {
        NAMED_LIMIT = 8
    };
    uint32_t lost = 0;

    for (ob_xml *element = dae->root; element != NULL; element = element->following) {
        if (!ob_xml_is(element, "channel") || element->memo != NULL) {
            continue;
        }
        if (!add_morph_channel(dae, element, channels)) {
            return false;
        }
        if (element->memo == NULL && lost++ < NAMED_LIMIT) {
            ob_collada_warn(
                dae, element,
                "the animation of \"%.128s\" was dropped: the scene has no such transform "
                "or morph weight.",
                ob_xml_attribute(element, "target"));
        }
    }
    if (lost > NAMED_LIMIT) {
        ob_import_warn(dae->import, "%u more channels were dropped likewise.", lost - NAMED_LIMIT);
    }
    if (channels->size > 0) {
        qsort(channels->data, OB_BUFFER_COUNT(channels, ob_collada_channel),
              sizeof(ob_collada_channel), compare_order);
    }
    return true;
}
