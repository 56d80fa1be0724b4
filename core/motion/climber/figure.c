#include "motion/climber/figure.h"

#include "math/ik.h"
#include "model/pose.h"

#define ADULT_HEIGHT 1.265f // from the ankles to the shoulders

typedef struct surveyor {
    ob_figure *figure;
    const ob_roles *roles;
    const ob_rig *rig;
    float *fronts; // for each joint, the largest z of the points that follow it most
    float *soles;  // and their least y
} surveyor;

static ob_vec3 place_of(const surveyor *self, uint32_t joint)
{
    return ob_matrix_point(&self->figure->joints[joint].rest, OB_ZERO);
}

static ob_vec3 between_roots(const ob_roles *roles, ob_limb left)
{
    return ob_mix(roles->places[roles->limbs[left].joints[OB_LIMB_ROOT]],
                  roles->places[roles->limbs[left + 1].joints[OB_LIMB_ROOT]], 0.5f);
}

static void find_space(ob_figure *figure, const ob_roles *roles, const ob_matrix *fit)
{
    ob_vec3 hips = between_roots(roles, OB_LEFT_LEG);
    ob_vec3 shoulders = between_roots(roles, OB_LEFT_ARM);
    ob_transform pose = {ob_mix(hips, shoulders, 0.3f), roles->facing, {1, 1, 1}};
    ob_matrix into = ob_matrix_into(&pose);

    figure->facing = pose.rotation;
    figure->centre = pose.position;
    figure->from_model = fit != NULL ? ob_matrix_mul(&into, fit) : into;
    figure->stature = ob_distance(hips, shoulders) / ADULT_HEIGHT;
}

static uint32_t heaviest_joint(const ob_rig *rig, uint32_t point)
{
    ob_influence best = {rig->joint_count, 0};

    for (uint32_t i = rig->starts[point]; i < rig->starts[point + 1]; i++) {
        best = rig->influences[i].weight > best.weight ? rig->influences[i] : best;
    }
    return best.joint;
}

static bool survey(surveyor *self, const ob_model *model, ob_arena *scratch)
{
    ob_figure *figure = self->figure;
    ob_pose rest;
    ob_points points;

    self->fronts = OB_ARENA_NEW(scratch, float, self->rig->joint_count + 1);
    self->soles = OB_ARENA_NEW(scratch, float, self->rig->joint_count + 1);
    if (self->fronts == NULL || self->soles == NULL || !ob_pose_init(&rest, scratch, model) ||
        !ob_pose_points(&rest, model, scratch, &points)) {
        return false;
    }
    for (uint32_t i = 0; i < self->rig->joint_count; i++) {
        ob_quat rotation = self->rig->joints[i].rest.rotation;

        figure->joints[i] = (ob_figure_joint){
            .rest = ob_matrix_mul(&figure->from_model, &rest.joints[i]),
            .bone = OB_NONE,
            .keys = {rotation, rotation},
        };
        self->fronts[i] = -INFINITY;
        self->soles[i] = INFINITY;
    }
    for (uint32_t i = 0; i < points.count; i++) {
        ob_vec3 point = ob_matrix_point(&figure->from_model, ob_points_get(&points, i));
        uint32_t joint = heaviest_joint(self->rig, i);

        self->fronts[joint] = ob_max(self->fronts[joint], point.z);
        self->soles[joint] = ob_min(self->soles[joint], point.y);
    }
    return true;
}

static void assign(const surveyor *self, uint32_t joint, uint32_t bone)
{
    self->figure->joints[joint].bone = bone;
    self->figure->places[bone] = place_of(self, joint);
}

// Crouched, the pelvis tucks under, the back rounds, and the neck takes that back again.
static void measure_trunk(const surveyor *self)
{
    ob_figure *figure = self->figure;

    figure->chest = self->roles->back_count;
    figure->head = self->roles->spine_count;
    for (uint32_t bone = 0; bone <= figure->head; bone++) {
        float pitch = bone == 0               ? -0.24f
                      : bone <= figure->chest ? 0.3f / (float)figure->chest
                                              : -0.06f / (float)(figure->head - figure->chest);

        assign(self, bone == 0 ? self->roles->pelvis : self->roles->spine[bone - 1], bone);
        figure->keys[bone][OB_STRETCHED] = OB_QUAT_IDENTITY;
        figure->keys[bone][OB_CROUCHED] = ob_quat_about(OB_AXIS_X, pitch);
    }
}

static void measure_bumpers(const surveyor *self)
{
    ob_figure *figure = self->figure;
    const uint32_t bones[OB_BUMPERS] = {0, figure->chest, figure->head};

    for (int i = 0; i < OB_BUMPERS; i++) {
        uint32_t joint = bones[i] == 0 ? self->roles->pelvis : self->roles->spine[bones[i] - 1];
        float depth = self->fronts[joint] - figure->places[bones[i]].z;
        float radius = ob_clamp(1.25f * depth, 0.16f * figure->stature, 0.3f * figure->stature);

        figure->bumpers[i] =
            (ob_bumper){bones[i], bones[i] == figure->head ? 0.6f * radius : 0, radius};
    }
}

