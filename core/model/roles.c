#include "model/role_search.h"

#include "model/pose.h"

#include <stdio.h>
#include <string.h>

const char *const ob_limb_names[OB_LIMB_COUNT + 1] = {
    "left_hand", "right_hand", "left_foot", "right_foot", NULL,
};

const char *const ob_role_names[OB_ROLE_COUNT + 1] = {
    "left_upper_arm",
    "left_lower_arm",
    "left_hand",
    "right_upper_arm",
    "right_lower_arm",
    "right_hand",
    "left_upper_leg",
    "left_lower_leg",
    "left_foot",
    "right_upper_leg",
    "right_lower_leg",
    "right_foot",
    "pelvis",
    "head",
    NULL,
};

bool ob_joint_is_under(const ob_joint *joints, uint32_t joint, uint32_t top)
{
    while (joint != OB_NONE && joint > top) {
        joint = joints[joint].parent;
    }
    return joint == top && top != OB_NONE;
}

uint32_t ob_joints_fork(const ob_joint *joints, uint32_t a, uint32_t b)
{
    while (a != b && a != OB_NONE && b != OB_NONE) {
        if (a > b) {
            a = joints[a].parent;
        } else {
            b = joints[b].parent;
        }
    }
    return a == b ? a : OB_NONE;
}

static void weigh(ob_role_search *search, const ob_points *points, const ob_matrix *fit)
{
    const ob_rig *rig = search->model->rig;

    for (uint32_t point = 0; point < points->count; point++) {
        ob_vec3 place = ob_matrix_point(fit, ob_points_get(points, point));

        for (uint32_t i = rig->starts[point]; i < rig->starts[point + 1]; i++) {
            ob_influence influence = rig->influences[i];

            if (influence.joint < search->count) {
                ob_vec3 *centre = &search->centres[influence.joint];

                search->skin[influence.joint] += influence.weight;
                *centre = ob_add_scaled(*centre, place, influence.weight);
            }
        }
    }
    for (uint32_t i = search->count; i-- > 0;) {
        uint32_t parent = search->joints[i].parent;

        search->carried[i] += search->skin[i];
        if (parent != OB_NONE) {
            search->carried[parent] += search->carried[i];
            search->centres[parent] = ob_add(search->centres[parent], search->centres[i]);
        }
    }
}

static bool survey(ob_role_search *search, const ob_matrix *fit, ob_arena *arena, ob_arena *scratch)
{
    ob_pose rest;
    ob_points points;

    search->places = OB_ARENA_NEW(arena, ob_vec3, search->count);
    search->skin = OB_ARENA_NEW(scratch, float, search->count);
    search->carried = OB_ARENA_NEW(scratch, float, search->count);
    search->centres = OB_ARENA_NEW(scratch, ob_vec3, search->count);
    if (search->places == NULL || search->skin == NULL || search->carried == NULL ||
        search->centres == NULL || !ob_pose_init(&rest, scratch, search->model) ||
        !ob_pose_points(&rest, search->model, scratch, &points)) {
        return false;
    }
    for (uint32_t i = 0; i < search->count; i++) {
        search->places[i] = ob_matrix_point(fit, ob_matrix_point(&rest.joints[i], OB_ZERO));
    }
    weigh(search, &points, fit);
    return true;
}

static bool has_limbs(const ob_role_search *search)
{
    for (int role = 0; role < OB_ROLE_PELVIS; role++) {
        if (search->found[role] == OB_NONE) {
            return false;
        }
    }
    return true;
}

static bool is_in_limb(const ob_role_search *search, uint32_t joint)
{
    for (ob_limb limb = 0; limb < OB_LIMB_COUNT; limb++) {
        if (ob_joint_is_under(search->joints, joint, search->found[limb * OB_LIMB_PARTS])) {
            return true;
        }
    }
    return false;
}

// The joint with skin that is nearest to the hips and under no limb, or what the legs hang from.
static uint32_t pelvis_by_shape(ob_role_search *search)
{
    ob_vec3 hips = ob_between_limbs(search, OB_LEFT_LEG, OB_LIMB_ROOT);
    uint32_t best = ob_joints_fork(search->joints, *ob_found_limb(search, OB_LEFT_LEG),
                                   *ob_found_limb(search, OB_RIGHT_LEG));

    if (best != OB_NONE && search->skin[best] > 0) {
        return best;
    }
    for (uint32_t i = 0; i < search->count; i++) {
        if (search->skin[i] > 0 && !is_in_limb(search, i) &&
            (best == OB_NONE || search->skin[best] == 0 ||
             ob_distance(search->places[i], hips) < ob_distance(search->places[best], hips))) {
            best = i;
        }
    }
    return best;
}

static bool carries_arm(const ob_role_search *search, uint32_t joint)
{
    return ob_joint_is_under(search->joints, search->found[OB_LEFT_ARM * OB_LIMB_PARTS], joint) ||
           ob_joint_is_under(search->joints, search->found[OB_RIGHT_ARM * OB_LIMB_PARTS], joint);
}

