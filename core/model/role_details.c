// What follows from the pelvis, the head and the limbs: the facing, the spine, clavicles, toes,
// fingers and doubles.
#include "model/role_search.h"

// A modeller meant a figure that is nearly square to the axes to be so exactly.
static ob_vec3 snap_to_axis(ob_vec3 v)
{
    const float near = 0.94f;
    ob_vec3 axis = {
        fabsf(v.x) > near ? copysignf(1, v.x) : 0,
        fabsf(v.y) > near ? copysignf(1, v.y) : 0,
        fabsf(v.z) > near ? copysignf(1, v.z) : 0,
    };

    return ob_vec3_equal(axis, OB_ZERO) ? v : axis;
}

static ob_quat facing_of(const ob_role_search *search)
{
    ob_vec3 rise = ob_sub(ob_between_limbs(search, OB_LEFT_ARM, OB_LIMB_ROOT),
                          ob_between_limbs(search, OB_LEFT_LEG, OB_LIMB_ROOT));
    ob_vec3 across = ob_sub(ob_found_place(search, OB_LEFT_ARM, OB_LIMB_ROOT),
                            ob_found_place(search, OB_RIGHT_ARM, OB_LIMB_ROOT));
    ob_vec3 up = snap_to_axis(ob_normalize(rise, OB_AXIS_Y));
    ob_vec3 front = ob_normalize(ob_cross(across, up), ob_sideways(up));
    ob_vec3 toes = OB_ZERO;

    if (ob_vec3_largest(up) == 1 && ob_vec3_largest(front) > 0.999f) {
        front = snap_to_axis(front);
    }

    // A mirrored model has its left limbs on its right, and only its feet tell.
    for (ob_limb leg = OB_LEFT_LEG; leg <= OB_RIGHT_LEG; leg++) {
        toes =
            ob_add(toes, ob_toward_skin(search, search->found[leg * OB_LIMB_PARTS + OB_LIMB_END]));
    }
    if (ob_dot(toes, front) < -0.04f * ob_length(rise)) {
        front = ob_scale(front, -1);
    }
    return ob_quat_from_axes(ob_cross(up, front), up, front);
}

static bool is_in_back(const ob_roles *roles, const ob_role_search *search, uint32_t joint)
{
    ob_vec3 shoulders = ob_between_limbs(search, OB_LEFT_ARM, OB_LIMB_ROOT);
    ob_vec3 up = ob_rotate(roles->facing, OB_AXIS_Y);
    uint32_t arm = roles->limbs[OB_LEFT_ARM].joints[OB_LIMB_ROOT];

    // Rigify hangs the arms on another spine than the one that has the skin.
    if (ob_joint_is_under(search->joints, arm, roles->spine[0])) {
        return ob_joint_is_under(search->joints, arm, joint);
    }
    return ob_dot(ob_sub(search->places[joint], shoulders), up) < 0;
}

static void find_spine(ob_roles *roles, const ob_role_search *search)
{
    uint32_t fork = ob_joints_fork(search->joints, roles->head, roles->pelvis);
    uint32_t length = 0;

    for (uint32_t i = roles->head; i != fork; i = search->joints[i].parent) {
        length++;
    }

    // A longer one bends at joints that are evenly spread, and the head is written last.
    roles->spine_count = length < OB_SPINE_LIMIT ? length : OB_SPINE_LIMIT;
    for (uint32_t i = roles->head, left = length; i != fork; i = search->joints[i].parent) {
        roles->spine[--left * roles->spine_count / length] = i;
    }
    roles->spine[roles->spine_count - 1] = roles->head;

    while (roles->back_count + 1 < roles->spine_count &&
           is_in_back(roles, search, roles->spine[roles->back_count])) {
        roles->back_count++;
    }
}

// Of the joints between the trunk and the arm, the lowest that is not on the shoulder itself.
static uint32_t find_clavicle(const ob_roles *roles, const ob_role_search *search, ob_limb arm)
{
    const uint32_t *joints = roles->limbs[arm].joints;
    uint32_t other_arm = roles->limbs[arm ^ 1].joints[OB_LIMB_ROOT];
    ob_vec3 shoulder = search->places[joints[OB_LIMB_ROOT]];
    float near = 0.05f * ob_distance(shoulder, search->places[joints[OB_LIMB_MIDDLE]]);
    uint32_t joint = search->joints[joints[OB_LIMB_ROOT]].parent;

    while (joint != OB_NONE && ob_distance(search->places[joint], shoulder) < near) {
        joint = search->joints[joint].parent;
    }
    return ob_joint_is_under(search->joints, other_arm, joint) ||
                   ob_joint_is_under(search->joints, roles->head, joint) ||
                   ob_joint_is_under(search->joints, roles->pelvis, joint)
               ? OB_NONE
               : joint;
}

static uint32_t heaviest_child(const ob_role_search *search, uint32_t joint)
{
    uint32_t best = OB_NONE;

    for (uint32_t i = 0; joint != OB_NONE && i < search->count; i++) {
        if (search->joints[i].parent == joint &&
            (best == OB_NONE || search->carried[i] > search->carried[best])) {
            best = i;
        }
    }
    return best;
}

static bool find_named_digits(ob_limb_roles *arm, const ob_role_search *search)
{
    uint32_t wrist = arm->joints[OB_LIMB_END];
    uint32_t counts[OB_DIGITS] = {0};
    bool any = false;

    for (uint32_t i = wrist + 1; i < search->count; i++) {
        uint32_t digit = ob_joint_is_under(search->joints, i, wrist)
                             ? ob_digit_by_name(&search->joints[i])
                             : OB_NONE;

        if (digit == OB_NONE || counts[digit] == OB_DIGIT_JOINTS) {
            continue;
        }

        uint32_t *joints = arm->digits[digit];
        if (counts[digit] == 0 || ob_joint_is_under(search->joints, i, joints[counts[digit] - 1])) {
            joints[counts[digit]++] = i;
            any = true;
        }
    }
    return any;
}

