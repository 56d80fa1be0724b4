#include "motion/cleaner.h"

typedef struct cleaner {
    bool on;
    float range;
    float cone;
    float duration;
    float spin;
    float power;
    float core;
    float depth;

    float cone_cosine;
} cleaner;

typedef struct cleaner_state {
    bool on;
    uint64_t count;
} cleaner_state;

static const ob_parameter parameters[] = {
    {OB_PARAMETER(BOOLEAN, cleaner, on), .fallback = true,
     .help = "Whether it starts switched on. Inputs switch it."},
    {OB_PARAMETER(NUMBER, cleaner, range), .fallback = 30, .unit = "m", .range = {0, 1e6},
     .slider = {0, 60}, .help = "How far from its mouth it captures."},
    {OB_PARAMETER(NUMBER, cleaner, cone), .fallback = 0.2, .unit = "rad", .range = {0, 3.2},
     .slider = {0, 1}, .help = "The half-angle around +Y that it captures within."},
    {OB_PARAMETER(NUMBER, cleaner, duration), .fallback = 1.5, .unit = "s", .range = {0.001, 3600},
     .slider = {0.2, 6}, .help = "From the capture to the swallow."},
    {OB_PARAMETER(NUMBER, cleaner, spin), .fallback = 4 * OB_PI, .unit = "rad",
     .range = {-1000, 1000}, .slider = {-40, 40}, .help = "How far the spiral turns."},
    {OB_PARAMETER(NUMBER, cleaner, power), .fallback = 2.5, .range = {0.1, 20}, .slider = {1, 5},
     .help = "Higher narrows the spiral sooner, and turns it later."},
    {OB_PARAMETER(NUMBER, cleaner, core), .fallback = 0.1, .unit = "m", .range = {0, 1000},
     .slider = {0, 1}, .help = "The spiral's least radius."},
    {OB_PARAMETER(NUMBER, cleaner, depth), .fallback = 1, .unit = "m", .range = {0, 1000},
     .slider = {0, 3}, .help = "How far behind the mouth the spiral ends."},
    {0},
};

static const cleaner *parameters_of(const ob_entity *entity)
{
    return ob_entity_slot(entity, &ob_cleaner_kind)->parameters;
}

static bool covers(const ob_entity *entity, const cleaner *self, ob_vec3 offset, float distance)
{
    ob_vec3 axis = ob_rotate(entity->world.rotation, OB_AXIS_Y);
    float along = ob_dot(offset, axis) * copysignf(1, entity->world.scale.y);

    return distance <= self->range && along >= self->cone_cosine * distance;
}

// A ghost that sucked itself into a cleaner that it carries would chase it for ever.
static bool carries(const ob_entity *ghost, const ob_entity *entity)
{
    while (entity != NULL && entity != ghost) {
        entity = entity->parent;
    }
    return entity != NULL;
}

ob_entity *ob_cleaner_catching(const ob_world *world, const ob_entity *ghost, ob_vec3 position)
{
    ob_entity *nearest = NULL;
    float least = INFINITY;

    for (uint32_t i = 0; i < world->leader_count; i++) {
        ob_entity *entity = world->leaders[i];
        const ob_slot *slot = ob_entity_slot(entity, &ob_cleaner_kind);

        if (slot == NULL || entity->hidden || !((const cleaner_state *)slot->state)->on) {
            continue;
        }

        ob_vec3 offset = ob_sub(position, entity->world.position);
        float distance = ob_length(offset);
        if (distance < least && covers(entity, slot->parameters, offset, distance) &&
            !carries(ghost, entity)) {
            nearest = entity;
            least = distance;
        }
    }
    return nearest;
}

ob_entity *ob_cleaner_find(const ob_world *world, uint32_t id)
{
    ob_entity *entity = ob_world_find_id(world, id);

    return entity != NULL && ob_entity_slot(entity, &ob_cleaner_kind) != NULL ? entity : NULL;
}

float ob_cleaner_duration(const ob_entity *entity)
{
    return parameters_of(entity)->duration;
}

ob_vec3 ob_cleaner_spiral(const ob_entity *entity, ob_vec3 caught, double t)
{
    const cleaner *self = parameters_of(entity);
    ob_vec3 start = ob_transform_point_back(&entity->world, caught);
    double widest = sqrt((double)start.x * start.x + (double)start.z * start.z);
    double radius = fmax(fmin(self->core, widest), widest * ob_pow(1 - t, self->power));
    double angle = ob_atan2(start.z, start.x) - self->spin * ob_pow(t, self->power);
    ob_vec3 point = {
        (float)(radius * ob_cos(angle)),
        ob_lerp(start.y, -self->depth, (float)t),
        (float)(radius * ob_sin(angle)),
    };

    return ob_transform_point(&entity->world, point);
}

void ob_cleaner_swallow(ob_world *world, ob_entity *entity, const ob_entity *ghost)
{
    cleaner_state *state = ob_entity_slot(entity, &ob_cleaner_kind)->state;

    state->count++;
    ob_world_emit(world, OB_EVENT_SWALLOW, ghost->name, entity);
}

static bool compile(void *data, ob_compiler *compiler)
{
    cleaner *self = data;

    (void)compiler;
    self->cone_cosine = self->cone < OB_PI ? (float)ob_cos(self->cone) : -2;
    return true;
}

static void start(ob_slot *slot)
{
    const cleaner *self = slot->parameters;
    cleaner_state *state = slot->state;

    state->on = self->on;
}

static void retune(ob_slot *slot, const ob_slot *former)
{
    const cleaner *self = slot->parameters;
    const cleaner *old = former->parameters;
    cleaner_state *state = slot->state;

    if (self->on != old->on) {
        state->on = self->on;
    }
}

static void input(ob_slot *slot, const ob_input *input)
{
    cleaner_state *state = slot->state;

    state->on = input->on;
}

static void archive(ob_slot *slot, ob_archive *archive)
{
    cleaner_state *state = slot->state;

    ob_archive_bool(archive, &state->on);
    ob_archive_u64(archive, &state->count);
}

static void report(const ob_slot *slot, ob_report *report)
{
    const cleaner_state *state = slot->state;

    report->boolean(report, "on", state->on);
    report->integer(report, "count", state->count);
}

const ob_kind ob_cleaner_kind = {
    .type = "cleaner",
    .help = "Captures the ghosts in its cone, spirals them in, and counts them.",
    .parameters = parameters,
    .parameters_size = sizeof(cleaner),
    .state_size = sizeof(cleaner_state),
    .leads = true,
    .inputs = OB_INPUT_SWITCH,
    .compile = compile,
    .start = start,
    .retune = retune,
    .input = input,
    .archive = archive,
    .report = report,
};
