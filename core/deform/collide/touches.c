// Finds the knots that anything happens to.
#include "deform/collide/patch.h"

#include "physics/expel.h"

// The patch's knots that have a share in the effect, tagged with their numbers.
static void gather(const ob_press *press, uint32_t patch, ob_batch *batch)
{
    const ob_points points = press->points;
    const uint32_t *knots = press->surface->knots;
    uint32_t first = patch * OB_BATCH;
    uint32_t left = press->surface->knot_count - first;
    uint32_t end = first + (left < OB_BATCH ? left : OB_BATCH);
    uint32_t count = 0;

    for (uint32_t knot = first; knot < end; knot++) {
        ob_batch_set(batch, count, ob_points_get(&points, knots[knot]));
        batch->tags[count] = knot;
        count += ob_share_of(press, knot) > 0;
    }
    batch->count = count;
}

static void go_halfway(ob_solids solids, ob_batch *goals, bool *pushed)
{
    ob_batch moved;

    ob_solids_expel(solids, goals, &moved);
    for (uint32_t i = 0; i < moved.count; i++) {
        uint32_t at = moved.tags[i];

        ob_batch_set(goals, at, ob_mix(ob_batch_get(goals, at), ob_batch_get(&moved, i), 0.5f));
        pushed[at] = true;
    }
}

static void add_push(const ob_press *press, uint32_t knot, ob_vec3 goal, ob_patch *patch,
                     ob_tally *tally)
{
    uint32_t point = press->surface->knots[knot];
    ob_touch *touch = &patch->touches[patch->count++];

    touch->knot = knot;
    touch->origin = ob_points_get(&press->points, point);
    touch->goal = goal;
    touch->rise = 0;

    float depth = ob_distance(touch->origin, goal) * ob_share_of(press, knot);
    tally->deepest = ob_max(tally->deepest, depth);
    for (; point != OB_NONE; point = press->surface->twins[point]) {
        tally->pushed++;
        tally->depths += depth;
    }
}

void ob_push_patch(void *context, uint32_t index)
{
    const ob_pass *pass = context;
    const ob_press *press = pass->press;
    ob_patch *patch = &pass->patches[index];
    ob_tally tally = {0};
    bool pushed[OB_BATCH] = {0};
    ob_batch goals;
    ob_batch moved;

    gather(press, index, &goals);
    if (press->yielding.count > 0) {
        go_halfway(press->yielding, &goals, pushed);
    }
    ob_solids_expel(press->firm, &goals, &moved);
    for (uint32_t i = 0; i < moved.count; i++) {
        ob_batch_set(&goals, moved.tags[i], ob_batch_get(&moved, i));
        pushed[moved.tags[i]] = true;
    }

    patch->count = 0;
    for (uint32_t i = 0; (moved.count > 0 || press->yielding.count > 0) && i < goals.count; i++) {
        if (pushed[i]) {
            add_push(press, goals.tags[i], ob_batch_get(&goals, i), patch, &tally);
        }
    }
    patch->pushed_count = patch->count;
    pass->tallies[index] = tally;
}

// The pushed touches are in the order of their knots, as the batch is.
static void drop_pushed(const ob_patch *patch, ob_batch *batch)
{
    uint32_t count = batch->count;
    uint32_t next = 0;

    batch->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (next < patch->pushed_count && patch->touches[next].knot == batch->tags[i]) {
            next++;
        } else {
            ob_batch_add(batch, ob_batch_get(batch, i), batch->tags[i]);
        }
    }
}

static void list_others(const ob_pass *pass, uint32_t index, bool dented)
{
    const ob_press *press = pass->press;
    ob_patch *patch = &pass->patches[index];
    float distances[OB_BATCH];
    ob_batch batch;

    gather(press, index, &batch);
    if (patch->pushed_count > 0) {
        drop_pushed(patch, &batch);
    }

    ob_solids all = {press->firm.items, press->firm.count + press->yielding.count,
                     press->firm.simd};
    all.count = pass->bulges ? all.count : 0;
    ob_solids_distance(all, &batch, press->range, distances);

    for (uint32_t i = 0; i < batch.count; i++) {
        uint32_t knot = batch.tags[i];
        float rise = distances[i] < press->range
                         ? ob_curve_at(press->falloff, distances[i] / press->range)
                         : 0;

        if (rise != 0 || (dented && ob_is_dented(&press->before[index].dents[knot % OB_BATCH]))) {
            ob_touch *touch = &patch->touches[patch->count++];

            touch->knot = knot;
            touch->origin = ob_batch_get(&batch, i);
            touch->rise = rise;
        }
    }
}

void ob_measure_patch(void *context, uint32_t index)
{
    const ob_pass *pass = context;
    const ob_press *press = pass->press;
    ob_patch *patch = &pass->patches[index];
    ob_tally tally = pass->tallies[index];
    bool dented = press->before != NULL && press->before[index].any;

    if (pass->bulges || dented) {
        list_others(pass, index, dented);
    }
    ob_find_frames(press, patch);

    for (uint32_t i = 0; i < patch->count; i++) {
        const ob_touch *touch = &patch->touches[i];
        float area = touch->area * ob_share_of(press, touch->knot);

        if (i < patch->pushed_count) {
            tally.pushed_volume += (double)area * ob_distance(touch->origin, touch->goal);
        } else {
            tally.rising_area += (double)area * touch->rise;
        }
    }
    pass->tallies[index] = tally;
}
