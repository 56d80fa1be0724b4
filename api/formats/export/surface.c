#include "formats/export/surface.h"

bool ob_images_find(ob_images *images, const ob_model *model, ob_arena *arena)
{
    *images = (ob_images){
        .list = OB_ARENA_NEW(arena, const ob_image *, model->part_count),
        .of_part = OB_ARENA_NEW(arena, uint32_t, model->part_count),
    };
    if (images->list == NULL || images->of_part == NULL) {
        return false;
    }

    for (uint32_t i = 0; i < model->part_count; i++) {
        const ob_image *image = model->parts[i].material.texture;
        uint32_t index = 0;

        while (image != NULL && index < images->count && images->list[index] != image) {
            index++;
        }
        if (image != NULL && index == images->count) {
            images->list[images->count++] = image;
        }
        images->of_part[i] = index;
    }
    return true;
}

bool ob_model_is_mapped(const ob_model *model)
{
    bool mapped = false;

    for (uint32_t i = 0; !mapped && i < model->part_count; i++) {
        mapped = model->parts[i].material.texture != NULL;
    }
    for (uint32_t i = 0; !mapped && i < model->vertex_count; i++) {
        mapped = model->vertices[i].uv[0] != 0 || model->vertices[i].uv[1] != 0;
    }
    return mapped;
}

bool ob_model_is_colored(const ob_model *model)
{
    bool colored = false;

    for (uint32_t i = 0; !colored && i < model->vertex_count; i++) {
        colored = !ob_vec3_equal(model->vertices[i].color, (ob_vec3){1, 1, 1});
    }
    return colored;
}
