#include "support/climbers.h"

#include "world/kind.h"
#include "world/posture.h"

#include <string.h>

const char *const limb_names[LIMBS] = {"left_hand", "right_hand", "left_foot", "right_foot"};

typedef struct listener {
    ob_report base;
    const ob_rig *rig;
    sighting seen;
    const char *group;
    seen_limb *limb;
} listener;

static bool is(const char *name, const char *other)
{
    return strcmp(name, other) == 0;
}

static void hear_group(ob_report *report, const char *name)
{
    listener *self = (listener *)report;

    self->group = name;
    self->limb = NULL;
    for (int i = 0; i < LIMBS; i++) {
        self->limb = is(name, limb_names[i]) ? &self->seen.limbs[i] : self->limb;
    }
}

static void hear_close(ob_report *report)
{
    hear_group(report, "");
}

static void hear_vector(ob_report *report, const char *name, ob_vec3 value)
{
    listener *self = (listener *)report;
    sighting *seen = &self->seen;

    if (self->limb != NULL) {
        *(is(name, "target") ? &self->limb->target
          : is(name, "root") ? &self->limb->root
                             : &self->limb->force) = value;
    } else if (is(self->group, "balance")) {
        *(is(name, "force") ? &seen->balance_force : &seen->balance_torque) = value;
    } else if (is(self->group, "body")) {
        *(is(name, "position")   ? &seen->position
          : is(name, "velocity") ? &seen->velocity
          : is(name, "spin")     ? &seen->spin
          : is(name, "force")    ? &seen->force
                                 : &seen->torque) = value;
    }
}

static void hear_rotation(ob_report *report, const char *name, ob_quat value)
{
    (void)name;
    ((listener *)report)->seen.rotation = value;
}

static void hear_boolean(ob_report *report, const char *name, bool value)
{
    seen_limb *limb = ((listener *)report)->limb;

    *(is(name, "reached") ? &limb->reached
      : is(name, "grip")  ? &limb->grip
                          : &limb->automatic) = value;
}

static void hear_integer(ob_report *report, const char *name, uint64_t value)
{
    (void)name;
    ((listener *)report)->limb->hold = (int)value;
}

static void hear_text(ob_report *report, const char *name, const char *value)
{
    listener *self = (listener *)report;

    if (is(name, "phase")) {
        self->seen.phase = value;
    } else {
        self->limb->hold = -1;
    }
}

static void hear_texts(ob_report *report, const char *name, const char *const *values,
                       uint32_t count)
{
    listener *self = (listener *)report;

    (void)name;
    for (uint32_t i = 0; i < count; i++) {
        self->limb->indices[i] = ob_names_find(&self->rig->names, values[i]);
    }
}

sighting look_at(const ob_scene *scene, bool joints)
{
    const ob_entity *entity = entity_in(scene, "c");
    const ob_slot *slot = entity->slots;
    listener self = {
        .base = {.integer = hear_integer,
                 .boolean = hear_boolean,
                 .text = hear_text,
                 .vector = hear_vector,
                 .texts = hear_texts,
                 .direction = hear_vector,
                 .rotation = hear_rotation,
                 .spin = hear_vector,
                 .torque = hear_vector,
                 .open = hear_group,
                 .close = hear_close,
                 .beside = hear_group},
        .rig = entity->definition->model->rig,
    };

    while (!is(slot->kind->type, "climber")) {
        slot++;
    }
    slot->kind->report(slot, &self.base);
    for (int i = 0; joints && i < 3 * LIMBS; i++) {
        seen_limb *limb = &self.seen.limbs[i / 3];

        limb->joints[i % 3] = ob_entity_joint(entity, limb->indices[i % 3]);
    }
    return self.seen;
}

ob_vec3 joint_place(const ob_scene *scene, const char *joint)
{
    const ob_entity *entity = entity_in(scene, "c");
    uint32_t index = ob_names_find(&entity->definition->model->rig->names, joint);

    require(index != OB_NONE, "no joint %s", joint);
    return ob_entity_joint(entity, index).position;
}

void send_limb(ob_scene *scene, int limb, ob_vec3 target)
{
    step_with(scene, "{'entity': 'c', 'limb': '%s', 'target': [%.9g, %.9g, %.9g]}",
              limb_names[limb], target.x, target.y, target.z);
}

void let_go(ob_scene *scene)
{
    step_with(scene, "[{'entity': 'c', 'limb': 'left_hand', 'grip': false},"
                     " {'entity': 'c', 'limb': 'right_hand', 'grip': false},"
                     " {'entity': 'c', 'limb': 'left_foot', 'grip': false},"
                     " {'entity': 'c', 'limb': 'right_foot', 'grip': false}]");
}

const char *holds_of(hold_grid grid)
{
    static ob_buffer text;
    ob_random random = {grid.seed};

    ob_buffer_truncate(&text, 0);
    for (int i = 0; i < grid.columns * grid.rows; i++) {
        int row = i / grid.columns;
        ob_vec3 off = random_vec3(&random, grid.jitter);
        float x = grid.across * ((float)(i % grid.columns) - (float)(grid.columns - 1) / 2) + off.x;
        float y = grid.up * (float)(row + 1) + off.y;

        ob_buffer_format(&text, "%s[%g, %g, %g]", i == 0 ? "[" : ", ", x, y, grid.lean * y);
    }
    ob_buffer_text(&text, "]");
    return text.data;
}

