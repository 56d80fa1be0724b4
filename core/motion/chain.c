// `chain`: a rope of particles along the model's +Z, which the mesh is skinned to.
//
// The solver's rope gives a little under load. What is shown is therefore not the particles, but
// `links`: the same curve, walked from the pin in steps of exactly one link's length. Nothing of
// that feeds back, so it adds no energy.
#include "world/kind.h"

enum {
    LINK_LIMIT = 64
};

typedef struct chain {
    uint32_t attach;
    ob_optional_vec3 attach_axis;
    uint32_t links;
    float length;
    float rigid;
    float stiffness;
    float damping;
    float gravity;
    float radius;
    float max_speed;

    float start, end; // on the model's Z axis
    const ob_rig *rig;
} chain;

typedef struct chain_state {
    bool laid; // out, which waits until the entities at both ends are placed
    ob_body_state nodes[LINK_LIMIT + 1];
    ob_vec3 links[LINK_LIMIT + 1];

    // One link beyond each end, to set the rope's direction there. They last for one tick.
    ob_body_state guides[2];
} chain_state;

static const ob_parameter parameters[] = {
    {OB_PARAMETER(ENTITY, chain, attach), .help = "The entity that the far end is pinned to."},
    {OB_PARAMETER(VECTOR, chain, attach_axis),
     .help = "The direction in which the rope leaves that entity, in its space. Without it, any."},
    {OB_PARAMETER(INTEGER, chain, links), .fallback = 16, .range = {1, LINK_LIMIT},
     .slider = {2, LINK_LIMIT}, .help = "How many links it has."},
    {OB_PARAMETER(NUMBER, chain, length), .unit = "m", .range = {0, 10000}, .slider = {0, 10},
     .help = "Where on +Z it ends. 0 means where the model ends, or 4 without one."},
    {OB_PARAMETER(NUMBER, chain, rigid), .fallback = 0.5, .unit = "m", .range = {0, 10000},
     .slider = {0, 2}, .help = "How much of the start does not bend; at most half."},
    {OB_PARAMETER(NUMBER, chain, stiffness), .fallback = 4, .unit = "m^4/s^2", .range = {0, 1e6},
     .slider = {0, 20}, .help = "Against bending. 0 is a limp rope."},
    {OB_PARAMETER(NUMBER, chain, damping), .fallback = 3, .unit = "1/s", .range = {0, 1e4},
     .slider = {0, 20}, .help = "Of the links' velocity."},
    {OB_PARAMETER(NUMBER, chain, gravity), .fallback = 9.81, .unit = "m/s^2",
     .range = {-1000, 1000}, .slider = {0, 20}, .help = "Downward."},
    {OB_PARAMETER(NUMBER, chain, radius), .fallback = 0.08, .unit = "m", .range = {0, 1000},
     .slider = {0, 0.5}, .help = "How far the links stay from colliders."},
    {OB_PARAMETER(NUMBER, chain, max_speed), .fallback = 10, .unit = "m/s", .range = {0.01, 1000},
     .slider = {1, 30},
     .help = "When the pin moves faster than this, the rest carries the whole rope."},
    {0},
};

static bool compile(void *data, ob_compiler *compiler)
{
    chain *self = data;
    ob_definition *definition = compiler->definition;
    const ob_model *model = definition->model;

    self->end = self->length > 0 ? self->length : model != NULL ? definition->shape_end : 4;
    self->start = ob_min(self->rigid, self->end / 2);
    if (self->end < 1e-3f) {
        ob_error_set(compiler->error, OB_INVALID_VALUE,
                     "A chain runs along its model's +Z, but ends at z = %g. Turn it with "
                     "\"model_transform\", or give a \"length\".",
                     self->end);
        return ob_fail_within(compiler->error, "length");
    }

    definition->needs.bodies += self->links + 3;
    definition->needs.constraints++;
    if (model == NULL) {
        return true;
    }
    self->rig =
        ob_rig_along_z(compiler->arena, &definition->shape, self->links, self->start, self->end);
    definition->bent_rig = self->rig;
    return self->rig != NULL || ob_fail_memory(compiler->error);
}

// Where the rope is held at present, in world space.
typedef struct grip {
    ob_vec3 pin;
    ob_vec3 behind; // one link, from the pin back into the rigid part
    float link_length;
    bool attached;
    ob_vec3 end;    // as near to the attached entity as the rope reaches
    ob_vec3 beyond; // one link, from the end on into that entity; zero if any direction will do
} grip;

