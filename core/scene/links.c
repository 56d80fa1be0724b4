#include "scene/links.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct linker {
    ob_plan *plan;
    ob_names names[2]; // of the shared definitions, and of those for each player
    ob_error *error;
} linker;

// Finds the definition that "ghost.3" is named after, whether or not it has so many instances.
static bool find_numbered(const linker *self, bool per_player, const char *name, ob_link *found)
{
    const char *dot = strrchr(name, '.');
    char stem[OB_NAME_LIMIT + 1];

    if (dot == NULL || dot - name > OB_NAME_LIMIT) {
        return false;
    }

    size_t digits = strspn(dot + 1, "0123456789");
    if (digits == 0 || digits > 6 || dot[1 + digits] != '\0' || (dot[1] == '0' && digits > 1)) {
        return false;
    }
    memcpy(stem, name, (size_t)(dot - name));
    stem[dot - name] = '\0';

    found->definition = ob_names_find(&self->names[per_player], stem);
    found->instance = (uint32_t)strtoul(dot + 1, NULL, 10);
    return found->definition != OB_NONE && self->plan->definitions[found->definition].numbered;
}

static bool find_instance(const linker *self, bool per_player, const char *name, ob_link *found)
{
    return find_numbered(self, per_player, name, found) &&
           found->instance < self->plan->definitions[found->definition].count;
}

static bool check_name(const linker *self, const ob_definition *definition)
{
    ob_link other = {0};

    if (self->plan->player_count > 0 && strchr(definition->name, '@') != NULL) {
        return ob_fail(self->error, OB_INVALID_VALUE,
                       "With \"players\", no name may hold '@': it marks a player's own entities.");
    }
    if (!definition->numbered &&
        find_instance(self, definition->per_player, definition->name, &other)) {
        return ob_fail(
            self->error, OB_INVALID_VALUE,
            "The name \"%s\" clashes with an instance that the \"count\" of \"%s\" makes.",
            definition->name, self->plan->definitions[other.definition].name);
    }
    return true;
}

static bool find_among(const linker *self, bool per_player, ob_link *link)
{
    if (find_instance(self, per_player, link->name, link)) {
        return true;
    }
    link->definition = ob_names_find(&self->names[per_player], link->name);
    if (link->definition == OB_NONE) {
        return false;
    }
    link->instance = self->plan->definitions[link->definition].numbered ? OB_NONE : 0;
    return true;
}

static bool fail_too_few(const linker *self, const ob_link *link)
{
    const ob_definition *target = &self->plan->definitions[link->definition];

    if (target->count == 0) {
        return ob_fail(self->error, OB_UNKNOWN_REFERENCE,
                       "\"%s\" has a \"count\" of 0, so there is none to name.", target->name);
    }
    return ob_fail(self->error, OB_UNKNOWN_REFERENCE, "The last instance of \"%s\" is \"%s.%u\".",
                   target->name, target->name, target->count - 1);
}

static bool fail_unknown(const linker *self, const ob_definition *from, const ob_link *link)
{
    const char *name = link->name;
    bool sees_players = from->per_player || link->is_collider;
    ob_suggestion suggestion = {.wrong = name};
    ob_link stem = {0};

    if ((sees_players && find_numbered(self, true, name, &stem)) ||
        find_numbered(self, false, name, &stem)) {
        return fail_too_few(self, &stem);
    }
    if (ob_names_find(&self->names[true], name) != OB_NONE ||
        find_numbered(self, true, name, &stem)) {
        return ob_fail(self->error, OB_UNKNOWN_REFERENCE,
                       "Each player has its own \"%s\", so a shared entity cannot name it.", name);
    }
    for (uint32_t i = 0; i < self->plan->definition_count; i++) {
        const ob_definition *other = &self->plan->definitions[i];

        if (other != from && (sees_players || !other->per_player)) {
            ob_suggestion_offer(&suggestion, other->name);
        }
    }
    if (suggestion.nearest == NULL) {
        return ob_fail(self->error, OB_UNKNOWN_REFERENCE, "There is no entity \"%s\".", name);
    }
    return ob_fail(self->error, OB_UNKNOWN_REFERENCE,
                   "There is no entity \"%s\". Did you mean \"%s\"?", name, suggestion.nearest);
}

