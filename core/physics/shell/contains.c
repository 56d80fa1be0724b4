// A point's winding number, from the triangles that a ray from it crosses along an axis.
//
// No ray may slip between two triangles, or be counted by both. Each is moved so that the point is
// at the origin, which moves a shared corner alike for all that share it. Which side of an edge
// the origin is on is then the sign of a difference of two products. In floats that sign is right
// or else zero, and the rare zero is settled in doubles, where the products are exact.
#include "math/wide.h"
#include "physics/shell/walk.h"

typedef struct ray {
    int u, v, w; // the axes across it, and along it
    float sign;  // of its direction on w
} ray;

enum {
    PACKET = 32
};

// Points that walk the tree together, in the ray's axes.
typedef struct packet {
    ob_wide3 points[PACKET / OB_LANES];
    ob_bounds swept[PACKET / OB_LANES]; // by their rays
    ob_wide_bits windings[PACKET / OB_LANES];
    uint32_t count; // of those vectors
} packet;

typedef void contains_kernel(const ob_shell *shell, ray way, const ob_batch *points, bool *inside);

contains_kernel OB_KERNELS(ob_shell_contains);

// Ties go as if the point were a little further along u, and far less so along v.
static int cross_exactly(const ob_shell_leaf *leaf, uint32_t triangle, ray way, ob_vec3 point)
{
    double u[3], v[3], w[3];
    double height = 0;
    int winding = 0;

    for (int k = 0; k < 3; k++) {
        u[k] = leaf->corners[k][way.u][triangle] - point.x;
        v[k] = leaf->corners[k][way.v][triangle] - point.y;
        w[k] = leaf->corners[k][way.w][triangle] - point.z;
    }
    for (int k = 0; k < 3; k++) {
        int next = (k + 1) % 3;
        double side = u[k] * v[next] - v[k] * u[next];

        winding += (v[k] <= 0 && v[next] > 0 && side > 0) - (v[k] > 0 && v[next] <= 0 && side < 0);
        height += side * w[(k + 2) % 3];
    }
    return height * winding * way.sign > 0 ? winding : 0;
}

static inline ob_wide3 corner_from(const ob_quad corner[3], uint32_t triangle, ray way,
                                   ob_wide3 point)
{
    return (ob_wide3){corner[way.u][triangle] - point.x, corner[way.v][triangle] - point.y,
                      corner[way.w][triangle] - point.z};
}

// What the triangle adds to each winding number. `point` is in the ray's axes.
static inline ob_wide_bits cross(const ob_shell_leaf *leaf, uint32_t triangle, ray way,
                                 ob_wide3 point)
{
    ob_wide3 a = corner_from(leaf->corners[0], triangle, way, point);
    ob_wide3 b = corner_from(leaf->corners[1], triangle, way, point);
    ob_wide3 c = corner_from(leaf->corners[2], triangle, way, point);
    ob_wide share_a = b.x * c.y - b.y * c.x;
    ob_wide share_b = c.x * a.y - c.y * a.x;
    ob_wide share_c = a.x * b.y - a.y * b.x;
    ob_wide least = ob_wide_min(share_a, ob_wide_min(share_b, share_c));
    ob_wide most = ob_wide_max(share_a, ob_wide_max(share_b, share_c));

    // Seen nearly edge on, the shares have too few digits left to give the height.
    ob_wide noise = ob_wide_abs(b.x * c.y) + ob_wide_abs(c.x * a.y) + ob_wide_abs(a.x * b.y);
    ob_wide_bits clear = ob_wide_abs(least + most) > noise * 1e-3f;
    ob_wide_bits front = clear & (least > 0);
    ob_wide_bits back = clear & (most < 0);
    ob_wide height = (share_a * a.z + share_b * b.z + share_c * c.z) * way.sign;

    // True is -1.
    ob_wide_bits winding = (back & (height < 0)) - (front & (height > 0));
    uint32_t doubts = ob_wide_mask(~(front | back | ((least < 0) & (most > 0))));

    while (doubts != 0) {
        uint32_t lane = ob_take_bit(&doubts);

        winding[lane] = cross_exactly(leaf, triangle, way,
                                      (ob_vec3){point.x[lane], point.y[lane], point.z[lane]});
    }
    return winding;
}

