#include "model/building/site.h"

#include "base/text.h"
#include "math/random.h"

#include <stdlib.h>

enum {
    SAMPLE_LIMIT = 128, // of an outline's vertices, before the least important are dropped
    PLAIN_OUTLINE_LIMIT = 8
};

// An outline is worked on as a plan, with its y as -z, so that loop.h applies.
typedef struct sketch {
    ob_vec3 corners[SAMPLE_LIMIT];
    uint32_t count;
} sketch;

static ob_loop as_loop(const sketch *shape)
{
    return (ob_loop){shape->corners, shape->count};
}

// A power of two near half the median window's diagonal, or 1 if that is from 0.5 to 4.
static float find_unit(const ob_windows *windows)
{
    uint32_t octaves[64] = {0};
    uint32_t measured = 0;

    for (uint32_t i = 0; i < windows->count; i++) {
        const ob_window *window = &windows->items[i];
        float radius = 0;
        int exponent;

        for (uint32_t k = 1; k < window->vertex_count; k++) {
            radius = ob_max(radius, ob_distance(window->vertices[k], window->vertices[0]) / 2);
        }
        if (radius > 1e-4f) {
            frexpf(radius, &exponent);
            octaves[exponent + 32]++;
            measured++;
        }
    }
    for (uint32_t i = 0, below = 0; measured > 0; i++) {
        below += octaves[i];
        if (2 * below >= measured) {
            return i >= 32 && i <= 34 ? 1 : ldexpf(1, (int)i - 33);
        }
    }
    return 1;
}

// Exporters that list a mesh's vertices, and not a face's, give them in any order.
static void sort_round_middle(sketch *shape)
{
    double angles[SAMPLE_LIMIT];
    ob_vec3 middle = OB_ZERO;

    for (uint32_t i = 0; i < shape->count; i++) {
        middle = ob_add_scaled(middle, shape->corners[i], 1 / (float)shape->count);
    }
    for (uint32_t i = 0; i < shape->count; i++) {
        ob_vec3 corner = shape->corners[i];
        double angle = ob_atan2(middle.z - corner.z, corner.x - middle.x);
        uint32_t at = i;

        for (; at > 0 && angles[at - 1] > angle; at--) {
            angles[at] = angles[at - 1];
            shape->corners[at] = shape->corners[at - 1];
        }
        angles[at] = angle;
        shape->corners[at] = corner;
    }
}

static float turn_at(const sketch *shape, uint32_t index)
{
    ob_loop loop = as_loop(shape);
    ob_vec3 corner = loop.corners[index];

    return ob_turn(ob_sub(corner, ob_loop_corner(loop, index + loop.count - 1)),
                   ob_sub(ob_loop_corner(loop, index + 1), corner));
}

// Drops the corners that cut off the least area, and any that cut off none.
static void simplify(sketch *shape, uint32_t limit)
{
    while (shape->count >= 3) {
        uint32_t least = 0;
        float area = INFINITY;

        for (uint32_t i = 0; i < shape->count; i++) {
            if (fabsf(turn_at(shape, i)) < area) {
                area = fabsf(turn_at(shape, i));
                least = i;
            }
        }
        if (shape->count <= limit && area > 1e-3f) {
            return;
        }
        shape->count--;
        memmove(&shape->corners[least], &shape->corners[least + 1],
                (shape->count - least) * sizeof(ob_vec3));
    }
}

static void trace(const ob_site *site, const ob_window *window, const ob_opening *opening,
                  sketch *shape)
{
    shape->count = window->vertex_count < SAMPLE_LIMIT ? window->vertex_count : SAMPLE_LIMIT;
    for (uint32_t i = 0; i < shape->count; i++) {
        ob_vec3 vertex = window->vertices[(uint64_t)i * window->vertex_count / shape->count];
        ob_vec3 local = ob_transform_point_back(&opening->place, ob_scale(vertex, 1 / site->unit));

        shape->corners[i] = (ob_vec3){local.x, 0, -local.y};
    }

    ob_loop loop = as_loop(shape);
    if (ob_loops_cross(loop, loop) || fabsf(ob_loop_area(loop)) < 0.01f) {
        sort_round_middle(shape);
    }
    simplify(shape, site->plain ? PLAIN_OUTLINE_LIMIT : OB_OUTLINE_LIMIT);
}

