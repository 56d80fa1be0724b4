#include "physics/solids.h"

#include "math/wide.h"

typedef ob_bounds bounds_kernel(const ob_batch *points);
typedef void within_kernel(const ob_batch *from, ob_bounds bounds, ob_batch *picked);
typedef void distance_kernel(const ob_solid *solid, const ob_batch *points, float *distances);

bounds_kernel OB_KERNELS(ob_batch_bounds);
within_kernel OB_KERNELS(ob_pick_within);
distance_kernel OB_KERNELS(ob_shape_distances);

ob_bounds OB_KERNEL(ob_batch_bounds)(const ob_batch *points)
{
    ob_wide3 all[OB_BATCH / OB_LANES];
    uint32_t count = 0;

    for (uint32_t i = 0; i < points->count; i += OB_LANES) {
        all[count++] = ob_wide3_from_batch(points, i);
    }
    return ob_wide3s_bounds(all, count);
}

void OB_KERNEL(ob_pick_within)(const ob_batch *from, ob_bounds bounds, ob_batch *picked)
{
    uint32_t count = 0;

    for (uint32_t i = 0; i < from->count; i += OB_LANES) {
        ob_wide3 p = ob_wide3_from_batch(from, i);
        uint32_t within = ob_wide_mask((p.x >= bounds.lower.x) & (p.x <= bounds.upper.x) &
                                       (p.y >= bounds.lower.y) & (p.y <= bounds.upper.y) &
                                       (p.z >= bounds.lower.z) & (p.z <= bounds.upper.z));

        within &= from->count - i < OB_LANES ? (1u << (from->count - i)) - 1 : UINT32_MAX;
        while (within != 0) {
            uint32_t at = i + ob_take_bit(&within);

            ob_batch_set(picked, count, ob_batch_get(from, at));
            picked->tags[count++] = at;
        }
    }
    picked->count = count;
}

// ob_solid_distance, for any solid but a mesh.
void OB_KERNEL(ob_shape_distances)(const ob_solid *solid, const ob_batch *points, float *distances)
{
    const ob_solid self = *solid;
    const ob_matrix into = ob_matrix_into(&(ob_transform){OB_ZERO, self.rotation, {1, 1, 1}});
    const ob_wide zero = {0};

    for (uint32_t i = 0; i < points->count; i += OB_LANES) {
        ob_wide3 offset = ob_wide3_sub(ob_wide3_from_batch(points, i), ob_wide3_all(self.center));
        ob_wide3 local = ob_wide3_transform(&into, offset);

        if (isinf(self.bound)) {
            ob_wide_store(distances + i, local.y);
            continue;
        }

        ob_wide x = ob_wide_abs(local.x) - self.half_size.x;
        ob_wide y = ob_wide_abs(local.y) - self.half_size.y;
        ob_wide z = ob_wide_abs(local.z) - self.half_size.z;
        ob_wide3 beyond = {ob_wide_max(x, zero), ob_wide_max(y, zero), ob_wide_max(z, zero)};
        ob_wide within = ob_wide_min(ob_wide_max(x, ob_wide_max(y, z)), zero);

        ob_wide_store(distances + i,
                      ob_wide_sqrt(ob_wide3_dot(beyond, beyond)) + within - self.rounding);
    }
}

#if OB_FIRST_PASS

static distance_kernel *const shape_distances[OB_SIMD_COUNT] = {OB_KERNELS(ob_shape_distances)};

static ob_bounds pad_and_bound(ob_simd simd, ob_batch *points)
{
    static bounds_kernel *const kernels[OB_SIMD_COUNT] = {OB_KERNELS(ob_batch_bounds)};

    ob_batch_pad(points);
    return kernels[simd](points);
}

// These two pick points into a padded batch, whose tags are their places in `from`.
static void pick_within(ob_simd simd, const ob_batch *from, ob_bounds bounds, ob_batch *picked)
{
    static within_kernel *const kernels[OB_SIMD_COUNT] = {OB_KERNELS(ob_pick_within)};

    kernels[simd](from, bounds, picked);
    ob_batch_pad(picked);
}

// A point on the surface of a shape counts as inside, or a row of them could stay between two
// boxes that touch.
static void pick_inside(ob_simd simd, const ob_solid *solid, const ob_batch *from, ob_batch *picked)
{
    uint32_t count = 0;

    if (solid->shell != NULL) {
        bool inside[OB_BATCH];

        pick_within(simd, from, solid->bounds, picked);
        ob_shell_contains(simd, solid->shell, picked, inside);
        for (uint32_t i = 0; i < picked->count; i++) {
            if (inside[i]) {
                ob_batch_set(picked, count, ob_batch_get(picked, i));
                picked->tags[count++] = picked->tags[i];
            }
        }
    } else {
        float distances[OB_BATCH];

        shape_distances[simd](solid, from, distances);
        for (uint32_t i = 0; i < from->count; i++) {
            if (distances[i] <= 0) {
                ob_batch_set(picked, count, ob_batch_get(from, i));
                picked->tags[count++] = i;
            }
        }
    }
    picked->count = count;
    ob_batch_pad(picked);
}

