// A person's ragdoll: sixteen pieces, with a person's weights and limits.
//
// Limits are counted from a neutral posture and not from the model's own, so a T pose and an A pose
// make the same doll. Each piece's X runs along its bone, and its Y is the way that it bends. So
// its pivot's three turns are the twist, the swing to the side, and the bend.
#include "motion/doll/makers.h"

#define DEGREE ((float)OB_PI / 180)

typedef struct range {
    float low, high;
    float slack; // where it goes when nothing holds it
} range;

// For the left side, in kilograms and degrees. To the side is outward, or up for an arm.
typedef struct anatomy {
    float mass;
    float girth;     // as a share of the figure's height, for a piece that has no mesh
    float roundness; // 0 for a capsule
    range twist, side, bend;
    float crouch; // its bend, halfway through getting up
} anatomy;

// The trunk sags to one side, or a figure that stood quite evenly would end up kneeling.
static const anatomy pelvis = {.mass = 11, .girth = 0.07f, .roundness = 0.8f};
static const anatomy belly = {10, 0.06f, 0.8f, {-18, 18, 0}, {-18, 18, 10}, {-12, 35, 20}, 15};
static const anatomy chest = {15, 0.07f, 0.8f, {-18, 18, 0}, {-15, 15, 0}, {-8, 25, 10}, 12};
static const anatomy head = {5.5f, 0.06f, 0.95f, {-55, 55, 20}, {-28, 28, 10}, {-30, 40, 8}, 0};

static const anatomy limbs[2][OB_LIMB_PARTS] = {
    {
        {2.4f, 0.028f, 0, {-75, 75, 0}, {-70, 110, -35}, {-75, 85, -10}, 0},
        {1.6f, 0.023f, 0, {-40, 40, 0}, {0, 0, 0}, {0, 140, 30}, 45},
        {0.8f, 0.02f, 0.9f, {-15, 15, 0}, {-50, 45, -5}, {-20, 15, 0}, 0},
    },
    {
        {8, 0.043f, 0, {-30, 30, 0}, {-15, 45, 8}, {-15, 110, 55}, 100},
        {3.8f, 0.03f, 0, {0, 0, 0}, {0, 0, 0}, {0, 140, 30}, 120},
        {1.4f, 0.022f, 0.7f, {-18, 18, 0}, {-15, 15, 0}, {-45, 38, -15}, 15},
    },
};

typedef struct figure {
    ob_sketch *sketch;
    const ob_roles *roles;
    ob_vec3 left, up, front;
    float height;

    const anatomy *anatomies[OB_FIGURE_LIMIT];
    float lengths[OB_FIGURE_LIMIT];
} figure;

// One piece to be made.
typedef struct bone {
    const anatomy *anatomy;
    uint32_t joint;
    ob_vec3 along;  // from its joint to its end
    ob_vec3 toward; // where it bends
    bool mirrored;
} bone;

static ob_vec3 between(const figure *self, uint32_t from, uint32_t to)
{
    return ob_sub(self->sketch->rests[to].position, self->sketch->rests[from].position);
}

static ob_freedom freedom_of(range degrees, float sign, float middle)
{
    return (ob_freedom){
        .low = (ob_min(sign * degrees.low, sign * degrees.high) - middle) * DEGREE,
        .high = (ob_max(sign * degrees.low, sign * degrees.high) - middle) * DEGREE,
        .rest = (sign * degrees.slack - middle) * DEGREE,
    };
}

static ob_piece *add_piece(figure *self, const bone *one)
{
    ob_sketch *sketch = self->sketch;

    self->anatomies[sketch->piece_count] = one->anatomy;
    self->lengths[sketch->piece_count] = ob_length(one->along);
    sketch->ties[one->joint].crouch = one->anatomy->crouch * DEGREE;
    return ob_sketch_bone(sketch, one->joint, ob_frame_along(one->along, one->toward));
}

// `neutral` is its direction in the neutral posture, or zero if that is how it rests.
static uint32_t add_bone(figure *self, const bone *one, uint32_t parent, ob_vec3 neutral)
{
    ob_piece *piece = add_piece(self, one);
    ob_pivot *pivot = ob_sketch_hang(self->sketch, piece, parent);
    const anatomy *limits = one->anatomy;
    ob_vec3 along = ob_rotate(piece->rotation, OB_AXIS_X);
    float sign = one->mirrored ? -1 : 1;

    // A knee or an elbow keeps whatever slant to the side it was modelled with.
    if (limits->side.low == limits->side.high) {
        ob_vec3 hinge = ob_rotate(piece->rotation, OB_AXIS_Z);

        neutral = ob_add_scaled(neutral, hinge, -ob_dot(neutral, hinge));
    }

    // Angles are best behaved near 0, so the bend is counted from the middle of its range.
    float middle = (limits->bend.low + limits->bend.high) / 2;
    ob_quat straight =
        ob_quat_mul(ob_quat_between(along, ob_normalize(neutral, along)), piece->rotation);

    pivot->mounts[0].frame = ob_quat_mul(straight, ob_quat_about(OB_AXIS_Z, middle * DEGREE));
    pivot->turns[0] = freedom_of(limits->twist, sign, 0);
    pivot->turns[1] = freedom_of(limits->side, sign, 0);
    pivot->turns[2] = freedom_of(limits->bend, 1, middle);
    return pivot->members[1];
}

static bool is_free(const figure *self, uint32_t joint)
{
    return self->sketch->ties[joint].part == OB_NONE;
}