// For a window without an outline: as large as a ghost, unless its neighbours are too near.
static void invent(const ob_site *site, const ob_opening *opening, sketch *shape)
{
    ob_vec3 center = opening->place.position;
    ob_nearby near = ob_site_near(site, center, center, 2.5f);
    float x = 0.9f;
    float y = 1;

    for (const ob_opening *other = near.first; other < near.end; other++) {
        if (fabsf(other->place.position.y - center.y) > 2.5f) {
            continue;
        }

        ob_vec3 gap = ob_vec3_abs(ob_transform_point_back(&opening->place, other->place.position));
        if (gap.z < 1 && gap.x < 2.5f && gap.x + gap.y > 0.3f) {
            x = gap.x > gap.y ? ob_min(x, 0.36f * gap.x) : x;
            y = gap.x > gap.y ? y : ob_min(y, 0.36f * gap.y);
        }
    }
    *shape = (sketch){{{-x, 0, y}, {x, 0, y}, {x, 0, -y}, {-x, 0, -y}}, 4};
}

static bool set_outline(ob_site *site, ob_opening *opening, const sketch *shape)
{
    ob_vec3 *outline = OB_ARENA_NEW(site->scratch, ob_vec3, shape->count);
    bool backward = ob_loop_area(as_loop(shape)) < 0;

    if (outline == NULL) {
        return false;
    }
    opening->outline = outline;
    opening->count = shape->count;
    opening->convex = true;
    for (uint32_t i = 0; i < shape->count; i++) {
        ob_vec3 corner = shape->corners[backward ? shape->count - 1 - i : i];

        outline[i] = (ob_vec3){corner.x, -corner.z, 0};

        float y = ob_transform_point(&opening->place, outline[i]).y;
        opening->lower = i == 0 ? outline[i] : ob_vec3_min(opening->lower, outline[i]);
        opening->upper = i == 0 ? outline[i] : ob_vec3_max(opening->upper, outline[i]);
        opening->bottom = i == 0 ? y : ob_min(opening->bottom, y);
        opening->top = i == 0 ? y : ob_max(opening->top, y);
        opening->convex = opening->convex && (turn_at(shape, i) < 0) == backward;
    }
    return true;
}

static ob_vec3 room_light(ob_random *random)
{
    static const ob_vec3 lights[] = {
        {1, 0.55f, 0.16f},     {1, 0.45f, 0.1f},     {1, 0.66f, 0.26f},     {1, 0.52f, 0.13f},
        {0.9f, 0.33f, 0.07f},  {1, 0.6f, 0.2f},      {0.95f, 0.42f, 0.12f}, {1, 0.72f, 0.36f},
        {0.26f, 0.11f, 0.05f}, {0.07f, 0.1f, 0.22f}, {0.2f, 0.6f, 0.5f},    {0.8f, 0.38f, 0.1f},
        {1, 0.5f, 0.14f},      {0.2f, 0.1f, 0.07f},  {1, 0.58f, 0.18f},
    };
    ob_vec3 light = lights[ob_random_below(random, OB_COUNT_OF(lights))];

    return ob_scale(light, ob_random_between(random, 0.7f, 1));
}

// A wall is always plumb, so a window that leans a little is stood upright.
static ob_opening place_opening(const ob_site *site, const ob_window *window, uint32_t index)
{
    bool upright = fabsf(window->normal.y) < 0.7f;
    ob_vec3 normal =
        ob_normalize(ob_at_height(window->normal, upright ? 0 : window->normal.y), OB_AXIS_Z);
    ob_vec3 center = ob_scale(window->center, 1 / site->unit);

    return (ob_opening){
        .place = ob_placed(center, ob_quat_facing(normal)),
        .normal = normal,
        .upright = upright,
        .index = index,
        .key = ob_dot(center, site->axis),
    };
}

