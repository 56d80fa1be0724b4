// Each limb aims a stride beyond where it would be at ease among the other three, and takes
// the hold nearest to that which leaves the body a place to hang. Short of a dead end every move
// gains height, so none is undone.
#include "motion/climber/choice.h"

#include "motion/climber/hang.h"

#define STEP 0.3f // on the ground
#define TRIES 10  // at one dead end

static const ob_limb order[OB_LIMB_COUNT] = {OB_LEFT_ARM, OB_RIGHT_LEG, OB_RIGHT_ARM, OB_LEFT_LEG};
static const ob_move no_move = {.limb = OB_NONE, .hold = OB_NONE};

typedef struct chooser {
    const ob_climber *climber;
    ob_hang hang;
    float way; // 1 up, or -1 down
    float least_gain;
    ob_vec3 whim; // so that no two ascents are alike
} chooser;

bool ob_climber_stands(const ob_climber *self)
{
    const ob_climber_state *state = self->state;
    float centre = ob_transform_point(&state->home, self->figure->centre).y;

    for (ob_limb leg = OB_LEFT_LEG; leg <= OB_RIGHT_LEG; leg++) {
        const ob_effector *foot = &state->effectors[leg];
        float ankle =
            centre + self->stretch.y * self->figure->places[ob_limb_bone(leg, OB_LIMB_END)].y;

        if (!foot->grips || foot->hold != OB_NONE || foot->target.y > ankle + 0.2f * self->unit) {
            return false;
        }
    }
    return true;
}

static const ob_effector *effector_of(const chooser *self, ob_limb limb)
{
    return &self->climber->state->effectors[limb];
}

static bool is_on_hold(const chooser *self, ob_limb limb)
{
    return effector_of(self, limb)->hold != OB_NONE;
}

static ob_move move_to(const ob_hang *hang, ob_limb limb, uint32_t hold, ob_vec3 centre)
{
    return (ob_move){
        .limb = limb,
        .hold = hold,
        .freed = OB_NONE,
        .to = ob_transform_point(&hang->space, hang->ends[limb]),
        .centre_to = ob_transform_point(&hang->space, centre),
    };
}

static bool is_free(const chooser *self, ob_limb limb, uint32_t hold)
{
    for (ob_limb other = 0; other < OB_LIMB_COUNT; other++) {
        if (effector_of(self, other)->hold == hold &&
            !(self->hang.strained && other == (limb ^ 1))) {
            return false;
        }
    }
    return hold != self->climber->state->ascent.refused;
}

// Where the wrist or ankle is when it is on a hold. On a shared one, it keeps to its own side.
static ob_vec3 end_on(const chooser *self, ob_limb limb, uint32_t hold)
{
    const ob_climber *climber = self->climber;
    ob_vec3 place = ob_wall_clear(&climber->state->wall, climber->settings->holds.items[hold], 0);
    const ob_figure_limb *measures = &climber->figure->limbs[limb];
    ob_vec3 offset = ob_mul(climber->stretch, (ob_vec3){0, measures->rise, -measures->standoff});
    ob_vec3 end = ob_add(ob_hang_point(&self->hang, place), offset);
    float side = ob_hang_side(&self->hang, limb);

    if (self->hang.strained && self->hang.counts[limb ^ 1]) {
        float lack = 0.07f * climber->unit - side * (end.x - self->hang.ends[limb ^ 1].x);

        end.x += lack < 0.15f * climber->unit ? side * ob_max(lack, 0) : 0;
    }
    return end;
}

static float flat_distance(ob_vec3 a, ob_vec3 b)
{
    return ob_length((ob_vec3){a.x - b.x, a.y - b.y, 0});
}