static uint32_t add_upright(figure *self, const anatomy *kind, uint32_t joint, uint32_t parent)
{
    bone one = {kind, joint, ob_scale(self->up, 0.1f * self->height), self->front, false};

    return is_free(self, joint) ? add_bone(self, &one, parent, OB_ZERO) : parent;
}

// Gives the chest. A short spine has fewer pieces.
static uint32_t add_trunk(figure *self)
{
    const ob_roles *roles = self->roles;
    uint32_t back = roles->back_count;
    uint32_t top = 0;

    add_piece(self, &(bone){&pelvis, roles->pelvis, ob_scale(self->up, 0.04f * self->height),
                            self->front, false});
    if (back > 0) {
        top = add_upright(self, &belly, roles->spine[0], top);
        top = add_upright(self, &chest, roles->spine[back - 1 - (back - 1) / 3], top);
    }
    add_upright(self, &head, back < roles->spine_count ? roles->spine[back] : roles->head, top);
    return top;
}

static void add_limb(figure *self, ob_limb limb, uint32_t parent)
{
    const ob_limb_roles *roles = &self->roles->limbs[limb];
    const uint32_t *joints = roles->joints;
    bool arm = ob_limb_is_arm(limb);
    bool right = limb == OB_RIGHT_ARM || limb == OB_RIGHT_LEG;
    const anatomy *kinds = limbs[arm ? 0 : 1];
    ob_vec3 upper = between(self, joints[OB_LIMB_ROOT], joints[OB_LIMB_MIDDLE]);
    ob_vec3 lower = between(self, joints[OB_LIMB_MIDDLE], joints[OB_LIMB_END]);
    ob_vec3 folding = ob_cross(roles->hinge, ob_normalize(lower, OB_ZERO));
    ob_vec3 neutral = ob_scale(self->up, arm ? -0.35f : -1);
    bone end = {&kinds[2], joints[OB_LIMB_END], ob_scale(lower, 0.6f), self->front, right};

    // The middle of a shoulder's reach is out to the side, and a little forward and down.
    if (arm) {
        neutral = ob_add_scaled(neutral, self->left, right ? -0.85f : 0.85f);
        neutral = ob_add_scaled(neutral, self->front, 0.4f);
    } else {
        end.along = ob_scale(self->front, 0.4f * ob_length(lower));
        end.toward = self->up;
    }

    parent =
        add_bone(self, &(bone){&kinds[0], joints[0], upper, self->front, right}, parent, neutral);
    parent = add_bone(self, &(bone){&kinds[1], joints[1], lower, folding, right}, parent, upper);
    add_bone(self, &end, parent, OB_ZERO);
}

static void tie_doubles(const figure *self)
{
    ob_sketch *sketch = self->sketch;

    for (uint32_t i = 0; i < sketch->joint_count; i++) {
        uint32_t original = self->roles->originals[i];

        if (original != OB_NONE && is_free(self, i)) {
            sketch->ties[i] = sketch->ties[original];
            sketch->ties[i].moves = true;
        }
    }
}

static void flesh_out(const figure *self, uint32_t index)
{
    ob_piece *piece = &self->sketch->pieces[index];
    const anatomy *kind = self->anatomies[index];
    ob_bounds *extent = &piece->extent;
    float girth = kind->girth * self->height;
    float length = self->lengths[index];

    if (!(ob_bounds_size(*extent).x > 0)) {
        *extent = (ob_bounds){{0, -girth, -girth}, {length, girth, girth}};
    }
    ob_piece_thicken(piece, 0.6f * girth);

    piece->part.mass = kind->mass;
    if (kind->roundness > 0) {
        ob_piece_fill(piece, kind->roundness);
        return;
    }

    // The caps of a limb's capsules overlap at its joints, or a bent knee would have no point.
    float cap = 0.2f * (ob_bounds_size(*extent).y + ob_bounds_size(*extent).z);
    extent->lower.x = -0.5f * cap;
    extent->upper.x = length + 0.7f * cap;
    ob_piece_fill_round(piece);
}

bool ob_sketch_find_roles(ob_sketch *sketch, const uint32_t *chosen, const ob_roles **roles)
{
    ob_roles *found = OB_ARENA_NEW(sketch->scratch, ob_roles, 1);
    ob_error reason = {.code = OB_OUT_OF_MEMORY};
    bool human = found != NULL &&
                 ob_roles_find(found, sketch->model, NULL, chosen, sketch->scratch, &reason);

    *roles = human ? found : NULL;
    return human || reason.code != OB_OUT_OF_MEMORY || ob_fail_memory(sketch->compiler->error);
}

bool ob_sketch_human(ob_sketch *sketch, const ob_roles *roles)
{
    figure self = {
        .sketch = sketch,
        .roles = roles,
        .left = ob_rotate(roles->facing, OB_AXIS_X),
        .up = ob_rotate(roles->facing, OB_AXIS_Y),
        .front = ob_rotate(roles->facing, OB_AXIS_Z),
    };
    ob_vec3 rise = between(&self, roles->limbs[OB_LEFT_LEG].joints[OB_LIMB_END], roles->head);

    self.height = ob_max(1.2f * ob_length(rise), 0.01f * sketch->span);

    uint32_t top = add_trunk(&self);
    for (ob_limb limb = 0; limb < OB_LIMB_COUNT; limb++) {
        add_limb(&self, limb, ob_limb_is_arm(limb) ? top : 0);
    }
    tie_doubles(&self);

    if (!ob_sketch_measure(sketch, 0, false)) {
        return false;
    }
    for (uint32_t i = 0; i < sketch->piece_count; i++) {
        flesh_out(&self, i);
    }
    return true;
}
