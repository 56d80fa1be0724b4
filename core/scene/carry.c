// A change builds a whole new stage, and carries over the state of whatever keeps its name. The old
// stage is only read, so a change that runs out of memory loses nothing.
#include "scene/internal.h"

#include "world/posture.h"

#include <string.h>

// The slot with the same index in the same stack, if it is still of the same kind.
static const ob_slot *former_slot(const ob_entity *entity, uint32_t index, const ob_entity *former)
{
    if (former == NULL) {
        return NULL;
    }

    uint32_t at = index;
    if (index >= entity->definition->motion_count) {
        at = index - entity->definition->motion_count + former->definition->motion_count;
    }
    bool same =
        at < former->definition->entry_count && former->slots[at].kind == entity->slots[index].kind;

    return same ? &former->slots[at] : NULL;
}

// What inputs have set stays, unless the edit changes that very field.
static ob_transform merge_pose(const ob_entity *former, const ob_transform *edited)
{
    const ob_transform *written = &former->definition->pose;
    ob_transform pose = *edited;

    if (ob_vec3_equal(written->position, edited->position)) {
        pose.position = former->local.position;
    }
    if (ob_quat_equal(written->rotation, edited->rotation)) {
        pose.rotation = former->local.rotation;
    }
    return pose;
}

static void carry_entity(ob_entity *entity, const ob_entity *former)
{
    entity->id = former->id;
    entity->random = former->random;
    entity->local = merge_pose(former, &entity->definition->pose);
    ob_posture_carry(entity, former);
    if (entity->definition->can_be_held) {
        entity->holder = former->holder;
        entity->held_for = former->held_for;
    }
}

static void begin_entity(ob_stage *stage, ob_entity *entity)
{
    entity->id = ++stage->last_id;
    entity->random.state =
        ob_hash_mix(ob_hash_mix(stage->cast.plan->seed) ^ ob_hash_text(entity->name));
    entity->local = entity->definition->pose;
}

static void set_up_slots(ob_entity *entity, const ob_entity *former)
{
    ob_entity_inherit(entity);

    for (uint32_t i = 0; i < entity->definition->entry_count; i++) {
        ob_slot *slot = &entity->slots[i];
        const ob_slot *kept = former_slot(entity, i, former);

        if (kept != NULL) {
            memcpy(slot->state, kept->state, slot->kind->state_size);
            if (slot->kind->retune != NULL) {
                slot->kind->retune(slot, kept);
            }
        } else if (slot->kind->start != NULL) {
            slot->kind->start(slot);
        }
        if (slot->kind->place != NULL) {
            slot->kind->place(slot);
        }
    }
}

static bool has_moved(const ob_entity *entity, const ob_entity *former)
{
    return !ob_vec3_equal(entity->world.position, former->world.position) ||
           !ob_quat_equal(entity->world.rotation, former->world.rotation);
}

static bool emit_changes(ob_world *world, const ob_world *old)
{
    for (uint32_t i = 0; i < old->entity_count; i++) {
        if (ob_world_find(world, old->entities[i].name) == NULL) {
            const char *name = ob_arena_text(world->arena, old->entities[i].name);
            if (name == NULL) {
                return false;
            }
            ob_world_emit(world, OB_EVENT_REMOVAL, name, NULL);
        }
    }

    for (uint32_t i = 0; i < world->entity_count; i++) {
        const ob_entity *entity = &world->entities[i];
        const ob_entity *former = ob_world_find_id(old, entity->id);

        if (former == NULL || has_moved(entity, former)) {
            ob_world_emit(world, former == NULL ? OB_EVENT_SPAWN : OB_EVENT_TELEPORT, entity->name,
                          NULL);
        }
    }
    return true;
}

ob_stage *ob_stage_create(const ob_cast *cast, const ob_stage *old)
{
    static const ob_stage nothing;
    const ob_world *before = old != NULL ? &old->world : &nothing.world;
    ob_stage *stage = ob_stage_allocate(cast, before->entity_count);

    if (stage == NULL) {
        return NULL;
    }

    ob_world *world = &stage->world;
    world->tick = before->tick;
    stage->last_id = old != NULL ? old->last_id : 0;

    for (uint32_t i = 0; i < world->entity_count; i++) {
        const ob_entity *former = ob_world_find(before, world->entities[i].name);

        if (former != NULL) {
            carry_entity(&world->entities[i], former);
        } else {
            begin_entity(stage, &world->entities[i]);
        }
    }
    ob_stage_index(stage);

    for (uint32_t i = 0; i < world->entity_count; i++) {
        set_up_slots(world->order[i], ob_world_find_id(before, world->order[i]->id));
    }
    ob_world_follow(world);

    if (old != NULL && !emit_changes(world, before)) {
        ob_arena_release(world->arena);
        return NULL;
    }
    return stage;
}