// Each chain that hangs on the wrist. The thumb's starts nearest, and the others lie in order.
static void find_unnamed_digits(ob_limb_roles *arm, const ob_role_search *search)
{
    uint32_t wrist = arm->joints[OB_LIMB_END];
    ob_vec3 from = search->places[wrist];
    uint32_t chains[OB_DIGITS];
    uint32_t count = 0;

    for (uint32_t i = wrist + 1; i < search->count && count < OB_DIGITS; i++) {
        if (search->joints[i].parent == wrist && heaviest_child(search, i) != OB_NONE) {
            chains[count++] = i;
        }
    }
    for (uint32_t digit = count == 1 ? 1 : 0; count > 0; digit++) {
        uint32_t nearest = 0;

        for (uint32_t i = 1; i < count; i++) {
            if (ob_distance(search->places[chains[i]], from) <
                ob_distance(search->places[chains[nearest]], from)) {
                nearest = i;
            }
        }
        arm->digits[digit][0] = chains[nearest];
        for (int i = 1; i < OB_DIGIT_JOINTS; i++) {
            arm->digits[digit][i] = heaviest_child(search, arm->digits[digit][i - 1]);
        }
        from = search->places[chains[nearest]];
        chains[nearest] = chains[--count];
    }
}

// A limb that is clearly bent at rest shows the way. A straight one bends as a person's does.
static void find_bend(ob_limb_roles *self, const ob_role_search *search, ob_vec3 usual)
{
    ob_vec3 root = search->places[self->joints[OB_LIMB_ROOT]];
    ob_vec3 upper = ob_sub(search->places[self->joints[OB_LIMB_MIDDLE]], root);
    ob_vec3 along =
        ob_normalize(ob_sub(search->places[self->joints[OB_LIMB_END]], root), OB_AXIS_Y);
    ob_vec3 bulge = ob_add_scaled(upper, along, -ob_dot(upper, along));
    bool shown = ob_length(bulge) > 0.17f * ob_length(upper) && ob_dot(bulge, usual) > 0;

    self->hinge = ob_normalize(ob_cross(shown ? bulge : usual, along), ob_sideways(along));
    self->pole = ob_cross(along, self->hinge);
}

static void complete_limb(ob_roles *roles, const ob_role_search *search, ob_limb limb)
{
    ob_limb_roles *self = &roles->limbs[limb];
    ob_vec3 front = ob_rotate(roles->facing, OB_AXIS_Z);

    for (int i = 0; i < OB_DIGITS * OB_DIGIT_JOINTS; i++) {
        self->digits[i / OB_DIGIT_JOINTS][i % OB_DIGIT_JOINTS] = OB_NONE;
    }
    self->clavicle = ob_limb_is_arm(limb) ? find_clavicle(roles, search, limb) : OB_NONE;
    self->toes = ob_limb_is_arm(limb) ? OB_NONE : heaviest_child(search, self->joints[OB_LIMB_END]);
    if (ob_limb_is_arm(limb) && !find_named_digits(self, search)) {
        find_unnamed_digits(self, search);
    }
    find_bend(self, search, ob_scale(front, ob_limb_is_arm(limb) ? -1 : 1));
}

static bool carries_role(const ob_role_search *search, uint32_t joint)
{
    for (int role = 0; role < OB_ROLE_COUNT; role++) {
        if (ob_joint_is_under(search->joints, search->found[role], joint)) {
            return true;
        }
    }
    return false;
}

static void find_doubles(const ob_limb_roles *limb, const ob_role_search *search,
                         uint32_t *originals)
{
    const uint32_t joints[] = {limb->clavicle, limb->joints[OB_LIMB_ROOT],
                               limb->joints[OB_LIMB_MIDDLE], limb->joints[OB_LIMB_END]};
    float near = 0.005f * ob_distance(search->places[joints[1]], search->places[joints[2]]);

    for (int k = joints[0] == OB_NONE ? 1 : 0; k <= OB_LIMB_PARTS; k++) {
        for (uint32_t i = 0; i < search->count; i++) {
            if (ob_distance(search->places[i], search->places[joints[k]]) <= near &&
                !ob_joint_is_under(search->joints, i, joints[k]) && !carries_role(search, i) &&
                !ob_joint_is_under(search->joints, i, joints[1])) {
                originals[i] = joints[k];
            }
        }
    }
}

bool ob_roles_complete(ob_roles *roles, const ob_role_search *search, ob_arena *arena)
{
    uint32_t *originals = OB_ARENA_NEW(arena, uint32_t, search->count);

    if (originals == NULL) {
        return false;
    }
    *roles = (ob_roles){
        .pelvis = search->found[OB_ROLE_PELVIS],
        .head = search->found[OB_ROLE_HEAD],
        .originals = originals,
        .places = search->places,
        .facing = facing_of(search),
    };
    for (int role = 0; role < OB_ROLE_PELVIS; role++) {
        roles->limbs[role / OB_LIMB_PARTS].joints[role % OB_LIMB_PARTS] = search->found[role];
    }
    for (uint32_t i = 0; i < search->count; i++) {
        originals[i] = OB_NONE;
    }
    for (ob_limb limb = 0; limb < OB_LIMB_COUNT; limb++) {
        complete_limb(roles, search, limb);
        find_doubles(&roles->limbs[limb], search, originals);
    }
    find_spine(roles, search);
    return true;
}