static void measure_limb(const surveyor *self, ob_limb which)
{
    const ob_limb_roles *roles = &self->roles->limbs[which];
    ob_figure_limb *limb = &self->figure->limbs[which];
    ob_vec3 hinge = ob_rotate(ob_quat_inverse(self->figure->facing), roles->hinge);
    ob_vec3 places[OB_LIMB_PARTS];

    for (uint32_t part = 0; part < OB_LIMB_PARTS; part++) {
        limb->joints[part] = roles->joints[part];
        places[part] = place_of(self, roles->joints[part]);
        assign(self, roles->joints[part], ob_limb_bone(which, part));
    }
    limb->has_clavicle = roles->clavicle != OB_NONE;
    if (limb->has_clavicle) {
        assign(self, roles->clavicle, ob_limb_bone(which, OB_CLAVICLE));
    }
    limb->side = places[OB_LIMB_ROOT].x < 0 ? -1 : 1;
    limb->upper = ob_distance(places[0], places[1]);
    limb->lower = ob_distance(places[1], places[2]);
    limb->frames[OB_LIMB_ROOT] = ob_bone_frame(ob_sub(places[1], places[0]), hinge);
    limb->frames[OB_LIMB_MIDDLE] = ob_bone_frame(ob_sub(places[2], places[1]), hinge);
    limb->frames[OB_LIMB_END] = OB_QUAT_IDENTITY;
}

static void measure_foot(const surveyor *self, ob_limb which)
{
    ob_figure_limb *leg = &self->figure->limbs[which];
    uint32_t ankle = leg->joints[OB_LIMB_END];
    ob_vec3 place = place_of(self, ankle);
    float stature = self->figure->stature;
    float front = place.z + 0.08f * stature;
    float sole = place.y - 0.02f * stature;

    for (uint32_t i = ankle; i < self->rig->joint_count; i++) {
        if (ob_joint_is_under(self->rig->joints, i, ankle)) {
            front = ob_max(front, self->fronts[i]);
            sole = ob_min(sole, self->soles[i]);
        }
    }
    leg->rise = ob_min(place.y - sole, 0.2f * stature) + 0.025f * stature;
    leg->standoff = ob_min(front - place.z, 0.3f * stature);
}

static void measure_fingers(const surveyor *self, ob_limb which, ob_quat hand)
{
    static const float thumb[OB_DIGIT_JOINTS][2] = {{0, 0}, {0, 0.2f}, {0.05f, 0.35f}};
    static const float finger[OB_DIGIT_JOINTS][2] = {{0, 0.6f}, {0.15f, 0.95f}, {0.1f, 0.55f}};

    for (int digit = 0; digit < OB_DIGITS; digit++) {
        const uint32_t *joints = self->roles->limbs[which].digits[digit];
        uint32_t last = joints[2] != OB_NONE ? joints[2] : joints[1];
        ob_vec3 along = last != OB_NONE ? ob_sub(place_of(self, last), place_of(self, joints[0]))
                                        : ob_rotate(hand, OB_AXIS_X);
        ob_vec3 axis = ob_cross(along, ob_rotate(hand, OB_AXIS_Y));

        // A thumb that rests opposite the palm is raised, or it would stick into the wall.
        float droop =
            ob_max(0, ob_dot(ob_normalize(along, OB_ZERO), ob_rotate(hand, OB_AXIS_Y)) - 0.15f);

        for (int i = 0; i < OB_DIGIT_JOINTS && joints[i] != OB_NONE; i++) {
            ob_figure_joint *joint = &self->figure->joints[joints[i]];
            const ob_matrix *parent =
                &self->figure->joints[self->rig->joints[joints[i]].parent].rest;
            ob_matrix inward = OB_MATRIX_IDENTITY;

            ob_matrix_invert(parent, &inward);
            joint->curl_axis = ob_scale(ob_normalize(ob_matrix_direction(&inward, axis), OB_AXIS_X),
                                        ob_matrix_mirrors(parent) ? -1 : 1);
            for (int k = 0; k < 2; k++) {
                joint->curls[k] = (digit == 0 ? thumb : finger)[i][k] - (i == 0 ? 1.3f * droop : 0);
            }
        }
    }
}

// Without knuckles to go by, the hand is in line with the forearm and has its thumb to the front.
static void measure_hand(const surveyor *self, ob_limb which)
{
    const uint32_t(*digits)[OB_DIGIT_JOINTS] = self->roles->limbs[which].digits;
    ob_figure_limb *arm = &self->figure->limbs[which];
    ob_vec3 wrist = place_of(self, arm->joints[OB_LIMB_END]);
    ob_vec3 forearm = ob_sub(wrist, place_of(self, arm->joints[OB_LIMB_MIDDLE]));
    ob_vec3 palm = ob_scale(forearm, 0.37f);
    ob_vec3 thumbward = OB_AXIS_Z;

    if (digits[1][0] != OB_NONE && digits[OB_DIGITS - 1][0] != OB_NONE) {
        ob_vec3 first = place_of(self, digits[1][0]);
        ob_vec3 last = place_of(self, digits[OB_DIGITS - 1][0]);

        palm = ob_sub(ob_mix(first, last, 0.4f), wrist);
        thumbward = ob_sub(first, last);
    }
    arm->frames[OB_LIMB_END] = ob_bone_frame(palm, ob_scale(ob_cross(palm, thumbward), arm->side));
    arm->rise = -0.7f * ob_length(palm);
    arm->standoff = ob_max(0.1f * self->figure->stature, 1.1f * ob_length(palm));
    measure_fingers(self, which, arm->frames[OB_LIMB_END]);
}

