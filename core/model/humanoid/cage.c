// The mirrored half is never stored. A point on the seam has the same neighbours on both sides, so
// the mean of those on the left, put back on x = 0, is the mean of them all.
#include "model/humanoid/cage.h"

#include <assert.h>
#include <string.h>

uint32_t ob_cage_add(ob_cage *cage, ob_vec3 position, uint32_t joint)
{
    assert(cage->point_count < OB_CAGE_LIMIT);

    cage->points[cage->point_count] = (ob_cage_point){.position = position};
    cage->points[cage->point_count].weights[joint] = 1;
    return cage->point_count++;
}

void ob_cage_share(ob_cage *cage, uint32_t point, uint32_t joint, float share)
{
    float *weights = cage->points[point].weights;

    for (uint32_t i = 0; i < OB_HUMAN_HALF; i++) {
        weights[i] *= 1 - share;
    }
    weights[joint] += share;
}

void ob_cage_face(ob_cage *cage, const ob_cage_quad *quad)
{
    assert(cage->quad_count < OB_CAGE_LIMIT);

    cage->quads[cage->quad_count++] = *quad;
}

void ob_cage_extend(ob_cage *cage, uint32_t *loop, const uint32_t *next, uint32_t count,
                    uint32_t gap, const ob_material *material)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t j = (i + 1) % count;

        if (i != gap) {
            ob_cage_face(cage, &(ob_cage_quad){{loop[i], loop[j], next[j], next[i]}, material});
        }
    }
    memcpy(loop, next, count * sizeof *loop);
}

static void accumulate(ob_cage_point *sum, const ob_cage_point *point, float factor)
{
    sum->position = ob_add_scaled(sum->position, point->position, factor);
    for (uint32_t i = 0; i < OB_HUMAN_HALF; i++) {
        sum->weights[i] += point->weights[i] * factor;
    }
}

// Adds a quad's part in the point that splits its edge from `a` to `b`.
static void add_to_edge(ob_cage_point *sum, const ob_cage_point *a, const ob_cage_point *b,
                        const ob_cage_point *center)
{
    bool on_seam = a->position.x == 0 && b->position.x == 0;
    float part = on_seam ? 1 : 0.5f;

    accumulate(sum, a, part / 4);
    accumulate(sum, b, part / 4);
    accumulate(sum, center, part / 2);
    sum->position.x = on_seam ? 0 : sum->position.x;
}

// Adds a quad's part in the new place of its corner, which `quads` of this half share.
static void add_to_corner(ob_cage_point *sum, const ob_cage *coarse, const ob_cage_quad *quad,
                          uint32_t corner, const ob_cage_point *center, float quads)
{
    const ob_cage_point *point = &coarse->points[quad->points[corner]];
    bool on_seam = point->position.x == 0;
    float valence = on_seam ? 2 * quads : quads;
    float part = 1 / (valence * quads);

    accumulate(sum, point, part * (valence - 2));
    accumulate(sum, center, part);
    accumulate(sum, &coarse->points[quad->points[(corner + 1) % 4]], part / 2);
    accumulate(sum, &coarse->points[quad->points[(corner + 3) % 4]], part / 2);
    sum->position.x = on_seam ? 0 : sum->position.x;
}

// The fine points are those of the coarse points, then of the quads, then of the edges.
static bool split_quad(const ob_cage *coarse, uint32_t index, const uint8_t *quads_at,
                       ob_pool *edges, ob_cage *fine)
{
    const ob_cage_quad *quad = &coarse->quads[index];
    uint32_t middle = coarse->point_count + index;
    ob_cage_point *center = &fine->points[middle];
    uint32_t splits[4];

    for (uint32_t i = 0; i < 4; i++) {
        accumulate(center, &coarse->points[quad->points[i]], 0.25f);
    }
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t a = quad->points[i];
        uint32_t b = quad->points[(i + 1) % 4];
        uint32_t key[2] = {a < b ? a : b, a < b ? b : a};
        uint32_t edge = ob_pool_add(edges, key, sizeof key);

        if (edge == OB_NONE) {
            return false;
        }
        splits[i] = coarse->point_count + coarse->quad_count + edge;
        assert(splits[i] < OB_CAGE_LIMIT);
        add_to_edge(&fine->points[splits[i]], &coarse->points[a], &coarse->points[b], center);
        add_to_corner(&fine->points[a], coarse, quad, i, center, quads_at[a]);
    }
    for (uint32_t i = 0; i < 4; i++) {
        ob_cage_face(fine,
                     &(ob_cage_quad){{quad->points[i], splits[i], middle, splits[(i + 3) % 4]},
                                     quad->material});
    }
    return true;
}

bool ob_cage_subdivide(const ob_cage *coarse, ob_cage *fine)
{
    uint8_t quads_at[OB_CAGE_LIMIT] = {0};
    ob_pool edges = {0};
    bool ok = true;

    for (uint32_t i = 0; i < 4 * coarse->quad_count; i++) {
        quads_at[coarse->quads[i / 4].points[i % 4]]++;
    }
    for (uint32_t i = 0; ok && i < coarse->quad_count; i++) {
        ok = split_quad(coarse, i, quads_at, &edges, fine);
    }
    fine->point_count = coarse->point_count + coarse->quad_count +
                        (uint32_t)OB_BUFFER_COUNT(&edges.items, uint32_t[2]);
    ob_pool_free(&edges);
    return ok;
}
