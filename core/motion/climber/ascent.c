#include "motion/climber/ascent.h"

#include "motion/climber/choice.h"
#include "motion/climber/trunk.h"

#define PATIENCE 0.8f // seconds that a limb waits for the body to bring its hold within reach
#define REST 1.5f     // seconds at the top and at the bottom
#define RETRY 0.25f   // seconds between searches that find nothing

void ob_ascent_interrupt(const ob_climber *self, ob_limb limb)
{
    ob_ascent *ascent = &self->state->ascent;

    if (ascent->move.limb == limb) {
        ascent->move.limb = OB_NONE;
        ascent->move.hold = OB_NONE;
    }
}

static bool is_on_wall(const ob_climber *self)
{
    for (ob_limb limb = 0; limb < OB_LIMB_COUNT; limb++) {
        if (self->state->effectors[limb].hold != OB_NONE) {
            return true;
        }
    }
    return false;
}

// With nowhere to go, it turns round, unless it is waiting for a limb that an input has.
static void rest(const ob_climber *self)
{
    ob_ascent *ascent = &self->state->ascent;
    bool turns = self->settings->repeat && !ob_climber_is_steered(self);
    bool may_descend = self->settings->repeat && is_on_wall(self);

    ascent->descending = may_descend && ascent->descending != turns;
    ascent->pause = turns ? REST : RETRY;
    ascent->refused = OB_NONE;
}

static void begin_move(const ob_climber *self, ob_random *random)
{
    ob_climber_state *state = self->state;
    ob_ascent *ascent = &state->ascent;
    ob_move move = ob_choose_move(self, random);

    ascent->idle = move.limb == OB_NONE;
    if (ascent->idle) {
        rest(self);
        return;
    }

    ob_effector *effector = &state->effectors[move.limb];
    move.from = effector->target;
    move.centre_from = ob_mix(state->body.position, ascent->intent, ascent->resolve);
    ascent->move = move;
    ob_effector_release(effector);
    if (move.freed != OB_NONE) {
        ob_effector_release(&state->effectors[move.freed]);
    }
    state->watched = move.hold != OB_NONE ? move.limb : OB_NONE;
}

static void end_move(const ob_climber *self, bool arrived, ob_random *random)
{
    ob_ascent *ascent = &self->state->ascent;
    ob_effector *effector = &self->state->effectors[ascent->move.limb];
    bool walks = ascent->move.hold == OB_NONE;

    effector->grips = arrived || walks;
    effector->anchored = arrived;
    effector->hold = arrived ? ascent->move.hold : OB_NONE;
    ascent->refused = arrived ? OB_NONE : ascent->move.hold;
    ascent->pause = walks ? 0 : self->settings->move_time * ob_random_between(random, 0.1f, 0.4f);
    ob_ascent_interrupt(self, ascent->move.limb);
}

// A limb arcs away from the wall, and a step up from the ground. A hand that comes from far below
// swings outward instead, or it would pass through its own shoulder.
static ob_vec3 way_round(const ob_climber *self, const ob_move *move)
{
    float side = self->figure->limbs[move->limb].side * copysignf(1, self->stretch.x);
    float far = ob_smoothstep((ob_distance(move->from, move->to) / self->unit - 0.6f) / 0.3f);
    ob_vec3 outward = ob_rotate(ob_climber_upright(self), (ob_vec3){2 * side, 0, 0.6f});

    if (move->hold == OB_NONE) {
        return OB_AXIS_Y;
    }
    return ob_mix(self->state->wall.normal, outward, ob_limb_is_arm(move->limb) ? far : 0);
}

// So that the limb never snaps straight on its way.
static ob_vec3 within_reach(const ob_climber *self, const ob_bones *bones, ob_limb limb,
                            ob_vec3 point)
{
    ob_transform frame = ob_climber_frame(self);
    ob_vec3 root = bones->at[ob_limb_bone(limb, OB_LIMB_ROOT)].place;
    ob_vec3 span = ob_sub(ob_transform_point_back(&frame, point), root);
    float most =
        ob_max(OB_WITHIN_REACH, ob_min(ob_limb_extension(self, bones, limb), 1) - self->step) *
        ob_figure_limb_length(self->figure, limb);

    if (ob_length(span) <= most) {
        return point;
    }
    return ob_transform_point(&frame, ob_add(root, ob_vec3_capped(span, most)));
}

