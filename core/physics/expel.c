// Nearly always, a point's nearest exit is in the open, and that is all.
//
// Otherwise it leads into another solid, or into another part of a mesh that passes through itself.
// Going on from exit to exit can circle for ever, so such a point searches instead. It looks all
// around at a growing distance until it sees a free place, and then draws that place in toward
// itself, steering along whatever is in the way. The search only ever asks whether a place is free,
// so it works on any solids, and what it ends with is free.
#include "physics/expel.h"

enum {
    LOOK_LIMIT = 48,
    GENTLE_LOOKS = 12, // after these, the distance doubles each time
    DRAW_LIMIT = 48,
    TURNS = 8,
    GUESSES = 7,
    LOOKS = GUESSES + 6 + 8,
    HALVINGS = 20
};

typedef struct seeker {
    ob_vec3 origin;
    ob_vec3 way;    // unit
    float distance; // along it
    ob_vec3 across; // the crease that it expects to find
    float angle;    // by which it tries to turn; 0 once it has stopped
    bool free;      // is the place that it has reached
    bool gained;    // in the round under way
    uint32_t tag;
} seeker;

// The seekers, and a place that some of them want to try.
typedef struct search {
    ob_solids solids;
    seeker seekers[OB_BATCH];
    uint32_t count;

    ob_batch places;
    ob_vec3 ways[OB_BATCH];
    float distances[OB_BATCH];
} search;

// A distance that rounding cannot hide, at this exit.
static float skin_at(const ob_exit *way)
{
    const ob_solid *solid = way->solid;
    float size = ob_vec3_largest(solid->center) + (isinf(solid->bound) ? 0 : solid->bound);

    return 1e-6f * ob_max(1, ob_max(size, ob_vec3_largest(way->position)));
}

// A place that is free if the exit is open: just off the surface, and clear of a triangle's edges,
// where its neighbour may lean over it.
static inline ob_vec3 doorstep(const ob_exit *way, float side)
{
    float skin = skin_at(way);
    ob_vec3 inward = ob_sub(way->middle, way->position);
    float share = 20 * skin / ob_max(ob_length(inward), 20 * skin);

    return ob_add_scaled(ob_add_scaled(way->position, inward, share), way->normal, side * skin);
}

// Keeps those of `waiting`, whose tags index `exits`, that have no free doorstep on that side.
static void keep_blocked(ob_solids solids, const ob_exit *exits, float side, ob_batch *waiting)
{
    bool inside[OB_BATCH];
    uint32_t count = waiting->count;

    for (uint32_t i = 0; i < count; i++) {
        ob_batch_set(waiting, i, doorstep(&exits[waiting->tags[i]], side));
    }
    ob_solids_contain(solids, waiting, inside);

    waiting->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (inside[i]) {
            ob_batch_add(waiting, ob_batch_get(waiting, i), waiting->tags[i]);
        }
    }
}

static void propose(search *self, uint32_t index, ob_vec3 way, float distance)
{
    self->ways[self->places.count] = way;
    self->distances[self->places.count] = distance;
    ob_batch_add(&self->places, ob_add_scaled(self->seekers[index].origin, way, distance), index);
}

// Moves each seeker whose proposed place is free.
static void try_places(search *self)
{
    bool inside[OB_BATCH];

    ob_solids_contain(self->solids, &self->places, inside);
    for (uint32_t i = 0; i < self->places.count; i++) {
        seeker *one = &self->seekers[self->places.tags[i]];

        if (!inside[i]) {
            one->way = self->ways[i];
            one->distance = self->distances[i];
            one->free = true;
            one->gained = true;
        }
    }
    self->places.count = 0;
}

// Its way, turned by about `angle`: across the crease, then along it, then between the two. A turn
// in any other direction would run into one of the crease's walls.
static ob_vec3 turned(const seeker *one, int number, float angle)
{
    static const float sides[TURNS][2] = {{1, 0},        {-1, 0},      {0, 1},
                                          {0, -1},       {0.4f, 0.9f}, {-0.4f, -0.9f},
                                          {-0.4f, 0.9f}, {0.4f, -0.9f}};
    ob_vec3 along = ob_normalize(ob_cross(one->way, one->across), ob_sideways(one->way));
    ob_vec3 side = ob_add_scaled(ob_scale(ob_cross(along, one->way), sides[number][0]), along,
                                 sides[number][1]);

    return ob_normalize(ob_add_scaled(one->way, side, angle), one->way);
}

// Its own guess and to either side of that, and then toward the faces and the corners of a cube.
static ob_vec3 look_direction(const seeker *one, int number)
{
    const ob_vec3 axes[] = {OB_AXIS_Y, OB_AXIS_X, OB_AXIS_Z};
    const float slopes[] = {0, 0.3f, 0.8f, 2};
    const float third = 0.57735027f;

    if (number < GUESSES) {
        return turned(one, number % 2, slopes[(number + 1) / 2]);
    }
    if (number < GUESSES + 6) {
        return ob_scale(axes[(number - GUESSES) / 2], number % 2 == 1 ? 1.0f : -1.0f);
    }
    return (ob_vec3){number & 1 ? third : -third, number & 2 ? third : -third,
                     number & 4 ? third : -third};
}