static ob_vec3 bone_of(const ob_matrix *from, const ob_matrix *to)
{
    return ob_sub(ob_matrix_point(to, OB_ZERO), ob_matrix_point(from, OB_ZERO));
}

// In the model's space, where a mirror makes no difference. At rest an elbow bends the forearm to
// the front and a knee the shin to the rear, and that hinge is a part of the upper bone.
static void judge_bend(climb *worst, const ob_entity *entity, const ob_pose *rest,
                       const seen_limb *limb, ob_vec3 toward)
{
    const ob_matrix *now = ob_entity_pose(entity)->joints;
    const uint32_t *at = limb->indices;
    ob_matrix unrest;
    ob_vec3 bones[2];

    for (int i = 0; i < 2; i++) {
        ob_vec3 was = bone_of(&rest->joints[at[i]], &rest->joints[at[i + 1]]);

        bones[i] = bone_of(&now[at[i]], &now[at[i + 1]]);
        worst->stretch = fmaxf(worst->stretch, fabsf(ob_length(bones[i]) / ob_length(was) - 1));
        bones[i] = ob_normalize(bones[i], OB_ZERO);
    }
    require(ob_matrix_invert(&rest->joints[at[0]], &unrest), "a flat joint");

    ob_vec3 hinge = ob_cross(bone_of(&rest->joints[at[0]], &rest->joints[at[1]]), toward);
    hinge = ob_normalize(ob_matrix_direction(&now[at[0]], ob_matrix_direction(&unrest, hinge)),
                         OB_ZERO);
    worst->bend = fminf(worst->bend, atan2f(ob_dot(ob_cross(bones[0], bones[1]), hinge),
                                            ob_dot(bones[0], bones[1])));
    worst->skew = fmaxf(worst->skew, fabsf(asinf(ob_dot(bones[1], hinge))));
}

static void judge_limb(climb *worst, const sighting *now, const sighting *before, int index)
{
    const seen_limb *limb = &now->limbs[index];
    const seen_limb *was = &before->limbs[index];

    if (limb->grip) {
        worst->slide = fmaxf(worst->slide, ob_distance(limb->joints[2].position, limb->target));
    }
    if (limb->grip && was->grip) {
        worst->slide = fmaxf(worst->slide, ob_distance(limb->target, was->target));
    }
    worst->moves[index] += limb->hold >= 0 && was->hold < 0;
    for (int i = 1; i < 3; i++) {
        worst->leap =
            fmaxf(worst->leap, ob_distance(limb->joints[i].position, was->joints[i].position));
    }
    if (index >= 2) {
        ob_vec3 middle = ob_mix(limb->joints[0].position, limb->joints[2].position, 0.5f);
        ob_vec3 bulge = ob_sub(limb->joints[1].position, middle);
        float length = ob_distance(limb->joints[0].position, limb->joints[1].position);

        worst->knee_back =
            fmaxf(worst->knee_back, -ob_dot(bulge, ob_rotate(now->rotation, OB_AXIS_Z)) / length);
    }
}

static void judge_clearance(climb *worst, const ob_entity *entity, ob_vec3 normal)
{
    const ob_rig *rig = entity->definition->model->rig;
    ob_matrix place = ob_entity_place(entity);

    for (uint32_t i = 0; i < rig->joint_count; i++) {
        ob_vec3 point = ob_matrix_point(&ob_entity_pose(entity)->joints[i], OB_ZERO);

        if (rig->joints[i].parent == OB_NONE) {
            continue; // a root that lies on the ground is no part of the body
        }

        worst->clearance = fminf(worst->clearance, ob_dot(ob_matrix_point(&place, point), normal));
    }
}

climb watch_climb(ob_scene *scene, int ticks, ob_vec3 front, ob_vec3 normal)
{
    const ob_entity *entity = entity_in(scene, "c");
    climb worst = {.clearance = INFINITY, .bend = INFINITY, .knee_back = -1, .fewest_grips = LIMBS};
    sighting before = look_at(scene, true);
    float start = before.position.y;
    ob_arena *arena = ob_arena_create();
    ob_pose rest;

    require(ob_pose_init(&rest, arena, entity->definition->model), "out of memory");
    for (int tick = 0; tick < ticks; tick++) {
        step(scene, 1);

        sighting now = look_at(scene, true);
        int grips = 0;

        require(isfinite(now.position.y), "it is nowhere");
        for (int i = 0; i < LIMBS; i++) {
            judge_limb(&worst, &now, &before, i);
            judge_bend(&worst, entity, &rest, &now.limbs[i], ob_scale(front, i < 2 ? 1 : -1));
            grips += now.limbs[i].grip;
        }
        judge_clearance(&worst, entity, normal);
        worst.gain = fmaxf(worst.gain, now.position.y - start);
        if (worst.gain > 0.25f * ob_distance(now.position, now.limbs[2].target) &&
            grips < worst.fewest_grips) {
            worst.fewest_grips = grips;
        }
        before = now;
    }
    ob_arena_release(arena);
    return worst;
}
