#include "world/world.h"

#include <assert.h>

ob_entity *ob_world_find(const ob_world *world, const char *name)
{
    uint32_t index = ob_names_find(&world->names, name);

    return index == OB_NONE ? NULL : &world->entities[index];
}

ob_entity *ob_world_find_id(const ob_world *world, uint32_t id)
{
    uint32_t low = 0;
    uint32_t high = id == 0 ? 0 : world->entity_count;

    while (low < high) {
        uint32_t middle = (low + high) / 2;
        ob_entity *entity = world->by_id[middle];

        if (entity->id == id) {
            return entity;
        }
        if (entity->id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NULL;
}

void ob_world_emit(ob_world *world, ob_event_type type, const char *entity,
                   const ob_entity *cleaner)
{
    assert(world->event_count < world->event_capacity);

    world->events[world->event_count++] = (ob_event){type, entity, cleaner};
}

ob_slot *ob_entity_slot(const ob_entity *entity, const ob_kind *kind)
{
    for (uint32_t i = 0; i < entity->definition->entry_count; i++) {
        if (entity->slots[i].kind == kind) {
            return &entity->slots[i];
        }
    }
    return NULL;
}
