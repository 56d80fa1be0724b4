// `two_bone_ik`: bends a limb so that its end is on a target.
//
// No rule of the target's place alone can be continuous: the bend must flip as the target crosses
// the pole's line, and the whole limb as it crosses the root. So near those two places the limb may
// lag behind the rule, the more the nearer it is, and it catches up within half a second.
#include "math/ik.h"
#include "model/roles.h"
#include "world/kind.h"
#include "world/posture.h"

#define POLE_ZONE 0.25f    // the sine of the angle from the pole's line within which it may lag
#define CATCH_UP_RATE 8.0f // radians a second

enum {
    IN_WORLD,
    IN_ENTITY
};

typedef struct two_bone_ik {
    ob_joint_list joints;
    ob_place target;
    ob_optional_vec3 pole;
    uint32_t space;
    float soften;
    float weight;

    // In the root joint's own space; zero if the limb is straight at rest.
    ob_vec3 hinge;
} two_bone_ik;

// Unit, at right angles, and in the space of the root's parent. All zero before the first solution.
typedef struct aim {
    ob_vec3 axis;
    ob_vec3 bend;
} aim;

typedef struct ik_state {
    ob_vec3 target; // in world space
    aim last;
    float catch_up; // radians of lag to make up in the tick under way
} ik_state;

// The limb as the stack hands it over, in the space of the root's parent, with the root at zero.
typedef struct limb {
    ob_vec3 upper, lower;
    ob_vec3 target;
    ob_vec3 pole;
    ob_vec3 hinge;
} limb;

static const char *const spaces[] = {"world", "entity", NULL};

static const ob_parameter parameters[] = {
    {OB_PARAMETER(JOINTS, two_bone_ik, joints), .required = true, .range = {3, 3},
     .help = "The root, the middle and the end, each somewhere below the one before."},
    {OB_PARAMETER(PLACE, two_bone_ik, target), .required = true,
     .help = "Where the end goes: a point, or an entity."},
    {OB_PARAMETER(VECTOR, two_bone_ik, pole),
     .help =
         "The direction that the middle joint bends toward. By default, as it is bent already."},
    {OB_PARAMETER(CHOICE, two_bone_ik, space), .choices = spaces,
     .help = "What the pole, and a target that is a point, are given in."},
    {OB_PARAMETER(NUMBER, two_bone_ik, soften), .range = {0, 1}, .slider = {0, 0.3},
     .help = "The share of the limb's length over which it eases into being straight."},
    {OB_PARAMETER(NUMBER, two_bone_ik, weight), .fallback = 1, .range = {0, 1}, .slider = {0, 1},
     .help = "How much of it is blended over the pose before it."},
    {0},
};

// From a joint's space to that of `top`, which is above it or OB_NONE. NULL `locals` are at rest.
static ob_matrix space_of(const ob_rig *rig, const ob_transform *locals, uint32_t joint,
                          uint32_t top)
{
    ob_matrix matrix = OB_MATRIX_IDENTITY;

    for (; joint != top; joint = rig->joints[joint].parent) {
        ob_matrix local =
            ob_matrix_from(locals != NULL ? &locals[joint] : &rig->joints[joint].rest);

        matrix = ob_matrix_mul(&local, &matrix);
    }
    return matrix;
}

static ob_vec3 place_in(const ob_rig *rig, const ob_transform *locals, uint32_t joint, uint32_t top)
{
    ob_matrix matrix = space_of(rig, locals, joint, top);

    return ob_matrix_point(&matrix, OB_ZERO);
}

static limb bones_of(const ob_rig *rig, const ob_transform *locals, const uint32_t *joints)
{
    uint32_t top = rig->joints[joints[OB_LIMB_ROOT]].parent;
    ob_vec3 middle = place_in(rig, locals, joints[OB_LIMB_MIDDLE], top);

    return (limb){
        .upper = ob_sub(middle, place_in(rig, locals, joints[OB_LIMB_ROOT], top)),
        .lower = ob_sub(place_in(rig, locals, joints[OB_LIMB_END], top), middle),
    };
}

