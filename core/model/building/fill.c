// A sweep from the bottom up, which stops wherever an edge starts or ends. Between two stops the
// edges are ordered by their middles, so ones that cross are handled only roughly. A trapezoid
// grows for as long as the same two edges bound it.
#include "model/building/fill.h"

#include <stdint.h>
#include <stdlib.h>

typedef struct edge {
    ob_vec3 low, high;
    int winding; // how it changes from left to right
    uint32_t order;

    float x;                  // halfway to the next stop
    const struct edge *right; // of the trapezoid that has this edge on its left, if any
    float since;              // that trapezoid's bottom
} edge;

void ob_fill_edge(ob_fill *fill, ob_vec3 from, ob_vec3 to)
{
    bool falls = from.y > to.y;
    edge added = {
        .low = falls ? to : from,
        .high = falls ? from : to,
        .winding = falls ? 1 : -1,
        .order = (uint32_t)OB_BUFFER_COUNT(&fill->edges, edge),
    };

    if (from.y != to.y) {
        ob_buffer_append(&fill->edges, &added, sizeof added);
        ob_buffer_append(&fill->levels, &from.y, sizeof from.y);
        ob_buffer_append(&fill->levels, &to.y, sizeof to.y);
    }
}

static int compare_levels(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static int compare_edges(const void *first, const void *second)
{
    const edge *a = first;
    const edge *b = second;
    int by_level = compare_levels(&a->low.y, &b->low.y);

    return by_level != 0 ? by_level : (a->order > b->order) - (a->order < b->order);
}

static ob_vec3 point_at(const edge *line, float y)
{
    float t = (y - line->low.y) / (line->high.y - line->low.y);

    return (ob_vec3){t == 1 ? line->high.x : ob_lerp(line->low.x, line->high.x, t), y, 0};
}

// From `y` up, `left` bounds a trapezoid with `right`, or none.
static void pair_up(ob_fill *fill, edge *left, const edge *right, float y)
{
    if (left->right == right) {
        return;
    }
    if (left->right != NULL) {
        const ob_vec3 piece[] = {point_at(left, left->since), point_at(left->right, left->since),
                                 point_at(left->right, y), point_at(left, y)};

        if (piece[1].x - piece[0].x + piece[2].x - piece[3].x > 1e-4f) {
            ob_buffer_append(&fill->pieces, piece, sizeof piece);
        }
    }
    left->right = right;
    left->since = y;
}

// Drops the edges that end at `y`, and sorts the others, which are nearly in order already.
static size_t advance(ob_fill *fill, edge **active, size_t count, float y, float next)
{
    size_t kept = 0;

    for (size_t i = 0; i < count; i++) {
        edge *line = active[i];
        size_t at = kept;

        if (line->high.y <= y) {
            pair_up(fill, line, NULL, y);
            continue;
        }
        line->x = point_at(line, (y + next) / 2).x;
        for (; at > 0 && active[at - 1]->x > line->x; at--) {
            active[at] = active[at - 1];
        }
        active[at] = line;
        kept++;
    }
    return kept;
}

static void pair_all(ob_fill *fill, edge **active, size_t count, float y)
{
    edge *left = NULL;
    int winding = 0;

    for (size_t i = 0; i < count; i++) {
        winding += active[i]->winding;
        if (left == NULL && winding > 0) {
            left = active[i];
            continue;
        }
        pair_up(fill, active[i], NULL, y);
        if (left != NULL && winding <= 0) {
            pair_up(fill, left, active[i], y);
            left = NULL;
        }
    }
}

static void sweep(ob_fill *fill, edge **active, size_t edge_count)
{
    edge *edges = OB_BUFFER_ITEMS(&fill->edges, edge);
    float *levels = OB_BUFFER_ITEMS(&fill->levels, float);
    size_t level_count = 2 * edge_count;
    size_t started = 0;
    size_t count = 0;

    qsort(edges, edge_count, sizeof *edges, compare_edges);
    qsort(levels, level_count, sizeof *levels, compare_levels);
    for (size_t i = 0; i < level_count; i++) {
        bool last = i + 1 == level_count;

        if (!last && levels[i + 1] == levels[i]) {
            continue;
        }
        while (started < edge_count && edges[started].low.y <= levels[i]) {
            active[count++] = &edges[started++];
        }
        count = advance(fill, active, count, levels[i], levels[last ? i : i + 1]);
        pair_all(fill, active, count, levels[i]);
    }
}

bool ob_fill_cover(ob_fill *fill)
{
    size_t count = OB_BUFFER_COUNT(&fill->edges, edge);

    ob_buffer_truncate(&fill->pieces, 0);
    ob_buffer_truncate(&fill->active, 0);

    edge **active = ob_buffer_extend(&fill->active, (count + 1) * sizeof(edge *));
    bool ok = active != NULL && !fill->edges.failed && !fill->levels.failed;
    if (ok && count > 0) {
        sweep(fill, active, count);
    }
    ob_buffer_truncate(&fill->edges, 0);
    ob_buffer_truncate(&fill->levels, 0);
    return ok && !fill->pieces.failed;
}

void ob_fill_free(ob_fill *fill)
{
    ob_buffer_free(&fill->edges);
    ob_buffer_free(&fill->levels);
    ob_buffer_free(&fill->active);
    ob_buffer_free(&fill->pieces);
}
