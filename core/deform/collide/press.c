#include "deform/collide/patch.h"

size_t ob_press_scratch_size(const ob_surface *surface)
{
    return surface->patch_count * (sizeof(ob_tally) + sizeof(ob_patch));
}

static ob_tally sum_tallies(const ob_pass *pass)
{
    ob_tally sum = {0};

    for (const ob_tally *each = pass->tallies; each < pass->tallies + pass->patch_count; each++) {
        sum.pushed += each->pushed;
        sum.trapped += each->trapped;
        sum.deepest = ob_max(sum.deepest, each->deepest);
        sum.depths += each->depths;
        sum.pushed_volume += each->pushed_volume;
        sum.rising_area += each->rising_area;
    }
    return sum;
}

static float height_of(const ob_press *press, const ob_tally *sum)
{
    double weight = sum->depths / press->points.count;

    if (press->weighting == OB_WEIGHTING_AREA) {
        weight = sum->rising_area > 0 ? sum->pushed_volume / sum->rising_area : 0;
    }
    return (float)fmin(press->bulge * weight, 1e30);
}

ob_press_result ob_press_run(const ob_press *press)
{
    uint32_t count = press->surface->patch_count;
    ob_tally *tallies = press->scratch;
    ob_pass pass = {press, (ob_patch *)(tallies + count), tallies, count, false, 0, OB_ZERO};

    ob_crew_run(press->crew, ob_push_patch, &pass, count);

    ob_tally sum = sum_tallies(&pass);
    ob_press_result result = {.pushed = sum.pushed, .depth = sum.deepest, .trapped = sum.trapped};
    if (sum.pushed == 0 && press->before == NULL) {
        return result;
    }

    pass.bulges = sum.pushed > 0 && (press->bulge > 0 || press->preserve_volume);
    if (pass.bulges || press->before != NULL) {
        ob_crew_run(press->crew, ob_measure_patch, &pass, count);
        sum = sum_tallies(&pass);
    }

    if (pass.bulges && press->preserve_volume) {
        result.volume_lost = !ob_settle_keeping_volume(&pass, sum.rising_area);
    } else {
        // Writing the pushes alone is too little work to share.
        bool busy = pass.bulges || press->before != NULL;

        pass.height = pass.bulges ? height_of(press, &sum) : 0;
        ob_crew_run(busy ? press->crew : NULL, ob_settle_patch, &pass, count);
    }
    result.bulge = ob_clamp(pass.height, -press->range, press->range);
    return result;
}