static void look_around(search *self)
{
    bool lost = true;

    for (int look = 0; look < LOOK_LIMIT && lost; look++) {
        lost = false;
        for (uint32_t i = 0; i < self->count; i++) {
            if (!self->seekers[i].free) {
                self->seekers[i].distance *= look < GENTLE_LOOKS ? 1.15f : 2;
                lost = true;
            }
        }
        for (int number = 0; number < LOOKS && lost; number++) {
            for (uint32_t i = 0; i < self->count; i++) {
                const seeker *one = &self->seekers[i];

                if (!one->free) {
                    propose(self, i, look_direction(one, number), one->distance);
                }
            }
            try_places(self);
        }
    }
}

// A step straight in, or else a far shorter one with a turn.
static void propose_nearer(search *self, uint32_t index, int attempt)
{
    const seeker *one = &self->seekers[index];

    if (attempt == 0) {
        propose(self, index, one->way, one->distance * (1 - one->angle / 2));
    } else {
        propose(self, index, turned(one, attempt - 1, one->angle),
                one->distance * (1 - one->angle * one->angle / 4));
    }
}

static void draw_in(search *self)
{
    bool moving = true;

    for (int round = 0; round < DRAW_LIMIT && moving; round++) {
        for (uint32_t i = 0; i < self->count; i++) {
            self->seekers[i].gained = false;
        }
        for (int attempt = 0; attempt <= TURNS; attempt++) {
            for (uint32_t i = 0; i < self->count; i++) {
                const seeker *one = &self->seekers[i];

                if (one->free && one->angle > 0 && !one->gained) {
                    propose_nearer(self, i, attempt);
                }
            }
            try_places(self);
        }

        moving = false;
        for (seeker *one = self->seekers; one < self->seekers + self->count; one++) {
            if (!one->gained) {
                one->angle = one->angle > 0.01f ? one->angle / 2 : 0;
            }
            moving |= one->angle > 0;
        }
    }
}

static void land_on_surface(search *self)
{
    float blocked[OB_BATCH] = {0};

    for (int halving = 0; halving < HALVINGS; halving++) {
        for (uint32_t i = 0; i < self->count; i++) {
            self->seekers[i].gained = false;
            propose(self, i, self->seekers[i].way, (blocked[i] + self->seekers[i].distance) / 2);
        }
        try_places(self);
        for (uint32_t i = 0; i < self->count; i++) {
            blocked[i] = self->seekers[i].gained ? blocked[i] : self->distances[i];
        }
    }
}

// Between two solids, the way out is likely to be halfway between their normals.
static void seek_exits(ob_solids solids, const ob_batch *points, ob_batch *stuck, ob_exit *exits)
{
    search self = {.solids = solids, .count = stuck->count};
    ob_exit onward[OB_BATCH];

    for (uint32_t i = 0; i < stuck->count; i++) {
        ob_batch_set(stuck, i, doorstep(&exits[stuck->tags[i]], 1));
    }

    bool any = ob_solids_find_exits(solids, stuck, onward);

    for (uint32_t i = 0; i < stuck->count; i++) {
        const ob_exit *first = &exits[stuck->tags[i]];
        ob_vec3 second = any && onward[i].solid != NULL ? onward[i].normal : OB_ZERO;

        self.seekers[i] = (seeker){
            .origin = ob_batch_get(points, stuck->tags[i]),
            .way = ob_normalize(ob_add(first->normal, second), first->normal),
            .distance = first->depth + 4 * skin_at(first),
            .across = ob_sub(first->normal, second),
            .angle = 0.5f,
            .tag = stuck->tags[i],
        };
    }
    look_around(&self);
    draw_in(&self);
    land_on_surface(&self);

    for (const seeker *one = self.seekers; one < self.seekers + self.count; one++) {
        if (one->free) {
            exits[one->tag].position = ob_add_scaled(one->origin, one->way, one->distance);
        }
    }
}

void ob_solids_expel(ob_solids solids, ob_batch *points, ob_batch *moved)
{
    ob_exit exits[OB_BATCH];
    ob_batch stuck;

    moved->count = 0;
    if (!ob_solids_find_exits(solids, points, exits)) {
        return;
    }

    stuck.count = 0;
    for (uint32_t i = 0; i < points->count; i++) {
        stuck.tags[stuck.count] = i;
        stuck.count += exits[i].solid != NULL;
    }

    // Beside a sharp edge, a point may be in front of the triangle that it is nearest to.
    keep_blocked(solids, exits, 1, &stuck);
    if (stuck.count > 0) {
        keep_blocked(solids, exits, -1, &stuck);
    }
    if (stuck.count > 0) {
        seek_exits(solids, points, &stuck, exits);
    }

    for (uint32_t i = 0; i < points->count; i++) {
        if (exits[i].solid != NULL && !ob_vec3_equal(exits[i].position, ob_batch_get(points, i))) {
            ob_batch_add(moved, exits[i].position, i);
        }
    }
}