// The joint above the shoulders that has the most skin.
static uint32_t head_by_shape(const ob_role_search *search)
{
    ob_vec3 shoulders = ob_between_limbs(search, OB_LEFT_ARM, OB_LIMB_ROOT);
    ob_vec3 up = ob_sub(shoulders, ob_between_limbs(search, OB_LEFT_LEG, OB_LIMB_ROOT));
    uint32_t best = OB_NONE;

    for (uint32_t i = 0; i < search->count; i++) {
        if (search->skin[i] > 0 && (best == OB_NONE || search->skin[i] >= search->skin[best]) &&
            ob_dot(ob_sub(search->places[i], shoulders), up) > 0 && !is_in_limb(search, i) &&
            !carries_arm(search, i)) {
            best = i;
        }
    }
    return best;
}

// A beast's hind legs stand across its back, and a person's in line with it.
static void drop_legs_of_beast(ob_role_search *search)
{
    ob_vec3 hips = ob_between_limbs(search, OB_LEFT_LEG, OB_LIMB_ROOT);
    ob_vec3 back =
        ob_normalize(ob_sub(ob_between_limbs(search, OB_LEFT_ARM, OB_LIMB_ROOT), hips), OB_ZERO);
    ob_vec3 legs =
        ob_normalize(ob_sub(hips, ob_between_limbs(search, OB_LEFT_LEG, OB_LIMB_END)), OB_ZERO);

    if (ob_dot(back, legs) < 0.5f) {
        for (int role = OB_LEFT_LEG * OB_LIMB_PARTS; role < OB_ROLE_PELVIS; role++) {
            search->found[role] = OB_NONE;
        }
    }
}

static void find_by_shape(ob_role_search *search, const uint32_t *chosen)
{
    if (!has_limbs(search)) {
        ob_limbs_by_shape(search);
    }
    if (has_limbs(search) && (chosen == NULL || chosen[OB_LEFT_LEG * OB_LIMB_PARTS] == OB_NONE)) {
        drop_legs_of_beast(search);
    }
    if (has_limbs(search) && search->found[OB_ROLE_PELVIS] == OB_NONE) {
        search->found[OB_ROLE_PELVIS] = pelvis_by_shape(search);
    }
    if (has_limbs(search) && search->found[OB_ROLE_HEAD] == OB_NONE) {
        search->found[OB_ROLE_HEAD] = head_by_shape(search);
    }
}

static bool check_complete(const ob_role_search *search, ob_error *error)
{
    char missing[OB_ROLE_COUNT * 20] = "";

    for (int role = 0; role < OB_ROLE_COUNT; role++) {
        size_t length = strlen(missing);

        if (search->found[role] == OB_NONE) {
            snprintf(missing + length, sizeof missing - length, "%s%s", length > 0 ? ", " : "",
                     ob_role_names[role]);
        }
    }
    return missing[0] == '\0' ||
           ob_fail(error, OB_INVALID_VALUE,
                   "The skeleton cannot be read as a humanoid's. No joint was found for: %s.",
                   missing);
}

static bool check_role(const ob_role_search *search, int role, ob_error *error)
{
    uint32_t joint = search->found[role];
    const char *name = search->joints[joint].name;

    for (int other = 0; other < OB_ROLE_COUNT; other++) {
        bool of_same_limb = role < OB_ROLE_PELVIS && role / OB_LIMB_PARTS == other / OB_LIMB_PARTS;
        bool under = ob_joint_is_under(search->joints, joint, search->found[other]);

        if (of_same_limb && other < role &&
            (!under ||
             ob_vec3_equal(search->places[joint], search->places[search->found[other]]))) {
            return ob_fail(error, OB_INVALID_VALUE,
                           "The %s, \"%s\", must hang below the %s, and apart from it.",
                           ob_role_names[role], name, ob_role_names[other]);
        }
        if (!of_same_limb && other != role && other != OB_ROLE_PELVIS && under) {
            return ob_fail(error, OB_INVALID_VALUE, "The %s, \"%s\", cannot be a part of the %s.",
                           ob_role_names[role], name, ob_role_names[other]);
        }
    }
    return true;
}

static bool check(const ob_role_search *search, ob_error *error)
{
    if (!check_complete(search, error)) {
        return false;
    }
    for (int role = 0; role < OB_ROLE_COUNT; role++) {
        if (!check_role(search, role, error)) {
            return false;
        }
    }
    return true;
}

static bool find(ob_role_search *search, const ob_matrix *fit, const uint32_t *chosen,
                 ob_arena *arena, ob_arena *scratch)
{
    if (!survey(search, fit != NULL ? fit : &OB_MATRIX_IDENTITY, arena, scratch) ||
        !ob_roles_by_name(search, scratch)) {
        return false;
    }
    find_by_shape(search, chosen);
    return true;
}

bool ob_roles_find(ob_roles *roles, const ob_model *model, const ob_matrix *fit,
                   const uint32_t *chosen, ob_arena *arena, ob_error *error)
{
    ob_role_search search = {.model = model, .count = ob_joint_count(model)};

    for (int role = 0; role < OB_ROLE_COUNT; role++) {
        search.found[role] = chosen != NULL ? chosen[role] : OB_NONE;
    }
    if (search.count == 0) {
        return check_complete(&search, error);
    }
    search.joints = model->rig->joints;

    ob_arena *scratch = ob_arena_create();
    bool found =
        (scratch != NULL && find(&search, fit, chosen, arena, scratch)) || ob_fail_memory(error);

    found = found && check(&search, error) &&
            (ob_roles_complete(roles, &search, arena) || ob_fail_memory(error));
    ob_arena_release(scratch);
    return found;
}
