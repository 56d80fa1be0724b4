#include "world/posture.h"

#include "base/hash.h"
#include "world/kind.h"

struct ob_posture {
    const ob_world *world;
    ob_pose pose;
    uint64_t good_until; // the first tick that `pose` is not of

    // What inputs have set, for each joint. A rotation of all zeros is none.
    ob_quat *turns;
};

static bool is_set(ob_quat turn)
{
    return !ob_quat_equal(turn, (ob_quat){0});
}

bool ob_posture_create(ob_entity *entity, ob_world *world)
{
    const ob_model *model = entity->definition->model;
    ob_posture *self = OB_ARENA_NEW(world->arena, ob_posture, 1);

    if (self == NULL) {
        return false;
    }
    entity->posture = self;
    self->world = world;
    self->turns = OB_ARENA_NEW(world->arena, ob_quat, ob_joint_count(model));
    return self->turns != NULL && ob_pose_reserve(&self->pose, world->arena, model);
}

void ob_posture_carry(const ob_entity *entity, const ob_entity *former)
{
    const ob_rig *rig = ob_skeleton(entity->definition);
    const ob_rig *old = ob_skeleton(former->definition);

    for (uint32_t i = 0; rig != NULL && old != NULL && i < old->joint_count; i++) {
        ob_quat turn = former->posture->turns[i];
        uint32_t joint = is_set(turn) ? ob_names_find(&rig->names, old->joints[i].name) : OB_NONE;

        if (joint != OB_NONE) {
            entity->posture->turns[joint] = turn;
        }
    }
}

// An edit may have changed the model since the input was checked. OB_NONE if the joint is gone.
static uint32_t find_joint(const ob_rig *rig, const ob_input *input)
{
    for (uint32_t i = 0; rig != NULL && i < rig->joint_count; i++) {
        uint32_t joint = (input->joint + i) % rig->joint_count;

        if (ob_hash_text(rig->joints[joint].name) == input->joint_name) {
            return joint;
        }
    }
    return OB_NONE;
}

void ob_posture_input(const ob_entity *entity, const ob_input *input)
{
    uint32_t joint = find_joint(ob_skeleton(entity->definition), input);

    if (joint != OB_NONE) {
        entity->posture->turns[joint] =
            input->fields & OB_INPUT_JOINT ? input->rotation : (ob_quat){0};
    }
}

void ob_posture_archive(const ob_entity *entity, ob_archive *archive)
{
    const ob_rig *rig = ob_skeleton(entity->definition);

    for (uint32_t i = 0; rig != NULL && i < rig->joint_count; i++) {
        bool set = is_set(entity->posture->turns[i]);

        ob_archive_bool(archive, &set);
        if (set) {
            ob_archive_quat(archive, &entity->posture->turns[i]);
        }
    }
    if (archive->loading) {
        ob_posture_forget(entity);
    }
}

void ob_posture_forget(const ob_entity *entity)
{
    if (entity->posture != NULL) {
        entity->posture->good_until = 0;
    }
}

static void apply_turns(const ob_entity *entity)
{
    const ob_posture *self = entity->posture;

    for (uint32_t i = 0; i < ob_joint_count(entity->definition->model); i++) {
        if (is_set(self->turns[i])) {
            self->pose.locals[i].rotation = self->turns[i];
        }
    }
}

// Inputs override each motion, and the next one sees that: hair follows a head that is turned.
static const ob_pose *run_motions(const ob_entity *entity, uint32_t count)
{
    const ob_model *model = entity->definition->model;
    const ob_pose *pose = &entity->posture->pose;

    ob_pose_rest(pose, model);
    apply_turns(entity);
    for (uint32_t i = 0; i < count; i++) {
        if (entity->slots[i].kind->animate != NULL) {
            entity->slots[i].kind->animate(&entity->slots[i], pose);
            apply_turns(entity);
        }
    }
    ob_pose_update(pose, model);
    return pose;
}

const ob_pose *ob_entity_pose(const ob_entity *entity)
{
    ob_posture *self = entity->posture;

    if (self != NULL && self->world->tick >= self->good_until) {
        run_motions(entity, entity->definition->motion_count);
        self->good_until = self->world->tick + 1;
    }
    return self != NULL ? &self->pose : NULL;
}

const ob_pose *ob_pose_before(const ob_slot *slot)
{
    ob_posture_forget(slot->entity);
    return run_motions(slot->entity, (uint32_t)(slot - slot->entity->slots));
}

ob_matrix ob_entity_place(const ob_entity *entity)
{
    ob_matrix place = ob_matrix_from(&entity->world);
    const ob_matrix *fit = entity->definition->fit;

    return fit != NULL ? ob_matrix_mul(&place, fit) : place;
}

ob_transform ob_entity_joint(const ob_entity *entity, uint32_t joint)
{
    ob_matrix place = ob_entity_place(entity);
    ob_matrix world = ob_matrix_mul(&place, &ob_entity_pose(entity)->joints[joint]);

    return ob_matrix_decompose(&world);
}

ob_transform ob_entity_space(const ob_entity *entity)
{
    const ob_entity *parent = entity->parent;

    if (parent == NULL || entity->definition->parent_joint_name == NULL) {
        return parent != NULL ? parent->world : OB_TRANSFORM_IDENTITY;
    }

    // A joint's own scale is mostly its file's unit, which would shrink a prop a hundredfold.
    ob_transform space = ob_entity_joint(parent, entity->definition->parent_joint);
    float size = ob_vec3_largest(parent->world.scale);

    space.scale = (ob_vec3){copysignf(size, space.scale.x), size, size};
    return space;
}
