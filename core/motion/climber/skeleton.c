// Each joint is told where to be in the figure's space, and its local pose is worked back from
// that. So neither a rig's bone axes matter, nor what hangs from what.
#include "motion/climber/skeleton.h"

#include "motion/climber/limbs.h"

typedef struct shape {
    ob_bones bones;
    float twists[OB_LIMB_COUNT];
} shape;

static ob_limb limb_of_bone(uint32_t bone)
{
    return (bone - OB_TRUNK_LIMIT) / OB_LIMB_BONES;
}

static ob_matrix wanted_for(const ob_figure *figure, const shape *posed,
                            const ob_figure_joint *joint)
{
    ob_bone bone = posed->bones.at[joint->bone];

    if (joint->twist > 0) {
        ob_limb arm = limb_of_bone(joint->bone);
        ob_vec3 along = ob_rotate(figure->limbs[arm].frames[OB_LIMB_MIDDLE], OB_AXIS_X);

        bone.turn = ob_quat_mul(bone.turn, ob_quat_about(along, joint->twist * posed->twists[arm]));
    }

    ob_vec3 shift = ob_sub(bone.place, ob_rotate(bone.turn, figure->places[joint->bone]));
    ob_matrix move = ob_matrix_from(&(ob_transform){shift, bone.turn, {1, 1, 1}});
    return ob_matrix_mul(&move, &joint->rest);
}

static void place_joint(ob_transform *local, const ob_matrix *parent, const ob_matrix *wanted)
{
    ob_matrix inward;

    if (ob_matrix_invert(parent, &inward)) {
        ob_matrix relative = ob_matrix_mul(&inward, wanted);

        *local = ob_matrix_decompose(&relative);
    }
}

static ob_quat curled(const ob_climber *self, const ob_rig *rig, uint32_t index)
{
    const ob_figure_joint *joint = &self->figure->joints[index];
    uint32_t left_wrist = self->figure->limbs[OB_LEFT_ARM].joints[OB_LIMB_END];
    ob_limb arm = ob_joint_is_under(rig->joints, index, left_wrist) ? OB_LEFT_ARM : OB_RIGHT_ARM;
    float angle = ob_lerp(joint->curls[0], joint->curls[1], self->state->effectors[arm].closed);

    return ob_quat_mul(ob_quat_about(joint->curl_axis, angle), rig->joints[index].rest.rotation);
}

void ob_skeleton_pose(const ob_climber *self, const ob_rig *rig, const ob_pose *pose)
{
    const ob_figure *figure = self->figure;
    shape posed;

    ob_trunk_shape(self, &posed.bones);
    for (ob_limb limb = 0; limb < OB_LIMB_COUNT; limb++) {
        posed.twists[limb] = ob_limb_shape(self, &posed.bones, limb);
    }

    for (uint32_t i = 0; i < rig->joint_count; i++) {
        const ob_figure_joint *joint = &figure->joints[i];
        uint32_t above = rig->joints[i].parent;
        const ob_matrix *parent = above != OB_NONE ? &pose->joints[above] : &figure->from_model;
        ob_transform *local = &pose->locals[i];

        if (joint->bone != OB_NONE) {
            ob_matrix wanted = wanted_for(figure, &posed, joint);

            place_joint(local, parent, &wanted);
        } else if (self->settings->fingers && !ob_vec3_equal(joint->curl_axis, OB_ZERO)) {
            local->rotation = curled(self, rig, i);
        } else if (joint->keyed && self->settings->key_poses) {
            local->rotation = ob_quat_mix(joint->keys[OB_STRETCHED], joint->keys[OB_CROUCHED],
                                          self->state->carriage.crouch);
        }

        ob_matrix matrix = ob_matrix_from(local);
        pose->joints[i] = ob_matrix_mul(parent, &matrix);
    }
}
