// A VRM's spring bones, as pieces.
#include "motion/doll/makers.h"

// VRM has no limit, but a bone that is folded right back has no way to tell where it came from.
#define SPRING_BONE_LIMIT 2.2f

static void add_guards(ob_sketch *sketch)
{
    const ob_physique *own = &sketch->model->physique;

    for (uint32_t i = 0; i < own->guard_count; i++) {
        ob_piece *piece = ob_sketch_piece(sketch, own->guards[i].joint, own->guards[i].rotation);

        ob_piece_shape_like(piece, &own->guards[i].collider);
        piece->center = own->guards[i].position;
    }
}

// A ball at the bone's tail, as in VRM, that is thick enough to lie on a floor.
static void add_spring_bone(ob_sketch *sketch, const ob_model_spring *spring, uint32_t first_guard)
{
    uint32_t index =
        ob_sketch_link(sketch, spring->joint, spring->tail, SPRING_BONE_LIMIT)->members[1];
    ob_piece *piece = &sketch->pieces[index];

    piece->center = spring->tail;
    piece->member = (ob_member){.rounding = ob_max(spring->radius, 1e-3f * sketch->span)};
    piece->part.mass = 1;
    piece->part.damping = spring->damping;
    piece->part.pull = ob_scale(spring->gravity, 1 / OB_GRAVITY);
    for (uint32_t i = 0; i < spring->guard_count; i++) {
        ob_sketch_meet(sketch, index, first_guard + spring->guards[i]);
    }
}

void ob_sketch_spring_bones(ob_sketch *sketch, const bool *wanted)
{
    const ob_physique *own = &sketch->model->physique;
    uint32_t first_guard = sketch->piece_count;
    ob_pivot *pivot = &sketch->pivots[sketch->pivot_count];

    add_guards(sketch);
    for (uint32_t i = 0; i < own->spring_count; i++) {
        const ob_model_spring *spring = &own->springs[i];

        if (wanted[spring->joint] && ob_sketch_has_length(sketch, spring->joint, spring->tail)) {
            add_spring_bone(sketch, spring, first_guard);
            sketch->source = "spring_bones";
        }
    }

    // Only now is it known what hangs on each.
    for (uint32_t i = 0; i < own->spring_count; i++) {
        const ob_model_spring *spring = &own->springs[i];

        if (sketch->ties[spring->joint].part != OB_NONE) {
            ob_pivot_spring(pivot, ob_sketch_load(sketch, pivot), spring->stiffness, 0);
            pivot++;
        }
    }
}
