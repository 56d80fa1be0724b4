#include "motion/route.h"

#include <assert.h>

static bool are_partners(const ob_routes *routes, uint32_t a, uint32_t b)
{
    // Exported normals are a little off, and walls at right angles must still pair.
    const float right_angle = -1e-4f;
    const ob_window *windows = routes->windows->items;

    return a != b && routes->groups[a] == routes->groups[b] &&
           (routes->origin.given || ob_dot(windows[a].normal, windows[b].normal) >= right_angle);
}

static bool has_partner(const ob_routes *routes, uint32_t window)
{
    for (uint32_t other = routes->groups[window]; other < routes->windows->count; other++) {
        if (are_partners(routes, window, other)) {
            return true;
        }
    }
    return false;
}

bool ob_routes_compile(ob_routes *routes, ob_arena *arena, ob_error *error)
{
    uint32_t count = routes->windows->count;
    uint32_t *groups = OB_ARENA_NEW(arena, uint32_t, count);
    uint32_t *starters = OB_ARENA_NEW(arena, uint32_t, count);
    ob_names group_names;

    if (groups == NULL || starters == NULL || !ob_names_init(&group_names, arena, count) ||
        !ob_names_init(&routes->names, arena, count)) {
        return ob_fail_memory(error);
    }
    routes->groups = groups;
    routes->starters = starters;

    for (uint32_t i = 0; i < count; i++) {
        const ob_window *window = &routes->windows->items[i];

        ob_names_add(&routes->names, window->name, i);
        ob_names_add(&group_names, window->group, i);
        groups[i] = ob_names_find(&group_names, window->group);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (has_partner(routes, i)) {
            starters[routes->starter_count++] = i;
        }
    }

    if (routes->starter_count == 0) {
        return ob_fail(error, OB_INVALID_VALUE, "A ghost needs two windows in the same group%s.",
                       routes->origin.given
                           ? ""
                           : " that face within 90 degrees of each other, or else an \"origin\" "
                             "to fly around");
    }
    return true;
}

void ob_routes_pick(const ob_routes *routes, ob_random *random, uint32_t *from, uint32_t *to)
{
    uint32_t partners = 0;

    *from = routes->starters[ob_random_below(random, routes->starter_count)];
    for (uint32_t other = 0; other < routes->windows->count; other++) {
        partners += are_partners(routes, *from, other);
    }

    uint32_t skipped = ob_random_below(random, partners);
    for (*to = 0; !are_partners(routes, *from, *to) || skipped > 0; ++*to) {
        skipped -= are_partners(routes, *from, *to);
    }
}

// The points between two windows of a round building, the short way round. Returns their number.
static uint32_t trace_arc(const ob_routes *routes, ob_vec3 start, ob_vec3 goal, ob_vec3 *points)
{
    ob_vec3 origin = routes->origin.value;
    ob_vec3 out = ob_sub(start, origin);
    ob_vec3 back = ob_sub(goal, origin);
    double heading = ob_atan2(out.z, out.x);
    double turn = ob_atan2(back.z, back.x) - heading;
    double radius = sqrt((double)out.x * out.x + (double)out.z * out.z) + routes->clearance;

    if (turn > OB_PI) {
        turn -= 2 * OB_PI;
    } else if (turn <= -OB_PI) {
        turn += 2 * OB_PI;
    }

    // The slack keeps rounding from tipping a turn of exactly 70 or 80 degrees over its threshold.
    double size = fabs(turn) - 1e-6;
    uint32_t steps =
        size > routes->wide_turn ? (uint32_t)fmax(2, ceil(size / routes->arc_step)) : 2;
    assert(steps - 1 <= OB_ROUTE_LIMIT - 6);

    for (uint32_t k = 1; k < steps; k++) {
        double fraction = (double)k / steps;

        points[k - 1] = (ob_vec3){
            origin.x + (float)(radius * ob_cos(heading + turn * fraction)),
            ob_lerp(start.y, goal.y, (float)fraction),
            origin.z + (float)(radius * ob_sin(heading + turn * fraction)),
        };
    }
    return steps - 1;
}

static ob_vec3 way_out(const ob_routes *routes, const ob_window *window)
{
    if (!routes->origin.given) {
        return window->normal;
    }
    return ob_normalize(ob_sub(window->center, routes->origin.value), window->normal);
}

uint32_t ob_routes_trace(const ob_routes *routes, uint32_t from, uint32_t to,
                         ob_vec3 points[OB_ROUTE_LIMIT])
{
    ob_vec3 start = routes->windows->items[from].center;
    ob_vec3 goal = routes->windows->items[to].center;
    ob_vec3 out = way_out(routes, &routes->windows->items[from]);
    ob_vec3 back = way_out(routes, &routes->windows->items[to]);
    uint32_t count = 0;

    points[count++] = ob_add_scaled(start, out, -routes->inset);
    points[count++] = start;
    points[count++] = ob_add_scaled(start, out, routes->outset);

    if (routes->origin.given) {
        count += trace_arc(routes, start, goal, &points[count]);
    } else {
        ob_vec3 away = ob_normalize(ob_add(out, back), out);

        points[count++] = ob_add_scaled(ob_mix(start, goal, 0.5f), away, routes->clearance);
    }

    points[count++] = ob_add_scaled(goal, back, routes->outset);
    points[count++] = goal;
    points[count++] = ob_add_scaled(goal, back, -routes->inset);
    return count;
}
