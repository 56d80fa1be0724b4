#include "motion/climber/fall.h"

#include "motion/climber/ascent.h"
#include "motion/climber/forces.h"
#include "motion/climber/skeleton.h"
#include "world/posture.h"

#define GATHER_TIME 1.0f // from lying to squatting
#define STAND_TIME 1.0f  // and from that to standing
#define SQUAT 0.5f       // of a leg's length

// Nothing is automatic until it is on its feet again.
static void let_go(const ob_climber *self)
{
    ob_climber_state *state = self->state;

    for (ob_limb limb = 0; limb < OB_LIMB_COUNT; limb++) {
        ob_ascent_interrupt(self, limb);
        state->effectors[limb].taken = true;
    }
    state->ascent.resolve = 0;
    state->fallen = true;
    state->down_for = 0;
    state->standing_up = 0;
}

// Where it lies, or where it started if it has fallen off the ground that it stood on then.
static void squat(const ob_climber *self, ob_entity *entity)
{
    ob_climber_state *state = self->state;
    ob_transform pose = {state->home.position, state->home.rotation, entity->world.scale};
    ob_vec3 upright = ob_transform_point(&pose, self->figure->centre);
    ob_vec3 spot = {state->body.position.x, upright.y, state->body.position.z};

    if (ob_distance(spot, state->body.position) < 1.5f * self->unit) {
        spot = ob_wall_clear(&state->wall, spot, 0.55f * self->unit);
        pose.position.x += spot.x - upright.x;
        pose.position.z += spot.z - upright.z;
    } else {
        entity->teleported = true;
        state->limpness = 0;
    }
    ob_climber_stand(self, &pose);

    state->ascent.move.centre_to = state->body.position;
    state->body.position.y -= SQUAT * ob_climber_limb_length(self, OB_LEFT_LEG);
    state->ascent.move.centre_from = state->body.position;
    state->ascent.resolve = 1;
    state->standing_up = GATHER_TIME + STAND_TIME;
    for (ob_limb arm = OB_LEFT_ARM; arm <= OB_RIGHT_ARM; arm++) {
        state->effectors[arm].grips = false;
        state->effectors[arm].target.y += state->body.position.y - upright.y;
    }
}

static bool is_handed_back(const ob_climber *self)
{
    for (ob_limb limb = 0; limb < OB_LIMB_COUNT; limb++) {
        if (!self->state->effectors[limb].taken) {
            return true;
        }
    }
    return false;
}

static void lie(const ob_climber *self, ob_entity *entity)
{
    ob_climber_state *state = self->state;

    state->down_for += self->step;
    if (ob_climber_grip_count(self) > 0) {
        state->fallen = false;
    } else if (self->settings->automatic &&
               (state->down_for >= self->settings->recovery || is_handed_back(self))) {
        state->fallen = false;
        squat(self, entity);
    }
}

static void stand_up(const ob_climber *self)
{
    ob_climber_state *state = self->state;
    const ob_move *move = &state->ascent.move;

    state->standing_up = ob_max(0, state->standing_up - self->step);
    state->ascent.intent = ob_mix(move->centre_to, move->centre_from,
                                  ob_smoothstep(state->standing_up / (1.3f * STAND_TIME)));
    state->ascent.pause = ob_max(state->ascent.pause, 2 * self->step);
}

bool ob_fall_advance(const ob_climber *self, ob_slot *slot)
{
    ob_climber_state *state = self->state;

    if (state->fallen) {
        lie(self, slot->entity);
    } else if (ob_climber_grip_count(self) == 0 && self->settings->body) {
        let_go(self);
    }
    if (state->fallen) {
        return false;
    }
    if (state->standing_up > 0) {
        stand_up(self);
    }
    state->limpness = ob_max(0, state->limpness - self->step / GATHER_TIME);
    return true;
}

void ob_fall_animate(const ob_climber *self, const ob_slot *slot, const ob_pose *pose)
{
    if (self->state->limpness > 0) {
        ob_doll_animate(self->settings->doll, slot->store, slot->entity,
                        ob_smoothstep(self->state->limpness), pose);
    }
}

// From the very pose that it shows, with a shove off the wall so that it does not scrape down it.
static void collapse(const ob_climber *self, ob_slot *slot)
{
    const ob_model *model = slot->entity->definition->model;
    const ob_pose *pose = ob_pose_before(slot);
    ob_body_state motion = self->state->body;

    if (ob_wall_height(&self->state->wall, motion.position) < self->unit) {
        motion.velocity =
            ob_add_scaled(motion.velocity, self->state->wall.normal, 0.7f * self->unit);
    }
    ob_skeleton_pose(self, model->rig, pose);
    ob_fall_animate(self, slot, pose);
    ob_pose_update(pose, model);
    ob_doll_track(self->settings->doll, slot->store, slot->entity, pose, 0);
    ob_doll_throw(self->settings->doll, slot->store, &motion);
    self->state->limpness = 1;
}

void ob_fall_submit(const ob_climber *self, ob_slot *slot)
{
    if (self->state->limpness < 1) {
        collapse(self, slot);
    }
    ob_doll_submit(self->settings->doll, slot->store, slot, ob_climber_weight(self));
}

void ob_fall_follow(const ob_climber *self, const ob_slot *slot)
{
    ob_body_state centre = ob_doll_center(self->settings->doll, slot->store);
    ob_body_state *body = &self->state->body;

    // A doll that is scaled to nothing goes astray, and is put back only as the tick ends.
    if (isfinite(ob_length(centre.position) + ob_length(centre.velocity))) {
        *body = (ob_body_state){centre.position, centre.velocity, body->rotation, OB_ZERO};
    }
}

// A ragdoll of another build collapses anew, from where the old one was.
void ob_fall_retune(const ob_climber *self, ob_slot *slot, const ob_slot *former)
{
    const ob_climber_settings *old = former->parameters;

    if (self->settings->doll == NULL || old->doll == NULL ||
        !ob_doll_inherit(self->settings->doll, slot->store, old->doll, former->store)) {
        self->state->limpness = 0;
    }
}
