// `preserve_volume`: searches for the bulge's height. The volume grows with it nearly in
// proportion, until colliders or the cap get in the way, so two or three tries are usual.
#include "deform/collide/patch.h"

enum {
    TRY_LIMIT = 12
};

// A height, and the volume that is still missing with it.
typedef struct attempt {
    double height;
    double missing;
} attempt;

static void measure_facets(void *context, uint32_t index)
{
    const ob_pass *pass = context;
    const ob_surface *surface = pass->press->surface;
    uint32_t first = (uint32_t)((uint64_t)surface->facet_count * index / pass->patch_count);
    uint32_t end = (uint32_t)((uint64_t)surface->facet_count * (index + 1) / pass->patch_count);

    pass->tallies[index].volume =
        ob_facets_volume(surface->facets + first, end - first, &pass->press->points, pass->apex);
}

static double volume_of(ob_pass *pass)
{
    double sum = 0;

    ob_crew_run(pass->press->crew, measure_facets, pass, pass->patch_count);
    for (uint32_t i = 0; i < pass->patch_count; i++) {
        sum += pass->tallies[i].volume;
    }
    return sum / (pass->press->mirrored ? -6 : 6);
}

static double volume_with(ob_pass *pass, double height)
{
    pass->height = (float)height;
    ob_crew_run(pass->press->crew, ob_settle_patch, pass, pass->patch_count);
    return volume_of(pass);
}

static double where_line_ends(attempt a, attempt b)
{
    return a.height + (b.height - a.height) * a.missing / (a.missing - b.missing);
}

bool ob_settle_keeping_volume(ob_pass *pass, double rising_area)
{
    const ob_press *press = pass->press;

    pass->apex = ob_points_get(&press->points, 0);

    double whole = volume_of(pass);
    double lost = whole - volume_with(pass, 0);

    // A collider inside the mesh adds volume, and then the rest sinks. The search is the same.
    double sign = lost < 0 ? -1 : 1;
    double ceiling = 8 * (double)press->range;
    attempt low = {0, fabs(lost)};
    attempt high = {0, 0};
    attempt last = low;

    // A rim that is remembered is not taken back.
    bool can_help = rising_area > 0 && low.missing > 0 && (lost > 0 || press->before == NULL);
    double height = can_help ? low.missing / rising_area : 0;

    for (int i = 0; i < TRY_LIMIT && can_help && low.height < ceiling; i++) {
        attempt earlier = low;

        last.height = fmin(height, ceiling);
        last.missing = sign * (whole - volume_with(pass, sign * last.height));
        if (!(fabs(last.missing) > 1e-3 * fabs(lost) + 1e-6 * fabs(whole))) {
            break;
        }

        *(last.missing > 0 ? &low : &high) = last;
        if (high.height > 0) {
            height = where_line_ends(low, high);
        } else {
            height = low.missing < earlier.missing ? where_line_ends(earlier, low) : 2 * low.height;
        }
    }
    return fabs(last.missing) <= 0.01 * fmax(fabs(whole), fabs(lost));
}
