// `gulp`: lumps that run down a hose.
#include "math/wide.h"
#include "world/kind.h"

enum {
    SWALLOW_LIMIT = 128
};
enum {
    COMBINE_SUM,
    COMBINE_MAX
};

typedef struct gulp {
    uint32_t source;
    float size;
    float speed;
    float length;
    float lead;
    float radius;
    float fade;
    uint32_t combine;

    double step;
    double lifetime; // the age at which a lump has left the mesh
} gulp;

typedef struct gulp_state {
    uint32_t asked; // by this tick's inputs
    uint32_t count;
    uint32_t ages[SWALLOW_LIMIT]; // in ticks, oldest first
} gulp_state;

ob_deform_kernel OB_KERNELS(ob_gulp);

void OB_KERNEL(ob_gulp)(const void *parameters, const void *state, ob_points points)
{
    const gulp self = *(const gulp *)parameters;
    const gulp_state *now = state;
    const uint32_t count = now->count;
    float shifts[SWALLOW_LIMIT];

    for (uint32_t k = 0; k < count; k++) {
        shifts[k] = (float)(self.lead - self.speed * (now->ages[k] * self.step));
    }

    for (uint32_t i = 0; count > 0 && i < points.count; i += OB_LANES) {
        ob_wide3 point = ob_wide3_load(&points, i);
        ob_wide lumps = ob_wide_all(0);

        // 1 - cos(2 pi u) is 2 sin^2(pi u), which is exactly 0 outside the lump.
        for (uint32_t k = 0; k < count; k++) {
            ob_wide u = ob_wide_saturate((point.z + shifts[k]) * (1 / self.length));
            ob_wide sine = ob_wide_sin_turns(u * 0.5f);

            lumps =
                self.combine == COMBINE_SUM ? lumps + sine * sine : ob_wide_max(lumps, sine * sine);
        }

        ob_wide distance = ob_wide_sqrt(point.x * point.x + point.y * point.y);
        ob_wide inside = ob_wide_saturate((self.radius - distance) * (1 / self.fade));
        ob_wide softness = inside * inside * (3.0f - 2.0f * inside);
        ob_wide swell = 1.0f + (2 * self.size) * lumps * softness;

        ob_wide_store(points.x + i, point.x * swell);
        ob_wide_store(points.y + i, point.y * swell);
    }
}

#if OB_FIRST_PASS

static const ob_parameter parameters[] = {
    {OB_PARAMETER(ENTITY, gulp, source), .motion = "cleaner",
     .help = "The cleaner whose swallows start lumps. Inputs start them too."},
    {OB_PARAMETER(NUMBER, gulp, size), .fallback = 1.3, .range = {0, 100}, .slider = {0, 3},
     .help = "At its peak a lump adds twice this many times the hose's radius."},
    {OB_PARAMETER(NUMBER, gulp, speed), .fallback = 4, .unit = "m/s", .range = {0.001, 1e4},
     .slider = {0.5, 12}, .help = "Of a lump, along +Z."},
    {OB_PARAMETER(NUMBER, gulp, length), .fallback = 1, .unit = "m", .range = {0.001, 1e4},
     .slider = {0.2, 3}, .help = "Of a lump."},
    {OB_PARAMETER(NUMBER, gulp, lead), .fallback = 0.9, .unit = "m", .range = {-1e4, 1e4},
     .slider = {0, 3}, .help = "How far before z = 0 a new lump's tail is."},
    {OB_PARAMETER(NUMBER, gulp, radius), .fallback = 0.2, .unit = "m", .range = {0, 1e4},
     .slider = {0, 1}, .help = "Points this far from the axis, or further, stay still."},
    {OB_PARAMETER(NUMBER, gulp, fade), .fallback = 0.1, .unit = "m", .range = {0.0001, 1e4},
     .slider = {0.01, 0.5}, .help = "How far within that radius they swell fully."},
    {OB_PARAMETER(CHOICE, gulp, combine), .choices = (const char *const[]){"sum", "max", NULL},
     .help = "Whether lumps that overlap add up, or the largest counts."},
    {0},
};

static bool reaches(const gulp *self, const ob_points *points)
{
    for (uint32_t i = 0; i < points->count; i++) {
        ob_vec3 point = ob_points_get(points, i);
        float distance = sqrtf(point.x * point.x + point.y * point.y);

        if (distance > 0 && distance < self->radius && point.z > -self->lead) {
            return true;
        }
    }
    return false;
}

static bool compile(void *data, ob_compiler *compiler)
{
    gulp *self = data;
    const ob_definition *definition = compiler->definition;

    self->step = compiler->step;
    self->lifetime = (definition->shape_end + self->lead) / self->speed;
    if (definition->model != NULL && !reaches(self, &definition->shape)) {
        compiler->warning = "The gulp can reach no point of the mesh. The hose must run along its "
                            "model's +Z, nearer to that axis than \"radius\".";
    }
    return true;
}

static void input(ob_slot *slot, const ob_input *input)
{
    gulp_state *state = slot->state;

    (void)input;
    state->asked++;
}

static void drop_oldest(gulp_state *state)
{
    state->count--;
    memmove(state->ages, state->ages + 1, state->count * sizeof *state->ages);
}

static void after(ob_slot *slot)
{
    ob_world *world = slot->world;
    const gulp *self = slot->parameters;
    gulp_state *state = slot->state;
    const ob_entity *source = ob_slot_link(slot, self->source);

    for (uint32_t i = 0; i < state->count; i++) {
        state->ages[i]++;
    }
    while (state->count > 0 && state->ages[0] * self->step >= self->lifetime) {
        drop_oldest(state);
    }

    for (size_t i = 0; source != NULL && i < world->event_count; i++) {
        const ob_event *event = &world->events[i];

        state->asked += event->type == OB_EVENT_SWALLOW && event->cleaner == source;
    }
    for (; state->asked > 0; state->asked--) {
        if (state->count == SWALLOW_LIMIT) {
            drop_oldest(state);
        }
        state->ages[state->count++] = 0;
    }
}

static void archive(ob_slot *slot, ob_archive *archive)
{
    gulp_state *state = slot->state;

    ob_archive_up_to(archive, &state->count, SWALLOW_LIMIT);
    for (uint32_t i = 0; i < state->count; i++) {
        ob_archive_u32(archive, &state->ages[i]);
    }
}

static void report(const ob_slot *slot, ob_report *report)
{
    const ob_world *world = slot->world;
    const gulp_state *state = slot->state;
    float seconds[SWALLOW_LIMIT];

    for (uint32_t i = 0; i < state->count; i++) {
        seconds[i] = (float)(state->ages[i] * world->step);
    }
    report->numbers(report, "swallows", seconds, state->count);
}

const ob_kind ob_gulp_kind = {
    .type = "gulp",
    .help = "Runs a lump down a hose for each swallow.",
    .parameters = parameters,
    .parameters_size = sizeof(gulp),
    .state_size = sizeof(gulp_state),
    .on_rest = true,
    .inputs = OB_INPUT_GULP,
    .compile = compile,
    .input = input,
    .after = after,
    .kernels = {OB_KERNELS(ob_gulp)},
    .archive = archive,
    .report = report,
};

#endif
