// `springs`: chains of joints trail behind the animation, and meet the body and the colliders.
//
// The bodies that carry the chains are steered to the pose that the stack gives them. A motion that
// is itself simulated gives that pose a tick late. So each chain is shown as it lies against its
// carrier, and not as it lies in the world, and can never come away from the head.
#include "motion/doll/mane.h"
#include "motion/doll/puppet.h"
#include "motion/ragdoll.h"
#include "world/posture.h"

// In radians a second. A carrier that turns any faster takes its chains round with it.
#define TOP_SPIN 20.0f

typedef struct springs {
    ob_joint_list joints;
    float weight;
    float stiffness;
    float damping;
    float gravity;
    float max_speed;

    const ob_layout *layout;
    uint32_t swinging; // how many joints
} springs;

typedef struct springs_state {
    bool laid; // out, which waits until every entity is placed
} springs_state;

static const ob_parameter parameters[] = {
    {OB_PARAMETER(JOINTS, springs, joints), .range = {1, OB_JOINT_LIMIT},
     .help = "The first joint of each chain. Without it, those that the model's file swings, or "
             "else those named like hair, tails and clothes."},
    {OB_PARAMETER(NUMBER, springs, weight), .fallback = 1, .range = {0, 1}, .slider = {0, 1},
     .help = "How much of the physics is blended over the animation."},
    {OB_PARAMETER(NUMBER, springs, stiffness), .fallback = 1, .range = {0, 1000}, .slider = {0, 10},
     .help = "Multiplies how hard each joint returns to its pose. 0 is a limp rope."},
    {OB_PARAMETER(NUMBER, springs, damping), .fallback = 1, .range = {0, 1000}, .slider = {0, 5},
     .help = "Multiplies the drag of the air and of the joints."},
    {OB_PARAMETER(NUMBER, springs, gravity), .fallback = 9.81, .unit = "m/s^2",
     .range = {-1000, 1000}, .slider = {0, 20},
     .help = "Downward. A spring bone's own gravity is scaled with it."},
    {OB_PARAMETER(NUMBER, springs, max_speed), .fallback = 10, .unit = "m/s", .range = {0.01, 100},
     .slider = {1, 30},
     .help = "When a chain's root moves faster than this, the rest carries the whole chain."},
    {0},
};

static bool precedes_ragdoll(const ob_compiler *compiler)
{
    const ob_definition *definition = compiler->definition;
    const ob_entry *entry = compiler->entry;

    while (entry < definition->entries + definition->motion_count &&
           entry->kind != &ob_ragdoll_kind) {
        entry++;
    }
    return entry < definition->entries + definition->motion_count;
}

static const char *warning_for(const springs *self, const ob_compiler *compiler)
{
    if (self->swinging == 0 && self->joints.count > 0) {
        return "Its \"springs\" have nothing to swing: none of their \"joints\" has a bone of any "
               "length under it.";
    }
    if (self->swinging == 0) {
        return "Its \"springs\" have nothing to swing: the model has no rigid bodies or spring "
               "bones, and no joint is named like hair, a tail or clothes. Give the first joint of "
               "each chain in \"joints\".";
    }
    return precedes_ragdoll(compiler) ? "Its \"springs\" come before its \"ragdoll\", and so will "
                                        "freeze when it falls. Put them after it."
                                      : NULL;
}

static bool compile(void *data, ob_compiler *compiler)
{
    springs *self = data;

    self->layout =
        ob_mane_compile(compiler, &(ob_mane_options){self->joints, self->stiffness, self->damping});
    if (self->layout == NULL) {
        return false;
    }
    for (uint32_t i = 0; i < ob_joint_count(self->layout->model); i++) {
        self->swinging += self->layout->ties[i].part != OB_NONE;
    }
    compiler->entry->store_size = ob_puppet_size(self->layout);
    compiler->warning = warning_for(self, compiler);
    return true;
}

