// The nearest triangle to each point, by branch and bound.
//
// A packet skips what none of its points can gain from, so which triangles a point is measured
// against depends on its company. The answer must not. So a triangle's distance is defined as no
// less than the distances, as rounded here, to its box and to its plane. What is skipped by those
// then cannot win or tie, to the bit, and a tie goes to the lowest index.
#include "math/wide.h"
#include "physics/shell/walk.h"

#include <float.h>

typedef void nearest_kernel(const ob_shell *shell, const ob_batch *points, float limit,
                            uint32_t *triangles, float *squares);

nearest_kernel OB_KERNELS(ob_shell_nearest);

enum {
    PACKET = 16,
    PARTS = PACKET / OB_LANES
};

// Points that walk the tree together. Distances are squared, here and below.
typedef struct packet {
    ob_wide3 points[PARTS];
    ob_wide best[PARTS];
    ob_wide_bits triangles[PARTS];
    ob_bounds bounds;
    float worst; // of `best`
} packet;

static inline ob_wide gap(ob_wide point, float lower, float upper)
{
    return point - ob_wide_min(ob_wide_max(point, ob_wide_all(lower)), ob_wide_all(upper));
}

static inline ob_wide to_box(const ob_shell_node *node, uint32_t child, ob_wide3 point)
{
    ob_wide3 gaps = {
        gap(point.x, node->lower[0][child], node->upper[0][child]),
        gap(point.y, node->lower[1][child], node->upper[1][child]),
        gap(point.z, node->lower[2][child], node->upper[2][child]),
    };

    return ob_wide3_dot(gaps, gaps);
}

static inline ob_quad to_children(const ob_shell_node *node, ob_bounds from)
{
    ob_quad sum = {0};

    OB_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        ob_quad apart = ob_quad_max(node->lower[axis] - ob_vec3_at(from.upper, axis),
                                    ob_vec3_at(from.lower, axis) - node->upper[axis]);

        apart = ob_quad_max(apart, ob_quad_all(0));
        sum += apart * apart;
    }
    return sum;
}

// `height` is the distance to its plane.
static inline ob_wide to_triangle(const ob_shell_leaf *leaf, uint32_t triangle, ob_wide3 point,
                                  ob_wide height)
{
    ob_vec3 normal = ob_quads_at(leaf->normal, triangle);
    ob_wide nearest = ob_wide_all(INFINITY);
    ob_wide inward = ob_wide_all(INFINITY);

    OB_UNROLL
    for (int k = 0; k < 3; k++) {
        ob_vec3 start = ob_quads_at(leaf->corners[k], triangle);
        ob_vec3 edge = ob_sub(ob_quads_at(leaf->corners[(k + 1) % 3], triangle), start);
        ob_wide3 offset = ob_wide3_sub(point, ob_wide3_all(start));
        float per_length = 1 / (ob_dot(edge, edge) + FLT_MIN);
        ob_wide along = ob_wide_saturate(ob_wide3_dot(offset, ob_wide3_all(edge)) * per_length);
        ob_wide3 apart = ob_wide3_add_scaled(offset, ob_wide3_all(edge), -along);

        nearest = ob_wide_min(nearest, ob_wide3_dot(apart, apart));
        inward = ob_wide_min(inward, ob_wide3_dot(offset, ob_wide3_all(ob_cross(normal, edge))));
    }
    return ob_wide_select(inward > 0, height, nearest);
}

static inline void try_triangle(const ob_shell_leaf *leaf, uint32_t triangle,
                                const ob_wide heights[PARTS], const ob_wide floors[PARTS],
                                packet *self)
{
    OB_UNROLL
    for (int part = 0; part < PARTS; part++) {
        ob_wide best = self->best[part];
        ob_wide distance = ob_wide_max(
            floors[part], to_triangle(leaf, triangle % 4, self->points[part], heights[part]));
        ob_wide_bits wins =
            (distance < best) | ((distance == best) & ((int32_t)triangle < self->triangles[part]));

        self->best[part] = ob_wide_select(wins, distance, best);
        self->triangles[part] = (wins & (int32_t)triangle) | (~wins & self->triangles[part]);
    }
}

// From inside a mesh, the planes rule out nearly all that the boxes let through.
static inline void search_leaf(const ob_shell *shell, uint32_t index, packet *self)
{
    const ob_shell_leaf *leaf = &shell->leaves[index];
    ob_wide heights[4][PARTS];
    ob_wide floors[4][PARTS];
    uint32_t hopeful = 0;

    OB_UNROLL
    for (uint32_t i = 0; i < 4; i++) {
        ob_wide3 corner = ob_wide3_all(ob_quads_at(leaf->corners[0], i));
        ob_wide3 normal = ob_wide3_all(ob_quads_at(leaf->normal, i));
        ob_wide_bits gains = {0};

        OB_UNROLL
        for (int part = 0; part < PARTS; part++) {
            ob_wide height = ob_wide3_dot(ob_wide3_sub(self->points[part], corner), normal);

            heights[i][part] = height * height;
            gains |= heights[i][part] <= self->best[part];
        }
        hopeful |= (uint32_t)(ob_wide_mask(gains) != 0) << i;
    }
    if (hopeful == 0) {
        return;
    }

    while (hopeful != 0) {
        uint32_t i = ob_take_bit(&hopeful);
        ob_wide_bits gains = {0};

        OB_UNROLL
        for (int part = 0; part < PARTS; part++) {
            floors[i][part] = ob_wide_max(heights[i][part],
                                          to_box(&shell->levels[0][index], i, self->points[part]));
            gains |= floors[i][part] <= self->best[part];
        }
        if (ob_wide_mask(gains) != 0) {
            try_triangle(leaf, 4 * index + i, heights[i], floors[i], self);
        }
    }

    ob_wide worst = self->best[0];
    OB_UNROLL
    for (int part = 1; part < PARTS; part++) {
        worst = ob_wide_max(worst, self->best[part]);
    }
    self->worst = ob_wide_most(worst);
}

