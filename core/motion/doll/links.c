// What all strands are made of, whether they come from spring bones or from joints alone.
#include "motion/doll/makers.h"

uint32_t ob_sketch_carrier(ob_sketch *sketch, uint32_t joint)
{
    for (uint32_t i = 0; i < sketch->piece_count; i++) {
        if (sketch->pieces[i].part.carrier == i && sketch->pieces[i].part.joint == joint) {
            return i;
        }
    }

    ob_quat rotation = joint != OB_NONE ? sketch->rests[joint].rotation : OB_QUAT_IDENTITY;
    ob_piece *piece = ob_sketch_piece(sketch, joint, rotation);

    piece->part.carrier = ob_piece_index(sketch, piece);
    return piece->part.carrier;
}

ob_pivot *ob_sketch_link(ob_sketch *sketch, uint32_t joint, ob_vec3 tail, float swing)
{
    uint32_t parent = ob_sketch_piece_over(sketch, joint);
    ob_vec3 along = ob_sub(tail, sketch->rests[joint].position);

    parent = parent != OB_NONE ? parent : ob_sketch_carrier(sketch, sketch->joints[joint].parent);

    ob_piece *piece = ob_sketch_bone(sketch, joint, ob_frame_along(along, sketch->down));
    ob_pivot *pivot = ob_sketch_hang(sketch, piece, parent);

    pivot->turns[1] = (ob_freedom){.low = -swing, .high = swing};
    pivot->turns[2] = pivot->turns[1];
    return pivot;
}

void ob_pivot_spring(ob_pivot *pivot, ob_load load, float stiffness, float ratio)
{
    for (int i = 0; i < 3; i++) {
        pivot->turns[i].stiffness = stiffness * load.moment;
        pivot->turns[i].damping = 2 * ratio * sqrtf(stiffness * load.moment * load.inertia);
    }
}

bool ob_sketch_has_length(const ob_sketch *sketch, uint32_t joint, ob_vec3 tail)
{
    return ob_distance(tail, sketch->rests[joint].position) > 1e-3f * sketch->span;
}