static grip grip_of(const ob_slot *slot)
{
    const ob_entity *entity = slot->entity;
    const chain *self = slot->parameters;
    const ob_entity *attach = ob_slot_link(slot, self->attach);
    float spacing = (self->end - self->start) / (float)self->links;
    grip held = {
        .behind =
            ob_rotate(entity->world.rotation, (ob_vec3){0, 0, -spacing * entity->world.scale.z}),
        .pin = ob_transform_point(&entity->world, (ob_vec3){0, 0, self->start}),
        .link_length = spacing * fabsf(entity->world.scale.z),
        .attached = attach != NULL,
    };

    if (attach != NULL) {
        ob_vec3 span = ob_sub(attach->world.position, held.pin);

        held.end = ob_add(held.pin, ob_vec3_capped(span, held.link_length * (float)self->links));
        held.beyond =
            ob_rotate(attach->world.rotation,
                      ob_scale(ob_normalize(self->attach_axis.value, OB_ZERO), -held.link_length));
    }
    return held;
}

// Straight ahead; or, between two pins, in a V of the right length.
static void lay_out(const chain *self, chain_state *state, const grip *held)
{
    ob_vec3 link = ob_scale(held->behind, -1);
    ob_vec3 span =
        held->attached ? ob_sub(held->end, held->pin) : ob_scale(link, (float)self->links);
    float length = held->link_length * (float)self->links;
    float slack = held->attached ? sqrtf(ob_max(0, length * length - ob_dot(span, span))) : 0;
    ob_vec3 down = ob_normalize(ob_cross(span, ob_sideways(span)), (ob_vec3){0, -1, 0});

    for (uint32_t i = 0; i <= self->links; i++) {
        float along = (float)i / (float)self->links;
        ob_vec3 straight = ob_add_scaled(held->pin, span, along);

        state->nodes[i] = (ob_body_state){
            .position = ob_add_scaled(straight, down, slack * ob_min(along, 1 - along)),
        };
    }
    state->laid = true;
}

// With another number of links, the rope keeps its shape and its motion.
static void retune(ob_slot *slot, const ob_slot *former)
{
    const chain *self = slot->parameters;
    const chain *old = former->parameters;
    chain_state *state = slot->state;

    if (self->links == old->links) {
        return;
    }

    chain_state was = *state;
    for (uint32_t i = 0; i <= self->links; i++) {
        float place = (float)(i * old->links) / (float)self->links;
        uint32_t first = (uint32_t)ob_min(place, (float)old->links - 1);
        const ob_body_state *pair = &was.nodes[first];

        state->nodes[i] = (ob_body_state){
            .position = ob_mix(pair[0].position, pair[1].position, place - (float)first),
            .velocity = ob_mix(pair[0].velocity, pair[1].velocity, place - (float)first),
        };
    }
}

// A jump of the pin would crack the rope like a whip. Whatever is too fast moves it whole instead.
static void carry(const chain *self, chain_state *state, ob_vec3 pin, float most)
{
    ob_vec3 jump = ob_sub(pin, state->nodes[0].position);
    ob_vec3 excess = ob_sub(jump, ob_vec3_capped(jump, most));

    for (uint32_t i = 0; i <= self->links; i++) {
        state->nodes[i].position = ob_add(state->nodes[i].position, excess);
        state->nodes[i].velocity = ob_vec3_capped(state->nodes[i].velocity, 2 * self->max_speed);
    }
}

// A pinned body keeps its velocity, so this takes it toward `goal` during the tick.
static void steer_pin(const ob_world *world, ob_body_state *body, ob_vec3 goal, float max_speed)
{
    ob_vec3 velocity = ob_scale(ob_sub(goal, body->position), (float)world->tick_rate);

    body->velocity = ob_vec3_capped(velocity, max_speed);
}

static uint32_t add_guide(ob_world *world, ob_body_state *guide, const ob_body_state *pin,
                          ob_vec3 offset)
{
    *guide = (ob_body_state){.position = ob_add(pin->position, offset), .velocity = pin->velocity};
    return ob_solver_add_body(&world->solver, &(ob_body){.home = guide});
}

static float kink_stiffness(const chain *self, const grip *held)
{
    // The fourth power makes the rope as stiff with any number of links.
    float square = ob_max(held->link_length * held->link_length, 1e-8f);
    float stiffness = self->stiffness / (square * square);

    // Bent between two pins, a rope any stiffer presses on itself too hard to be stepped calmly.
    return held->attached ? ob_min(stiffness, 1000.0f * (float)(self->links * self->links))
                          : stiffness;
}