static bool compile(void *data, ob_compiler *compiler)
{
    two_bone_ik *self = data;
    const ob_rig *rig = compiler->definition->model->rig;
    const uint32_t *joints = self->joints.items;

    for (size_t i = 1; i < OB_LIMB_PARTS; i++) {
        if (joints[i] == joints[i - 1] ||
            !ob_joint_is_under(rig->joints, joints[i], joints[i - 1])) {
            ob_error_set(compiler->error, OB_INVALID_VALUE, "\"%s\" does not hang below \"%s\".",
                         rig->joints[joints[i]].name, rig->joints[joints[i - 1]].name);
            ob_error_within_index(compiler->error, i);
            return ob_fail_within(compiler->error, "joints");
        }
    }
    if (self->pole.given && ob_length(self->pole.value) < 1e-9f) {
        ob_error_set(compiler->error, OB_INVALID_VALUE, "A direction cannot be zero.");
        return ob_fail_within(compiler->error, "pole");
    }

    limb rest = bones_of(rig, NULL, joints);
    ob_vec3 hinge = ob_cross(ob_normalize(rest.upper, OB_ZERO), ob_normalize(rest.lower, OB_ZERO));
    if (ob_length(hinge) > 0.05f) {
        self->hinge = ob_rotate(ob_quat_inverse(rig->joints[joints[0]].rest.rotation), hinge);
    }
    return true;
}

// A limb that is straight at rest bends on whichever side faces the pole. False if some scale of
// zero leaves no space to work in.
static bool measure(const ob_slot *slot, const ob_transform *locals, limb *out)
{
    const two_bone_ik *self = slot->parameters;
    const ik_state *state = slot->state;
    const ob_rig *rig = slot->entity->definition->model->rig;
    uint32_t root = self->joints.items[OB_LIMB_ROOT];
    ob_matrix place = ob_entity_place(slot->entity);
    ob_matrix parent = space_of(rig, locals, rig->joints[root].parent, OB_NONE);
    ob_matrix to_world = ob_matrix_mul(&place, &parent);
    ob_matrix from_world;

    if (!ob_matrix_invert(&to_world, &from_world)) {
        return false;
    }
    *out = bones_of(rig, locals, self->joints.items);
    out->target = ob_sub(ob_matrix_point(&from_world, state->target), locals[root].position);
    out->hinge = ob_rotate(locals[root].rotation, self->hinge);

    if (self->pole.given) {
        ob_quat turn = self->space == IN_ENTITY ? slot->entity->world.rotation : OB_QUAT_IDENTITY;

        out->pole = ob_matrix_direction(&from_world, ob_rotate(turn, self->pole.value));
    }
    if (ob_vec3_equal(out->hinge, OB_ZERO)) {
        ob_vec3 side = self->pole.given ? out->pole : ob_scale(out->lower, -1);
        ob_vec3 along = ob_normalize(out->upper, OB_AXIS_X);

        out->hinge = ob_cross(ob_across(side, along), along);
    }
    return isfinite(ob_length(out->target) + ob_length(out->pole) + ob_length(out->upper) +
                    ob_length(out->lower));
}

// `nearness` runs from 0, where no lag is allowed, to 1, where any is.
static float lag_allowed(float lag, float nearness, float catch_up)
{
    float most = (float)OB_PI * ob_clamp(nearness, 0, 1);

    return copysignf(ob_clamp(fabsf(lag) - catch_up, 0, most), lag);
}

// Nearer than the difference of its bones, the end cannot be on the target in any case.
static ob_vec3 choose_axis(const limb *self, const ik_state *state)
{
    ob_vec3 last = state->last.axis;
    ob_vec3 rest = ob_normalize(ob_add(self->upper, self->lower), OB_AXIS_X);
    bool fresh = ob_vec3_equal(last, OB_ZERO);
    ob_vec3 axis = ob_normalize(self->target, fresh ? rest : last);
    float hollow = fabsf(ob_length(self->upper) - ob_length(self->lower));
    float distance = ob_length(self->target);

    if (fresh || distance >= hollow || hollow <= 1e-5f * ob_length(self->upper)) {
        return axis;
    }

    ob_vec3 normal = ob_cross(axis, last);
    ob_vec3 pivot = ob_across(ob_length(normal) > 1e-4f ? normal : state->last.bend, axis);
    float lag = lag_allowed(ob_angle_about(pivot, axis, last), 1 - distance / hollow,
                            distance > 0 ? state->catch_up : 0);

    return ob_rotate(ob_quat_about(pivot, lag), axis);
}

