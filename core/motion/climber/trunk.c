#include "motion/climber/trunk.h"

#define FULL_TWIST 0.35f // the difference in extension that gives it
#define FULL_CROUCH 0.5f // the legs' extension that gives it
#define LEAN 0.35f       // of the shoulders' twist
#define SHRUG 0.45f      // radians, for an arm that points straight up

// The turn about `vector` by its length, to within 1% up to a radian, and with no trigonometry.
static ob_quat turn_by(ob_vec3 vector)
{
    ob_vec3 half = ob_scale(vector, 0.5f + ob_dot(vector, vector) / 24);

    return ob_quat_normalize((ob_quat){half.x, half.y, half.z, 1});
}

ob_bone ob_bone_carried(const ob_figure *figure, const ob_bones *bones, uint32_t parent,
                        uint32_t bone)
{
    ob_bone base = bones->at[parent];
    ob_vec3 offset = ob_sub(figure->places[bone], figure->places[parent]);

    return (ob_bone){ob_add(base.place, ob_rotate(base.turn, offset)), base.turn};
}

// The side of the longer limb turns in to the wall, and leans toward that limb's end.
static ob_vec3 twist_of(const ob_climber *self, uint32_t bone)
{
    const ob_carriage *carriage = &self->state->carriage;
    const ob_figure *figure = self->figure;
    float most = self->settings->twist;
    ob_vec3 hips = ob_scale((ob_vec3){0, -0.89f, -0.45f}, most * carriage->hip_twist);
    ob_vec3 chest = ob_scale((ob_vec3){0, -0.8f, 0.6f}, most * carriage->shoulder_twist);
    ob_vec3 head = ob_scale(chest, 0.3f);

    if (bone <= figure->chest) {
        return bone == 0 ? hips : ob_mix(hips, chest, (float)bone / (float)figure->chest);
    }
    if (self->settings->gaze) {
        head = ob_add(head, (ob_vec3){carriage->look_down, carriage->look_left, 0});
    }
    return ob_mix(chest, head,
                  (float)(bone - figure->chest) / (float)(figure->head - figure->chest));
}

ob_quat ob_trunk_lean(const ob_climber *self)
{
    float mirror = self->stretch.x < 0 ? -1 : 1;

    return turn_by(ob_scale(twist_of(self, self->figure->chest), LEAN * mirror));
}

static void shape_spine(const ob_climber *self, ob_bones *bones)
{
    const ob_figure *figure = self->figure;
    ob_quat keyed = OB_QUAT_IDENTITY;

    for (uint32_t bone = 0; bone <= figure->head; bone++) {
        const ob_quat *keys = figure->keys[bone];

        if (self->settings->key_poses) {
            keyed = ob_quat_mul(keyed, ob_quat_mix(keys[OB_STRETCHED], keys[OB_CROUCHED],
                                                   self->state->carriage.crouch));
        }
        bones->at[bone] = (ob_bone){
            bone == 0 ? figure->places[0] : ob_bone_carried(figure, bones, bone - 1, bone).place,
            ob_quat_mul(turn_by(twist_of(self, bone)), keyed),
        };
    }
}

// Nobody can raise an arm over their head without raising that shoulder.
static void shrug(const ob_climber *self, ob_bones *bones, ob_limb arm)
{
    const ob_figure *figure = self->figure;
    uint32_t clavicle = ob_limb_bone(arm, OB_CLAVICLE);
    ob_bone shoulder =
        ob_bone_carried(figure, bones, figure->chest, ob_limb_bone(arm, OB_LIMB_ROOT));
    ob_vec3 reach = ob_sub(bones->ends[arm], shoulder.place);
    float height = ob_dot(reach, ob_rotate(shoulder.turn, OB_AXIS_Y)) /
                   ob_max(ob_length(reach), ob_figure_limb_length(figure, arm));
    float angle = self->settings->ik ? SHRUG * ob_smoothstep((height - 0.1f) / 0.9f) : 0;

    bones->at[clavicle] = ob_bone_carried(figure, bones, figure->chest, clavicle);
    bones->at[clavicle].turn =
        ob_quat_mul(shoulder.turn, turn_by((ob_vec3){0, 0, angle * figure->limbs[arm].side}));
}

void ob_trunk_shape(const ob_climber *self, ob_bones *bones)
{
    const ob_figure *figure = self->figure;
    ob_transform frame = ob_climber_frame(self);

    shape_spine(self, bones);
    for (ob_limb limb = 0; limb < OB_LIMB_COUNT; limb++) {
        uint32_t root = ob_limb_bone(limb, OB_LIMB_ROOT);
        uint32_t parent = ob_limb_is_arm(limb) ? figure->chest : 0;

        bones->ends[limb] = ob_transform_point_back(&frame, ob_climber_end(self, limb));
        if (figure->limbs[limb].has_clavicle) {
            shrug(self, bones, limb);
            parent = ob_limb_bone(limb, OB_CLAVICLE);
        }
        bones->at[root] = ob_bone_carried(figure, bones, parent, root);
    }
}

float ob_limb_extension(const ob_climber *self, const ob_bones *bones, ob_limb limb)
{
    return ob_distance(bones->at[ob_limb_bone(limb, OB_LIMB_ROOT)].place, bones->ends[limb]) /
           ob_figure_limb_length(self->figure, limb);
}

// The eyes do the rest, so the head goes only a part of the way.
static void follow_with_gaze(const ob_climber *self, const ob_bones *bones)
{
    ob_carriage *carriage = &self->state->carriage;
    uint32_t watched = self->state->watched;
    ob_vec3 sight = OB_ZERO;

    if (watched != OB_NONE) {
        sight = ob_sub(bones->ends[watched], bones->at[self->figure->head].place);
        sight = ob_scale(sight, 1 / (ob_length(sight) + 0.1f * self->figure->stature));
    }
    carriage->look_down =
        ob_lerp(carriage->look_down, -0.6f * sight.y, ob_climber_ease(self, 0.3f));
    carriage->look_left = ob_lerp(carriage->look_left, 0.8f * sight.x, ob_climber_ease(self, 0.3f));
}

void ob_trunk_follow(const ob_climber *self, const ob_bones *bones)
{
    ob_carriage *carriage = &self->state->carriage;
    float ease = ob_climber_ease(self, 0.15f);
    float arms = 0;
    float legs = 0;
    float stretch = 0;

    for (ob_limb limb = 0; limb < OB_LIMB_COUNT; limb++) {
        float extension = ob_min(ob_limb_extension(self, bones, limb), 1);

        if (ob_limb_is_arm(limb)) {
            arms += self->figure->limbs[limb].side * extension;
        } else {
            legs += self->figure->limbs[limb].side * extension;
            stretch += extension / 2;
        }
    }

    float crouch = ob_clamp((1 - stretch) / (1 - FULL_CROUCH), 0, 1);
    carriage->crouch = ob_lerp(carriage->crouch, crouch, ease);
    carriage->hip_twist = ob_lerp(carriage->hip_twist, ob_clamp(legs / FULL_TWIST, -1, 1), ease);
    carriage->shoulder_twist =
        ob_lerp(carriage->shoulder_twist, ob_clamp(arms / FULL_TWIST, -1, 1), ease);
    follow_with_gaze(self, bones);
}
