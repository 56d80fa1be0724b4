// From a model's rest shape to an entity's points in the world.
#include "scene/internal.h"

#include "model/skin.h"

#include <assert.h>

static void deform(const ob_scene *scene, const ob_entity *entity, bool on_rest)
{
    for (uint32_t i = entity->definition->motion_count; i < entity->definition->entry_count; i++) {
        const ob_slot *slot = &entity->slots[i];

        if (slot->kind->on_rest == on_rest) {
            slot->kind->kernels[scene->simd](slot->parameters, slot->state, scene->stage->points);
        }
    }
}

static bool changes_rest_shape(const ob_definition *definition)
{
    for (uint32_t i = definition->motion_count; i < definition->entry_count; i++) {
        if (definition->entries[i].kind->on_rest) {
            return true;
        }
    }
    return false;
}

static void pose(const ob_scene *scene, const ob_entity *entity, const ob_points *rest)
{
    const ob_rig *rig = entity->definition->rig;
    ob_stage *stage = scene->stage;

    if (rig == NULL) {
        ob_matrix matrix = ob_matrix_from(&entity->world);

        ob_skin_rigid(scene->simd, &matrix, rest, &stage->points);
        return;
    }

    for (uint32_t i = 0; i < entity->definition->motion_count; i++) {
        if (entity->slots[i].kind->bend != NULL) {
            entity->slots[i].kind->bend(&entity->slots[i], stage->matrices);
        }
    }
    ob_skin_blend(scene->simd, rig, stage->matrices, rest, &stage->points);
}

const ob_points *ob_scene_points(ob_scene *scene, const ob_entity *entity)
{
    assert(entity->definition->model != NULL);

    const ob_points *rest = &entity->definition->model->points;
    ob_points *points = &scene->stage->points;

    points->count = rest->count;
    if (changes_rest_shape(entity->definition)) {
        ob_points_copy(rest, points);
        deform(scene, entity, true);
        rest = points;
    }
    pose(scene, entity, rest);
    deform(scene, entity, false);
    return points;
}
