// One tick: inputs, motions, physics, motions again, and then the deformers' state. The points
// themselves move only when someone asks for them.
#include "scene/internal.h"

#include "motion/ragdoll.h"
#include "scene/contact.h"
#include "world/posture.h"

// In metres a second. A collider that moves any faster has jumped, and hits nothing on its way.
#define JUMP_SPEED 50.0f

static void run(ob_hook *hook, ob_slot *slot)
{
    if (hook != NULL) {
        hook(slot);
    }
}

static void apply_input(ob_world *world, const ob_input *input)
{
    ob_entity *entity = ob_world_find_id(world, input->entity);

    if (entity == NULL) {
        return;
    }
    if (input->fields & OB_INPUT_POSITION) {
        entity->local.position = input->position;
    }
    if (input->fields & OB_INPUT_ROTATION) {
        entity->local.rotation = input->rotation;
    }
    if (input->fields & (OB_INPUT_JOINT | OB_INPUT_RELEASE)) {
        ob_posture_input(entity, input);
    }
    if (input->fields & OB_INPUT_TELEPORT) {
        entity->teleported = true;
    }
    for (uint32_t i = 0; i < entity->definition->entry_count; i++) {
        ob_slot *slot = &entity->slots[i];

        if (input->fields & slot->kind->inputs) {
            slot->kind->input(slot, input);
        }
    }
}

void ob_entity_inherit(ob_entity *entity)
{
    const ob_entity *parent = entity->parent;

    if (parent == NULL) {
        entity->world = entity->local;
        entity->hidden = false;
        return;
    }

    ob_transform space = ob_entity_space(entity);
    entity->world = ob_transform_compose(&space, &entity->local);
    entity->hidden = parent->hidden;
    entity->teleported |= parent->teleported;
}

typedef enum phase {
    BEFORE_PHYSICS,
    AFTER_PHYSICS
} phase;

// What merely steers an entity waits while it lies limp, so that it gets up where it fell.
static void run_before(ob_slot *slot)
{
    ob_world *world = slot->world;
    double step = world->step;

    if (slot->kind->drives && slot->kind->submit == NULL) {
        world->step *= ob_ragdoll_pace(slot->entity);
    }
    run(slot->kind->before, slot);
    world->step = step;
}

static void move_entities(ob_world *world, phase when)
{
    for (uint32_t i = 0; i < world->entity_count; i++) {
        ob_entity *entity = world->order[i];

        ob_entity_inherit(entity);
        for (uint32_t k = 0; k < entity->definition->motion_count; k++) {
            ob_slot *slot = &entity->slots[k];

            if (when == BEFORE_PHYSICS) {
                run_before(slot);
            } else {
                run(slot->kind->after, slot);
            }
            run(slot->kind->place, slot);
        }
    }
}

// A collider that a body carries must not push that body.
static uint32_t owner_of(const ob_entity *entity)
{
    while (entity != NULL && entity->definition->needs.bodies == 0) {
        entity = entity->parent;
    }
    return entity != NULL ? entity->id : 0;
}

static bool has_collider(const ob_entity *entity)
{
    return entity->definition->collider.shape != OB_SHAPE_NONE;
}

// The solver's list is empty between ticks. Until it is filled, it holds where each collider was.
static void note_colliders(ob_world *world)
{
    ob_obstacle *note = world->solver.obstacles;

    for (uint32_t i = 0; world->solver.capacity.assemblies > 0 && i < world->entity_count; i++) {
        const ob_entity *entity = &world->entities[i];

        if (has_collider(entity)) {
            note->origin = entity->world.position;
            note->solid.rotation = entity->world.rotation;
            note++;
        }
    }
}

static void add_motion(const ob_world *world, const ob_entity *entity, const ob_obstacle *note,
                       ob_obstacle *obstacle)
{
    ob_vec3 travel = ob_sub(entity->world.position, note->origin);
    float step = (float)world->step;

    if (!entity->teleported && ob_length(travel) < JUMP_SPEED * step) {
        obstacle->velocity = ob_scale(travel, 1 / step);
        obstacle->spin = ob_spin_between(note->solid.rotation, entity->world.rotation, step);
    }
}

static void submit_colliders(ob_world *world)
{
    const ob_obstacle *note = world->solver.obstacles;

    for (uint32_t i = 0; i < world->entity_count; i++) {
        const ob_entity *entity = &world->entities[i];

        if (has_collider(entity) && !entity->hidden) {
            ob_obstacle obstacle = {ob_entity_solid(entity), owner_of(entity),
                                    .origin = entity->world.position};

            if (world->solver.capacity.assemblies > 0) {
                add_motion(world, entity, note, &obstacle);
            }
            ob_solver_add_obstacle(&world->solver, &obstacle);
        }
        note += has_collider(entity);
    }
}

static void submit_entity(ob_entity *entity)
{
    for (uint32_t i = 0; i < entity->definition->motion_count; i++) {
        run(entity->slots[i].kind->submit, &entity->slots[i]);
    }
}

static void follow_entity(ob_entity *entity)
{
    for (uint32_t i = 0; i < entity->definition->entry_count; i++) {
        run(entity->slots[i].kind->follow, &entity->slots[i]);
    }
}

// What hangs on a joint is placed again, since a limb may reach for an entity that came after it.
void ob_world_follow(ob_world *world)
{
    for (uint32_t i = 0; i < world->entity_count; i++) {
        ob_entity *entity = world->order[i];

        ob_entity_inherit(entity);
        for (uint32_t k = 0; k < entity->definition->motion_count; k++) {
            run(entity->slots[k].kind->place, &entity->slots[k]);
        }
    }
    for (uint32_t i = 0; i < world->entity_count; i++) {
        follow_entity(&world->entities[i]);
    }
}

static void finish_entity(ob_world *world, ob_entity *entity)
{
    for (uint32_t i = entity->definition->motion_count; i < entity->definition->entry_count; i++) {
        run(entity->slots[i].kind->after, &entity->slots[i]);
    }
    follow_entity(entity);

    if (entity->teleported) {
        ob_world_emit(world, OB_EVENT_TELEPORT, entity->name, NULL);
        entity->teleported = false;
    }
}

void ob_world_tick(ob_world *world, const ob_input *inputs, size_t count)
{
    world->tick++;
    world->event_count = 0;

    note_colliders(world);
    for (size_t i = 0; i < count; i++) {
        apply_input(world, &inputs[i]);
    }
    move_entities(world, BEFORE_PHYSICS);

    // Colliders go first, so that a body at rest can see whether anything has come near it.
    submit_colliders(world);
    for (uint32_t i = 0; i < world->entity_count; i++) {
        submit_entity(&world->entities[i]);
    }
    ob_solver_step(&world->solver, world->tick_rate);

    move_entities(world, AFTER_PHYSICS);
    for (uint32_t i = 0; i < world->entity_count; i++) {
        finish_entity(world, &world->entities[i]);
    }
}
