// The rigid bodies and joints that a model's author made.
#include "motion/doll/makers.h"

// A body that loses all of its speed in a second would never move. It loses nearly all.
#define MOST_LOST 0.999999

static bool joins_two(const ob_model_hinge *hinge)
{
    return hinge->bodies[0] != OB_NONE && hinge->bodies[1] != OB_NONE &&
           hinge->bodies[0] != hinge->bodies[1];
}

// The rate at which the solver's damping, in its usual substeps, loses that share in a second.
static float rate_of(float lost)
{
    return (float)(240 * (ob_pow(1 - fmin(lost, MOST_LOST), -1.0 / 240) - 1));
}

static uint32_t add_body(ob_sketch *sketch, const ob_model_body *body, bool falls)
{
    bool turns = falls && body->joint != OB_NONE && sketch->ties[body->joint].part == OB_NONE;
    ob_piece *piece = turns ? ob_sketch_bone(sketch, body->joint, body->rotation)
                            : ob_sketch_piece(sketch, body->joint, body->rotation);

    ob_piece_shape_like(piece, &body->collider);
    piece->center = body->position;
    piece->member.friction = ob_min(body->friction, 2);
    piece->part.mass = falls ? ob_clamp(body->mass, 1e-4f, 1e6f) : 0;
    piece->part.damping = rate_of(body->linear_damping);
    piece->part.spin_damping = rate_of(body->angular_damping);
    if (turns) {
        sketch->ties[body->joint].moves = body->mode == OB_BODY_LEADS;
    }
    return ob_piece_index(sketch, piece);
}

// A range that ends before it starts is no limit at all.
static ob_freedom freedom_of(ob_vec3 lows, ob_vec3 highs, ob_vec3 stiffnesses, int axis)
{
    float low = ob_vec3_at(lows, axis);
    float high = ob_vec3_at(highs, axis);

    return (ob_freedom){
        .low = low > high ? -INFINITY : low,
        .high = low > high ? INFINITY : high,
        .stiffness = ob_max(ob_vec3_at(stiffnesses, axis), 0),
    };
}

static void add_hinge(ob_sketch *sketch, const ob_model_hinge *hinge, uint32_t first,
                      uint32_t second)
{
    ob_mount mount = {hinge->position, hinge->rotation};
    ob_pivot pivot = {{first, second}, {mount, mount}, .angles = OB_ANGLES_EULER};

    for (int i = 0; i < 3; i++) {
        pivot.shifts[i] =
            freedom_of(hinge->shift_low, hinge->shift_high, hinge->shift_stiffness, i);
        pivot.turns[i] = freedom_of(hinge->turn_low, hinge->turn_high, hinge->turn_stiffness, i);
    }
    if (sketch->pieces[first].part.mass > 0 || sketch->pieces[second].part.mass > 0) {
        sketch->pivots[sketch->pivot_count++] = pivot;
        sketch->own_pivot_count = sketch->pivot_count;
    }
}

// A joint that is pinned where it is could only be stretched by the solver's small errors.
static void keep_bone_lengths(ob_sketch *sketch)
{
    for (const ob_pivot *pivot = sketch->pivots; pivot < sketch->pivots + sketch->pivot_count;
         pivot++) {
        uint32_t joint = sketch->pieces[pivot->members[1]].part.joint;

        if (joint != OB_NONE && ob_pivot_is_pinned(pivot) &&
            ob_distance(sketch->rests[joint].position, pivot->mounts[1].anchor) <
                0.005f * sketch->span) {
            sketch->ties[joint].moves = false;
        }
    }
}

// A slip in an editor can leave a body metres from the model, on a lever that nothing could hold.
static void fetch_strays(ob_sketch *sketch)
{
    ob_bounds near =
        ob_bounds_grown((ob_bounds){sketch->model->lower, sketch->model->upper}, sketch->span);

    for (uint32_t i = 0; i < sketch->pivot_count; i++) {
        const ob_pivot *pivot = &sketch->pivots[i];
        ob_piece *piece = &sketch->pieces[pivot->members[1]];

        if (ob_pivot_is_pinned(pivot) && !ob_bounds_hold(near, piece->center)) {
            piece->center = pivot->mounts[1].anchor;
        }
    }
}

static bool groups_meet(const ob_model_body *a, const ob_model_body *b)
{
    return (a->collides_with >> b->group & 1) && (b->collides_with >> a->group & 1);
}

static bool are_pinned(const ob_sketch *sketch, uint32_t a, uint32_t b)
{
    for (const ob_pivot *pivot = sketch->pivots; pivot < sketch->pivots + sketch->pivot_count;
         pivot++) {
        const uint32_t *ends = pivot->members;

        if (((ends[0] == a && ends[1] == b) || (ends[0] == b && ends[1] == a)) &&
            ob_pivot_is_pinned(pivot)) {
            return true;
        }
    }
    return false;
}

// Neighbours in a chain overlap at their joint, and could not bend if they met.
static bool may_meet(const ob_sketch *sketch, uint32_t a, uint32_t b)
{
    const ob_piece *first = &sketch->pieces[a];
    const ob_piece *second = &sketch->pieces[b];
    float reach = ob_length(first->member.half_size) + first->member.rounding +
                  ob_length(second->member.half_size) + second->member.rounding;

    if (first->part.mass == 0 || second->part.mass == 0) {
        return first->part.mass > 0 || second->part.mass > 0;
    }
    return ob_distance(first->center, second->center) > reach || !are_pinned(sketch, a, b);
}

