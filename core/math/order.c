#include "math/order.h"

#include "math/bounds.h"
#include "math/random.h"

static bool comes_before(const ob_site *a, const ob_site *b, int axis)
{
    float first = ob_vec3_at(a->position, axis);
    float second = ob_vec3_at(b->position, axis);

    return first < second || (first == second && a->index < b->index);
}

static void swap(ob_site *a, ob_site *b)
{
    ob_site kept = *a;

    *a = *b;
    *b = kept;
}

// Brings the `wanted` lowest sites along the axis to the front.
static void select_lowest(ob_site *sites, uint32_t count, uint32_t wanted, int axis)
{
    ob_random random = {count};

    while (wanted > 0 && wanted < count) {
        uint32_t below = 0;

        swap(&sites[ob_random_below(&random, count)], &sites[count - 1]);
        for (uint32_t i = 0; i < count - 1; i++) {
            bool lower = comes_before(&sites[i], &sites[count - 1], axis);

            swap(&sites[i], &sites[below]);
            below += lower;
        }
        swap(&sites[below], &sites[count - 1]);

        if (wanted <= below) {
            count = below;
        } else {
            sites += below + 1;
            count -= below + 1;
            wanted -= below + 1;
        }
    }
}

static int longest_axis(const ob_site *sites, uint32_t count)
{
    ob_bounds bounds = OB_NOWHERE;

    for (uint32_t i = 0; i < count; i++) {
        bounds = ob_bounds_with(bounds, sites[i].position);
    }

    ob_vec3 size = ob_bounds_size(bounds);
    return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

void ob_order_by_place(ob_site *sites, uint32_t count)
{
    if (count <= 2) {
        return;
    }

    uint32_t half = 2;
    while (2 * half < count) {
        half *= 2;
    }
    select_lowest(sites, count, half, longest_axis(sites, count));
    ob_order_by_place(sites, half);
    ob_order_by_place(sites + half, count - half);
}