static void retune(ob_slot *slot, const ob_slot *former)
{
    const springs *self = slot->parameters;
    const springs *old = former->parameters;
    springs_state *state = slot->state;

    state->laid = self->layout->signature == old->layout->signature;
    if (state->laid) {
        memcpy(slot->store, former->store, ob_puppet_size(self->layout));
    }
}

// The joint that a body follows.
static ob_transform seat_of(const ob_doll_part *part, const ob_body_state *body, ob_vec3 scale)
{
    ob_quat axes = ob_quat_mul(body->rotation, ob_quat_inverse(part->turn));

    return (ob_transform){ob_sub(body->position, ob_rotate(axes, ob_mul(part->offset, scale))),
                          axes, scale};
}

// A jump would crack the chains like whips. So if a body's joint has further to go in this tick
// than it may, `to` is a nearer place for it to start from.
static bool must_skip(const ob_slot *slot, const ob_transform *from, ob_transform *to)
{
    const springs *self = slot->parameters;
    float step = (float)slot->world->step;
    ob_vec3 back = ob_sub(from->position, to->position);
    float turn = ob_length(ob_spin_between(from->rotation, to->rotation, 1));

    if (ob_length(back) <= self->max_speed * step && turn <= TOP_SPIN * step) {
        return false;
    }
    to->position = ob_add(to->position, ob_vec3_capped(back, self->max_speed * step));
    to->rotation = ob_quat_slerp(to->rotation, from->rotation,
                                 TOP_SPIN * step / ob_max(turn, TOP_SPIN * step));
    return true;
}

// A body with no mass keeps its velocity, so this takes it to its goal during the tick.
static void steer(const ob_slot *slot, const ob_stance *stance, uint32_t index)
{
    const ob_layout *layout = ((const springs *)slot->parameters)->layout;
    ob_puppet *puppet = slot->store;
    ob_body_state *body = &puppet->bodies[index];
    ob_body_state goal = ob_stance_part(stance, &layout->parts[index]);
    ob_transform from = seat_of(&layout->parts[index], body, stance->place.scale);
    ob_transform to = seat_of(&layout->parts[index], &goal, stance->place.scale);
    float step = (float)slot->world->step;

    if (must_skip(slot, &from, &to)) {
        for (uint32_t i = 0; i < layout->linkage.member_count; i++) {
            if (i == index || layout->parts[i].carrier == index) {
                ob_body_carry(&puppet->bodies[i], &from, &to);
            }
        }
    }
    body->velocity = ob_scale(ob_sub(goal.position, body->position), 1 / step);
    body->spin = ob_spin_between(body->rotation, goal.rotation, step);
}

// A file's joints are as it made them. The others spring back to wherever the animation is.
static ob_mount mount_of(const ob_layout *layout, const ob_stance *stance, uint32_t index)
{
    const ob_pivot *pivot = &layout->linkage.pivots[index];

    if (index < layout->own_pivot_count) {
        return pivot->mounts[0];
    }

    ob_body_state first = ob_stance_part(stance, &layout->parts[pivot->members[0]]);
    ob_body_state second = ob_stance_part(stance, &layout->parts[pivot->members[1]]);
    return ob_mount_between(pivot, &first, &second, stance->place.scale.x);
}

static void submit(ob_slot *slot)
{
    const springs *self = slot->parameters;
    const ob_layout *layout = self->layout;

    if (self->swinging == 0) {
        return;
    }

    ob_stance stance = ob_stance_of(slot->entity, ob_pose_before(slot));
    ob_puppet_begin(layout, slot->store, slot->entity);
    for (uint32_t i = 0; i < layout->linkage.member_count; i++) {
        if (layout->parts[i].mass == 0) {
            steer(slot, &stance, i);
        }
    }
    for (uint32_t i = 0; i < layout->linkage.pivot_count; i++) {
        ob_puppet_mounts(layout, slot->store)[i] = mount_of(layout, &stance, i);
    }
    ob_puppet_submit(layout, slot->store, slot, self->gravity);
}

