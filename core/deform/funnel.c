// `funnel`: sucks a mesh into a nozzle.
#include "math/wide.h"
#include "world/kind.h"

typedef struct funnel {
    uint32_t nozzle;
    float weight;
    float ease;
    float slope;
    float flare;
    float throat;
    float twist;
    float twist_reach;
} funnel;

typedef struct funnel_state {
    uint32_t nozzle; // its id, or 0
    float weight;
    ob_transform space;
} funnel_state;

ob_deform_kernel OB_KERNELS(ob_funnel);

// Turning (x, z) itself spares an arctangent.
static inline ob_wide3 twist_point(const funnel *self, ob_wide3 point, ob_wide height)
{
    ob_wide nearness = ob_wide_saturate(1.0f - height * (1 / self->twist_reach));
    ob_wide turns = nearness * nearness * nearness * (self->twist * (float)(0.5 / OB_PI));
    ob_wide sine = ob_wide_sin_turns(turns);
    ob_wide cosine = ob_wide_sin_turns(turns + 0.25f);

    return (ob_wide3){point.x * cosine + point.z * sine, point.y,
                      point.z * cosine - point.x * sine};
}

void OB_KERNEL(ob_funnel)(const void *parameters, const void *state, ob_points points)
{
    // Copies, which the stores to the points cannot alias.
    const funnel self = *(const funnel *)parameters;
    const funnel_state now = *(const funnel_state *)state;

    if (now.weight == 0) {
        return;
    }

    const ob_matrix into = ob_matrix_into(&now.space);
    const ob_matrix from = ob_matrix_from(&now.space);

    for (uint32_t i = 0; i < points.count; i += OB_LANES) {
        ob_wide3 point = ob_wide3_load(&points, i);
        ob_wide3 local = ob_wide3_transform(&into, point);

        local.y = ob_wide_max(local.y, ob_wide_all(0));

        ob_wide height = self.slope * local.y;
        ob_wide limit = self.flare * height * height + self.throat;
        ob_wide radius = ob_wide_sqrt(local.x * local.x + local.z * local.z);

        // min(radius * min(1, limit), limit) / radius, in a form that is safe on the axis.
        ob_wide shrink = ob_wide_min(limit / ob_wide_max(radius, ob_wide_all(1)), ob_wide_all(1));
        local.x *= shrink;
        local.z *= shrink;
        if (self.twist != 0) {
            local = twist_point(&self, local, height);
        }

        ob_wide3 sucked = ob_wide3_transform(&from, local);
        point.x += (sucked.x - point.x) * now.weight;
        point.y += (sucked.y - point.y) * now.weight;
        point.z += (sucked.z - point.z) * now.weight;
        ob_wide3_store(&points, i, point);
    }
}

#if OB_FIRST_PASS

static const ob_parameter parameters[] = {
    {OB_PARAMETER(ENTITY, funnel, nozzle),
     .help = "The entity to be sucked into. A ghost uses the cleaner that holds it instead."},
    {OB_PARAMETER(NUMBER, funnel, weight), .fallback = 1, .range = {0, 1}, .slider = {0, 1},
     .help = "How much of the result is blended in."},
    {OB_PARAMETER(NUMBER, funnel, ease), .fallback = 0.3, .unit = "s", .range = {0, 3600},
     .slider = {0, 2}, .help = "On a ghost, how long the weight takes to rise after the capture."},
    {OB_PARAMETER(NUMBER, funnel, slope), .fallback = 0.35, .range = {0, 1000}, .slider = {0, 1},
     .help = "Lower makes the funnel longer."},
    {OB_PARAMETER(NUMBER, funnel, flare), .fallback = 0.35, .range = {0, 1000}, .slider = {0, 2},
     .help = "How fast it widens."},
    {OB_PARAMETER(NUMBER, funnel, throat), .fallback = 0.2, .unit = "m", .range = {0, 1000},
     .slider = {0, 1}, .help = "Its radius at the mouth."},
    {OB_PARAMETER(NUMBER, funnel, twist), .unit = "rad", .range = {-1000, 1000},
     .slider = {-20, 20}, .help = "How far the mesh is wrung at the mouth."},
    {OB_PARAMETER(NUMBER, funnel, twist_reach), .fallback = 5, .range = {0.001, 1e6},
     .slider = {0.5, 10}, .help = "The value of slope times y at which the twist has died away."},
    {0},
};

static bool compile(void *data, ob_compiler *compiler)
{
    const funnel *self = data;

    if (self->nozzle == OB_NONE && !compiler->definition->can_be_held) {
        compiler->warning = "The funnel does nothing: it has no \"nozzle\", and is not on a ghost.";
    }
    if (self->nozzle != OB_NONE && compiler->definition->can_be_held) {
        compiler->warning = "The funnel's \"nozzle\" is ignored: a ghost uses the cleaner that "
                            "holds it.";
    }
    return true;
}

static void follow(ob_slot *slot)
{
    ob_world *world = slot->world;
    ob_entity *entity = slot->entity;
    const funnel *self = slot->parameters;
    funnel_state *state = slot->state;
    const ob_entity *nozzle = ob_slot_link(slot, self->nozzle);
    float weight = self->weight;

    if (entity->definition->can_be_held) {
        nozzle = ob_world_find_id(world, entity->holder);
        weight *= self->ease > 0 ? ob_smoothstep(entity->held_for / self->ease) : 1;
    }
    *state = nozzle != NULL ? (funnel_state){nozzle->id, weight, nozzle->world} : (funnel_state){0};
}

static void archive(ob_slot *slot, ob_archive *archive)
{
    funnel_state *state = slot->state;

    ob_archive_u32(archive, &state->nozzle);
    ob_archive_float(archive, &state->weight);
    if (state->nozzle != 0) {
        ob_archive_transform(archive, &state->space);
    }
}

static void report(const ob_slot *slot, ob_report *report)
{
    const ob_world *world = slot->world;
    const funnel_state *state = slot->state;
    const ob_entity *nozzle = ob_world_find_id(world, state->nozzle);

    report->number(report, "weight", state->weight);
    report->text(report, "nozzle", nozzle != NULL ? nozzle->name : NULL);
    if (nozzle != NULL) {
        report->transform(report, "space", &state->space);
    }
}

const ob_kind ob_funnel_kind = {
    .type = "funnel",
    .help = "Sucks the mesh into a nozzle.",
    .parameters = parameters,
    .parameters_size = sizeof(funnel),
    .state_size = sizeof(funnel_state),
    .compile = compile,
    .follow = follow,
    .kernels = {OB_KERNELS(ob_funnel)},
    .archive = archive,
    .report = report,
};

#endif
