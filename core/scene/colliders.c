#include "scene/colliders.h"

#include "model/surface/surface.h"

static bool is_flat(const ob_definition *definition)
{
    const ob_collider *collider = &definition->collider;
    ob_vec3 scale = definition->pose.scale;
    ob_solid solid = ob_solid_from(collider, &(ob_transform){OB_ZERO, OB_QUAT_IDENTITY, scale});
    ob_vec3 half = solid.half_size;

    if (ob_collider_shape(definition) == OB_SHAPE_MESH) {
        return scale.x == 0 || scale.y == 0 || scale.z == 0;
    }
    return collider->shape != OB_SHAPE_PLANE && solid.rounding == 0 &&
           (half.x == 0 || half.y == 0 || half.z == 0);
}

static bool warn_of_mesh(ob_plan *plan, const ob_definition *definition, ob_error *error)
{
    const ob_surface *surface = definition->surface;

    if (surface->hollow) {
        return ob_plan_warn(plan, definition, error,
                            "Its mesh encloses no volume, so it dents nothing. Give it some "
                            "thickness, or use a \"plane\" or a \"box\" as its collider.");
    }
    if (surface->holes > 0 &&
        !ob_plan_warn(plan, definition, error,
                      "Its mesh is open, so as a collider it gets lids on its %u hole%s.",
                      surface->holes, surface->holes == 1 ? "" : "s")) {
        return false;
    }
    if (surface->turned > 0 &&
        !ob_plan_warn(plan, definition, error,
                      "%u of its mesh's triangles face%s the wrong way. As a collider it is taken "
                      "as if %s did not.",
                      surface->turned, surface->turned == 1 ? "s" : "",
                      surface->turned == 1 ? "that" : "they")) {
        return false;
    }
    return !surface->inside_out || ob_plan_warn(plan, definition, error,
                                                "Its mesh is inside out, or a part of it is. As a "
                                                "collider, what it encloses is still solid.");
}

static bool ready_collider(ob_plan *plan, ob_definition *definition, ob_error *error)
{
    if (ob_collider_shape(definition) == OB_SHAPE_MESH) {
        if (definition->model == NULL) {
            ob_error_set(error, OB_INVALID_VALUE, "A \"mesh\" collider needs a \"model\".");
            ob_error_within(error, "shape");
            return ob_fail_within(error, "collider");
        }
        definition->surface = ob_model_surface(definition->model);
        if (definition->surface == NULL) {
            return ob_fail_memory(error);
        }
    }
    if (is_flat(definition)) {
        return ob_plan_warn(plan, definition, error,
                            "Its collider has no thickness, so it dents nothing.");
    }
    return definition->surface == NULL || warn_of_mesh(plan, definition, error);
}

// Marks the definitions that it names, and gives the most entities that they come to.
static uint64_t mark_colliders(const ob_plan *plan, const ob_definition *definition, bool *named)
{
    uint64_t count = 0;

    for (uint32_t i = 0; i < definition->entry_count; i++) {
        const ob_entry *entry = &definition->entries[i];

        for (const ob_link *link = entry->links; link < entry->links + entry->link_count; link++) {
            const ob_definition *target = &plan->definitions[link->definition];
            bool of_each_player = target->per_player && !definition->per_player;

            if (link->is_collider) {
                named[link->definition] = true;
                count += (uint64_t)(link->instance == OB_EVERY_INSTANCE ? target->count : 1) *
                         (of_each_player ? plan->max_players : 1);
            }
        }
    }
    return count;
}

bool ob_plan_colliders(ob_plan *plan, ob_error *error)
{
    bool *named = OB_ARENA_NEW(plan->arena, bool, plan->definition_count);
    uint64_t pairs = 0;
    uint64_t triangles = 0;

    if (named == NULL) {
        return ob_fail_memory(error);
    }
    for (uint32_t i = 0; i < plan->definition_count; i++) {
        const ob_definition *definition = &plan->definitions[i];

        pairs += ob_most_instances(plan, definition) * mark_colliders(plan, definition, named);
        if (!ob_check_total(definition, pairs, OB_COLLIDER_PAIR_LIMIT,
                            "pairs of a mesh and a collider", error)) {
            return false;
        }
    }

    for (uint32_t i = 0; i < plan->definition_count; i++) {
        ob_definition *definition = &plan->definitions[i];

        if (!named[i] && definition->collider.shape != OB_SHAPE_MESH) {
            continue;
        }
        if (!ready_collider(plan, definition, error)) {
            return ob_fail_within_definition(error, definition);
        }
        if (definition->surface != NULL) {
            triangles += ob_most_instances(plan, definition) * definition->surface->facet_count;
        }
        if (!ob_check_total(definition, triangles, OB_COLLIDER_TRIANGLE_LIMIT,
                            "triangles in mesh colliders", error)) {
            return false;
        }
    }
    return true;
}