static void after(ob_slot *slot)
{
    const springs *self = slot->parameters;
    springs_state *state = slot->state;

    state->laid = ob_puppet_is_sound(self->layout, slot->store);
    ob_posture_forget(slot->entity);
}

static void follow(ob_slot *slot)
{
    const ob_layout *layout = ((const springs *)slot->parameters)->layout;
    springs_state *state = slot->state;
    ob_puppet *puppet = slot->store;

    ob_puppet_follow(layout, puppet, slot->entity);
    if (!state->laid) {
        ob_stance stance = ob_stance_of(slot->entity, ob_pose_before(slot));

        for (uint32_t i = 0; i < layout->linkage.member_count; i++) {
            puppet->bodies[i] = ob_stance_part(&stance, &layout->parts[i]);
        }
        ob_puppet_memory(layout, puppet)->count = 0;
        state->laid = true;
    }
    ob_posture_forget(slot->entity);
}

// Takes the carrier's body to where its joint is shown.
static ob_homing homing_of(const ob_layout *layout, const ob_puppet *puppet, const ob_pose *pose,
                           uint32_t carrier)
{
    const ob_body_state *body = &puppet->bodies[carrier];
    uint32_t joint = layout->parts[carrier].joint;
    ob_transform shown =
        joint != OB_NONE ? ob_even_transform(&pose->joints[joint]) : OB_TRANSFORM_IDENTITY;

    shown.scale = OB_TRANSFORM_IDENTITY.scale;

    ob_matrix out = ob_matrix_from(&shown);
    ob_matrix into =
        ob_matrix_into(&(ob_transform){body->position, body->rotation, puppet->place.scale});
    return (ob_homing){ob_matrix_mul(&out, &into),
                       ob_quat_mul(shown.rotation, ob_quat_inverse(body->rotation))};
}

static void animate(const ob_slot *slot, const ob_pose *pose)
{
    const springs *self = slot->parameters;
    const springs_state *state = slot->state;
    const ob_layout *layout = self->layout;

    for (uint32_t i = 0; state->laid && self->weight > 0 && i < ob_joint_count(layout->model);
         i++) {
        uint32_t parent = layout->model->rig->joints[i].parent;
        const ob_tie *tie = &layout->ties[i];
        ob_matrix outer = parent != OB_NONE ? pose->joints[parent] : OB_MATRIX_IDENTITY;
        ob_transform local = pose->locals[i];

        if (tie->part != OB_NONE) {
            ob_homing homing =
                homing_of(layout, slot->store, pose, layout->parts[tie->part].carrier);

            local = ob_tie_pose(tie, slot->store, &homing, &outer, local);
            ob_local_blend(&pose->locals[i], &local, self->weight);
        }

        ob_matrix inner = ob_matrix_from(&local);
        pose->joints[i] = ob_matrix_mul(&outer, &inner);
    }
}

static void archive(ob_slot *slot, ob_archive *archive)
{
    const springs *self = slot->parameters;

    ob_puppet_archive(self->layout, slot->store, archive);
}

static void report(const ob_slot *slot, ob_report *report)
{
    const springs *self = slot->parameters;

    report->number(report, "weight", self->weight);
    report->text(report, "source", self->swinging > 0 ? self->layout->source : NULL);
    report->integer(report, "swinging", self->swinging);
}

const ob_kind ob_springs_kind = {
    .type = "springs",
    .help = "Makes chains of joints, such as hair and tails, trail and collide.",
    .parameters = parameters,
    .parameters_size = sizeof(springs),
    .state_size = sizeof(springs_state),
    .compile = compile,
    .retune = retune,
    .submit = submit,
    .after = after,
    .follow = follow,
    .animate = animate,
    .archive = archive,
    .report = report,
};
