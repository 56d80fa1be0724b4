// Hair, tails and cloth, from a model's joints and its mesh alone.
#include "motion/doll/makers.h"

// How hard a strand returns to its pose, as the acceleration that would bend it by a radian. What
// hangs can be limp, but what sticks out or up has to hold itself there.
#define HANGING_STIFFNESS 0.8f
#define LIFTED_STIFFNESS (3 * OB_GRAVITY)

#define DAMPING_RATIO 0.25f
#define AIR_DAMPING 3.5f
#define FRICTION 0.25f
#define SWING_LIMIT 1.3f
#define TWIST_LIMIT 0.35f

typedef struct mean {
    ob_vec3 sum;
    float count;
} mean;

// A bone ends among its children. One that has none is twice as long as to the middle of its mesh.
static void find_tails(const ob_sketch *sketch, mean *tails, mean *meshes)
{
    for (uint32_t i = 0; i < sketch->points.count; i++) {
        uint32_t joint = sketch->holders[i];

        if (joint != OB_NONE) {
            meshes[joint].sum = ob_add(meshes[joint].sum, ob_points_get(&sketch->points, i));
            meshes[joint].count++;
        }
    }
    for (uint32_t i = sketch->joint_count; i-- > 0;) {
        ob_vec3 head = sketch->rests[i].position;
        uint32_t parent = sketch->joints[i].parent;

        if (tails[i].count == 0) {
            ob_vec3 middle =
                meshes[i].count > 0 ? ob_scale(meshes[i].sum, 1 / meshes[i].count) : head;

            tails[i] = (mean){ob_mix(head, middle, 2), 1};
        }
        tails[i].sum = ob_scale(tails[i].sum, 1 / tails[i].count);
        if (parent != OB_NONE) {
            tails[parent] = (mean){ob_add(tails[parent].sum, head), tails[parent].count + 1};
        }
    }
}

// As thick as its mesh is thin, since a ribbon should lie flat on what it meets.
static void flesh_out(ob_piece *piece, float length)
{
    ob_vec3 size = ob_bounds_size(piece->extent);
    float radius = ob_clamp(ob_min(size.y, size.z) / 2, 0.1f * length, 0.5f * length);

    piece->extent = (ob_bounds){{0, -radius, -radius}, {length + radius, radius, radius}};
    ob_piece_fill_round(piece);
    piece->member.friction = FRICTION;
    piece->part.mass = 1;
    piece->part.damping = AIR_DAMPING;
    piece->part.spin_damping = AIR_DAMPING;
}

// The springs are wound up so that, at rest, they hold the strand just as it was modelled.
static void tune(const ob_sketch *sketch, ob_pivot *pivot)
{
    ob_load load = ob_sketch_load(sketch, pivot);
    float lift = 1 - ob_dot(load.lever, sketch->down) / load.moment;
    float stiffness = HANGING_STIFFNESS + LIFTED_STIFFNESS * ob_max(lift, 0);
    ob_vec3 torque = ob_rotate(ob_quat_inverse(pivot->mounts[0].frame),
                               ob_cross(load.lever, ob_scale(sketch->down, OB_GRAVITY)));

    ob_pivot_spring(pivot, load, stiffness, DAMPING_RATIO);
    pivot->turns[0].low = -TWIST_LIMIT;
    pivot->turns[0].high = TWIST_LIMIT;
    for (int i = 0; i < 3; i++) {
        pivot->turns[i].rest = -ob_vec3_at(torque, i) / pivot->turns[i].stiffness;
    }
}

bool ob_sketch_strands(ob_sketch *sketch, const bool *derived, uint32_t body_count)
{
    mean *tails = OB_ARENA_NEW(sketch->scratch, mean, 2 * sketch->joint_count);
    uint32_t first_piece = sketch->piece_count;
    uint32_t first_pivot = sketch->pivot_count;

    if (tails == NULL) {
        return ob_fail_memory(sketch->compiler->error);
    }
    find_tails(sketch, tails, tails + sketch->joint_count);
    for (uint32_t i = 0; i < sketch->joint_count; i++) {
        if (derived[i] && ob_sketch_has_length(sketch, i, tails[i].sum)) {
            ob_sketch_link(sketch, i, tails[i].sum, SWING_LIMIT);
        }
    }
    if (!ob_sketch_measure(sketch, first_piece, true)) {
        return false;
    }

    for (uint32_t i = first_pivot; i < sketch->pivot_count; i++) {
        ob_piece *piece = &sketch->pieces[sketch->pivots[i].members[1]];

        flesh_out(piece, ob_distance(piece->center, tails[piece->part.joint].sum));
        for (uint32_t k = 0; k < body_count; k++) {
            ob_sketch_meet(sketch, sketch->pivots[i].members[1], k);
        }
    }
    for (uint32_t i = first_pivot; i < sketch->pivot_count; i++) {
        tune(sketch, &sketch->pivots[i]);
    }
    return true;
}
