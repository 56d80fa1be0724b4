#include "motion/climber/limbs.h"

#include "math/ik.h"

#define WRIST_BEND 1.1f // the most, in radians
#define ANKLE_BEND 0.8f
#define FOREARM_TWIST 1.9f
#define TURNOUT 0.45f // of a foot on the wall

// One limb, in the figure's space.
typedef struct limb {
    const ob_figure_limb *measures;
    bool is_arm;
    ob_bone root;
    ob_vec3 axis; // unit, toward the effector
    ob_fold fold;

    ob_wall wall;
    ob_quat upright;

    // From 0 to 1.
    float hemmed;    // how near its root is to the wall
    float near_wall; // and its end
    float pressed;   // how much the wall or the ground decides how its end is turned
} limb;

// The pole is carried from a typical pose along the shortest arc. So it is continuous everywhere
// but opposite to that pose, where no limb can point. At a wall, a limb that reaches across the
// body keeps its elbow or knee to the outside.
static ob_vec3 natural_pole(const limb *self)
{
    float side = self->measures->side;
    ob_vec3 typical = self->is_arm ? (ob_vec3){0.6f * side, 0, 0.8f} : (ob_vec3){0, -0.8f, 0.6f};
    ob_vec3 pole = self->is_arm ? (ob_vec3){0.36f * side, -0.89f, -0.27f}
                                : (ob_vec3){(0.12f + 0.5f * self->hemmed) * side, 0.6f, 0.8f};
    ob_quat swing = ob_quat_between(ob_rotate(self->root.turn, typical), self->axis);

    ob_vec3 outward = ob_rotate(self->root.turn, (ob_vec3){side, 0, 0});
    float across = ob_max(0, (self->is_arm ? 0.2f : 0) - ob_dot(self->axis, outward));

    pole = ob_rotate(swing, ob_rotate(self->root.turn, pole));
    return ob_across(
        ob_add_scaled(pole, outward, (self->is_arm ? 1.5f : 3) * across * self->hemmed),
        self->axis);
}

// Swings the elbow or knee outward, just far enough to keep it `margin` off the wall, and never
// past the point where it lies flat to it.
static ob_vec3 clear_of_wall(const limb *self, ob_vec3 pole, float margin)
{
    ob_vec3 centre = ob_add_scaled(self->root.place, self->axis, self->fold.along);
    ob_vec3 away = ob_across(self->wall.normal, self->axis);
    ob_vec3 flat = ob_cross(self->axis, away);
    float sweep = self->fold.aside * ob_dot(away, self->wall.normal);

    // An elbow may have to pass from one side to the other, and does so by brushing the wall.
    if (self->is_arm) {
        margin *= ob_lerp(0.2f, 1, ob_smoothstep(fabsf(ob_dot(pole, flat)) / 0.8f));
    }

    float least =
        ob_min(0, (margin - ob_wall_height(&self->wall, centre)) / ob_max(sweep, 1e-3f * margin));

    if (ob_dot(pole, away) >= least) {
        return pole;
    }

    float rest = copysignf(sqrtf(ob_max(0, 1 - least * least)), ob_dot(pole, flat));
    return ob_add_scaled(ob_scale(away, least), flat, rest);
}

// Turns from `from` toward `to`, by at most `angle`.
static ob_quat turn_toward(ob_quat from, ob_quat to, float angle)
{
    float cosine = ob_min(fabsf(ob_quat_dot(from, to)), 1);
    float whole = 2 * (float)ob_atan2(sqrtf(1 - cosine * cosine), cosine);

    return whole <= angle ? to : ob_quat_slerp(from, to, angle / whole);
}

// The sole stays level, so a foot that grips does not turn on its hold.
static ob_quat foot_turn(const limb *self, ob_quat shin)
{
    float turnout = self->measures->side * ob_lerp(0.1f, TURNOUT, self->near_wall);
    ob_quat level = ob_quat_mul(self->upright, ob_quat_about(OB_AXIS_Y, turnout));

    return ob_quat_mix(shin, turn_toward(shin, level, ANKLE_BEND), self->pressed);
}

// The palm lies on the wall, with the fingers between straight up and in line with the forearm.
static ob_quat hand_turn(const limb *self, ob_quat forearm, float *twist)
{
    const ob_quat *frames = self->measures->frames;
    ob_vec3 along = ob_rotate(ob_quat_mul(forearm, frames[OB_LIMB_MIDDLE]), OB_AXIS_X);
    ob_quat straight = ob_quat_mul(forearm, frames[OB_LIMB_END]);
    ob_vec3 inward = ob_rotate(self->upright, OB_AXIS_Z);
    ob_vec3 up = ob_rotate(self->upright, OB_AXIS_Y);
    ob_vec3 fingers = ob_across(ob_add_scaled(along, up, 1.2f), inward);
    ob_quat flat = ob_bone_frame(ob_add_scaled(fingers, inward, 0.2f), inward);

    // Measured from a forearm that is half turned over, the angle is far from wrapping round.
    ob_quat unbent = ob_quat_mul(ob_quat_between(ob_rotate(flat, OB_AXIS_X), along), flat);
    float middle = 0.8f * self->measures->side;
    ob_vec3 palm = ob_rotate(ob_quat_about(along, middle), ob_rotate(straight, OB_AXIS_Y));
    float angle =
        middle + ob_angle_about(along, ob_across(palm, along), ob_rotate(unbent, OB_AXIS_Y));

    *twist = self->near_wall * ob_clamp(angle, -FOREARM_TWIST, FOREARM_TWIST);
    straight = ob_quat_mul(ob_quat_about(along, *twist), straight);

    ob_quat hand = ob_quat_mix(straight, turn_toward(straight, flat, WRIST_BEND), self->near_wall);
    return ob_quat_mul(hand, ob_quat_inverse(frames[OB_LIMB_END]));
}

