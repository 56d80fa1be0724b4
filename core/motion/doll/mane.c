#include "motion/doll/mane.h"

#include "motion/doll/makers.h"

// The ragdoll's pieces, but following their joints, for the strands to meet.
static bool add_body(ob_sketch *sketch)
{
    const ob_roles *roles;

    if (!ob_sketch_find_roles(sketch, NULL, &roles) ||
        !(roles != NULL ? ob_sketch_human(sketch, roles) : ob_sketch_creature(sketch))) {
        return false;
    }
    for (ob_piece *piece = sketch->pieces; piece < sketch->pieces + sketch->piece_count; piece++) {
        piece->part.mass = 0;
        piece->member.friction = 1;
        if (sketch->loose[piece->part.joint]) {
            piece->member.rounding = 0;
        }
    }
    for (uint32_t i = 0; i < sketch->joint_count; i++) {
        sketch->ties[i] = (ob_tie){.part = OB_NONE};
    }
    sketch->pivot_count = 0;
    return true;
}

// The nearest joint above it that physics does not move.
static uint32_t foot_of(const ob_sketch *sketch, uint32_t joint)
{
    uint32_t foot = joint;

    for (; joint != OB_NONE; joint = sketch->joints[joint].parent) {
        foot = sketch->ties[joint].part != OB_NONE ? sketch->joints[joint].parent : foot;
    }
    return foot;
}

static void add_carriers(ob_sketch *sketch)
{
    for (uint32_t i = 0; i < sketch->piece_count; i++) {
        ob_doll_part *part = &sketch->pieces[i].part;

        if (part->mass > 0) {
            part->carrier = ob_sketch_carrier(sketch, foot_of(sketch, part->joint));
        }
    }
}

// Marks the chains under the roots as wanted, and as derived if the file swings nothing in them.
static void choose(ob_sketch *sketch, ob_joint_list roots, bool *wanted, bool *derived)
{
    bool *has_own = sketch->marks;

    ob_sketch_mark_own(sketch, has_own);
    for (uint32_t i = sketch->joint_count; i-- > 0;) {
        if (has_own[i] && sketch->joints[i].parent != OB_NONE) {
            has_own[sketch->joints[i].parent] = true;
        }
    }
    for (uint32_t i = 0; i < roots.count; i++) {
        wanted[roots.items[i]] = true;
        derived[roots.items[i]] = !has_own[roots.items[i]];
    }
    ob_sketch_spread(sketch, wanted);
    ob_sketch_spread(sketch, derived);
}

static bool add_strands(ob_sketch *sketch, ob_joint_list roots)
{
    bool *wanted = OB_ARENA_NEW(sketch->scratch, bool, sketch->joint_count);
    bool *derived = OB_ARENA_NEW(sketch->scratch, bool, sketch->joint_count);
    bool has_own = ob_sketch_find_loose(sketch);
    bool any_derived = false;

    if (wanted == NULL || derived == NULL) {
        return ob_fail_memory(sketch->compiler->error);
    }
    choose(sketch, roots, wanted, derived);
    for (uint32_t i = 0; i < sketch->joint_count; i++) {
        wanted[i] |= roots.count == 0;
        derived[i] |= roots.count == 0 && !has_own && sketch->loose[i];
        sketch->loose[i] |= derived[i];
        any_derived |= derived[i];
    }
    if (any_derived && !add_body(sketch)) {
        return false;
    }

    uint32_t body_count = sketch->piece_count;
    ob_sketch_own_strands(sketch, wanted);
    ob_sketch_spring_bones(sketch, wanted);
    return !any_derived || ob_sketch_strands(sketch, derived, body_count);
}

static void adjust_freedom(ob_freedom *freedom, const ob_mane_options *options)
{
    freedom->stiffness *= options->stiffness;
    freedom->damping *= options->damping;
}

static void adjust(ob_sketch *sketch, const ob_mane_options *options)
{
    for (uint32_t i = 0; i < sketch->piece_count; i++) {
        sketch->pieces[i].part.damping *= options->damping;
        sketch->pieces[i].part.spin_damping *= options->damping;
    }
    for (uint32_t i = 0; i < 3 * sketch->pivot_count; i++) {
        adjust_freedom(&sketch->pivots[i / 3].shifts[i % 3], options);
        adjust_freedom(&sketch->pivots[i / 3].turns[i % 3], options);
    }
}

const ob_layout *ob_mane_compile(ob_compiler *compiler, const ob_mane_options *options)
{
    const ob_layout *layout = NULL;
    ob_sketch sketch;

    if (ob_sketch_begin(&sketch, compiler, "springs") && add_strands(&sketch, options->roots)) {
        add_carriers(&sketch);
        adjust(&sketch, options);
        layout = ob_sketch_finish(&sketch);
    }
    ob_sketch_free(&sketch);
    return layout;
}
