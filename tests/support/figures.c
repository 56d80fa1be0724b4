#include "support/figures.h"

#include <string.h>

enum {
    JOINT_LIMIT = 128,
    CORNERS = 8
};

const stick mixamo_sticks[] = {
    {"rig:Hips", NULL, {0, 0.98f, 0}, false, NULL},
    {"rig:Spine", "rig:Hips", {0, 1.08f, 0}, false, NULL},
    {"rig:Spine1", "rig:Spine", {0, 1.28f, 0}, false, NULL},
    {"rig:Neck", "rig:Spine1", {0, 1.48f, 0}, false, NULL},
    {"rig:Head", "rig:Neck", {0, 1.58f, 0}, false, NULL},
    {"rig:HeadTop_End", "rig:Head", {0, 1.78f, 0}, true, NULL},
    {"rig:#Shoulder", "rig:Spine1", {0.05f, 1.42f, 0}, false, NULL},
    {"rig:#Arm", "rig:#Shoulder", {0.18f, 1.42f, 0}, false, NULL},
    {"rig:#ArmTwist", "rig:#Arm", {0.32f, 1.42f, 0}, false, NULL},
    {"rig:#ForeArm", "rig:#ArmTwist", {0.46f, 1.42f, 0}, false, NULL},
    {"rig:#ForeArmTwist", "rig:#ForeArm", {0.59f, 1.42f, 0}, false, NULL},
    {"rig:#Hand", "rig:#ForeArmTwist", {0.72f, 1.42f, 0}, false, NULL},
    {"rig:#HandThumb1", "rig:#Hand", {0.745f, 1.42f, 0.03f}, false, NULL},
    {"rig:#HandThumb2", "rig:#HandThumb1", {0.77f, 1.42f, 0.06f}, false, NULL},
    {"rig:#HandIndex1", "rig:#Hand", {0.81f, 1.42f, 0.03f}, false, NULL},
    {"rig:#HandIndex2", "rig:#HandIndex1", {0.85f, 1.42f, 0.03f}, false, NULL},
    {"rig:#HandPinky1", "rig:#Hand", {0.8f, 1.42f, -0.03f}, false, NULL},
    {"rig:#HandPinky2", "rig:#HandPinky1", {0.83f, 1.42f, -0.03f}, false, NULL},
    {"rig:#UpLeg", "rig:Hips", {0.09f, 0.93f, 0}, false, NULL},
    {"rig:#UpLegTwist", "rig:#UpLeg", {0.09f, 0.72f, 0}, false, NULL},
    {"rig:#Leg", "rig:#UpLegTwist", {0.09f, 0.51f, 0}, false, NULL},
    {"rig:#Foot", "rig:#Leg", {0.09f, 0.09f, 0}, false, NULL},
    {"rig:#ToeBase", "rig:#Foot", {0.09f, 0.03f, 0.13f}, false, NULL},
    {0},
};

typedef struct workshop {
    figure_plan plan;
    ob_arena *arena;
    ob_random random;
    ob_joint *joints;
    ob_transform poses[JOINT_LIMIT];
    bool bare[JOINT_LIMIT];
    uint32_t count;
} workshop;

static const char *sided(const workshop *self, const char *name, int side)
{
    const char *mark = name != NULL ? strchr(name, '#') : NULL;

    return mark == NULL ? name
                        : ob_arena_format(self->arena, "%.*s%s%s", (int)(mark - name), name,
                                          side > 0 ? self->plan.left : self->plan.right, mark + 1);
}

static uint32_t index_of(const workshop *self, const char *name)
{
    for (uint32_t i = 0; name != NULL && i < self->count; i++) {
        if (strcmp(self->joints[i].name, name) == 0) {
            return i;
        }
    }
    require(name == NULL, "no joint %s", name);
    return OB_NONE;
}

static void add_joint(workshop *self, const stick *row, int side)
{
    ob_vec3 place = ob_scale(ob_mul(row->place, vec3(side, 1, 1)), self->plan.size);
    ob_transform pose = {ob_rotate(self->plan.turn, place), OB_QUAT_IDENTITY, {1, 1, 1}};
    uint32_t parent = index_of(self, sided(self, row->parent, side));
    ob_transform above = parent != OB_NONE ? self->poses[parent] : OB_TRANSFORM_IDENTITY;

    require(self->count < JOINT_LIMIT, "too many joints");
    pose.rotation = self->plan.roll != 0 ? random_quat(&self->random) : pose.rotation;
    self->joints[self->count] = (ob_joint){
        .name = sided(self, row->name, side),
        .parent = parent,
        .rest = {ob_transform_point_back(&above, pose.position),
                 ob_quat_mul(ob_quat_inverse(above.rotation), pose.rotation),
                 {1, 1, 1}},
        .inverse_bind = ob_matrix_into(&pose),
        .role = row->role == NULL || strchr(row->name, '#') == NULL
                    ? row->role
                    : ob_arena_format(self->arena, "%s%s", side > 0 ? "left" : "right", row->role),
    };
    self->poses[self->count] = pose;
    self->bare[self->count++] = row->bare;
}

// A small cube around each joint that has skin.
static void add_skin(const workshop *self, ob_model *model, ob_rig *rig)
{
    uint32_t *starts = OB_ARENA_NEW(self->arena, uint32_t, CORNERS * JOINT_LIMIT + 1);
    ob_influence *influences = OB_ARENA_NEW(self->arena, ob_influence, CORNERS * JOINT_LIMIT);
    uint32_t count = 0;

    for (uint32_t i = 0; i < CORNERS * self->count; i++) {
        if (!self->bare[i / CORNERS]) {
            influences[count++] = (ob_influence){i / CORNERS, 1};
            starts[count] = count;
        }
    }
    require(ob_points_init(&model->points, self->arena, count), "out of memory");
    for (uint32_t i = 0; i < count; i++) {
        ob_vec3 corner = vec3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1);
        ob_vec3 point = ob_add_scaled(self->poses[influences[i].joint].position, corner,
                                      0.02f * self->plan.size);

        ob_points_set(&model->points, i, point);
        model->lower = ob_vec3_min(model->lower, point);
        model->upper = ob_vec3_max(model->upper, point);
    }
    *rig = (ob_rig){.joints = self->joints,
                    .joint_count = self->count,
                    .starts = starts,
                    .influences = influences};
    require(ob_rig_finish(rig, self->arena, count), "out of memory");
}

const ob_model *offer_figure(const char *name, figure_plan plan)
{
    workshop self = {.plan = plan, .arena = ob_arena_create(), .random = {plan.roll}};
    ob_model *model = OB_ARENA_NEW(self.arena, ob_model, 1);
    ob_rig *rig = OB_ARENA_NEW(self.arena, ob_rig, 1);

    self.plan.size = plan.size != 0 ? plan.size : 1;
    self.plan.turn = ob_quat_normalize(plan.turn);
    self.joints = OB_ARENA_NEW(self.arena, ob_joint, JOINT_LIMIT);
    for (const stick *row = plan.sticks; row->name != NULL; row++) {
        add_joint(&self, row, 1);
        if (strchr(row->name, '#') != NULL) {
            add_joint(&self, row, -1);
        }
    }
    for (uint32_t i = 0; plan.nameless && i < self.count; i++) {
        self.joints[i].name = ob_arena_format(self.arena, "node%u", i);
    }
    add_skin(&self, model, rig);
    model->rig = rig;
    model->surface = ob_memo_create(self.arena);
    offer_model(name, self.arena, model);
    return model;
}