// With no pole, the limb swings to the axis the shortest way, and so flips opposite to where it is.
static ob_vec3 pole_of(const limb *self, ob_vec3 axis, float *clearance)
{
    if (!ob_vec3_equal(self->pole, OB_ZERO)) {
        *clearance = ob_length(ob_cross(ob_normalize(self->pole, OB_ZERO), axis));
        return self->pole;
    }

    ob_vec3 present = ob_normalize(ob_add(self->upper, self->lower), axis);
    *clearance = ob_length(ob_add(present, axis));
    return ob_rotate(ob_quat_between(present, axis), ob_cross(present, self->hinge));
}

static aim choose_aim(const limb *self, const ik_state *state)
{
    float clearance;
    ob_vec3 axis = choose_axis(self, state);
    ob_vec3 bend = ob_across(pole_of(self, axis, &clearance), axis);

    if (clearance < POLE_ZONE && !ob_vec3_equal(state->last.axis, OB_ZERO)) {
        float lag = ob_angle_about(axis, bend, ob_across(state->last.bend, axis));

        lag = lag_allowed(lag, 1 - clearance / POLE_ZONE, clearance > 1e-5f ? state->catch_up : 0);
        bend = ob_rotate(ob_quat_about(axis, lag), bend);
    }
    return (aim){axis, bend};
}

// Turns a joint so that a bone and its hinge, given in its parent's space, become two others.
static void turn_joint(ob_transform *local, const ob_vec3 from[2], const ob_vec3 to[2])
{
    ob_quat turn =
        ob_quat_mul(ob_bone_frame(to[0], to[1]), ob_quat_inverse(ob_bone_frame(from[0], from[1])));

    local->rotation = ob_quat_normalize(ob_quat_mul(turn, local->rotation));
}

// The middle joint's parent may be a twist joint, and has its own space in any case.
static void turn_middle(const ob_rig *rig, ob_transform *locals, const uint32_t *joints,
                        ob_vec3 lower, ob_vec3 hinge)
{
    uint32_t parent = rig->joints[joints[OB_LIMB_MIDDLE]].parent;
    ob_transform *middle = &locals[joints[OB_LIMB_MIDDLE]];
    ob_matrix outward = space_of(rig, locals, parent, rig->joints[joints[OB_LIMB_ROOT]].parent);
    ob_matrix inward;

    if (ob_matrix_invert(&outward, &inward)) {
        ob_vec3 now = ob_sub(place_in(rig, locals, joints[OB_LIMB_END], parent), middle->position);
        ob_vec3 pivot = ob_matrix_direction(&inward, hinge);

        turn_joint(middle, (ob_vec3[]){now, pivot},
                   (ob_vec3[]){ob_matrix_direction(&inward, lower), pivot});
    }
}

static void solve(const ob_slot *slot, ob_transform *locals, const limb *given)
{
    const two_bone_ik *self = slot->parameters;
    const uint32_t *joints = self->joints.items;
    float upper = ob_length(given->upper);
    float lower = ob_length(given->lower);
    float distance = ob_soften_reach(ob_length(given->target), upper + lower, self->soften);
    ob_fold fold = ob_fold_limb(upper, lower, distance);
    aim chosen = choose_aim(given, slot->state);
    ob_vec3 middle = ob_add_scaled(ob_scale(chosen.axis, fold.along), chosen.bend, fold.aside);
    ob_vec3 hinge = ob_cross(chosen.bend, chosen.axis);

    turn_joint(&locals[joints[OB_LIMB_ROOT]], (ob_vec3[]){given->upper, given->hinge},
               (ob_vec3[]){middle, hinge});
    turn_middle(slot->entity->definition->model->rig, locals, joints,
                ob_sub(ob_scale(chosen.axis, fold.span), middle), hinge);
}