static bool has_motion(const ob_definition *definition, const char *type)
{
    for (uint32_t i = 0; i < definition->motion_count; i++) {
        if (strcmp(definition->entries[i].kind->type, type) == 0) {
            return true;
        }
    }
    return false;
}

// Unlike other links, one in a list may stand for many entities: a shared entity may name what each
// player has, and a bare name that pairs nothing up means all the instances.
static bool resolve_collider(const linker *self, const ob_definition *from, ob_link *link)
{
    if (!find_among(self, from->per_player, link) && !find_among(self, !from->per_player, link)) {
        return fail_unknown(self, from, link);
    }

    const ob_definition *target = &self->plan->definitions[link->definition];
    if (target == from && !from->numbered) {
        return ob_fail(self->error, OB_INVALID_VALUE,
                       "An entity cannot dent itself. Hang the collider on it as a child.");
    }
    if (target->collider.shape == OB_SHAPE_NONE && target->model == NULL) {
        return ob_fail(self->error, OB_INVALID_VALUE,
                       "\"%s\" has neither a \"collider\" nor a \"model\".", link->name);
    }

    bool pairs = target != from && target->count == from->count;
    if (link->instance == OB_NONE && !pairs) {
        link->instance = OB_EVERY_INSTANCE;
    }
    return true;
}

static bool resolve(const linker *self, const ob_definition *from, ob_link *link)
{
    if (!(from->per_player && find_among(self, true, link)) && !find_among(self, false, link)) {
        return fail_unknown(self, from, link);
    }

    const ob_definition *target = &self->plan->definitions[link->definition];
    if (target->count == 0 && from->count > 0) {
        return fail_too_few(self, link);
    }
    if (link->instance == OB_NONE && target->count != from->count) {
        return ob_fail(self->error, OB_UNKNOWN_REFERENCE,
                       "\"%s\" has %u instances. Name one, as in \"%s.0\", or give this entity the "
                       "same \"count\".",
                       target->name, target->count, target->name);
    }
    if (link->motion != NULL && !has_motion(target, link->motion)) {
        return ob_fail(self->error, OB_INVALID_VALUE, "\"%s\" has no \"%s\" motion.", link->name,
                       link->motion);
    }
    return true;
}

uint32_t ob_find_joint(const ob_definition *definition, const char *name, ob_error *error)
{
    const ob_rig *rig = ob_skeleton(definition);

    if (rig == NULL) {
        ob_error_set(error, OB_UNKNOWN_REFERENCE, "\"%s\" has no joints%s.", definition->name,
                     definition->bent_rig != NULL ? " of its own, since a chain bends it" : "");
        return OB_NONE;
    }
    return ob_rig_find(rig, name, error);
}

static bool link_parent_joint(const linker *self, ob_definition *definition)
{
    if (definition->parent.name == NULL) {
        return ob_fail(self->error, OB_MISSING_FIELD, "A \"parent_joint\" needs a \"parent\".");
    }
    definition->parent_joint =
        ob_find_joint(&self->plan->definitions[definition->parent.definition],
                      definition->parent_joint_name, self->error);
    return definition->parent_joint != OB_NONE;
}

static bool link_definition(const linker *self, ob_definition *definition)
{
    if (!check_name(self, definition)) {
        return ob_fail_within_definition(self->error, definition);
    }
    if (definition->parent.name != NULL && !resolve(self, definition, &definition->parent)) {
        ob_error_within(self->error, "parent");
        return ob_fail_within_definition(self->error, definition);
    }
    if (definition->parent_joint_name != NULL && !link_parent_joint(self, definition)) {
        ob_error_within(self->error, "parent_joint");
        return ob_fail_within_definition(self->error, definition);
    }

    for (uint32_t i = 0; i < definition->entry_count; i++) {
        for (uint32_t k = 0; k < definition->entries[i].link_count; k++) {
            ob_link *link = &definition->entries[i].links[k];

            if (!(link->is_collider ? resolve_collider : resolve)(self, definition, link)) {
                if (link->is_collider) {
                    ob_error_within_index(self->error, link->item);
                }
                ob_error_within(self->error, link->field);
                return ob_fail_within_entry(self->error, definition, i);
            }
        }
    }
    return true;
}

