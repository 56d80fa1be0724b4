#include "formats/collada/scene.h"

#include <string.h>

enum {
    PLACE_LIMIT = 500000,
    PLACE_COST = 512 // in the draft and the maps of keys
};

// A node that is being written out. The walk keeps its own stack, since the file sets the depth.
typedef struct frame {
    uint32_t place;
    ob_xml *next; // the child to look at
} frame;

static ob_collada_node *read_node(ob_collada *dae, ob_xml *element)
{
    if (element->memo != NULL) {
        return element->memo;
    }

    ob_collada_node *node = OB_COLLADA_NEW(dae, ob_collada_node, 1);
    if (node == NULL || !ob_collada_stack_read(dae, element, &node->stack)) {
        return NULL;
    }
    node->rest = ob_collada_stack_pose(&node->stack);
    node->matrix = ob_collada_stack_matrix(&node->stack);
    node->last_place = OB_NONE;
    if (!ob_collada_pose_finite(&node->rest)) {
        ob_collada_error(dae, element, "its transform is too large.");
        return NULL;
    }
    element->memo = node;
    return node;
}

// `from` is the node itself, or the <instance_node> that leads to it.
static bool enter(ob_collada *dae, ob_collada_scene *scene, ob_buffer *frames, const ob_xml *from,
                  ob_xml *element, uint32_t parent)
{
    ob_collada_node *node = read_node(dae, element);
    frame entered = {ob_collada_place_count(scene), element->child};

    if (node == NULL) {
        return false;
    }
    if (node->open) {
        return ob_collada_fail(dae, from, "the node \"%.128s\" contains itself.",
                               ob_collada_name(element, ""));
    }
    if (entered.place == PLACE_LIMIT) {
        return ob_collada_fail(
            dae, from, "the scene has more than %d nodes, counting each instance.", PLACE_LIMIT);
    }

    ob_collada_place place = {
        .element = element,
        .parent = parent,
        .previous = node->last_place,
        .world = parent != OB_NONE
                     ? ob_matrix_mul(&ob_collada_place_at(scene, parent)->world, &node->matrix)
                     : node->matrix,
    };
    node->open = true;
    node->last_place = entered.place;
    for (const char **text = element->attributes; *text != NULL; text++) {
        dae->steps += strlen(*text);
    }
    return ob_collada_charge(dae, 1, PLACE_COST) &&
           ob_collada_append(dae, &scene->places, &place, sizeof place) &&
           ob_collada_append(dae, frames, &entered, sizeof entered);
}

static bool advance(ob_collada *dae, ob_collada_scene *scene, ob_buffer *frames)
{
    frame *top = OB_BUFFER_ITEMS(frames, frame) + OB_BUFFER_COUNT(frames, frame) - 1;
    ob_xml *child = top->next;

    if (child == NULL) {
        if (top->place != OB_NONE) {
            ob_collada_place *place = ob_collada_place_at(scene, top->place);

            place->end = ob_collada_place_count(scene);
            ((ob_collada_node *)place->element->memo)->open = false;
        }
        ob_buffer_truncate(frames, frames->size - sizeof *top);
        return true;
    }

    ob_xml *node = ob_xml_is(child, "node") ? child : NULL;
    top->next = child->sibling;
    dae->steps += 8;
    if (ob_xml_is(child, "instance_node") && !ob_collada_instance(dae, child, "node", &node)) {
        return false;
    }
    return node == NULL || enter(dae, scene, frames, child, node, top->place);
}

static bool index_keys(ob_collada *dae, ob_collada_scene *scene, ob_collada_key key)
{
    static const char *const attributes[] = {"sid", "id", "name"};
    ob_names *names = &scene->keys[key];

    if (!ob_names_init(names, dae->arena, ob_collada_place_count(scene))) {
        return ob_fail_memory(dae->error);
    }

    // Each list is the first place, and then the others from the last.
    for (uint32_t i = 0; i < ob_collada_place_count(scene); i++) {
        ob_collada_place *place = ob_collada_place_at(scene, i);
        const char *name = ob_xml_attribute(place->element, attributes[key]);

        place->alike[key] = OB_NONE;
        if (*name != '\0' && !ob_names_add(names, name, i)) {
            ob_collada_place *first = ob_collada_place_at(scene, ob_names_find(names, name));

            place->alike[key] = first->alike[key];
            first->alike[key] = i;
        }
    }
    return true;
}