static inline uint32_t children_met(const ob_shell_node *node, ray way, const ob_bounds *swept)
{
    return ob_quad_mask(
        (node->lower[way.u] <= swept->upper.x) & (node->upper[way.u] >= swept->lower.x) &
        (node->lower[way.v] <= swept->upper.y) & (node->upper[way.v] >= swept->lower.y) &
        (node->lower[way.w] <= swept->upper.z) & (node->upper[way.w] >= swept->lower.z));
}

static inline void cross_leaf(const ob_shell *shell, uint32_t index, ray way, packet *self)
{
    for (uint32_t part = 0; part < self->count; part++) {
        uint32_t met = children_met(&shell->levels[0][index], way, &self->swept[part]);

        while (met != 0) {
            self->windings[part] +=
                cross(&shell->leaves[index], ob_take_bit(&met), way, self->points[part]);
        }
    }
}

static inline void wind(const ob_shell *shell, ray way, packet *self)
{
    ob_bounds swept = OB_NOWHERE;
    ob_visit stack[OB_SHELL_STACK];
    uint32_t depth = 0;

    for (uint32_t part = 0; part < self->count; part++) {
        ob_bounds *own = &self->swept[part];

        *own = ob_wide3s_bounds(&self->points[part], 1);
        *(way.sign > 0 ? &own->upper.z : &own->lower.z) = way.sign * INFINITY;
        swept = ob_bounds_with(ob_bounds_with(swept, own->lower), own->upper);
    }

    stack[depth++] = ob_visit_of(shell->top, 0);
    while (depth > 0) {
        uint32_t level = ob_visit_level(stack[--depth]);
        uint32_t index = ob_visit_index(stack[depth]);

        if (level == 0) {
            cross_leaf(shell, index, way, self);
            continue;
        }

        uint32_t met = children_met(&shell->levels[level][index], way, &swept);
        OB_UNROLL
        for (uint32_t child = 0; child < 4; child++) {
            stack[depth] = ob_visit_of(level - 1, 4 * index + child);
            depth += met >> child & 1;
        }
    }
}

void OB_KERNEL(ob_shell_contains)(const ob_shell *shell, ray way, const ob_batch *points,
                                  bool *inside)
{
    const float *axes[3] = {points->x, points->y, points->z};

    for (uint32_t first = 0; first < points->count; first += PACKET) {
        packet self;

        self.count = 0;
        for (uint32_t i = first; i < first + PACKET && i < points->count; i += OB_LANES) {
            self.windings[self.count] = (ob_wide_bits){0};
            self.points[self.count++] =
                (ob_wide3){ob_wide_load(axes[way.u] + i), ob_wide_load(axes[way.v] + i),
                           ob_wide_load(axes[way.w] + i)};
        }
        wind(shell, way, &self);
        for (uint32_t i = 0; i < self.count; i++) {
            OB_UNROLL
            for (uint32_t lane = 0; lane < OB_LANES; lane++) {
                inside[first + i * OB_LANES + lane] = self.windings[i][lane] != 0;
            }
        }
    }
}

#if OB_FIRST_PASS

// Toward the nearest side of the shell's bounds, which has the fewest triangles in the way. It is
// chosen for the batch and not for a packet, since it decides points that lie on the surface.
static ray shortest_ray(ob_bounds bounds, ob_vec3 from)
{
    ray way = {1, 2, 0, 1};
    float shortest = INFINITY;

    for (int axis = 0; axis < 3; axis++) {
        float below = ob_vec3_at(from, axis) - ob_vec3_at(bounds.lower, axis);
        float above = ob_vec3_at(bounds.upper, axis) - ob_vec3_at(from, axis);

        if (ob_min(below, above) < shortest) {
            shortest = ob_min(below, above);
            way = (ray){(axis + 1) % 3, (axis + 2) % 3, axis, below < above ? -1.0f : 1.0f};
        }
    }
    return way;
}

void ob_shell_contains(ob_simd simd, const ob_shell *shell, const ob_batch *points, bool *inside)
{
    static contains_kernel *const kernels[OB_SIMD_COUNT] = {OB_KERNELS(ob_shell_contains)};

    if (points->count > 0) {
        ray way = shortest_ray(shell->bounds, ob_batch_get(points, points->count / 2));

        kernels[simd](shell, way, points, inside);
    }
}

#endif
