#include "model/surface/mend.h"

#include "model/pool.h"
#include "model/surface/surface.h"
#include "model/triangulate.h"

#include <stdlib.h>

// A side of a facet has the number 3 * facet + corner, and runs from that corner to the next.
typedef struct edge {
    uint32_t uses;
    uint32_t sides[2]; // the first two that run along it
    int32_t surplus;   // of those from its lower point, over those toward it
} edge;

// A stretch of a hole's rim, in the direction that its lid must run.
typedef struct stretch {
    uint32_t to;
    uint32_t next; // that leaves the same point, counted from 1
} stretch;

typedef struct mender {
    ob_buffer *facets;
    uint32_t count; // without lids
    const ob_points *points;
    ob_arena *arena;
    ob_mending *done;

    uint32_t *edge_of; // each side
    edge *edges;

    stretch *stretches;
    uint32_t *leaving; // each point's first stretch, counted from 1
    uint32_t *trail;   // the points that a walk along the rims has passed
    uint32_t *step_at; // each point's place on the trail, counted from 1
    ob_ear *ears;
    int64_t budget;
} mender;

static uint32_t side_start(const mender *self, uint32_t side)
{
    return OB_BUFFER_ITEMS(self->facets, ob_facet)[side / 3].corners[side % 3];
}

static uint32_t side_end(const mender *self, uint32_t side)
{
    return OB_BUFFER_ITEMS(self->facets, ob_facet)[side / 3].corners[(side + 1) % 3];
}

static bool find_edges(mender *self)
{
    ob_pool pool = {0};
    uint32_t side = 0;

    memset(self->edges, 0, 3 * (size_t)self->count * sizeof *self->edges);
    for (; side < 3 * self->count; side++) {
        uint32_t from = side_start(self, side);
        uint32_t to = side_end(self, side);
        uint32_t ends[2] = {from < to ? from : to, from < to ? to : from};

        self->edge_of[side] = ob_pool_add(&pool, ends, sizeof ends);
        if (self->edge_of[side] == OB_NONE) {
            break;
        }

        edge *own = &self->edges[self->edge_of[side]];
        own->sides[own->uses++ > 0] = side;
        own->surplus += from < to ? 1 : -1;
    }
    ob_pool_free(&pool);
    return side == 3 * self->count;
}

typedef enum facing {
    UNSEEN,
    WITH_FIRST,
    AGAINST_FIRST
} facing;

// Floods the facets that `first` reaches over edges that just two share. Returns their number.
static uint32_t flood(const mender *self, uint32_t first, uint8_t *facings, uint32_t *queue)
{
    uint32_t count = 0;

    queue[count++] = first;
    facings[first] = WITH_FIRST;

    for (uint32_t at = 0; at < count; at++) {
        for (uint32_t side = 3 * queue[at]; side < 3 * queue[at] + 3; side++) {
            const edge *shared = &self->edges[self->edge_of[side]];
            uint32_t other = shared->sides[shared->sides[0] == side] / 3;

            if (shared->uses == 2 && facings[other] == UNSEEN) {
                bool with = (facings[queue[at]] == WITH_FIRST) == (shared->surplus == 0);

                facings[other] = with ? WITH_FIRST : AGAINST_FIRST;
                queue[count++] = other;
            }
        }
    }
    return count;
}

static ob_facet *facet_at(const mender *self, uint32_t index)
{
    return &OB_BUFFER_ITEMS(self->facets, ob_facet)[index];
}

static void turn_minority(const mender *self, const uint32_t *members, uint32_t count,
                          const uint8_t *facings)
{
    uint32_t against = 0;

    for (uint32_t i = 0; i < count; i++) {
        against += facings[members[i]] == AGAINST_FIRST;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (facings[members[i]] == (2 * against > count ? WITH_FIRST : AGAINST_FIRST)) {
            ob_facet_turn(facet_at(self, members[i]));
            self->done->turned++;
        }
    }
}

// Facets that hang together, and are closed.
typedef struct part {
    const uint32_t *members;
    uint32_t count;
    ob_bounds bounds;
    double volume;
    bool inverted;
} part;

// False if it is not closed.
static bool measure_part(const mender *self, part *own)
{
    ob_vec3 apex = ob_points_get(self->points, facet_at(self, own->members[0])->corners[0]);

    for (uint32_t i = 0; i < own->count; i++) {
        const ob_facet *facet = facet_at(self, own->members[i]);

        for (uint32_t k = 0; k < 3; k++) {
            if (self->edges[self->edge_of[3 * own->members[i] + k]].uses != 2) {
                return false;
            }
            own->bounds =
                ob_bounds_with(own->bounds, ob_points_get(self->points, facet->corners[k]));
        }
        own->volume += ob_facets_volume(facet, 1, self->points, apex);
    }
    return isfinite(own->volume);
}

static int larger_first(const void *a, const void *b)
{
    const part *first = a;
    const part *second = b;

    if (fabs(first->volume) != fabs(second->volume)) {
        return fabs(first->volume) > fabs(second->volume) ? -1 : 1;
    }
    return (first->members > second->members) - (first->members < second->members);
}