// It stands up on its legs to reach, and hangs on its arms to move a foot.
static ob_move best_move(const chooser *self, ob_limb limb)
{
    const ob_climber *climber = self->climber;
    ob_vec3 present = self->hang.ends[limb];
    ob_vec3 aim = ob_add(ob_hang_middle(&self->hang, limb), self->hang.easy[limb]);
    float lift = (ob_limb_is_arm(limb) ? 0.1f : -0.02f) * climber->unit;
    bool placed = is_on_hold(self, limb);
    ob_hang trial = self->hang;
    ob_move best = no_move;

    aim = ob_add(aim, self->whim);
    aim.y += self->way * climber->settings->stride * climber->unit;
    trial.counts[limb] = true;

    float nearest = placed && !self->hang.strained ? flat_distance(present, aim) : climber->unit;
    for (uint32_t hold = 0; hold < climber->settings->holds.count; hold++) {
        ob_vec3 end = end_on(self, limb, hold);
        bool gains = !placed || self->way * (end.y - present.y) > self->least_gain * climber->unit;
        ob_vec3 centre;

        trial.ends[limb] = end;
        if (gains && flat_distance(end, aim) < nearest && is_free(self, limb, hold) &&
            ob_hang_fit(&trial, lift, &centre)) {
            nearest = flat_distance(end, aim);
            best = move_to(&trial, limb, hold, centre);
        }
    }
    return best;
}

// One hand stays on the wall, and a foot leaves the ground only then.
static bool may_move(const chooser *self, ob_limb limb)
{
    const ob_effector *effector = effector_of(self, limb);
    bool hand_holds = (limb != OB_LEFT_ARM && effector_of(self, OB_LEFT_ARM)->grips) ||
                      (limb != OB_RIGHT_ARM && effector_of(self, OB_RIGHT_ARM)->grips);

    return !effector->taken && (hand_holds || !effector->grips);
}

static ob_move first_move(const chooser *self)
{
    ob_move move = no_move;

    for (ob_limb limb = 0; limb < OB_LIMB_COUNT && move.limb == OB_NONE; limb++) {
        move = may_move(self, limb) && !is_on_hold(self, limb) ? best_move(self, limb) : no_move;
    }
    for (uint32_t i = 0; i < OB_LIMB_COUNT && move.limb == OB_NONE; i++) {
        ob_limb limb = order[(self->climber->state->ascent.turn + i) % OB_LIMB_COUNT];

        move = may_move(self, limb) && is_on_hold(self, limb) ? best_move(self, limb) : no_move;
    }
    return move;
}

// Whether the wall goes on past the leading pair of limbs.
static bool has_more(const chooser *self)
{
    const ob_climber *climber = self->climber;
    const ob_vec3 *pair = &self->hang.ends[self->way > 0 ? OB_LEFT_ARM : OB_LEFT_LEG];
    float lead = ob_max(self->way * pair[0].y, self->way * pair[1].y);

    for (uint32_t i = 0; i < climber->settings->holds.count; i++) {
        ob_vec3 hold = ob_hang_point(&self->hang, climber->settings->holds.items[i]);

        if (self->way * hold.y > lead + 0.2f * climber->unit && fabsf(hold.x) < climber->unit) {
            return true;
        }
    }
    return false;
}

static bool may_walk(const ob_climber *climber)
{
    return ob_climber_stands(climber) && ob_climber_grip_count(climber) == 2 &&
           !ob_climber_is_steered(climber);
}

// From between the feet to the foot of the wall, below the holds nearest to the chest.
static ob_vec3 way_to_wall(const chooser *self, ob_vec3 feet)
{
    const ob_climber *climber = self->climber;
    ob_vec3 chest = {0, 0.5f * climber->unit, 0};
    ob_vec3 nearest = {0, INFINITY, 0};
    float left = -INFINITY;
    float right = INFINITY;

    for (uint32_t i = 0; i < climber->settings->holds.count; i++) {
        ob_vec3 hold = ob_hang_point(&self->hang, climber->settings->holds.items[i]);

        nearest = flat_distance(hold, chest) < flat_distance(nearest, chest) ? hold : nearest;
    }
    for (uint32_t i = 0; i < climber->settings->holds.count; i++) {
        ob_vec3 hold = ob_hang_point(&self->hang, climber->settings->holds.items[i]);

        if (flat_distance(hold, nearest) < 0.8f * climber->unit) {
            left = ob_max(left, hold.x);
            right = ob_min(right, hold.x);
        }
    }

    float margin = ob_min(0.3f * climber->unit, (left - right) / 2);
    ob_vec3 base = {ob_clamp(feet.x, right + margin, left - margin), feet.y,
                    self->hang.depth - 0.06f * climber->unit};
    ob_vec3 way = ob_rotate(self->hang.space.rotation, ob_sub(base, feet));

    way.y = 0;
    return ob_rotate(ob_quat_inverse(self->hang.space.rotation), way);
}