// `pieces` has the piece of each body, or OB_NONE.
static void connect(ob_sketch *sketch, const uint32_t *pieces)
{
    const ob_physique *own = &sketch->model->physique;

    for (uint32_t i = 0; i < own->hinge_count; i++) {
        const ob_model_hinge *hinge = &own->hinges[i];

        if (joins_two(hinge) && pieces[hinge->bodies[0]] != OB_NONE &&
            pieces[hinge->bodies[1]] != OB_NONE) {
            add_hinge(sketch, hinge, pieces[hinge->bodies[0]], pieces[hinge->bodies[1]]);
        }
    }
    fetch_strays(sketch);
    for (uint32_t a = 0; a < own->body_count; a++) {
        for (uint32_t b = 0; pieces[a] != OB_NONE && b < a; b++) {
            if (pieces[b] != OB_NONE && groups_meet(&own->bodies[a], &own->bodies[b]) &&
                may_meet(sketch, pieces[a], pieces[b])) {
                ob_sketch_meet(sketch, pieces[a], pieces[b]);
            }
        }
    }
    keep_bone_lengths(sketch);
    sketch->source = "bodies";
}

void ob_sketch_own_strands(ob_sketch *sketch, const bool *wanted)
{
    const ob_physique *own = &sketch->model->physique;
    uint32_t pieces[OB_PART_LIMIT];
    bool any = false;

    for (uint32_t i = 0; i < own->body_count; i++) {
        const ob_model_body *body = &own->bodies[i];

        any |= ob_body_is_simulated(body) && body->joint != OB_NONE && wanted[body->joint];
    }
    for (uint32_t i = 0; any && i < own->body_count; i++) {
        const ob_model_body *body = &own->bodies[i];
        bool is_wanted = body->joint == OB_NONE || wanted[body->joint];

        pieces[i] = add_body(sketch, body, ob_body_is_simulated(body) && is_wanted);
    }
    if (any) {
        connect(sketch, pieces);
    }
}

// The body on the joint that comes first in the skeleton, among those that are joined to any.
static uint32_t root_body(const ob_physique *own)
{
    uint32_t root = OB_NONE;

    for (uint32_t i = 0; i < 2 * own->hinge_count; i++) {
        uint32_t body = own->hinges[i / 2].bodies[i % 2];

        if (joins_two(&own->hinges[i / 2]) && own->bodies[body].joint != OB_NONE &&
            (root == OB_NONE || own->bodies[body].joint < own->bodies[root].joint)) {
            root = body;
        }
    }
    return root;
}

static void mark_joined(const ob_physique *own, uint32_t root, bool *joined)
{
    memset(joined, 0, own->body_count * sizeof *joined);
    joined[root] = true;

    for (bool growing = true; growing;) {
        growing = false;
        for (uint32_t i = 0; i < own->hinge_count; i++) {
            const uint32_t *ends = own->hinges[i].bodies;

            if (joins_two(&own->hinges[i]) && joined[ends[0]] != joined[ends[1]]) {
                joined[ends[0]] = true;
                joined[ends[1]] = true;
                growing = true;
            }
        }
    }
}

static bool is_covered(const ob_physique *own, const bool *joined, uint32_t joint)
{
    for (uint32_t i = 0; i < own->body_count; i++) {
        if (joined[i] && own->bodies[i].joint == joint) {
            return true;
        }
    }
    return false;
}

bool ob_sketch_has_own_doll(const ob_sketch *sketch, const ob_roles *roles)
{
    const ob_physique *own = &sketch->model->physique;
    uint32_t root = root_body(own);
    bool joined[OB_PART_LIMIT];
    bool whole = root != OB_NONE;

    if (whole) {
        mark_joined(own, root, joined);
    }
    for (ob_limb limb = 0; whole && roles != NULL && limb < OB_LIMB_COUNT; limb++) {
        whole = is_covered(own, joined, roles->limbs[limb].joints[OB_LIMB_MIDDLE]);
    }
    for (uint32_t i = 0; whole && roles == NULL && i < own->body_count; i++) {
        uint32_t joint = own->bodies[i].joint;

        whole = joint == OB_NONE || is_covered(own, joined, joint);
    }
    return whole;
}

void ob_sketch_own_doll(ob_sketch *sketch)
{
    const ob_physique *own = &sketch->model->physique;
    uint32_t root = root_body(own);
    uint32_t pieces[OB_PART_LIMIT];
    bool joined[OB_PART_LIMIT];

    mark_joined(own, root, joined);
    for (uint32_t k = 0; k < own->body_count; k++) {
        uint32_t i = (root + k) % own->body_count;
        ob_model_body body = own->bodies[i];

        // One that only ever followed its joint was not given a mass in earnest.
        body.mass = body.mass > 0 ? body.mass : 1;
        body.mode = OB_BODY_LEADS;
        pieces[i] = joined[i] ? add_body(sketch, &body, true) : OB_NONE;
    }
    connect(sketch, pieces);
}