// A part that was mirrored without turning its faces would cancel whatever it overlaps. One that is
// within the bounds of a larger part may be a cavity, and so is turned only if that is.
static void turn_inverted(const mender *self, part *parts, uint32_t count)
{
    enum {
        HOLDER_LIMIT = 32
    };

    qsort(parts, count, sizeof *parts, larger_first);
    for (part *own = parts; own < parts + count; own++) {
        double size = ob_vec3_largest(ob_bounds_size(own->bounds));

        own->inverted = own->volume < -1e-7 * size * size * size;
        for (const part *other = parts; other < own && other < parts + HOLDER_LIMIT; other++) {
            if (ob_bounds_hold(other->bounds, own->bounds.lower) &&
                ob_bounds_hold(other->bounds, own->bounds.upper)) {
                own->inverted = other->inverted;
                break;
            }
        }
        for (uint32_t i = 0; own->inverted && i < own->count; i++) {
            ob_facet_turn(facet_at(self, own->members[i]));
        }
        self->done->inverted += own->inverted;
    }
}

static bool turn_outward(mender *self)
{
    uint8_t *facings = OB_ARENA_NEW(self->arena, uint8_t, self->count);
    uint32_t *members = OB_ARENA_NEW(self->arena, uint32_t, self->count);
    part *parts = OB_ARENA_NEW(self->arena, part, self->count / 2 + 1);
    uint32_t part_count = 0;

    if (facings == NULL || members == NULL || parts == NULL) {
        return false;
    }
    for (uint32_t first = 0; first < self->count; first++) {
        if (facings[first] == UNSEEN) {
            uint32_t count = flood(self, first, facings, members);

            turn_minority(self, members, count, facings);
            parts[part_count] = (part){members, count, OB_NOWHERE, 0, false};
            part_count += measure_part(self, &parts[part_count]);
            members += count;
        }
    }
    turn_inverted(self, parts, part_count);
    return self->done->turned + self->done->inverted == 0 || find_edges(self);
}

// Returns how many stretches there are.
static uint32_t find_rims(mender *self)
{
    uint32_t count = 0;

    for (uint32_t side = 0; side < 3 * self->count; side++) {
        edge *own = &self->edges[self->edge_of[side]];
        uint32_t from = side_start(self, side);
        uint32_t to = side_end(self, side);
        int32_t sense = from < to ? 1 : -1;

        if (own->surplus * sense > 0) {
            own->surplus -= sense;
            self->stretches[count++] = (stretch){from, self->leaving[to]};
            self->leaving[to] = count;
        }
    }
    return count;
}

static bool add_lid(mender *self, const uint32_t *rim, uint32_t count)
{
    ob_facet *lid = ob_buffer_extend(self->facets, (count - 2) * sizeof *lid);
    uint32_t *corners = (uint32_t *)lid;

    if (lid == NULL) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        self->ears[i].position = ob_points_get(self->points, rim[i]);
    }

    // Past the budget the lid is a fan, which closes the hole as well, if less neatly.
    ob_triangulate(self->ears, count, corners, &self->budget);
    for (uint32_t i = 0; i < 3 * (count - 2); i++) {
        corners[i] = rim[corners[i]];
    }
    self->done->holes++;
    return true;
}

// As many stretches leave each point as reach it, so a walk can only end where it began. Whenever
// it meets its own trail, it has gone round a hole.
static bool walk_rims(mender *self, uint32_t start)
{
    uint32_t length = 0;

    for (uint32_t at = start; self->leaving[at] != 0;) {
        const stretch *taken = &self->stretches[self->leaving[at] - 1];

        self->trail[length++] = at;
        self->step_at[at] = length;
        self->leaving[at] = taken->next;
        at = taken->to;

        if (self->step_at[at] != 0) {
            uint32_t first = self->step_at[at] - 1;

            if (!add_lid(self, self->trail + first, length - first)) {
                return false;
            }
            while (length > first) {
                self->step_at[self->trail[--length]] = 0;
            }
        }
    }
    return true;
}

static bool close_holes(mender *self)
{
    self->stretches = OB_ARENA_NEW(self->arena, stretch, 3 * (size_t)self->count);
    self->leaving = OB_ARENA_NEW(self->arena, uint32_t, self->points->count);
    self->step_at = OB_ARENA_NEW(self->arena, uint32_t, self->points->count);
    if (self->stretches == NULL || self->leaving == NULL || self->step_at == NULL) {
        return false;
    }

    uint32_t count = find_rims(self);
    self->trail = OB_ARENA_NEW(self->arena, uint32_t, count);
    self->ears = OB_ARENA_NEW(self->arena, ob_ear, count);

    bool ok = self->trail != NULL && self->ears != NULL;
    for (uint32_t i = 0; ok && i < self->points->count; i++) {
        ok = walk_rims(self, i);
    }
    return ok;
}

bool ob_mend_facets(ob_buffer *facets, const ob_points *points, ob_arena *scratch, ob_mending *done)
{
    size_t count = OB_BUFFER_COUNT(facets, ob_facet);
    mender self = {
        .facets = facets,
        .count = (uint32_t)count,
        .points = points,
        .arena = scratch,
        .done = done,
        .edge_of = OB_ARENA_NEW(scratch, uint32_t, 3 * count),
        .edges = OB_ARENA_NEW(scratch, edge, 3 * count),
        .budget = 20000000,
    };

    *done = (ob_mending){0};
    return self.edge_of != NULL && self.edges != NULL && find_edges(&self) && turn_outward(&self) &&
           close_holes(&self);
}