static inline bool may_gain_from(const ob_shell_node *node, uint32_t child, const packet *self)
{
    ob_wide_bits gains = {0};

    OB_UNROLL
    for (int part = 0; part < PARTS; part++) {
        gains |= to_box(node, child, self->points[part]) <= self->best[part];
    }
    return ob_wide_mask(gains) != 0;
}

// Stacks the children that may hold something nearer, so that the nearest comes off first.
static inline uint32_t stack_children(const ob_shell_node *node, ob_visit first, const packet *self,
                                      ob_visit *stack)
{
    ob_vec3 center = ob_bounds_center(self->bounds);
    ob_quad_bits near = to_children(node, self->bounds) <= self->worst;
    ob_quad_bits numbers = {0, 1, 2, 3};
    ob_quad_bits keys = (ob_quad_bits)to_children(node, (ob_bounds){center, center});

    // Floats that are not negative sort as their bits do. Those left out sort last.
    keys = (((keys & INT32_MAX) | ~near) & ~3) | numbers;

    ob_quad_bits places = -(keys < (ob_quad_bits){keys[1], keys[2], keys[3], keys[0]}) -
                          (keys < (ob_quad_bits){keys[2], keys[3], keys[0], keys[1]}) -
                          (keys < (ob_quad_bits){keys[3], keys[0], keys[1], keys[2]});

    OB_UNROLL
    for (uint32_t child = 0; child < 4; child++) {
        stack[places[child]] = first + ob_visit_of(0, child);
    }
    return (uint32_t) - (near[0] + near[1] + near[2] + near[3]);
}

static inline void search(const ob_shell *shell, packet *self)
{
    ob_visit stack[OB_SHELL_STACK];
    uint32_t depth = 0;

    stack[depth++] = ob_visit_of(shell->top, 0);
    while (depth > 0) {
        uint32_t level = ob_visit_level(stack[--depth]);
        uint32_t index = ob_visit_index(stack[depth]);

        if (level < shell->top &&
            !may_gain_from(&shell->levels[level + 1][index / 4], index % 4, self)) {
            continue;
        }
        if (level == 0) {
            search_leaf(shell, index, self);
        } else {
            depth += stack_children(&shell->levels[level][index], ob_visit_of(level - 1, 4 * index),
                                    self, stack + depth);
        }
    }
}

void OB_KERNEL(ob_shell_nearest)(const ob_shell *shell, const ob_batch *points, float limit,
                                 uint32_t *triangles, float *squares)
{
    for (uint32_t first = 0; first < points->count; first += PACKET) {
        packet self;

        for (int part = 0; part < PARTS; part++) {
            self.points[part] = ob_wide3_from_batch(points, first + part * OB_LANES);
            self.best[part] = ob_wide_all(limit);
            self.triangles[part] = (ob_wide_bits){0} - 1;
        }
        self.bounds = ob_wide3s_bounds(self.points, PARTS);
        self.worst = limit;

        search(shell, &self);
        memcpy(squares + first, self.best, sizeof self.best);
        memcpy(triangles + first, self.triangles, sizeof self.triangles);
    }
}

#if OB_FIRST_PASS

void ob_shell_nearest(ob_simd simd, const ob_shell *shell, const ob_batch *points, float reach,
                      uint32_t *triangles, float *squares)
{
    static nearest_kernel *const kernels[OB_SIMD_COUNT] = {OB_KERNELS(ob_shell_nearest)};

    // A missing child is infinitely far, so a finite limit keeps the walk out of it.
    kernels[simd](shell, points, ob_min(reach * reach, FLT_MAX), triangles, squares);
}

static ob_vec3 nearest_on_edges(const ob_vec3 corners[3], ob_vec3 point)
{
    ob_vec3 nearest = corners[0];
    float best = INFINITY;

    for (int k = 0; k < 3; k++) {
        ob_vec3 edge = ob_sub(corners[(k + 1) % 3], corners[k]);
        ob_vec3 offset = ob_sub(point, corners[k]);
        float along = ob_clamp(ob_dot(offset, edge) / (ob_dot(edge, edge) + FLT_MIN), 0, 1);
        ob_vec3 apart = ob_add_scaled(offset, edge, -along);

        if (ob_dot(apart, apart) < best) {
            best = ob_dot(apart, apart);
            nearest = ob_add_scaled(corners[k], edge, along);
        }
    }
    return nearest;
}

ob_shell_spot ob_shell_spot_on(const ob_shell *shell, uint32_t triangle, ob_vec3 point)
{
    const ob_shell_leaf *leaf = &shell->leaves[triangle / 4];
    ob_vec3 normal = ob_quads_at(leaf->normal, triangle % 4);
    ob_vec3 corners[3];
    bool over = true;

    OB_UNROLL
    for (int k = 0; k < 3; k++) {
        corners[k] = ob_quads_at(leaf->corners[k], triangle % 4);
    }
    OB_UNROLL
    for (int k = 0; k < 3; k++) {
        ob_vec3 inward = ob_cross(normal, ob_sub(corners[(k + 1) % 3], corners[k]));

        over &= ob_dot(ob_sub(point, corners[k]), inward) > 0;
    }
    return (ob_shell_spot){
        .position = over ? ob_add_scaled(point, normal, ob_dot(ob_sub(corners[0], point), normal))
                         : nearest_on_edges(corners, point),
        .normal = normal,
        .on_face = over,
        .middle = ob_scale(ob_add(corners[0], ob_add(corners[1], corners[2])), 1.0f / 3),
    };
}

#endif
