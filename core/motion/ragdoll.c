// `ragdoll`: the skeleton collapses under physics, and blends back into its animation.
//
// While it stands, its doll tracks the animation at the end of each tick. So it can fall at any
// moment, from just where it is and as fast as it is moving.
#include "motion/ragdoll.h"

#include "motion/doll/doll.h"
#include "world/posture.h"

typedef struct ragdoll {
    bool limp;
    float weight;
    float recovery;
    float tone;
    float friction;
    float gravity;

    const ob_layout *layout;
} ragdoll;

typedef struct ragdoll_state {
    bool limp;
    float down;    // 1 while it is limp, and running down to 0 as it gets up
    bool laid;     // its doll has a pose, which waits until every entity is placed
    bool tracking; // its doll has the pose of the last tick, and is not where it fell
    bool ticking;  // between `submit` and `follow`
} ragdoll_state;

static const ob_parameter parameters[] = {
    {OB_PARAMETER(BOOLEAN, ragdoll, limp), .fallback = true,
     .help = "Whether it has collapsed, until a \"limp\" input says otherwise."},
    {OB_PARAMETER(NUMBER, ragdoll, weight), .fallback = 1, .range = {0, 1}, .slider = {0, 1},
     .help = "How much of the physics is blended over the animation while it is limp."},
    {OB_PARAMETER(NUMBER, ragdoll, recovery), .fallback = 1, .unit = "s", .range = {0, 3600},
     .slider = {0, 5}, .help = "How long it takes to blend back."},
    {OB_PARAMETER(NUMBER, ragdoll, tone), .fallback = 1, .range = {0, 1000}, .slider = {0, 10},
     .help = "How firm its joints are. 0 is a rag, and 1 a person who has fainted."},
    {OB_PARAMETER(NUMBER, ragdoll, friction), .fallback = 0.8, .range = {0, 10}, .slider = {0, 2},
     .help = "Its coefficient of friction against colliders."},
    {OB_PARAMETER(NUMBER, ragdoll, gravity), .fallback = 9.81, .unit = "m/s^2",
     .range = {-1000, 1000}, .slider = {0, 20}, .help = "Downward."},
    {0},
};

static bool compile(void *data, ob_compiler *compiler)
{
    ragdoll *self = data;

    self->layout = ob_doll_compile(
        compiler, (ob_doll_options){.tone = self->tone, .friction = self->friction});
    if (self->layout == NULL) {
        return false;
    }
    compiler->entry->store_size = ob_doll_size(self->layout);
    return true;
}

static void start(ob_slot *slot)
{
    const ragdoll *self = slot->parameters;
    ragdoll_state *state = slot->state;

    state->limp = self->limp;
    state->down = self->limp ? 1 : 0;
}

// What an input has set stays, unless the edit changes that very parameter.
static void retune(ob_slot *slot, const ob_slot *former)
{
    const ragdoll *self = slot->parameters;
    const ragdoll *old = former->parameters;
    ragdoll_state *state = slot->state;

    if (self->limp != old->limp) {
        state->limp = self->limp;
    }
    state->laid = ob_doll_inherit(self->layout, slot->store, old->layout, former->store);
}

static void input(ob_slot *slot, const ob_input *input)
{
    ragdoll_state *state = slot->state;

    state->limp = input->limp;
}

static float share_of(const ragdoll_state *state)
{
    return ob_smoothstep(state->down);
}

// Struck down while it is getting up, it falls afresh from as far as it has come.
static void relapse(ob_slot *slot)
{
    const ragdoll *self = slot->parameters;
    const ob_pose *pose = ob_pose_before(slot);
    ob_body_state motion = ob_doll_center(self->layout, slot->store);

    ob_doll_rise(self->layout, slot->store, slot->entity, 1, share_of(slot->state), pose);
    ob_pose_update(pose, self->layout->model);
    ob_doll_track(self->layout, slot->store, slot->entity, pose, 0);
    ob_doll_throw(self->layout, slot->store,
                  &(ob_body_state){.velocity = ob_scale(motion.velocity, share_of(slot->state))});
}

static void submit(ob_slot *slot)
{
    const ragdoll *self = slot->parameters;
    ragdoll_state *state = slot->state;
    float step = (float)slot->world->step;

    if (state->limp && state->down > 0 && state->down < 1) {
        relapse(slot);
    }
    state->down = state->limp ? 1 : ob_max(0, state->down - step / ob_max(self->recovery, step));
    state->ticking = true;
    if (state->down > 0) {
        ob_doll_submit(self->layout, slot->store, slot, self->gravity);
    }
    ob_posture_forget(slot->entity);
}

static void after(ob_slot *slot)
{
    ob_posture_forget(slot->entity);
}

static void follow(ob_slot *slot)
{
    const ragdoll *self = slot->parameters;
    ragdoll_state *state = slot->state;

    if (!state->laid || (state->down == 0 && state->ticking)) {
        float seconds = state->laid && state->tracking ? (float)slot->world->step : 0;

        ob_doll_track(self->layout, slot->store, slot->entity, ob_pose_before(slot), seconds);
    } else {
        ob_doll_follow(self->layout, slot->store, slot->entity);
    }
    if (state->down > 0 && self->weight * share_of(state) < 1) {
        ob_doll_heed(self->layout, slot->store, slot->entity, ob_pose_before(slot));
    }
    state->laid = true;
    state->tracking = state->down == 0;
    state->ticking = false;
}

static void animate(const ob_slot *slot, const ob_pose *pose)
{
    const ragdoll *self = slot->parameters;
    const ragdoll_state *state = slot->state;

    if (state->laid) {
        ob_doll_rise(self->layout, slot->store, slot->entity, self->weight, share_of(state), pose);
    }
}

float ob_ragdoll_pace(const ob_entity *entity)
{
    const ob_slot *slot = ob_entity_slot(entity, &ob_ragdoll_kind);

    if (slot == NULL) {
        return 1;
    }

    const ragdoll *self = slot->parameters;
    const ragdoll_state *state = slot->state;
    return self->weight == 0 ? 1 : state->limp ? 0 : 1 - share_of(state);
}

static void archive(ob_slot *slot, ob_archive *archive)
{
    const ragdoll *self = slot->parameters;
    ragdoll_state *state = slot->state;

    ob_archive_bool(archive, &state->limp);
    ob_archive_bool(archive, &state->tracking);
    ob_archive_float(archive, &state->down);
    ob_doll_archive(self->layout, slot->store, archive);
}

static void report(const ob_slot *slot, ob_report *report)
{
    const ragdoll *self = slot->parameters;
    const ragdoll_state *state = slot->state;

    report->boolean(report, "limp", state->limp);
    report->number(report, "weight", self->weight * share_of(state));
    report->boolean(report, "resting", ob_doll_is_resting(slot->store));
    report->vector(report, "center", ob_doll_center(self->layout, slot->store).position);
    report->text(report, "source", self->layout->source);
    report->integer(report, "bodies", self->layout->linkage.member_count);
}

const ob_kind ob_ragdoll_kind = {
    .type = "ragdoll",
    .help = "Makes the skeleton collapse under physics, and blends it back into its animation.",
    .parameters = parameters,
    .parameters_size = sizeof(ragdoll),
    .state_size = sizeof(ragdoll_state),
    .inputs = OB_INPUT_LIMP,
    .compile = compile,
    .start = start,
    .retune = retune,
    .input = input,
    .submit = submit,
    .after = after,
    .follow = follow,
    .animate = animate,
    .archive = archive,
    .report = report,
};