bool ob_collada_scene_read(ob_collada *dae, ob_collada_scene *scene)
{
    ob_xml *instance = ob_xml_child(ob_xml_child(dae->root, "scene"), "instance_visual_scene");
    ob_xml *chosen =
        ob_collada_find(dae, instance, ob_xml_attribute(instance, "url"), "visual_scene");

    chosen = chosen != NULL ? chosen : ob_xml_descendant(dae->root, "visual_scene");

    ob_buffer frames = {0};
    frame top = {OB_NONE, chosen != NULL ? chosen->child : NULL};
    bool ok = ob_collada_append(dae, &frames, &top, sizeof top);

    while (ok && frames.size > 0) {
        ok = advance(dae, scene, &frames);
    }
    ob_buffer_free(&frames);
    return ok && ob_collada_charge(dae, 0, 0) && index_keys(dae, scene, OB_COLLADA_SID) &&
           index_keys(dae, scene, OB_COLLADA_ID) && index_keys(dae, scene, OB_COLLADA_NAME);
}

// A still node keeps its shear, by becoming two. A joint has nowhere to keep it.
static uint32_t draft_node(ob_collada *dae, const ob_xml *element, uint32_t parent)
{
    const ob_collada_node *node = element->memo;
    const char *name = ob_collada_name(element, "node");
    bool is_joint = ob_xml_has(element, "type", "JOINT");
    ob_transform rest = node->rest;

    if (ob_collada_shears(&node->matrix) && (is_joint || node->animated)) {
        ob_collada_warn(dae, element, "the shear of \"%.128s\" was dropped.", name);
    } else if (ob_collada_shears(&node->matrix)) {
        ob_transform inner = OB_TRANSFORM_IDENTITY;
        ob_transform outer = ob_collada_unshear(&node->matrix, &inner.rotation);

        if (ob_collada_pose_finite(&outer) && ob_collada_pose_finite(&inner)) {
            parent = ob_draft_node(&dae->draft, "shear", parent, &outer, false);
            rest = inner;
        }
    }
    return ob_draft_node(&dae->draft, name, parent, &rest, is_joint);
}

void ob_collada_scene_draft(ob_collada *dae, const ob_collada_scene *scene)
{
    for (uint32_t i = 0; i < ob_collada_place_count(scene); i++) {
        ob_collada_place *place = ob_collada_place_at(scene, i);
        uint32_t parent =
            place->parent != OB_NONE ? ob_collada_place_at(scene, place->parent)->drafted : OB_NONE;

        place->drafted = draft_node(dae, place->element, parent);
    }
}

uint32_t ob_collada_scene_under(ob_collada *dae, const ob_collada_scene *scene, ob_collada_key key,
                                const char *name, uint32_t within)
{
    uint32_t end = ob_collada_place_at(scene, within)->end;
    uint32_t found = OB_NONE;

    for (uint32_t i = ob_names_find(&scene->keys[key], name); i != OB_NONE;
         i = ob_collada_place_at(scene, i)->alike[key]) {
        found = i >= within && i < end && i < found ? i : found;
        dae->steps++;
    }
    return found;
}

uint32_t ob_collada_scene_nearest(ob_collada *dae, const ob_collada_scene *scene,
                                  ob_collada_key key, const char *name, uint32_t from)
{
    uint32_t first = ob_names_find(&scene->keys[key], name);
    uint32_t before = OB_NONE;
    uint32_t after = OB_NONE;

    if (first == OB_NONE || ob_collada_place_at(scene, first)->alike[key] == OB_NONE) {
        return first;
    }

    // Descendants are neighbours in the list, so the closest kin is the next to one side.
    for (uint32_t i = first; i != OB_NONE; i = ob_collada_place_at(scene, i)->alike[key]) {
        before = i < from && (before == OB_NONE || i > before) ? i : before;
        after = i >= from && i < after ? i : after;
        dae->steps++;
    }
    for (; from != OB_NONE; from = ob_collada_place_at(scene, from)->parent) {
        if (after < ob_collada_place_at(scene, from)->end) {
            return after;
        }
        if (before != OB_NONE && before >= from) {
            return before;
        }
        dae->steps++;
    }
    return before != OB_NONE ? before : after;
}
