// A seeker looks ever further until it sees a free place, then all around for a nearer one, and
// then draws that in toward itself, steering along whatever is in the way. It only ever asks
// whether a place is free, so what it ends with is free. All the seekers ask together, a batch at a
// time.
#include "deform/expel/seeker.h"

enum {
    REACH_LIMIT = 24,
    SHRINK_LIMIT = 16,
    DRAW_LIMIT = 32,
    HALVINGS = 17,

    // Directions: the guess, along the axes, to either side of the guess, and to a cube's corners.
    FIRST_LOOKS = 1 + 6,
    SIDE_LOOKS = 6,
    LOOKS = FIRST_LOOKS + SIDE_LOOKS + 8,
    TURNS = 8
};

typedef struct course {
    ob_vec3 way;    // unit
    float distance; // along it
} course;

typedef struct search {
    ob_solids solids;
    ob_seeker *seekers;
    uint32_t count;
    course courses[OB_BATCH];
    bool busy[OB_BATCH];   // in the stage under way
    bool gained[OB_BATCH]; // in the round under way

    // What some of them want to try.
    ob_batch places;
    course proposals[OB_BATCH];
} search;

static void propose(search *self, uint32_t index, ob_vec3 way, float distance)
{
    self->proposals[self->places.count] = (course){way, distance};
    ob_batch_add(&self->places, ob_add_scaled(self->seekers[index].origin, way, distance), index);
}

// Moves each seeker whose proposed place is free.
static void try_places(search *self)
{
    bool inside[OB_BATCH];

    ob_solids_contain(self->solids, &self->places, NULL, inside);
    for (uint32_t i = 0; i < self->places.count; i++) {
        uint32_t index = self->places.tags[i];

        if (!inside[i]) {
            self->seekers[index].place = ob_batch_get(&self->places, i);
            self->seekers[index].free = true;
            self->seekers[index].exact = false;
            self->courses[index] = self->proposals[i];
            self->gained[index] = true;
        }
    }
    self->places.count = 0;
}

// Returns whether any seeker is busy.
static bool begin_round(search *self)
{
    bool any = false;

    for (uint32_t i = 0; i < self->count; i++) {
        self->gained[i] = false;
        any |= self->busy[i];
    }
    return any;
}

static bool wants_a_try(const search *self, uint32_t index)
{
    return self->busy[index] && !self->gained[index];
}

// A way turned by about `angle`: across the crease, then along it, then between the two. A turn in
// any other direction would run into one of the crease's walls.
static ob_vec3 turned(ob_vec3 way, ob_vec3 across, int number, float angle)
{
    static const float sides[TURNS][2] = {{1, 0},        {-1, 0},      {0, 1},
                                          {0, -1},       {0.4f, 0.9f}, {-0.4f, -0.9f},
                                          {-0.4f, 0.9f}, {0.4f, -0.9f}};
    ob_vec3 along = ob_normalize(ob_cross(way, across), ob_sideways(way));
    ob_vec3 side =
        ob_add_scaled(ob_scale(ob_cross(along, way), sides[number][0]), along, sides[number][1]);

    return ob_normalize(ob_add_scaled(way, side, angle), way);
}

static ob_vec3 look_direction(const ob_seeker *one, int number)
{
    const ob_vec3 axes[] = {OB_AXIS_Y, OB_AXIS_X, OB_AXIS_Z};
    const float slopes[] = {0.3f, 0.8f, 2};
    const float third = 0.57735027f;

    if (number == 0) {
        return one->guess;
    }
    if (number < FIRST_LOOKS) {
        return ob_scale(axes[(number - 1) / 2], number % 2 == 1 ? 1.0f : -1.0f);
    }
    if (number < FIRST_LOOKS + SIDE_LOOKS) {
        return turned(one->guess, one->across, number % 2, slopes[(number - FIRST_LOOKS) / 2]);
    }
    return (ob_vec3){number & 1 ? third : -third, number & 2 ? third : -third,
                     number & 4 ? third : -third};
}

