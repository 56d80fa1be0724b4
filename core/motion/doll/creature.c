// The ragdoll of any skeleton. A joint that reaches far enough gets a piece, and the smaller ones
// beyond it go along with that.
#include "motion/doll/makers.h"

// As a share of the model's span.
#define LEAST_REACH 0.045f

// As a share of the heaviest piece. A light one could not hold a heavy one on.
#define LEAST_MASS 0.08f

#define SWING_LIMIT 0.7f
#define TWIST_LIMIT 0.25f

// The part of the mesh that a joint carries.
typedef struct share {
    ob_vec3 sum; // of its points, from the joint
    float count;
    float reach;
    bool leads; // it gets a piece
} share;

static void add_point(const ob_sketch *sketch, share *shares, uint32_t joint, ob_vec3 point)
{
    ob_vec3 offset = ob_sub(point, sketch->rests[joint].position);

    shares[joint].sum = ob_add(shares[joint].sum, offset);
    shares[joint].count++;
    shares[joint].reach = ob_max(shares[joint].reach, ob_length(offset));
}

// A skeleton with no mesh is as large as its bones.
static void gather(const ob_sketch *sketch, share *shares)
{
    bool bare = true;

    memset(shares, 0, sketch->joint_count * sizeof *shares);
    for (uint32_t i = 0; i < sketch->points.count; i++) {
        if (sketch->holders[i] != OB_NONE && !sketch->loose[sketch->holders[i]]) {
            add_point(sketch, shares, sketch->holders[i], ob_points_get(&sketch->points, i));
            bare = false;
        }
    }
    for (uint32_t i = 0; bare && i < sketch->joint_count; i++) {
        if (sketch->joints[i].parent != OB_NONE && !sketch->loose[i]) {
            add_point(sketch, shares, sketch->joints[i].parent, sketch->rests[i].position);
        }
    }
}

static void merge_into_parent(const ob_sketch *sketch, share *shares, uint32_t joint)
{
    uint32_t parent = sketch->joints[joint].parent;
    ob_vec3 bone = ob_sub(sketch->rests[joint].position, sketch->rests[parent].position);
    const share *small = &shares[joint];
    share *large = &shares[parent];

    large->sum = ob_add(large->sum, ob_add_scaled(small->sum, bone, small->count));
    large->count += small->count;
    large->reach = ob_max(large->reach, ob_length(bone) + small->reach);
}

// Gives the number of pieces.
static uint32_t choose(const ob_sketch *sketch, share *shares, float least_reach)
{
    uint32_t count = 0;

    gather(sketch, shares);
    for (uint32_t i = sketch->joint_count; i-- > 0;) {
        if (shares[i].reach >= least_reach) {
            shares[i].leads = true;
            count++;
        } else if (shares[i].count > 0 && sketch->joints[i].parent != OB_NONE) {
            merge_into_parent(sketch, shares, i);
        }
    }
    return count;
}

static void add_piece(ob_sketch *sketch, uint32_t joint, ob_vec3 along)
{
    uint32_t parent = ob_sketch_piece_over(sketch, joint);
    ob_piece *piece = ob_sketch_bone(sketch, joint, ob_frame_along(along, sketch->down));

    if (sketch->piece_count > 1) {
        ob_pivot *pivot = ob_sketch_hang(sketch, piece, parent != OB_NONE ? parent : 0);

        pivot->turns[0] = (ob_freedom){.low = -TWIST_LIMIT, .high = TWIST_LIMIT};
        pivot->turns[1] = (ob_freedom){.low = -SWING_LIMIT, .high = SWING_LIMIT};
        pivot->turns[2] = pivot->turns[1];
    }
}

// A lone child shows a bone's direction better than a few lopsided points do.
static ob_vec3 direction_of(const ob_sketch *sketch, const share *shares, uint32_t joint)
{
    ob_vec3 bone = OB_ZERO;
    uint32_t children = 0;

    for (uint32_t i = joint + 1; i < sketch->joint_count; i++) {
        if (sketch->joints[i].parent == joint) {
            bone = ob_sub(sketch->rests[i].position, sketch->rests[joint].position);
            children++;
        }
    }
    return children == 1 && ob_length(bone) > 0.2f * shares[joint].reach ? bone : shares[joint].sum;
}

static void flesh_out(ob_sketch *sketch, const share *shares)
{
    float heaviest = 0;

    for (ob_piece *piece = sketch->pieces; piece < sketch->pieces + sketch->piece_count; piece++) {
        float reach = ob_max(shares[piece->part.joint].reach, LEAST_REACH * sketch->span);

        if (!(ob_bounds_size(piece->extent).x >= 0)) {
            piece->extent = (ob_bounds){OB_ZERO, {reach, 0, 0}};
        }
        ob_piece_thicken(piece, 0.2f * reach);

        ob_vec3 size = ob_scale(ob_bounds_size(piece->extent), 1 / sketch->span);
        piece->part.mass = size.x * size.y * size.z;
        heaviest = ob_max(heaviest, piece->part.mass);
        ob_piece_fill(piece, 0.8f);
    }
    for (ob_piece *piece = sketch->pieces; piece < sketch->pieces + sketch->piece_count; piece++) {
        piece->part.mass = ob_max(piece->part.mass / heaviest, LEAST_MASS);
    }
}

bool ob_sketch_creature(ob_sketch *sketch)
{
    share *shares = OB_ARENA_NEW(sketch->scratch, share, sketch->joint_count);
    float least_reach = LEAST_REACH * sketch->span;

    if (shares == NULL) {
        return ob_fail_memory(sketch->compiler->error);
    }
    while (choose(sketch, shares, least_reach) > OB_FIGURE_LIMIT) {
        least_reach *= 1.25f;
    }
    for (uint32_t i = 0; i < sketch->joint_count; i++) {
        if (shares[i].leads) {
            add_piece(sketch, i, direction_of(sketch, shares, i));
        }
    }
    if (sketch->piece_count == 0) {
        add_piece(sketch, 0, shares[0].sum);
    }

    if (!ob_sketch_measure(sketch, 0, false)) {
        return false;
    }
    flesh_out(sketch, shares);
    return true;
}