// The foot that is behind steps past the other. The last step brings them side by side.
static ob_move step_to_wall(const chooser *self)
{
    const ob_climber *climber = self->climber;
    ob_hang trial = self->hang;
    ob_vec3 spots[2];

    for (int i = 0; i < 2; i++) {
        spots[i] = trial.ends[OB_LEFT_LEG + i];
        spots[i].x -= 1.2f * trial.roots[OB_LEFT_LEG + i].x;
    }

    ob_vec3 ways[2] = {way_to_wall(self, spots[0]), way_to_wall(self, spots[1])};
    int behind = ob_length(ways[1]) > ob_length(ways[0]);
    ob_limb leg = OB_LEFT_LEG + behind;
    ob_vec3 way = ways[!behind];

    if (ob_length(ways[behind]) < 0.1f * climber->unit) {
        return no_move;
    }
    way = ob_scale(way, STEP * climber->unit / ob_max(ob_length(way), STEP * climber->unit));
    trial.ends[leg] = ob_add(spots[!behind], way);
    trial.ends[leg].x += 1.2f * trial.roots[leg].x;

    ob_vec3 centre = ob_add_scaled(spots[!behind], way, 0.5f);
    centre.y += 0.94f * ob_climber_limb_length(climber, leg) - trial.roots[leg].y;
    return move_to(&trial, leg, OB_NONE, centre);
}

// With nothing easy left, any gain will do, and two limbs may share a hold. The last resort is to
// let the trailing foot go.
static ob_move hard_move(chooser *self)
{
    self->hang.strained = true;

    ob_move move = first_move(self);
    const ob_vec3 *feet = &self->hang.ends[OB_LEFT_LEG];
    ob_limb trailing = self->way * feet[0].y < self->way * feet[1].y ? OB_LEFT_LEG : OB_RIGHT_LEG;

    if (move.limb != OB_NONE || ob_climber_grip_count(self->climber) < OB_LIMB_COUNT) {
        return move;
    }
    self->hang.counts[trailing] = false;
    move = first_move(self);
    self->hang.counts[trailing] = true;
    move.freed = trailing;
    return move;
}

// At a dead end, a limb goes sideways or back, which may open a way for the others.
static ob_move shuffle(chooser *self, ob_random *random)
{
    ob_climber_state *state = self->climber->state;
    ob_ascent *ascent = &state->ascent;
    float unit = self->climber->unit;

    if (fabsf(state->body.position.y - ascent->dead_end) > 0.7f * unit) {
        ascent->dead_end = state->body.position.y;
        ascent->tries = 0;
    }
    if (ascent->tries >= TRIES) {
        return no_move;
    }
    ascent->tries++;
    ascent->turn = ob_random_below(random, OB_LIMB_COUNT);
    self->whim.x = ob_random_between(random, -0.4f, 0.4f) * unit;
    self->least_gain = -0.5f;
    return first_move(self);
}

ob_move ob_choose_move(const ob_climber *climber, ob_random *random)
{
    ob_ascent *ascent = &climber->state->ascent;
    chooser self = {climber, ob_hang_of(climber), ascent->descending ? -1 : 1, 0.02f, OB_ZERO};

    self.whim.x = ob_random_between(random, -0.08f, 0.08f) * climber->unit;
    self.whim.y = ob_random_between(random, -0.04f, 0.04f) * climber->unit;

    ob_move move = may_walk(climber) ? step_to_wall(&self) : no_move;
    if (move.limb == OB_NONE) {
        move = first_move(&self);
    }
    if (move.limb == OB_NONE && !ob_climber_is_steered(climber) && has_more(&self)) {
        move = hard_move(&self);
        move = move.limb == OB_NONE ? shuffle(&self, random) : move;
    }
    for (uint32_t i = 0; i < OB_LIMB_COUNT; i++) {
        ascent->turn = order[i] == move.limb ? (i + 1) % OB_LIMB_COUNT : ascent->turn;
    }
    return move;
}