// The busy seekers try the first `count` directions, at `share` of their distances.
static void look_around(search *self, int count, float share)
{
    for (int number = 0; number < count; number++) {
        for (uint32_t i = 0; i < self->count; i++) {
            if (wants_a_try(self, i)) {
                propose(self, i, look_direction(&self->seekers[i], number),
                        share * self->courses[i].distance);
            }
        }
        try_places(self);
    }
}

static void reach_out(search *self)
{
    for (uint32_t i = 0; i < self->count; i++) {
        self->busy[i] = !self->seekers[i].free;
    }
    for (int round = 0; round < REACH_LIMIT && begin_round(self); round++) {
        look_around(self, FIRST_LOOKS, 1.5f);
        for (uint32_t i = 0; i < self->count; i++) {
            self->busy[i] = !self->seekers[i].free;
            self->courses[i].distance *= self->busy[i] ? 3 : 1;
        }
    }
}

static void look_for_nearer(search *self)
{
    for (uint32_t i = 0; i < self->count; i++) {
        self->busy[i] = self->seekers[i].free;
    }
    for (int round = 0; round < SHRINK_LIMIT && begin_round(self); round++) {
        look_around(self, LOOKS, 0.8f);
        for (uint32_t i = 0; i < self->count; i++) {
            self->busy[i] = self->gained[i];
        }
    }
}

// A step straight in, or else a far shorter one with a turn.
static void propose_nearer(search *self, uint32_t index, int attempt, float angle)
{
    course now = self->courses[index];

    if (attempt == 0) {
        propose(self, index, now.way, now.distance * (1 - angle / 4));
    } else {
        propose(self, index, turned(now.way, self->seekers[index].across, attempt - 1, angle),
                now.distance * (1 - angle * angle / 4));
    }
}

static void choose_inexact(search *self)
{
    for (uint32_t i = 0; i < self->count; i++) {
        self->busy[i] = self->seekers[i].free && !self->seekers[i].exact;
    }
}

static void draw_in(search *self)
{
    float angles[OB_BATCH];

    for (uint32_t i = 0; i < OB_BATCH; i++) {
        angles[i] = 0.4f;
    }
    choose_inexact(self);
    for (int round = 0; round < DRAW_LIMIT && begin_round(self); round++) {
        for (int attempt = 0; attempt <= TURNS; attempt++) {
            for (uint32_t i = 0; i < self->count; i++) {
                if (wants_a_try(self, i)) {
                    propose_nearer(self, i, attempt, angles[i]);
                }
            }
            try_places(self);
        }
        for (uint32_t i = 0; i < self->count; i++) {
            angles[i] /= wants_a_try(self, i) ? 2 : 1;
            self->busy[i] &= angles[i] > 0.04f;
        }
    }
}

static void land_on_surface(search *self)
{
    float blocked[OB_BATCH] = {0};

    choose_inexact(self);
    for (int halving = 0; halving < HALVINGS && begin_round(self); halving++) {
        for (uint32_t i = 0; i < self->count; i++) {
            if (self->busy[i]) {
                propose(self, i, self->courses[i].way,
                        (blocked[i] + self->courses[i].distance) / 2);
            }
        }
        try_places(self);
        for (uint32_t i = 0; i < self->count; i++) {
            blocked[i] =
                self->gained[i] ? blocked[i] : (blocked[i] + self->courses[i].distance) / 2;
        }
    }
}

void ob_search_for_room(ob_solids solids, ob_seeker *seekers, uint32_t count)
{
    search self = {.solids = solids, .seekers = seekers, .count = count};

    for (uint32_t i = 0; i < count; i++) {
        ob_vec3 offset = ob_sub(seekers[i].place, seekers[i].origin);

        self.courses[i] = (course){ob_normalize(offset, seekers[i].guess),
                                   ob_max(ob_length(offset), 4 * seekers[i].skin)};
    }
    reach_out(&self);
    look_for_nearer(&self);
    draw_in(&self);
    land_on_surface(&self);
}