// A plane has no bounds of its own, so it is asked about the ball that holds the box.
bool ob_solids_may_touch(ob_solids solids, ob_bounds bounds)
{
    for (const ob_solid *solid = solids.items; solid < solids.items + solids.count; solid++) {
        ob_vec3 normal;

        if (ob_bounds_overlap(bounds, solid->bounds) &&
            (isfinite(solid->bound) ||
             ob_solid_distance(solid, ob_bounds_center(bounds), 0, &normal) <=
                 ob_length(ob_bounds_size(bounds)))) {
            return true;
        }
    }
    return false;
}

void ob_solids_contain(ob_solids solids, ob_batch *points, const ob_solid *const *ignored,
                       bool *inside)
{
    ob_bounds bounds = pad_and_bound(solids.simd, points);
    uint32_t left = points->count;
    ob_batch picked;

    memset(inside, 0, points->count * sizeof *inside);
    for (uint32_t k = 0; k < solids.count && left > 0; k++) {
        const ob_solid *solid = &solids.items[k];

        if (!ob_bounds_overlap(bounds, solid->bounds)) {
            continue;
        }
        pick_inside(solids.simd, solid, points, &picked);
        for (uint32_t i = 0; i < picked.count; i++) {
            uint32_t at = picked.tags[i];

            if (!inside[at] && (ignored == NULL || ignored[at] != solid)) {
                inside[at] = true;
                left--;
            }
        }
    }
}

static void lower_distances(ob_simd simd, const ob_solid *solid, const ob_batch *points,
                            float reach, float *distances)
{
    float own[OB_BATCH];
    uint32_t triangles[OB_BATCH];
    ob_batch picked;

    if (solid->shell == NULL) {
        shape_distances[simd](solid, points, own);
        for (uint32_t i = 0; i < points->count; i++) {
            distances[i] = ob_min(ob_max(own[i], 0), distances[i]);
        }
        return;
    }

    pick_within(simd, points, ob_bounds_grown(solid->bounds, reach), &picked);
    ob_shell_nearest(simd, solid->shell, &picked, reach, triangles, own);
    for (uint32_t i = 0; i < picked.count; i++) {
        if (triangles[i] != UINT32_MAX) {
            distances[picked.tags[i]] = ob_min(sqrtf(own[i]), distances[picked.tags[i]]);
        }
    }
}

void ob_solids_distance(ob_solids solids, ob_batch *points, float reach, float *distances)
{
    ob_bounds bounds = ob_bounds_grown(pad_and_bound(solids.simd, points), reach);

    for (uint32_t i = 0; i < points->count; i++) {
        distances[i] = reach;
    }
    for (const ob_solid *solid = solids.items; solid < solids.items + solids.count; solid++) {
        if (ob_bounds_overlap(bounds, solid->bounds)) {
            lower_distances(solids.simd, solid, points, reach, distances);
        }
    }
}

static void keep_deeper(ob_exit *kept, const ob_exit *other)
{
    if (kept->solid == NULL || other->depth > kept->depth) {
        *kept = *other;
    }
}

static void leave_shape(const ob_solid *solid, const ob_batch *inside, ob_exit *exits)
{
    for (uint32_t i = 0; i < inside->count; i++) {
        ob_vec3 point = ob_batch_get(inside, i);
        ob_exit way = {.solid = solid};

        way.depth = ob_max(0, -ob_solid_distance(solid, point, 0, &way.normal));
        way.position = ob_add_scaled(point, way.normal, way.depth);
        way.middle = way.position;
        keep_deeper(&exits[inside->tags[i]], &way);
    }
}

static void leave_mesh(ob_simd simd, const ob_solid *solid, const ob_batch *inside, ob_exit *exits)
{
    uint32_t triangles[OB_BATCH];
    float squares[OB_BATCH];

    ob_shell_nearest(simd, solid->shell, inside, INFINITY, triangles, squares);
    for (uint32_t i = 0; i < inside->count; i++) {
        if (triangles[i] == UINT32_MAX) {
            continue;
        }

        ob_vec3 point = ob_batch_get(inside, i);
        ob_shell_spot spot = ob_shell_spot_on(solid->shell, triangles[i], point);
        ob_vec3 push = ob_sub(spot.position, point);
        ob_exit way = {solid, sqrtf(squares[i]), spot.position, spot.normal, spot.middle};

        if (ob_vec3_equal(way.normal, OB_ZERO)) {
            way.normal = ob_normalize(push, OB_AXIS_Y);
        }
        way.normal = ob_scale(way.normal, copysignf(1, ob_dot(push, way.normal)));
        keep_deeper(&exits[inside->tags[i]], &way);
    }
}

bool ob_solids_find_exits(ob_solids solids, ob_batch *points, ob_exit *exits)
{
    ob_bounds bounds = pad_and_bound(solids.simd, points);
    ob_batch inside;
    bool any = false;

    for (const ob_solid *solid = solids.items; solid < solids.items + solids.count; solid++) {
        if (!ob_bounds_overlap(bounds, solid->bounds)) {
            continue;
        }
        pick_inside(solids.simd, solid, points, &inside);
        if (inside.count == 0) {
            continue;
        }

        for (uint32_t i = 0; !any && i < points->count; i++) {
            exits[i].solid = NULL;
        }
        any = true;
        if (solid->shell != NULL) {
            leave_mesh(solids.simd, solid, &inside, exits);
        } else {
            leave_shape(solid, &inside, exits);
        }
    }
    return any;
}

#endif
