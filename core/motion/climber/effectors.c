#include "motion/climber/effectors.h"

#include "math/ik.h"
#include "motion/climber/ascent.h"
#include "motion/climber/forces.h"

#define FAR 3.0f

void ob_effectors_input(const ob_climber *self, const ob_input *input)
{
    ob_climber_state *state = self->state;
    ob_effector *effector = &state->effectors[input->limb];

    if (input->automatic) {
        effector->taken = false;
        effector->grips |= !self->settings->automatic;
        return;
    }

    // A limb that is taken over on its way to a hold grips where it is sent.
    effector->grips |= !effector->taken && !state->fallen;
    effector->taken = true;
    ob_ascent_interrupt(self, input->limb);

    if (input->fields & OB_INPUT_GRIP) {
        effector->grips = input->grip;
    }
    if ((input->fields & OB_INPUT_TARGET) && !ob_vec3_equal(input->target, effector->target)) {
        effector->target = input->target;
        effector->anchored = false;
        effector->hold = OB_NONE;
        state->watched = input->limb;
    }
    if (!effector->grips) {
        ob_effector_release(effector);
    }
}

// The springs would take half a minute over a hundred metres.
bool ob_effectors_fetch_body(const ob_climber *self)
{
    ob_climber_state *state = self->state;
    ob_vec3 middle = OB_ZERO;
    float count = 0;

    for (ob_limb limb = 0; limb < OB_LIMB_COUNT; limb++) {
        ob_vec3 root =
            ob_mul(self->stretch, self->figure->places[ob_limb_bone(limb, OB_LIMB_ROOT)]);
        ob_vec3 end = ob_climber_end(self, limb);

        if (!state->effectors[limb].grips) {
            continue;
        }
        if (ob_distance(end, state->body.position) < FAR * self->unit) {
            return false;
        }
        middle = ob_mix(middle, ob_sub(end, ob_rotate(state->body.rotation, root)), 1 / ++count);
    }
    for (ob_limb limb = 0; limb < OB_LIMB_COUNT; limb++) {
        if (state->effectors[limb].grips &&
            ob_distance(ob_climber_end(self, limb), middle) > FAR / 2 * self->unit) {
            return false;
        }
    }
    if (count == 0) {
        return false;
    }
    state->body.position = ob_wall_clear(&state->wall, middle, ob_climber_clearance(self));
    state->body.velocity = OB_ZERO;
    state->ascent.resolve = 0;
    return true;
}

// With no wall to face, it turns when its hands and its feet both say so.
static void follow_with_heading(const ob_climber *self)
{
    ob_climber_state *state = self->state;
    const ob_effector *effectors = state->effectors;
    float side = copysignf(1, self->stretch.x) * self->figure->limbs[OB_LEFT_ARM].side;
    ob_vec3 fronts[2];

    for (int pair = 0; pair < 2; pair++) {
        ob_vec3 across = ob_sub(effectors[2 * pair].target, effectors[2 * pair + 1].target);

        fronts[pair] = ob_scale(ob_cross(across, OB_AXIS_Y), side / self->unit);
    }
    if (!state->wall.exists && ob_dot(fronts[0], fronts[1]) > 0.01f) {
        ob_vec3 front = ob_normalize(ob_add(fronts[0], fronts[1]), state->heading);
        float angle = ob_angle_about(OB_AXIS_Y, state->heading, front);
        ob_quat turn = ob_quat_about(OB_AXIS_Y, angle * ob_climber_ease(self, 0.15f));

        state->heading = ob_across(ob_rotate(turn, state->heading), OB_AXIS_Y);
    }
}

void ob_effectors_follow(const ob_climber *self, const ob_bones *bones)
{
    for (ob_limb limb = 0; limb < OB_LIMB_COUNT; limb++) {
        ob_effector *effector = &self->state->effectors[limb];
        float most = effector->anchored ? 1.1f : OB_WITHIN_REACH;
        float change = (effector->grips ? 1 : -1) * self->step / 0.12f;

        effector->anchored = effector->grips && ob_limb_extension(self, bones, limb) < most;
        effector->closed = ob_clamp(effector->closed + change, 0, 1);
    }
    follow_with_heading(self);
}
