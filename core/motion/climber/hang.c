#include "motion/climber/hang.h"

#include "motion/climber/forces.h"

// In shares of a limb's length. The longest leaves room for the sway that a plan does not know of.
typedef struct range {
    float shortest, longest;
    float inward; // how far a hand may be below its shoulder, or a foot above its hip
} range;

// For a leg and for an arm; at ease, and strained.
static const range ranges[2][2] = {
    {{0.5f, 0.95f, -0.33f}, {0.33f, 0.96f, -0.2f}},
    {{0.38f, 0.94f, 0.4f}, {0.33f, 0.96f, 0.7f}},
};

// A climber who is on the move keeps a little further off the wall, to have room for the knees.
#define LEG_ROOM 0.08f

ob_hang ob_hang_of(const ob_climber *climber)
{
    const ob_climber_state *state = climber->state;
    ob_hang self = {
        .climber = climber,
        .space = {state->body.position, ob_climber_upright(climber), {1, 1, 1}},
        .depth = ob_wall_height(&state->wall, state->body.position) - ob_climber_clearance(climber),
    };

    for (ob_limb limb = 0; limb < OB_LIMB_COUNT; limb++) {
        const ob_effector *effector = &state->effectors[limb];
        ob_vec3 root = climber->figure->places[ob_limb_bone(limb, OB_LIMB_ROOT)];

        self.counts[limb] = effector->grips && (effector->anchored || !effector->taken);
        self.ends[limb] = ob_hang_point(&self, ob_climber_end(climber, limb));
        // An arm is at its longest overhead, and then the shoulder is raised.
        if (climber->figure->limbs[limb].has_clavicle) {
            root.y +=
                0.25f * fabsf(root.x - climber->figure->places[ob_limb_bone(limb, OB_CLAVICLE)].x);
        }
        self.roots[limb] = ob_mul(climber->stretch, root);

        float side = ob_hang_side(&self, limb);
        ob_vec3 easy = ob_limb_is_arm(limb)
                           ? (ob_vec3){0.22f * side, 1.15f * climber->settings->arm_rest, 0}
                           : (ob_vec3){0.14f * side, -0.89f * climber->settings->leg_rest, 0};
        if (!ob_limb_is_arm(limb) && effector->hold == OB_NONE) {
            easy.y = -1; // on the ground it stands as tall as it can
        }
        self.easy[limb] =
            ob_add_scaled(self.roots[limb], easy, ob_climber_limb_length(climber, limb));
    }
    return self;
}

ob_vec3 ob_hang_middle(const ob_hang *self, uint32_t but)
{
    ob_vec3 middle = OB_ZERO;
    float count = 0;

    for (ob_limb limb = 0; limb < OB_LIMB_COUNT; limb++) {
        if (self->counts[limb] && limb != but) {
            middle = ob_mix(middle, ob_sub(self->ends[limb], self->easy[limb]), 1 / ++count);
        }
    }
    middle.z =
        ob_min(middle.z, self->depth - (self->strained ? 0 : LEG_ROOM * self->climber->unit));
    return middle;
}

// Moves the centre until the limb is neither too long nor too short. Returns by how
// much it was, over its length.
static float ease_limb(const ob_hang *self, ob_limb limb, ob_vec3 *centre)
{
    float length = ob_climber_limb_length(self->climber, limb);
    range allowed = ranges[ob_limb_is_arm(limb)][self->strained];
    ob_vec3 span = ob_sub(self->ends[limb], ob_add(*centre, self->roots[limb]));
    float distance = ob_length(span);
    float excess =
        distance - ob_clamp(distance, allowed.shortest * length, allowed.longest * length);
    ob_vec3 along = ob_normalize((ob_vec3){span.x, span.y, 0}, OB_AXIS_Y);

    // A limb that is cramped makes room by pushing the body off the wall, as well as along it.
    along = excess < 0 && self->strained ? ob_normalize(span, along) : along;

    *centre = ob_add_scaled(*centre, along, excess);
    return fabsf(excess) / length;
}

// Not too near the waist, and not across the middle or its fellow.
static bool is_natural(const ob_hang *self, ob_limb limb, ob_vec3 centre)
{
    ob_vec3 span = ob_sub(self->ends[limb], ob_add(centre, self->roots[limb]));
    float length = ob_climber_limb_length(self->climber, limb);
    float side = ob_hang_side(self, limb);
    float apart = side * (self->ends[limb].x - self->ends[limb ^ 1].x);

    if (self->climber->state->effectors[limb].taken) {
        return true;
    }
    return (ob_limb_is_arm(limb) ? -span.y : span.y) <
               ranges[ob_limb_is_arm(limb)][self->strained].inward * length &&
           side * (self->ends[limb].x - centre.x) > -0.1f * length &&
           (!self->counts[limb ^ 1] || apart > 0.05f * self->climber->unit);
}

bool ob_hang_fit(const ob_hang *self, float lift, ob_vec3 *centre)
{
    const float tolerance = 0.005f;
    float worst = INFINITY;

    *centre = ob_add_scaled(ob_hang_middle(self, OB_NONE), OB_AXIS_Y, lift);
    for (int round = 0; round < 12 && worst > tolerance; round++) {
        worst = 0;
        for (ob_limb limb = 0; limb < OB_LIMB_COUNT; limb++) {
            worst = self->counts[limb] ? ob_max(worst, ease_limb(self, limb, centre)) : worst;
        }
    }
    for (ob_limb limb = 0; limb < OB_LIMB_COUNT; limb++) {
        if (self->counts[limb] && !is_natural(self, limb, *centre)) {
            return false;
        }
    }
    return worst <= tolerance;
}
