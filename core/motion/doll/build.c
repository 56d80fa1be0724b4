// Chooses what a model's ragdoll is made of, and gives its joints their tone.
#include "motion/doll/doll.h"
#include "motion/doll/makers.h"

// As shares of the torque that would hold all beyond the joint out level.
#define TONE_STIFFNESS 0.2f
#define TONE_FRICTION 0.06f

// Of the swing of all beyond the joint, as a pendulum. 1 is critical.
#define DAMPING_RATIO 0.2f

#define AIR_DAMPING 0.1f
#define ROLLING_DAMPING 0.8f

static void tone_up(const ob_sketch *sketch, ob_pivot *pivot, float tone)
{
    ob_load load = ob_sketch_load(sketch, pivot);
    float torque = OB_GRAVITY * load.moment;

    for (int i = 0; i < 3; i++) {
        pivot->turns[i].stiffness = tone * TONE_STIFFNESS * torque;
        pivot->turns[i].friction = tone * TONE_FRICTION * torque;
        pivot->turns[i].damping = 2 * DAMPING_RATIO * sqrtf(torque * load.inertia);
    }
}

static void meet_all_but_neighbours(ob_sketch *sketch)
{
    for (uint32_t a = 0; a < sketch->piece_count; a++) {
        for (uint32_t b = 0; b < a; b++) {
            if (sketch->pieces[a].parent != b) {
                ob_sketch_meet(sketch, a, b);
            }
        }
    }
}

// A joint that the skeleton does not hang where the doll does must be put there.
static void free_strays(ob_sketch *sketch)
{
    for (uint32_t i = 1; i < sketch->piece_count; i++) {
        uint32_t joint = sketch->pieces[i].part.joint;
        uint32_t over = ob_sketch_piece_over(sketch, sketch->joints[joint].parent);

        sketch->ties[joint].moves = (over != OB_NONE ? over : 0) != sketch->pieces[i].parent;
    }
}

static bool derive(ob_sketch *sketch, const ob_roles *roles, float tone)
{
    // An animal's tail is part of it, but a person's long hair would only bloat the head.
    if (roles != NULL) {
        ob_sketch_find_loose(sketch);
    }
    if (!(roles != NULL ? ob_sketch_human(sketch, roles)
                        : ob_sketch_creature(sketch) && ob_sketch_widen_to_clips(sketch))) {
        return false;
    }

    for (uint32_t i = 0; i < sketch->piece_count; i++) {
        sketch->pieces[i].part.damping = AIR_DAMPING;
        sketch->pieces[i].part.spin_damping = ROLLING_DAMPING;
    }
    for (uint32_t i = 0; i < sketch->pivot_count; i++) {
        tone_up(sketch, &sketch->pivots[i], tone);
    }
    meet_all_but_neighbours(sketch);
    free_strays(sketch);
    return true;
}

static bool draw(ob_sketch *sketch, ob_doll_options options)
{
    const ob_roles *roles;

    if (!ob_sketch_find_roles(sketch, options.roles, &roles)) {
        return false;
    }
    if (ob_sketch_has_own_doll(sketch, roles)) {
        ob_sketch_own_doll(sketch);
    } else if (!derive(sketch, roles, options.tone)) {
        return false;
    }
    for (uint32_t i = 0; i < sketch->piece_count; i++) {
        sketch->pieces[i].member.friction = options.friction;
    }
    return true;
}

const ob_layout *ob_doll_compile(ob_compiler *compiler, ob_doll_options options)
{
    ob_sketch sketch;
    bool drawn = ob_sketch_begin(&sketch, compiler, "ragdoll") && draw(&sketch, options);
    const ob_layout *layout = drawn ? ob_sketch_finish(&sketch) : NULL;

    ob_sketch_free(&sketch);
    return layout;
}