// By place alone where that can tell, so that the file's order does not change the building.
static int compare_keys(const void *first, const void *second)
{
    const ob_opening *a = first;
    const ob_opening *b = second;
    ob_vec3 gap = ob_sub(a->place.position, b->place.position);
    const float differences[] = {a->key - b->key, gap.x, gap.z, gap.y};

    for (size_t i = 0; i < OB_COUNT_OF(differences); i++) {
        if (differences[i] != 0) {
            return differences[i] < 0 ? -1 : 1;
        }
    }
    return (a->index > b->index) - (a->index < b->index);
}

static ob_vec3 longer_axis(const ob_windows *windows)
{
    ob_vec3 lower = windows->items[0].center;
    ob_vec3 upper = lower;

    for (uint32_t i = 1; i < windows->count; i++) {
        lower = ob_vec3_min(lower, windows->items[i].center);
        upper = ob_vec3_max(upper, windows->items[i].center);
    }
    return upper.x - lower.x >= upper.z - lower.z ? OB_AXIS_X : OB_AXIS_Z;
}

static bool describe(ob_site *site, ob_opening *opening, const ob_window *window, ob_pool *groups)
{
    uint64_t group = ob_hash_text(window->group);
    ob_random random = {ob_hash_bytes(OB_HASH_START, &window->center, sizeof window->center)};
    sketch shape;

    trace(site, window, opening, &shape);
    if (shape.count < 3) {
        invent(site, opening, &shape);
    }
    opening->group = UINT64_C(1) << ob_pool_add(groups, &group, sizeof group) % 64;
    opening->light = room_light(&random);
    opening->seed = ob_random_next(&random);
    return !groups->items.failed && set_outline(site, opening, &shape);
}

// The ground is at y = 0, unless the windows are below that or far above it.
static void settle(ob_site *site)
{
    float lowest = INFINITY;

    for (uint32_t i = 0; i < site->opening_count; i++) {
        const ob_opening *opening = &site->openings[i];
        ob_vec3 extent = ob_vec3_max(ob_vec3_abs(opening->lower), ob_vec3_abs(opening->upper));

        lowest = ob_min(lowest, opening->bottom);
        site->reach = ob_max(site->reach, ob_length(extent));
    }
    site->ground = lowest > -0.3f && lowest < 40 ? 0 : lowest - 1;

    for (uint32_t i = 0; i < site->opening_count; i++) {
        ob_opening *opening = &site->openings[i];

        opening->door = opening->upright && opening->bottom < site->ground + 0.4f &&
                        opening->top > opening->bottom + 2.1f;
        opening->light = opening->door ? (ob_vec3){1, 0.6f, 0.2f} : opening->light;
        opening->deck = opening->normal.y > 0 ? site->ground : opening->top + 1;
    }
}

bool ob_survey_openings(ob_site *site, const ob_windows *windows)
{
    site->unit = find_unit(windows);
    site->axis = longer_axis(windows);
    site->plain = windows->count > OB_ORNAMENT_LIMIT;
    site->opening_count = windows->count;
    site->openings = OB_ARENA_NEW(site->scratch, ob_opening, windows->count);
    if (site->openings == NULL) {
        return false;
    }
    for (uint32_t i = 0; i < windows->count; i++) {
        site->openings[i] = place_opening(site, &windows->items[i], i);
    }
    qsort(site->openings, windows->count, sizeof(ob_opening), compare_keys);

    ob_pool groups = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < windows->count; i++) {
        ok = describe(site, &site->openings[i], &windows->items[site->openings[i].index], &groups);
    }
    ob_pool_free(&groups);
    settle(site);
    return ok;
}

static ob_opening *first_from(const ob_site *site, float key)
{
    uint32_t low = 0;
    uint32_t high = site->opening_count;

    while (low < high) {
        uint32_t middle = (low + high) / 2;

        if (site->openings[middle].key < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return site->openings + low;
}

ob_nearby ob_site_near(const ob_site *site, ob_vec3 a, ob_vec3 b, float margin)
{
    margin += site->reach;
    return (ob_nearby){first_from(site, ob_dot(ob_vec3_min(a, b), site->axis) - margin),
                       first_from(site, ob_dot(ob_vec3_max(a, b), site->axis) + margin)};
}