// Joints that lie along the forearm spread the hand's twist. Without any, it is shared between the
// wrist and the elbow.
static void find_twist_joints(const surveyor *self, ob_limb which)
{
    ob_figure_limb *arm = &self->figure->limbs[which];
    ob_figure_joint *own = &self->figure->joints[arm->joints[OB_LIMB_MIDDLE]];
    ob_vec3 elbow = place_of(self, arm->joints[OB_LIMB_MIDDLE]);
    ob_vec3 along = ob_rotate(arm->frames[OB_LIMB_MIDDLE], OB_AXIS_X);

    own->twist = 0.5f;
    for (uint32_t i = arm->joints[OB_LIMB_MIDDLE] + 1; i < self->rig->joint_count; i++) {
        ob_vec3 offset = ob_scale(ob_sub(place_of(self, i), elbow), 1 / arm->lower);
        float share = ob_dot(offset, along);

        if (share > 0.1f && share < 1.01f && ob_length(ob_cross(offset, along)) < 0.1f &&
            ob_joint_is_under(self->rig->joints, i, arm->joints[OB_LIMB_MIDDLE]) &&
            !ob_joint_is_under(self->rig->joints, i, arm->joints[OB_LIMB_END])) {
            self->figure->joints[i].bone = ob_limb_bone(which, OB_LIMB_MIDDLE);
            self->figure->joints[i].twist = share;
            own->twist = 0;
        }
    }
}

static void measure(const surveyor *self)
{
    ob_figure *figure = self->figure;

    for (ob_limb limb = 0; limb < OB_LIMB_COUNT; limb++) {
        measure_limb(self, limb);
    }
    figure->stature += ob_figure_limb_length(figure, OB_LEFT_LEG) / ADULT_HEIGHT;

    for (ob_limb limb = 0; limb < OB_LIMB_COUNT; limb++) {
        if (ob_limb_is_arm(limb)) {
            measure_hand(self, limb);
            find_twist_joints(self, limb);
        } else {
            measure_foot(self, limb);
        }
    }
    measure_trunk(self);
    measure_bumpers(self);

    for (uint32_t i = 0; i < self->rig->joint_count; i++) {
        if (self->roles->originals[i] != OB_NONE && figure->joints[i].bone == OB_NONE) {
            figure->joints[i].bone = figure->joints[self->roles->originals[i]].bone;
        }
    }
}

bool ob_figure_measure(ob_figure *figure, const ob_model *model, const ob_matrix *fit,
                       const ob_roles *roles, ob_arena *arena)
{
    surveyor self = {.figure = figure, .roles = roles, .rig = model->rig};
    ob_arena *scratch = ob_arena_create();

    find_space(figure, roles, fit);
    figure->joints = OB_ARENA_NEW(arena, ob_figure_joint, model->rig->joint_count);

    bool ok = scratch != NULL && figure->joints != NULL && survey(&self, model, scratch);
    if (ok) {
        measure(&self);
    }
    ob_arena_release(scratch);
    return ok;
}

// The turn from a joint's rest to `rotation`, about the figure's axes and not its parent's.
static ob_quat turn_from_rest(const ob_figure *figure, const ob_joint *joint, ob_quat rotation)
{
    const ob_matrix *parent =
        joint->parent != OB_NONE ? &figure->joints[joint->parent].rest : &figure->from_model;
    ob_quat turn = ob_quat_mul(rotation, ob_quat_inverse(joint->rest.rotation));
    ob_vec3 axis = {turn.x, turn.y, turn.z};
    float sine = ob_length(axis) * (ob_matrix_mirrors(parent) ? -1 : 1);

    axis = ob_scale(ob_normalize(ob_matrix_direction(parent, axis), OB_ZERO), sine);
    return (ob_quat){axis.x, axis.y, axis.z, turn.w};
}

void ob_figure_set_key(ob_figure *figure, const ob_rig *rig, uint32_t key, ob_turn_list turns)
{
    for (uint32_t bone = 0; bone <= figure->head; bone++) {
        figure->keys[bone][key] = OB_QUAT_IDENTITY;
    }
    for (uint32_t i = 0; i < turns.count; i++) {
        ob_joint_turn turn = turns.items[i];
        ob_figure_joint *joint = &figure->joints[turn.joint];

        if (joint->bone <= figure->head) {
            figure->keys[joint->bone][key] =
                turn_from_rest(figure, &rig->joints[turn.joint], turn.rotation);
        }
        joint->keyed = true;
        joint->keys[key] = turn.rotation;
    }
}