static void animate(const ob_slot *slot, const ob_pose *pose)
{
    const two_bone_ik *self = slot->parameters;
    ob_quat *root = &pose->locals[self->joints.items[OB_LIMB_ROOT]].rotation;
    ob_quat *middle = &pose->locals[self->joints.items[OB_LIMB_MIDDLE]].rotation;
    const ob_quat given[2] = {*root, *middle};
    limb measured;

    if (self->weight == 0 || !measure(slot, pose->locals, &measured)) {
        return;
    }
    solve(slot, pose->locals, &measured);
    if (self->weight < 1) {
        *root = ob_quat_slerp(given[0], *root, self->weight);
        *middle = ob_quat_slerp(given[1], *middle, self->weight);
    }
}

static void before(ob_slot *slot)
{
    ik_state *state = slot->state;

    state->catch_up = CATCH_UP_RATE * (float)slot->world->step;
}

static void place(ob_slot *slot)
{
    const two_bone_ik *self = slot->parameters;
    const ob_entity *target = ob_slot_link(slot, self->target.link);
    ik_state *state = slot->state;

    if (target != NULL) {
        state->target = target->world.position;
    } else if (self->space == IN_ENTITY) {
        state->target = ob_transform_point(&slot->entity->world, self->target.point);
    } else {
        state->target = self->target.point;
    }
    ob_posture_forget(slot->entity);
}

static void follow(ob_slot *slot)
{
    ik_state *state = slot->state;
    limb measured;

    place(slot);
    if (measure(slot, ob_pose_before(slot)->locals, &measured)) {
        state->last = choose_aim(&measured, state);
    }
    state->catch_up = 0;
}

// Another limb or another pole has nothing to be continuous with.
static void retune(ob_slot *slot, const ob_slot *former)
{
    const two_bone_ik *self = slot->parameters;
    const two_bone_ik *old = former->parameters;
    ik_state *state = slot->state;

    if (self->joints.items[OB_LIMB_ROOT] != old->joints.items[OB_LIMB_ROOT] ||
        !ob_vec3_equal(self->pole.value, old->pole.value)) {
        state->last = (aim){OB_ZERO, OB_ZERO};
    }
}

static void archive(ob_slot *slot, ob_archive *archive)
{
    ik_state *state = slot->state;

    ob_archive_vec3(archive, &state->target);
    ob_archive_vec3(archive, &state->last.axis);
    ob_archive_vec3(archive, &state->last.bend);
}

// Far from the origin, a float's last digits are worth more than the 0.1 mm.
static void report(const ob_slot *slot, ob_report *report)
{
    const two_bone_ik *self = slot->parameters;
    const ik_state *state = slot->state;
    const ob_entity *entity = slot->entity;
    ob_matrix place = ob_entity_place(entity);
    const ob_matrix *end = &ob_entity_pose(entity)->joints[self->joints.items[OB_LIMB_END]];
    float miss = ob_distance(ob_matrix_point(&place, ob_matrix_point(end, OB_ZERO)), state->target);
    const char *names[OB_LIMB_PARTS];

    for (int i = 0; i < OB_LIMB_PARTS; i++) {
        names[i] = entity->definition->model->rig->joints[self->joints.items[i]].name;
    }
    report->texts(report, "joints", names, OB_LIMB_PARTS);
    report->vector(report, "target", state->target);
    report->boolean(report, "reached", miss <= ob_max(1e-4f, 2e-6f * ob_length(state->target)));
}

const ob_kind ob_two_bone_ik_kind = {
    .type = "two_bone_ik",
    .plural = "ik",
    .help = "Bends a limb of two bones so that its end is on a target.",
    .parameters = parameters,
    .parameters_size = sizeof(two_bone_ik),
    .state_size = sizeof(ik_state),
    .compile = compile,
    .retune = retune,
    .before = before,
    .place = place,
    .follow = follow,
    .animate = animate,
    .archive = archive,
    .report = report,
};
