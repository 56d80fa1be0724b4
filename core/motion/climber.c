// `climber`: a whole humanoid that hangs, leans and twists between four effectors.
//
// One rigid body does the physics (forces.c), and everything that is seen is derived from it: the
// trunk (trunk.c), the limbs (limbs.c) and then the model's own joints (skeleton.c). The only way
// back is that the springs act where the trunk has put the shoulders and hips. Inputs move the
// effectors, and so does the automatic climber (ascent.c).
#include "motion/climber/ascent.h"
#include "motion/climber/effectors.h"
#include "motion/climber/fall.h"
#include "motion/climber/forces.h"
#include "motion/climber/record.h"
#include "motion/climber/settings.h"
#include "motion/climber/skeleton.h"
#include "world/posture.h"

// Seen from half a step back, so that one who starts right on the wall faces it.
static void find_wall(const ob_climber *self)
{
    ob_climber_state *state = self->state;
    ob_vec3 centre = ob_transform_point(&state->home, self->figure->centre);
    ob_vec3 eye = ob_add_scaled(centre, state->heading, -0.15f * self->unit);

    state->wall = self->settings->wall;
    if (!self->settings->wall_normal.given) {
        state->wall = ob_wall_seen_from(state->wall, eye, state->heading);
    }
}

static void start(ob_slot *slot)
{
    ob_climber self = ob_climber_of(slot);

    *self.state = (ob_climber_state){.home = slot->entity->world};
    ob_climber_stand(&self, &slot->entity->world);
    find_wall(&self);

    // So that a crowd neither moves in step nor plans in one tick.
    self.state->ascent.pause = ob_random_between(&slot->entity->random, 0, 0.5f);
}

// All of the state is in world space, so it suits any model and any holds.
static void retune(ob_slot *slot, const ob_slot *former)
{
    const ob_climber_settings *old = former->parameters;
    const ob_transform *pose = &slot->entity->local;
    ob_climber self = ob_climber_of(slot);

    if (!ob_vec3_equal(pose->position, former->entity->local.position) ||
        !ob_quat_equal(pose->rotation, former->entity->local.rotation)) {
        start(slot);
        return;
    }
    find_wall(&self);
    ob_ascent_retune(&self, old->holds);
    ob_fall_retune(&self, slot, former);
}

static void input(ob_slot *slot, const ob_input *input)
{
    ob_climber self = ob_climber_of(slot);

    ob_effectors_input(&self, input);
}

static void before(ob_slot *slot)
{
    ob_climber self = ob_climber_of(slot);

    if (!ob_fall_advance(&self, slot)) {
        return;
    }
    ob_ascent_advance(&self, &slot->entity->random);
    if (self.settings->body && ob_effectors_fetch_body(&self)) {
        slot->entity->teleported = true;
    }
}

static void submit(ob_slot *slot)
{
    ob_climber self = ob_climber_of(slot);

    if (ob_is_limp(&self)) {
        ob_fall_submit(&self, slot);
    } else if (self.settings->body) {
        ob_forces_submit(&self, &slot->world->solver, slot->entity->id);
    } else {
        self.state->body.velocity = OB_ZERO;
        self.state->body.spin = OB_ZERO;
    }
}

static void after(ob_slot *slot)
{
    ob_climber self = ob_climber_of(slot);
    ob_bones bones;

    if (ob_is_limp(&self)) {
        ob_fall_follow(&self, slot);
    }
    ob_trunk_shape(&self, &bones);
    ob_trunk_follow(&self, &bones);
    ob_effectors_follow(&self, &bones);
}

static void place(ob_slot *slot)
{
    ob_climber self = ob_climber_of(slot);

    ob_climber_carry(&self, &slot->entity->world);
    ob_posture_forget(slot->entity);
}

static void follow(ob_slot *slot)
{
    ob_climber self = ob_climber_of(slot);

    if (ob_is_limp(&self) && self.state->limpness > 0) {
        ob_doll_follow(self.settings->doll, slot->store, slot->entity);
    }
}

static void animate(const ob_slot *slot, const ob_pose *pose)
{
    ob_climber self = ob_climber_of(slot);

    ob_skeleton_pose(&self, slot->entity->definition->model->rig, pose);
    ob_fall_animate(&self, slot, pose);
}

static void archive(ob_slot *slot, ob_archive *archive)
{
    ob_climber self = ob_climber_of(slot);

    ob_climber_archive(&self, archive);
    if (self.settings->doll == NULL) {
        self.state->limpness = 0;
    } else if (self.state->limpness > 0) {
        ob_doll_archive(self.settings->doll, slot->store, archive);
    }
}

static void report(const ob_slot *slot, ob_report *report)
{
    ob_climber self = ob_climber_of(slot);

    ob_climber_report(&self, slot->entity->definition->model->rig, report);
}

const ob_kind ob_climber_kind = {
    .type = "climber",
    .help = "Hangs a humanoid between targets for its hands and feet, and can climb by itself.",
    .parameters = ob_climber_parameters,
    .parameters_size = sizeof(ob_climber_settings),
    .state_size = sizeof(ob_climber_state),
    .drives = true,
    .inputs = OB_INPUT_LIMB,
    .compile = ob_climber_compile,
    .start = start,
    .retune = retune,
    .input = input,
    .before = before,
    .submit = submit,
    .after = after,
    .place = place,
    .follow = follow,
    .animate = animate,
    .archive = archive,
    .report = report,
};
