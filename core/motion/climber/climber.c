#include "motion/climber/climber.h"

#include "math/ik.h"

#define LEAST_SCALE 1e-4f

// A mirror may turn the figure's front or its up round. The body's axes are those of the figure as
// it is seen, so what is left of any mirror is between left and right.
ob_climber ob_climber_of(const ob_slot *slot)
{
    const ob_climber_settings *settings = slot->parameters;
    ob_quat facing = settings->figure.facing;
    ob_vec3 scale = slot->entity->world.scale;
    ob_vec3 x = ob_mul(scale, ob_rotate(facing, OB_AXIS_X));
    ob_vec3 y = ob_mul(scale, ob_rotate(facing, OB_AXIS_Y));
    ob_vec3 z = ob_mul(scale, ob_rotate(facing, OB_AXIS_Z));
    ob_vec3 up = ob_normalize(y, OB_AXIS_Y);
    ob_vec3 front = ob_across(z, up);
    ob_vec3 left = ob_cross(up, front);
    ob_vec3 stretch = {
        copysignf(ob_max(ob_length(x), LEAST_SCALE), ob_dot(x, left)),
        ob_max(ob_length(y), LEAST_SCALE),
        ob_max(ob_length(z), LEAST_SCALE),
    };

    return (ob_climber){
        .settings = settings,
        .figure = &settings->figure,
        .state = slot->state,
        .step = (float)slot->world->step,
        .stretch = stretch,
        .facing = ob_quat_from_axes(left, up, front),
        .unit = settings->figure.stature * stretch.y,
    };
}

ob_vec3 ob_climber_end(const ob_climber *self, ob_limb limb)
{
    return ob_wall_clear(&self->state->wall, self->state->effectors[limb].target,
                         -1e-3f * self->unit);
}

ob_quat ob_climber_upright(const ob_climber *self)
{
    const ob_climber_state *state = self->state;
    ob_vec3 front = state->wall.exists ? ob_scale(state->wall.normal, -1) : state->heading;
    ob_vec3 up = ob_across(OB_AXIS_Y, front);

    return ob_quat_from_axes(ob_cross(up, front), up, front);
}

uint32_t ob_climber_grip_count(const ob_climber *self)
{
    uint32_t count = 0;

    for (ob_limb limb = 0; limb < OB_LIMB_COUNT; limb++) {
        count += self->state->effectors[limb].grips;
    }
    return count;
}

bool ob_climber_is_steered(const ob_climber *self)
{
    for (ob_limb limb = 0; limb < OB_LIMB_COUNT; limb++) {
        if (self->state->effectors[limb].taken) {
            return true;
        }
    }
    return false;
}

void ob_climber_stand(const ob_climber *self, const ob_transform *pose)
{
    ob_climber_state *state = self->state;

    state->body = (ob_body_state){
        .position = ob_transform_point(pose, self->figure->centre),
        .rotation = ob_quat_normalize(ob_quat_mul(pose->rotation, self->facing)),
    };
    state->heading = ob_across(ob_rotate(state->body.rotation, OB_AXIS_Z), OB_AXIS_Y);
    state->carriage = (ob_carriage){0};
    state->watched = OB_NONE;
    state->ascent = (ob_ascent){.move = {.limb = OB_NONE, .hold = OB_NONE}, .refused = OB_NONE};

    ob_transform frame = ob_climber_frame(self);
    for (ob_limb limb = 0; limb < OB_LIMB_COUNT; limb++) {
        ob_vec3 end = self->figure->places[ob_limb_bone(limb, OB_LIMB_END)];

        state->effectors[limb] = (ob_effector){
            .target = ob_transform_point(&frame, end), .grips = true, .hold = OB_NONE};
    }
}

void ob_climber_carry(const ob_climber *self, ob_transform *pose)
{
    const ob_body_state *body = &self->state->body;

    pose->rotation = ob_quat_mul(body->rotation, ob_quat_inverse(self->facing));
    pose->position = ob_sub(body->position,
                            ob_rotate(pose->rotation, ob_mul(pose->scale, self->figure->centre)));
}
