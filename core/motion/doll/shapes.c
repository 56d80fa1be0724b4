// Gives pieces their shapes: from the part of the mesh that each carries, or from a collider.
#include "motion/doll/sketch.h"

// Of a box's thinnest side. The contacts need some rounding to tell which way is out.
#define BOX_ROUNDNESS 0.25f

static void include(const ob_sketch *sketch, ob_piece *piece, ob_vec3 point)
{
    ob_vec3 offset = ob_sub(point, sketch->rests[piece->part.joint].position);

    piece->extent =
        ob_bounds_with(piece->extent, ob_rotate(ob_quat_inverse(piece->rotation), offset));
}

bool ob_sketch_measure(ob_sketch *sketch, uint32_t first, bool loose)
{
    uint32_t *owners = OB_ARENA_NEW(sketch->scratch, uint32_t, sketch->joint_count);

    if (owners == NULL) {
        return ob_fail_memory(sketch->compiler->error);
    }
    for (uint32_t i = 0; i < sketch->joint_count; i++) {
        uint32_t parent = sketch->joints[i].parent;
        uint32_t own = sketch->ties[i].part;

        owners[i] = own != OB_NONE || parent == OB_NONE ? own : owners[parent];
    }
    for (uint32_t i = 0; i < sketch->points.count; i++) {
        uint32_t joint = sketch->holders[i];

        if (joint != OB_NONE && sketch->loose[joint] == loose && owners[joint] != OB_NONE &&
            owners[joint] >= first) {
            include(sketch, &sketch->pieces[owners[joint]], ob_points_get(&sketch->points, i));
        }
    }
    return true;
}

void ob_piece_thicken(ob_piece *piece, float half)
{
    ob_vec3 middle = ob_bounds_center(piece->extent);
    ob_bounds least = ob_bounds_grown((ob_bounds){middle, middle}, half);

    piece->extent = ob_bounds_with(ob_bounds_with(piece->extent, least.lower), least.upper);
}

// Moves it from its joint to the middle of its extent, and gives half of that.
static ob_vec3 center_in_extent(ob_piece *piece)
{
    ob_vec3 middle = ob_rotate(piece->rotation, ob_bounds_center(piece->extent));

    piece->center = ob_add(piece->center, middle);
    return ob_scale(ob_bounds_size(piece->extent), 0.5f);
}

static void make_box(ob_member *member, ob_vec3 half, float roundness)
{
    float rounding = roundness * ob_min(half.x, ob_min(half.y, half.z));

    member->rounding = rounding;
    member->half_size = ob_sub(half, (ob_vec3){rounding, rounding, rounding});
}

void ob_piece_fill(ob_piece *piece, float roundness)
{
    make_box(&piece->member, center_in_extent(piece), roundness);
}

void ob_piece_fill_round(ob_piece *piece)
{
    ob_vec3 half = center_in_extent(piece);

    piece->member.rounding = ob_min((half.y + half.z) / 2, half.x);
    piece->member.half_size = (ob_vec3){half.x - piece->member.rounding, 0, 0};
}

void ob_piece_shape_like(ob_piece *piece, const ob_collider *collider)
{
    if (collider->shape == OB_SHAPE_BOX) {
        make_box(&piece->member, ob_scale(collider->size, 0.5f), BOX_ROUNDNESS);
        return;
    }

    ob_solid solid = ob_solid_from(collider, &OB_TRANSFORM_IDENTITY);
    piece->member.half_size = solid.half_size;
    piece->member.rounding = solid.rounding;
}
