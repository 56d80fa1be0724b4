// Which of a draft's nodes become joints.
#include "model/draft/parts.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

const char *ob_unique_name(ob_arena *arena, ob_names *taken, const char *name, uint32_t index)
{
    enum {
        STEM_LIMIT = OB_NAME_LIMIT - 24,
        SUFFIX_TRIES = 100
    };
    char text[OB_NAME_LIMIT + 1];
    size_t size = strlen(name);
    int stem = (int)ob_utf8_prefix(name, size < STEM_LIMIT ? size : STEM_LIMIT);

    // Counting up from 1 is quadratic if all have one name, so after a while it jumps to the index.
    snprintf(text, sizeof text, "%.*s",
             (int)ob_utf8_prefix(name, size < OB_NAME_LIMIT ? size : OB_NAME_LIMIT), name);
    for (uint32_t suffix = 1; text[0] == '\0' || ob_names_find(taken, text) != OB_NONE; suffix++) {
        snprintf(text, sizeof text, "%.*s_%u", stem, name,
                 suffix < SUFFIX_TRIES ? suffix : suffix + index);
    }

    const char *unique = ob_arena_text(arena, text);
    if (unique != NULL) {
        ob_names_add(taken, unique, index);
    }
    return unique;
}

uint32_t ob_draft_add_joint(finisher *self, const char *name, uint32_t parent,
                            const ob_transform *rest)
{
    if (self->joint_count == OB_JOINT_LIMIT) {
        ob_error_set(self->error, OB_LIMIT, "A model has at most %d joints and animated parts.",
                     OB_JOINT_LIMIT);
        return OB_NONE;
    }

    const char *unique = ob_unique_name(self->arena, &self->joint_names, name, self->joint_count);
    if (unique == NULL) {
        ob_fail_memory(self->error);
        return OB_NONE;
    }
    self->joints[self->joint_count] = (ob_joint){unique, parent, *rest, OB_MATRIX_IDENTITY, NULL};
    return self->joint_count++;
}

enum {
    IS_JOINT = 1,
    IS_ANIMATED = 2,
    CARRIES_MESH = 4,
    CARRIES_JOINT = 8
};

// Only an even scale can be folded into the keys of a joint that turns below it.
static bool is_even(ob_vec3 scale)
{
    float slack = 1e-5f * fabsf(scale.x);

    return fabsf(scale.y - scale.x) <= slack && fabsf(scale.z - scale.x) <= slack;
}

static void mark_nodes(const ob_draft *draft, uint8_t *marks)
{
    const draft_node *nodes = DRAFT_ITEMS(draft, nodes, draft_node);

    for (uint32_t i = 0; i < DRAFT_COUNT(draft, binds, ob_bind); i++) {
        marks[DRAFT_ITEMS(draft, binds, ob_bind)[i].node] |= IS_JOINT;
    }
    for (uint32_t i = 0; i < DRAFT_COUNT(draft, tracks, draft_track); i++) {
        const ob_track *track = &DRAFT_ITEMS(draft, tracks, draft_track)[i].track;

        if (track->channel != OB_CHANNEL_WEIGHT) {
            marks[track->target] |= IS_ANIMATED;
        }
    }
    for (uint32_t i = 0; i < DRAFT_COUNT(draft, meshes, draft_mesh); i++) {
        const draft_mesh *mesh = &DRAFT_ITEMS(draft, meshes, draft_mesh)[i];

        if (!mesh->skinned && mesh->node != OB_NONE) {
            marks[mesh->node] |= CARRIES_MESH;
        }
    }

    // Children come after their parents, so going backwards settles each node before its parent.
    for (uint32_t i = DRAFT_COUNT(draft, nodes, draft_node); i-- > 0;) {
        bool moves_something =
            (marks[i] & IS_ANIMATED) && (marks[i] & (CARRIES_MESH | CARRIES_JOINT));
        bool cannot_fold = (marks[i] & CARRIES_JOINT) && !is_even(nodes[i].rest.scale);

        if (nodes[i].is_joint || moves_something || cannot_fold) {
            marks[i] |= IS_JOINT;
        }
        if (nodes[i].parent != OB_NONE) {
            marks[nodes[i].parent] |= (marks[i] & (CARRIES_MESH | CARRIES_JOINT)) |
                                      (marks[i] & IS_JOINT ? CARRIES_JOINT : 0);
        }
    }
}

static void place_node(finisher *self, uint32_t index)
{
    const draft_node *nodes = DRAFT_ITEMS(self->draft, nodes, draft_node);
    uint32_t parent = nodes[index].parent;
    node_place *place = &self->places[index];
    ob_matrix outer = ob_matrix_from(&self->root);
    ob_matrix local = ob_matrix_from(&nodes[index].rest);

    *place = (node_place){.joint = OB_NONE, .carrier = OB_NONE, .folded = self->root};
    if (parent != OB_NONE) {
        const node_place *above = &self->places[parent];
        bool is_joint = above->joint != OB_NONE;

        outer = above->world;
        place->carrier = is_joint ? above->joint : above->carrier;
        place->folded = is_joint ? OB_TRANSFORM_IDENTITY
                                 : ob_transform_compose(&above->folded, &nodes[parent].rest);

        float size = place->folded.scale.x;
        place->folded.scale = (ob_vec3){size, size, size};
    }
    place->world = ob_matrix_mul(&outer, &local);
    place->to_joint =
        parent != OB_NONE ? ob_matrix_mul(&self->places[parent].to_joint, &local) : local;
}

static bool keep_role(finisher *self, const draft_node *node, uint32_t joint)
{
    if (node->role == 0) {
        return true;
    }
    self->joints[joint].role = ob_arena_text(self->arena, self->draft->names.data + node->role);
    return self->joints[joint].role != NULL || ob_fail_memory(self->error);
}

bool ob_draft_find_joints(finisher *self)
{
    const ob_draft *draft = self->draft;
    const draft_node *nodes = DRAFT_ITEMS(draft, nodes, draft_node);
    uint32_t count = DRAFT_COUNT(draft, nodes, draft_node);
    uint8_t *marks = OB_ARENA_NEW(self->scratch, uint8_t, count);

    self->places = OB_ARENA_NEW(self->scratch, node_place, count);
    self->joints = OB_ARENA_NEW(self->scratch, ob_joint, OB_JOINT_LIMIT);
    if (marks == NULL || self->places == NULL || self->joints == NULL ||
        !ob_names_init(&self->joint_names, self->scratch, OB_JOINT_LIMIT)) {
        return ob_fail_memory(self->error);
    }
    mark_nodes(draft, marks);

    for (uint32_t i = 0; i < count; i++) {
        node_place *place = &self->places[i];

        place_node(self, i);
        if (marks[i] & IS_JOINT) {
            ob_transform rest = ob_transform_compose(&place->folded, &nodes[i].rest);

            place->to_joint = OB_MATRIX_IDENTITY;
            place->joint =
                ob_draft_add_joint(self, draft->names.data + nodes[i].name, place->carrier, &rest);
            if (place->joint == OB_NONE || !keep_role(self, &nodes[i], place->joint)) {
                return false;
            }
        }
    }
    return true;
}
