#include "formats/export/weights.h"

#include <stdlib.h>
#include <string.h>

uint32_t ob_weights_most(const ob_model *model)
{
    uint32_t most = 0;

    for (uint32_t i = 0; model->rig != NULL && i < model->points.count; i++) {
        uint32_t count = model->rig->starts[i + 1] - model->rig->starts[i];

        most = count > most ? count : most;
    }
    return most;
}

bool ob_weights_need_anchor(const ob_model *model)
{
    const ob_rig *rig = model->rig;

    for (uint32_t i = 0; rig != NULL && i < rig->starts[model->points.count]; i++) {
        if (rig->influences[i].joint == rig->joint_count) {
            return true;
        }
    }
    return false;
}

static int by_joint(const void *first, const void *second)
{
    const ob_influence *a = first;
    const ob_influence *b = second;

    return (a->joint > b->joint) - (a->joint < b->joint);
}

static int heaviest_first(const void *first, const void *second)
{
    const ob_influence *a = first;
    const ob_influence *b = second;

    return a->weight == b->weight ? by_joint(a, b) : a->weight > b->weight ? -1 : 1;
}

uint32_t ob_weights_sort(const ob_rig *rig, uint32_t point, ob_influence *sorted)
{
    uint32_t given = rig->starts[point + 1] - rig->starts[point];
    uint32_t count = 0;
    double sum = 0;

    memcpy(sorted, &rig->influences[rig->starts[point]], given * sizeof *sorted);
    qsort(sorted, given, sizeof *sorted, by_joint);

    for (uint32_t i = 0; i < given; i++) {
        sum += sorted[i].weight;
        if (count > 0 && sorted[count - 1].joint == sorted[i].joint) {
            sorted[count - 1].weight += sorted[i].weight;
        } else if (sorted[i].weight > 0) {
            sorted[count++] = sorted[i];
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        sorted[i].weight = (float)(sorted[i].weight / sum);
    }
    qsort(sorted, count, sizeof *sorted, heaviest_first);
    return count;
}