static void continue_move(const ob_climber *self, const ob_bones *bones, ob_random *random)
{
    ob_ascent *ascent = &self->state->ascent;
    ob_move *move = &ascent->move;
    float duration = self->settings->move_time * (move->hold != OB_NONE ? 1 : 0.7f);
    ob_effector *effector = &self->state->effectors[move->limb];

    if (move->progress >= 1) {
        bool arrived = ob_vec3_equal(effector->target, move->to);

        if (arrived || (move->progress - 1) * duration > PATIENCE) {
            end_move(self, arrived, random);
            return;
        }
    }
    move->progress += self->step / duration;

    float along = ob_smoothstep(move->progress);
    float arc = 4 * along * (1 - along) * 0.08f * self->unit;
    ob_vec3 away = way_round(self, move);
    ob_vec3 point =
        along < 1 ? ob_add_scaled(ob_mix(move->from, move->to, along), away, arc) : move->to;

    effector->target = within_reach(self, bones, move->limb, point);
    ascent->intent = ob_mix(move->centre_from, move->centre_to, along);
}

// A limb with nothing to do hangs from its root.
static void dangle(const ob_climber *self, const ob_bones *bones, ob_limb limb)
{
    ob_effector *effector = &self->state->effectors[limb];
    ob_transform frame = ob_climber_frame(self);
    ob_vec3 down = {0.17f * self->figure->limbs[limb].side, -0.93f, 0.12f};
    ob_vec3 end = ob_add_scaled(bones->at[ob_limb_bone(limb, OB_LIMB_ROOT)].place, down,
                                ob_figure_limb_length(self->figure, limb));

    effector->target =
        ob_mix(effector->target, ob_transform_point(&frame, end), ob_climber_ease(self, 0.25f));
}

// One who stands has no need to hold on to thin air. A limb that an edit has left far from
// its hold lets go.
static void mind_limb(const ob_climber *self, const ob_bones *bones, ob_limb limb)
{
    ob_effector *effector = &self->state->effectors[limb];
    bool needless = ob_limb_is_arm(limb) && effector->hold == OB_NONE && ob_climber_stands(self);

    if (needless ||
        (ob_limb_extension(self, bones, limb) > 1.2f && ob_climber_grip_count(self) > 1)) {
        ob_effector_release(effector);
    }
    if (!effector->grips) {
        dangle(self, bones, limb);
    }
}

static void climb(const ob_climber *self, ob_random *random)
{
    ob_ascent *ascent = &self->state->ascent;
    ob_bones bones;

    ob_trunk_shape(self, &bones);
    for (ob_limb limb = 0; limb < OB_LIMB_COUNT; limb++) {
        if (!self->state->effectors[limb].taken && limb != ascent->move.limb) {
            mind_limb(self, &bones, limb);
        }
    }

    ascent->pause = ob_max(0, ascent->pause - self->step);
    if (ascent->move.limb == OB_NONE && ascent->pause == 0) {
        begin_move(self, random);
    }
    if (ascent->move.limb != OB_NONE) {
        continue_move(self, &bones, random);
    }
}

// A move that is under way is finished even if `auto` has been switched off since.
void ob_ascent_advance(const ob_climber *self, ob_random *random)
{
    ob_ascent *ascent = &self->state->ascent;
    bool active = self->settings->automatic || ascent->move.limb != OB_NONE;

    if (active) {
        climb(self, random);
    }

    bool resolved =
        ascent->move.limb != OB_NONE ||
        (active && ascent->resolve > 0 && !(ascent->idle && ob_climber_is_steered(self)));
    ascent->resolve = ob_clamp(ascent->resolve + (resolved ? 4 : -2) * self->step, 0, 1);
}

static uint32_t find_again(ob_point_list holds, ob_point_list former, uint32_t hold)
{
    for (uint32_t i = 0; hold != OB_NONE && i < holds.count; i++) {
        uint32_t candidate = (hold + i) % holds.count;

        if (ob_vec3_equal(holds.items[candidate], former.items[hold])) {
            return candidate;
        }
    }
    return OB_NONE;
}

void ob_ascent_retune(const ob_climber *self, ob_point_list former_holds)
{
    ob_climber_state *state = self->state;
    ob_move *move = &state->ascent.move;

    for (ob_limb limb = 0; limb < OB_LIMB_COUNT; limb++) {
        ob_effector *effector = &state->effectors[limb];

        effector->hold = find_again(self->settings->holds, former_holds, effector->hold);
    }
    move->hold = find_again(self->settings->holds, former_holds, move->hold);
    state->ascent.refused = OB_NONE;
}