static void submit(ob_slot *slot)
{
    ob_world *world = slot->world;
    ob_entity *entity = slot->entity;
    const chain *self = slot->parameters;
    chain_state *state = slot->state;
    grip held = grip_of(slot);
    ob_body_state *first = &state->nodes[0];
    ob_body_state *last = &state->nodes[self->links];
    ob_rope rope = {
        .count = self->links + 2,
        .link_length = held.link_length,
        .stiffness = kink_stiffness(self, &held),
    };

    carry(self, state, held.pin, entity->teleported ? 0 : self->max_speed * (float)world->step);
    steer_pin(world, first, held.pin, INFINITY);
    rope.first = add_guide(world, &state->guides[0], first, held.behind);
    ob_solver_add_body(&world->solver, &(ob_body){.home = first});

    for (uint32_t i = 1; i <= self->links; i++) {
        ob_body body = {
            .home = &state->nodes[i],
            .inverse_mass = 1,
            .radius = self->radius,
            .gravity.y = -self->gravity,
            .damping = self->damping,
            .owner = entity->id,
        };

        if (i == self->links && held.attached) {
            steer_pin(world, last, held.end, self->max_speed);
            body.inverse_mass = 0;
        }
        ob_solver_add_body(&world->solver, &body);
    }

    if (!ob_vec3_equal(held.beyond, OB_ZERO)) {
        add_guide(world, &state->guides[1], last, held.beyond);
        rope.count++;
    }
    ob_solver_add_constraint(&world->solver, &(ob_constraint){OB_CONSTRAINT_ROPE, .rope = rope});
}

static ob_vec3 step_toward(ob_vec3 from, ob_vec3 to, float length)
{
    return ob_add_scaled(from, ob_normalize(ob_sub(to, from), (ob_vec3){0, -1, 0}), length);
}

static void follow(ob_slot *slot)
{
    const chain *self = slot->parameters;
    chain_state *state = slot->state;
    grip held = grip_of(slot);
    ob_vec3 *links = state->links;

    if (!state->laid) {
        lay_out(self, state, &held);
    }
    for (uint32_t i = 0; i <= self->links; i++) {
        links[i] = state->nodes[i].position;
    }

    // Between two pins, walking from each in turn brings both ends home (FABRIK).
    for (int pass = 0; pass < (held.attached ? 12 : 1); pass++) {
        if (held.attached) {
            links[self->links] = held.end;
            for (uint32_t i = self->links; i > 1; i--) {
                links[i - 1] = step_toward(links[i], links[i - 1], held.link_length);
            }
        }
        links[0] = held.pin;
        for (uint32_t i = 1; i <= self->links; i++) {
            links[i] = step_toward(links[i - 1], links[i], held.link_length);
        }
    }
}

static void bend(const ob_slot *slot, ob_matrix *matrices)
{
    const ob_entity *entity = slot->entity;
    const chain *self = slot->parameters;
    const chain_state *state = slot->state;
    ob_transform joint = entity->world;

    for (uint32_t i = 0; i <= self->links; i++) {
        joint.position = state->links[i];
        if (i > 0) {
            ob_vec3 along = ob_sub(state->links[i < self->links ? i + 1 : i], state->links[i - 1]);
            ob_vec3 forward = ob_scale(along, copysignf(1, joint.scale.z));

            forward = ob_normalize(forward, ob_rotate(joint.rotation, OB_AXIS_Z));
            joint.rotation = ob_quat_steer(joint.rotation, forward);
        }

        ob_matrix pose = ob_matrix_from(&joint);
        matrices[i] = ob_matrix_mul(&pose, &self->rig->joints[i].inverse_bind);
    }
}

static void archive(ob_slot *slot, ob_archive *archive)
{
    const chain *self = slot->parameters;
    chain_state *state = slot->state;

    ob_archive_expect(archive, self->links);
    for (uint32_t i = 0; i <= self->links; i++) {
        ob_archive_vec3(archive, &state->nodes[i].position);
        ob_archive_vec3(archive, &state->nodes[i].velocity);
        ob_archive_vec3(archive, &state->links[i]);
    }
}

static void report(const ob_slot *slot, ob_report *report)
{
    const chain *self = slot->parameters;
    const chain_state *state = slot->state;

    report->vectors(report, "links", state->links, self->links + 1);
    report->number(report, "start", self->start);
    report->number(report, "end", self->end);
}

const ob_kind ob_chain_kind = {
    .type = "chain",
    .help = "A rope along the model's +Z, which sways and bends the mesh.",
    .parameters = parameters,
    .parameters_size = sizeof(chain),
    .state_size = sizeof(chain_state),
    .compile = compile,
    .retune = retune,
    .submit = submit,
    .follow = follow,
    .bend = bend,
    .archive = archive,
    .report = report,
};