static uint32_t parent_of(const ob_plan *plan, uint32_t index)
{
    const ob_link *parent = &plan->definitions[index].parent;

    return parent->name != NULL ? parent->definition : OB_NONE;
}

static bool fail_cycle(const ob_plan *plan, uint32_t member, ob_error *error)
{
    uint32_t at = member;

    ob_error_set(error, OB_INVALID_VALUE, "The parents form a cycle: \"%s\"",
                 plan->definitions[member].name);
    do {
        at = parent_of(plan, at);
        ob_error_set(error, OB_INVALID_VALUE, "%s -> \"%s\"%s", error->detail,
                     plan->definitions[at].name, at == member ? "." : "");
    } while (at != member);

    ob_error_within(error, "parent");
    return ob_fail_within_definition(error, &plan->definitions[member]);
}

typedef struct sorter {
    uint32_t *order;
    uint32_t count;
    enum {
        UNSEEN,
        ON_THE_WAY,
        SORTED
    } * marks;
} sorter;

// Adds a definition after those of its ancestors that are not there yet. It does not recurse, since
// a line of parents may be as long as the scene.
static bool sort_in(const ob_plan *plan, sorter *sort, uint32_t index, ob_error *error)
{
    uint32_t at = index;

    for (; at != OB_NONE && sort->marks[at] == UNSEEN; at = parent_of(plan, at)) {
        sort->marks[at] = ON_THE_WAY;
        sort->count++;
    }
    if (at != OB_NONE && sort->marks[at] == ON_THE_WAY) {
        return fail_cycle(plan, at, error);
    }

    uint32_t place = sort->count;
    for (uint32_t added = index; added != at; added = parent_of(plan, added)) {
        sort->marks[added] = SORTED;
        sort->order[--place] = added;
    }
    return true;
}

bool ob_definition_leads(const ob_definition *definition)
{
    for (uint32_t i = 0; i < definition->motion_count; i++) {
        if (definition->entries[i].kind->leads) {
            return true;
        }
    }
    return false;
}

static bool sort_definitions(ob_plan *plan, ob_error *error)
{
    sorter sort = {
        .order = OB_ARENA_NEW(plan->arena, uint32_t, plan->definition_count),
        .marks = ob_arena_allocate(plan->arena, plan->definition_count, sizeof *sort.marks),
    };

    if (sort.order == NULL || sort.marks == NULL) {
        return ob_fail_memory(error);
    }
    plan->order = sort.order;

    for (uint32_t i = 0; i < plan->definition_count; i++) {
        if (ob_definition_leads(&plan->definitions[i]) && !sort_in(plan, &sort, i, error)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < plan->definition_count; i++) {
        if (!sort_in(plan, &sort, i, error)) {
            return false;
        }
    }
    return true;
}

bool ob_plan_link(ob_plan *plan, ob_error *error)
{
    linker self = {.plan = plan, .error = error};

    if (!ob_names_init(&self.names[0], plan->arena, plan->definition_count) ||
        !ob_names_init(&self.names[1], plan->arena, plan->definition_count)) {
        return ob_fail_memory(error);
    }
    for (uint32_t i = 0; i < plan->definition_count; i++) {
        const ob_definition *definition = &plan->definitions[i];

        ob_names_add(&self.names[definition->per_player], definition->name, i);
    }
    for (uint32_t i = 0; i < plan->definition_count; i++) {
        if (!link_definition(&self, &plan->definitions[i])) {
            return false;
        }
    }
    return sort_definitions(plan, error);
}
