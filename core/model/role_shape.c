// Limbs by the skeleton's shape, for a figure that stands along +Y. The legs end lowest, the arms
// reach farthest to the sides, and a limb's joints lie where a person's would along its chain.
#include "model/role_search.h"

enum {
    CHAIN_LIMIT = 32
};

// From just below where a limb parts from its fellow, down to its tip.
typedef struct chain {
    uint32_t joints[CHAIN_LIMIT];
    ob_vec3 places[CHAIN_LIMIT];
    float reach[CHAIN_LIMIT]; // along the chain, from halfway between the two limbs
    uint32_t count;
} chain;

static chain chain_to(const ob_role_search *search, uint32_t tip, uint32_t other_tip)
{
    uint32_t fork = ob_joints_fork(search->joints, tip, other_tip);
    chain self = {.count = 0};
    uint32_t length = 0;

    for (uint32_t i = tip; i != fork; i = search->joints[i].parent) {
        length++;
    }
    if (length > CHAIN_LIMIT) {
        return self;
    }
    self.count = length;
    for (uint32_t i = tip; i != fork; i = search->joints[i].parent) {
        self.joints[--length] = i;
        self.places[length] = search->places[i];
    }
    return self;
}

static void measure(chain *self, ob_vec3 origin)
{
    for (uint32_t i = 0; i < self->count; i++) {
        self->reach[i] =
            i == 0 ? ob_distance(origin, self->places[0])
                   : self->reach[i - 1] + ob_distance(self->places[i - 1], self->places[i]);
    }
}

// Among the links from `first` up to `end`.
static uint32_t nearest_to(const chain *self, uint32_t first, uint32_t end, float reach)
{
    uint32_t best = first;

    for (uint32_t i = first; i < end; i++) {
        if (fabsf(self->reach[i] - reach) <= fabsf(self->reach[best] - reach)) {
            best = i;
        }
    }
    return best;
}

static uint32_t count_children(const ob_role_search *search, uint32_t joint)
{
    uint32_t count = 0;

    for (uint32_t i = joint + 1; i < search->count; i++) {
        count += search->joints[i].parent == joint;
    }
    return count;
}

// Where the fingers part, or else before the short bones at the tip.
static uint32_t wrist_of(const ob_role_search *search, const chain *self)
{
    uint32_t last = self->count - 1;
    float whole = self->reach[last];

    for (uint32_t i = 2; i < self->count; i++) {
        if (self->reach[i] > 0.7f * whole && count_children(search, self->joints[i]) >= 3) {
            return i;
        }
    }
    while (last > 2 && self->reach[last] - self->reach[last - 1] < 0.14f * whole) {
        last--;
    }
    return last;
}

static void fill(uint32_t *found, const chain *self, uint32_t root, uint32_t end)
{
    if (end < root + 2) {
        return;
    }

    uint32_t middle = nearest_to(self, root + 1, end, (self->reach[root] + self->reach[end]) / 2);
    const uint32_t links[OB_LIMB_PARTS] = {root, middle, end};

    for (int part = 0; part < OB_LIMB_PARTS; part++) {
        found[part] = found[part] != OB_NONE ? found[part] : self->joints[links[part]];
    }
}

static void read_arm(ob_role_search *search, ob_limb limb, const chain *self)
{
    uint32_t *found = ob_found_limb(search, limb);
    uint32_t end = found[OB_LIMB_END] != OB_NONE ? self->count - 1 : wrist_of(search, self);

    fill(found, self, nearest_to(self, 0, end - 1, 0.22f * self->reach[end]), end);
}

static void read_leg(ob_role_search *search, ob_limb limb, const chain *self)
{
    uint32_t *found = ob_found_limb(search, limb);
    uint32_t end = self->count - 1;
    uint32_t root = 0;
    float sole = self->places[end].y;
    float height = self->places[0].y - sole;

    while (root < end && self->places[root + 1].y - sole > 0.85f * height) {
        root++;
    }
    while (found[OB_LIMB_END] == OB_NONE && end > root + 2 &&
           self->places[end - 1].y - sole < 0.17f * height) {
        end--;
    }
    fill(found, self, root, end);
}

static void read_pair(ob_role_search *search, ob_limb left, const uint32_t tips[2])
{
    if (tips[0] == OB_NONE || tips[1] == OB_NONE) {
        return;
    }

    chain pair[2] = {chain_to(search, tips[0], tips[1]), chain_to(search, tips[1], tips[0])};

    for (uint32_t i = 0; i < 2 && pair[0].count >= 3 && pair[1].count >= 3; i++) {
        measure(&pair[i], ob_mix(pair[0].places[0], pair[1].places[0], 0.5f));
        (ob_limb_is_arm(left) ? read_arm : read_leg)(search, left + i, &pair[i]);
    }
}

