// Nothing in a skeleton says how far a creature's joints go, but its clips show some of it.
#include "motion/doll/makers.h"

#include "physics/angles.h"

// Beyond this, in radians, a swing is too near to folding right back.
#define WIDEST 2.4f

enum {
    CLIP_LIMIT = 32,
    SAMPLES = 16 // of each
};

// One of the pivot's frames, in that pose.
static ob_quat frame_in(const ob_sketch *sketch, const ob_pose *pose, const ob_pivot *pivot,
                        int side)
{
    uint32_t joint = sketch->pieces[pivot->members[side]].part.joint;
    ob_quat posed = ob_even_transform(&pose->joints[joint]).rotation;
    ob_quat turn = ob_quat_mul(posed, ob_quat_inverse(sketch->rests[joint].rotation));

    return ob_quat_mul(turn, pivot->mounts[side].frame);
}

static void widen(const ob_sketch *sketch, const ob_pose *pose, ob_pivot *pivot)
{
    ob_quat turn = ob_quat_mul(ob_quat_inverse(frame_in(sketch, pose, pivot, 0)),
                               frame_in(sketch, pose, pivot, 1));
    ob_bearing bearing = ob_bearing_of(turn, pivot->angles);

    for (int i = 0; i < 3; i++) {
        float angle = ob_clamp(bearing.angles[i], -WIDEST, WIDEST);

        pivot->turns[i].low = ob_min(angle, pivot->turns[i].low);
        pivot->turns[i].high = ob_max(angle, pivot->turns[i].high);
    }
}

bool ob_sketch_widen_to_clips(ob_sketch *sketch)
{
    const ob_model *model = sketch->model;
    ob_pose pose;

    if (!ob_pose_reserve(&pose, sketch->scratch, model)) {
        return ob_fail_memory(sketch->compiler->error);
    }
    for (uint32_t i = 0; i / SAMPLES < model->clip_count && i / SAMPLES < CLIP_LIMIT; i++) {
        const ob_clip *clip = &model->clips[i / SAMPLES];
        float time = ob_lerp(clip->start, clip->end, (float)(i % SAMPLES) / (SAMPLES - 1));

        ob_pose_rest(&pose, model);
        ob_clip_apply(clip, time, 1, pose.locals, pose.weights);
        ob_pose_update(&pose, model);
        for (uint32_t k = 0; k < sketch->pivot_count; k++) {
            widen(sketch, &pose, &sketch->pivots[k]);
        }
    }
    return true;
}