static limb limb_of(const ob_climber *climber, const ob_bones *bones, ob_limb which)
{
    const ob_figure_limb *measures = &climber->figure->limbs[which];
    const ob_wall *wall = &climber->state->wall;
    ob_transform frame = ob_climber_frame(climber);
    ob_quat inward = ob_quat_inverse(frame.rotation);
    ob_quat upright = ob_quat_mul(inward, ob_climber_upright(climber));
    ob_bone root = bones->at[ob_limb_bone(which, OB_LIMB_ROOT)];
    ob_vec3 span = ob_sub(bones->ends[which], root.place);
    float gap = ob_wall_height(wall, ob_climber_end(climber, which)) -
                measures->standoff * climber->stretch.z;
    float room = ob_wall_height(wall, ob_transform_point(&frame, root.place)) / climber->unit;
    float near_wall = 1 - ob_smoothstep(gap / (0.3f * climber->unit));

    if (climber->stretch.x < 0) {
        upright = (ob_quat){upright.x, -upright.y, -upright.z, upright.w};
    }
    return (limb){
        .measures = measures,
        .is_arm = ob_limb_is_arm(which),
        .root = root,
        .axis = ob_normalize(span, (ob_vec3){0, -1, 0}),
        .fold = ob_fold_limb(measures->upper, measures->lower, ob_length(span)),
        .wall = {wall->exists, ob_transform_point_back(&frame, wall->point),
                 ob_normalize(ob_mul(frame.scale, ob_rotate(inward, wall->normal)), OB_ZERO)},
        .upright = upright,
        .hemmed = 1 - ob_smoothstep((room - 0.4f) / 0.25f),
        .pressed = ob_max(near_wall, climber->state->effectors[which].closed),
        .near_wall = near_wall,
    };
}

static ob_quat bone_turn(const limb *self, ob_limb_part part, ob_vec3 bone, ob_vec3 hinge)
{
    return ob_quat_mul(ob_bone_frame(bone, hinge), ob_quat_inverse(self->measures->frames[part]));
}

static float solve(const limb *self, float margin, ob_bone *bones)
{
    ob_vec3 pole = natural_pole(self);
    float twist = 0;

    pole = self->wall.exists ? clear_of_wall(self, pole, margin) : pole;

    ob_vec3 hinge = ob_cross(pole, self->axis);
    ob_vec3 upper = ob_add_scaled(ob_scale(self->axis, self->fold.along), pole, self->fold.aside);
    ob_vec3 whole = ob_scale(self->axis, self->fold.span);
    ob_quat lower = bone_turn(self, OB_LIMB_MIDDLE, ob_sub(whole, upper), hinge);

    bones[OB_LIMB_ROOT].turn = bone_turn(self, OB_LIMB_ROOT, upper, hinge);
    bones[OB_LIMB_MIDDLE] = (ob_bone){ob_add(self->root.place, upper), lower};
    bones[OB_LIMB_END].place = ob_add(self->root.place, whole);
    bones[OB_LIMB_END].turn =
        self->is_arm ? hand_turn(self, lower, &twist) : foot_turn(self, lower);
    return twist;
}

float ob_limb_shape(const ob_climber *self, ob_bones *bones, ob_limb which)
{
    uint32_t root = ob_limb_bone(which, OB_LIMB_ROOT);

    if (!self->settings->ik) {
        for (uint32_t part = OB_LIMB_MIDDLE; part < OB_LIMB_PARTS; part++) {
            bones->at[root + part] = ob_bone_carried(self->figure, bones, root, root + part);
        }
        return 0;
    }

    limb measured = limb_of(self, bones, which);
    return solve(&measured, (measured.is_arm ? 0.07f : 0.1f) * self->figure->stature,
                 &bones->at[root]);
}

bool ob_limb_reaches(const ob_climber *self, const ob_bones *bones, ob_limb which)
{
    const ob_figure_limb *measures = &self->figure->limbs[which];
    float length = ob_figure_limb_length(self->figure, which);
    float distance = ob_limb_extension(self, bones, which) * length;
    ob_fold fold = ob_fold_limb(measures->upper, measures->lower, distance);

    return fabsf(fold.span - distance) <= 1e-4f * length &&
           ob_vec3_equal(ob_climber_end(self, which), self->state->effectors[which].target);
}