// Whether a joint could end another limb than the one that ends in `tip`.
static bool is_apart(const ob_role_search *search, uint32_t joint, uint32_t tip)
{
    return tip == OB_NONE ||
           (chain_to(search, joint, tip).count >= 3 && chain_to(search, tip, joint).count >= 3);
}

static bool is_in_leg(ob_role_search *search, uint32_t joint)
{
    return ob_joint_is_under(search->joints, joint, *ob_found_limb(search, OB_LEFT_LEG)) ||
           ob_joint_is_under(search->joints, joint, *ob_found_limb(search, OB_RIGHT_LEG));
}

// The joint with skin that lies farthest along `direction`.
static uint32_t find_tip(ob_role_search *search, ob_vec3 direction, uint32_t other_tip, bool of_arm)
{
    uint32_t best = OB_NONE;

    for (uint32_t i = 0; i < search->count; i++) {
        bool farther = best == OB_NONE ||
                       ob_dot(ob_sub(search->places[i], search->places[best]), direction) > 0;

        if (farther && search->skin[i] > 0 && !(of_arm && is_in_leg(search, i)) &&
            is_apart(search, i, other_tip)) {
            best = i;
        }
    }
    return best;
}

// The feet point forward, which tells left from right.
static bool are_swapped(const ob_role_search *search, const uint32_t tips[2])
{
    ob_vec3 left = ob_sub(search->places[tips[0]], search->places[tips[1]]);
    ob_vec3 toes = ob_add(ob_toward_skin(search, tips[0]), ob_toward_skin(search, tips[1]));

    return ob_dot(ob_cross(left, OB_AXIS_Y), toes) < 0;
}

static void find_legs(ob_role_search *search)
{
    const ob_vec3 down = {0, -1, 0};
    uint32_t *left = ob_found_limb(search, OB_LEFT_LEG);
    uint32_t *right = ob_found_limb(search, OB_RIGHT_LEG);
    uint32_t tips[2] = {left[OB_LIMB_END], right[OB_LIMB_END]};
    bool sides_known = false;

    for (int part = 0; part < OB_LIMB_PARTS; part++) {
        sides_known |= left[part] != OB_NONE || right[part] != OB_NONE;
    }
    for (int i = 0; i < 2; i++) {
        tips[i] = tips[i] != OB_NONE ? tips[i] : find_tip(search, down, tips[1 - i], false);
    }
    read_pair(search, OB_LEFT_LEG, tips);

    const uint32_t ankles[2] = {left[OB_LIMB_END], right[OB_LIMB_END]};
    if (!sides_known && ankles[0] != OB_NONE && ankles[1] != OB_NONE &&
        are_swapped(search, ankles)) {
        for (int part = 0; part < OB_LIMB_PARTS; part++) {
            uint32_t joint = left[part];

            left[part] = right[part];
            right[part] = joint;
        }
    }
}

// Arms that hang at the sides are widest at the elbow or the wrist.
static uint32_t follow_to_tip(const ob_role_search *search, uint32_t joint)
{
    for (uint32_t i = joint; joint != OB_NONE && i < search->count; i++) {
        if (search->joints[i].parent == joint && search->carried[i] > 0) {
            joint = i;
        }
    }
    return joint;
}

static void find_arms(ob_role_search *search)
{
    uint32_t left_hip = *ob_found_limb(search, OB_LEFT_LEG);
    uint32_t right_hip = *ob_found_limb(search, OB_RIGHT_LEG);
    uint32_t tips[2] = {ob_found_limb(search, OB_LEFT_ARM)[OB_LIMB_END],
                        ob_found_limb(search, OB_RIGHT_ARM)[OB_LIMB_END]};
    ob_vec3 left = left_hip != OB_NONE && right_hip != OB_NONE
                       ? ob_sub(search->places[left_hip], search->places[right_hip])
                       : OB_AXIS_X;

    for (int i = 0; i < 2; i++) {
        if (tips[i] == OB_NONE) {
            ob_vec3 outward = ob_scale(left, i == 0 ? 1 : -1);

            tips[i] = follow_to_tip(search, find_tip(search, outward, tips[1 - i], true));
        }
    }
    read_pair(search, OB_LEFT_ARM, tips);
}

void ob_limbs_by_shape(ob_role_search *search)
{
    find_legs(search);
    find_arms(search);
}
