// A spring alone would let the other limbs pull a hand off its hold. So each limb also has a stop:
// over the last of its length it stiffens, as tendons do. The stop may exceed the cap on a limb's
// force only once the limb has reached its effector. All such effectors were within reach of one
// body, so the stops cannot fight each other, and a target that is far off loses against them.
#include "motion/climber/forces.h"

#define STOP_START 0.965f // of a limb's length
#define STOP_FORCE 4.0f   // at its full length, and in caps
#define GYRATION 0.45f    // the radius of a person's, with the limbs
#define TOP_SPEED 55.0f   // of a person in free fall
#define BRACING 3.0f      // how many times over balance makes up for buckling
#define LIFT_STIFFNESS 200.0f
#define LIFT_DAMPING 10.0f
#define WALL_GIVE 0.03f // over which the wall's push grows to the cap

// Real gravity would crush a figure that is a centimetre tall, and be lost on one of a hundred
// metres. Beyond the sizes that people have, forces grow with the figure.
static float force_scale(const ob_climber *self)
{
    return self->unit / ob_clamp(self->unit, 0.5f, 2);
}

float ob_climber_weight(const ob_climber *self)
{
    return self->settings->gravity * force_scale(self);
}

float ob_climber_clearance(const ob_climber *self)
{
    float clearance = self->settings->wall_distance * self->unit;

    for (int i = 0; i < OB_BUMPERS; i++) {
        ob_bumper bumper = self->figure->bumpers[i];
        float front = self->figure->places[bumper.bone].z + bumper.radius;

        clearance = ob_max(clearance, front * self->stretch.z);
    }
    return clearance;
}

// The automatic climber works its muscles by changing rest lengths: to those that the limbs would
// have with the body where it is wanted, and a little higher for the sag.
static float rest_length(const ob_climber *self, const ob_rigging *rigging, ob_limb limb)
{
    const ob_spring *spring = &rigging->springs[limb];
    const ob_ascent *ascent = &self->state->ascent;
    float usual = ob_limb_is_arm(limb) ? self->settings->arm_rest : self->settings->leg_rest;
    float firmness = 0.8f * rigging->stiffness * (float)ob_climber_grip_count(self);
    float sag = ob_min(rigging->weight / (firmness + 1), 0.08f * self->unit);
    ob_vec3 root = ob_add(ascent->intent, ob_rotate(rigging->poise, spring->root));
    float wanted = ob_distance(ob_add_scaled(root, OB_AXIS_Y, sag), spring->end);

    return ob_lerp(usual * spring->length, wanted,
                   self->state->effectors[limb].taken ? 0 : ascent->resolve);
}

static void rig_limb(const ob_climber *self, const ob_bones *bones, ob_rigging *rigging,
                     ob_limb limb)
{
    const ob_effector *effector = &self->state->effectors[limb];
    ob_spring *spring = &rigging->springs[limb];

    *spring = (ob_spring){
        .acts = effector->grips,
        .root = ob_mul(self->stretch, bones->at[ob_limb_bone(limb, OB_LIMB_ROOT)].place),
        .end = ob_climber_end(self, limb),
        .length = ob_climber_limb_length(self, limb),
        .cap = rigging->cap * (effector->anchored ? STOP_FORCE : 1),
    };
    spring->rest = rest_length(self, rigging, limb);
}

static ob_vec3 goal_of(const ob_climber *self, const ob_rigging *rigging)
{
    ob_vec3 mean = OB_ZERO;
    float count = 0;

    for (ob_limb limb = 0; limb < OB_LIMB_COUNT; limb++) {
        if (rigging->springs[limb].acts) {
            mean = ob_mix(mean, rigging->springs[limb].end, 1 / ++count);
        }
    }
    mean = ob_wall_clear(&rigging->wall, mean, ob_climber_clearance(self));
    return ob_mix(mean, self->state->ascent.intent, self->state->ascent.resolve);
}

ob_rigging ob_rigging_of(const ob_climber *self, const ob_bones *bones)
{
    const ob_climber_settings *settings = self->settings;
    ob_quat upright = ob_climber_upright(self);
    ob_rigging rigging = {
        .stiffness = settings->springs ? settings->stiffness : 0,
        .damping = settings->damping,
        .weight = ob_climber_weight(self),
        .cap = settings->max_force * force_scale(self),
        .inertia = GYRATION * GYRATION * self->unit * self->unit,
        .wall = self->state->wall,
        .assist = ob_climber_grip_count(self) > 0 ? settings->assist : 0,
        .upright_rate = settings->upright_rate,
        .centring_rate = settings->centring_rate,
        .up = ob_rotate(upright, OB_AXIS_Y),
        .poise = ob_quat_mul(upright, ob_trunk_lean(self)),
        .resolve = self->state->ascent.resolve,
        .unit = self->unit,
    };

    for (ob_limb limb = 0; limb < OB_LIMB_COUNT; limb++) {
        rig_limb(self, bones, &rigging, limb);
    }
    for (int i = 0; i < OB_BUMPERS; i++) {
        ob_bumper bumper = self->figure->bumpers[i];
        ob_bone bone = bones->at[bumper.bone];
        ob_vec3 rise = ob_rotate(bone.turn, (ob_vec3){0, bumper.rise, 0});

        rigging.bumpers[i] = ob_mul(self->stretch, ob_add(bone.place, rise));
        rigging.radii[i] = bumper.radius * self->stretch.z;
    }
    rigging.goal = goal_of(self, &rigging);
    return rigging;
}

// A push along a unit direction, at a point of the body.
typedef struct push {
    ob_vec3 lever, direction;
    float force;
    float stiffness, damping;
    float strain;   // the force without the damper's
    float distance; // to where it comes from
} push;

static float speed_along(const push *self, const ob_body_state *body)
{
    return ob_dot(ob_add(body->velocity, ob_cross(body->spin, self->lever)), self->direction);
}

static ob_vec3 add_push(ob_loads *loads, const push *self, float inertia)
{
    ob_vec3 arm = ob_cross(self->lever, self->direction);
    ob_vec3 force = ob_scale(self->direction, self->force);
    float mobility = 1 + ob_dot(arm, arm) / inertia;

    loads->force = ob_add(loads->force, force);
    loads->torque = ob_add_scaled(loads->torque, arm, self->force);
    loads->stiffness += self->stiffness * mobility;
    loads->damping += self->damping * mobility;
    return force;
}

// The spring is capped before the damper is added, or a far target would be overshot for ever.
static push pull_of(const ob_rigging *rigging, const ob_spring *spring, const ob_body_state *body)
{
    ob_vec3 lever = ob_rotate(body->rotation, spring->root);
    ob_vec3 span = ob_sub(ob_sub(spring->end, body->position), lever);
    float distance = ob_length(span);
    float stop_width = (1 - STOP_START) * spring->length;
    float stopped = ob_max(0, distance - STOP_START * spring->length) / stop_width;
    float force = rigging->stiffness * (distance - spring->rest) + spring->cap * stopped;
    push self = {
        .lever = lever,
        .direction = ob_scale(span, 1 / ob_max(distance, 0.1f * spring->length)),
        .distance = ob_max(distance, 0.25f * spring->length),
        .stiffness = rigging->stiffness + (stopped > 0 ? spring->cap / stop_width : 0),
        .damping = rigging->damping * (1 + 2 * ob_min(4 * stopped, 1)),
    };

    self.strain = ob_clamp(force, -spring->cap, spring->cap);
    self.force =
        ob_clamp(self.strain - self.damping * speed_along(&self, body), -spring->cap, spring->cap);
    return self;
}

// A limb that pushes is a strut on a ball joint, and would throw the body off to the side.
static void add_buckling(ob_loads *loads, const push *limb)
{
    float buckling = ob_max(0, -limb->strain) / limb->distance;
    float crushing = ob_max(0, -limb->strain * ob_dot(limb->direction, limb->lever));

    loads->buckling += buckling;
    loads->toppling += crushing + buckling * ob_dot(limb->lever, limb->lever);
}

static void add_wall(ob_loads *loads, const ob_rigging *rigging, const ob_body_state *body, int i)
{
    push self = {.lever = ob_rotate(body->rotation, rigging->bumpers[i]),
                 .direction = rigging->wall.normal};
    float height = ob_wall_height(&rigging->wall, ob_add(body->position, self.lever));
    float depth = (rigging->radii[i] - height) / (WALL_GIVE * rigging->unit);

    if (depth > 0) {
        self.stiffness = rigging->cap / (WALL_GIVE * rigging->unit);
        self.damping = sqrtf(self.stiffness) * ob_min(4 * depth, 1);
        self.force = ob_max(0, rigging->cap * ob_min(depth, STOP_FORCE) -
                                   self.damping * speed_along(&self, body));
        add_push(loads, &self, rigging->inertia);
    }
}

// Springs that lie level carry nothing, where a locked elbow or a bent knee does. So the automatic
// climber also holds its height by main force.
static float lift_of(const ob_rigging *rigging, const ob_body_state *body)
{
    float error = ob_dot(ob_sub(rigging->goal, body->position), rigging->up);
    float pull = ob_clamp(LIFT_STIFFNESS * error, -rigging->cap, rigging->cap);

    return rigging->resolve * (pull - LIFT_DAMPING * ob_dot(body->velocity, rigging->up));
}

// Two critically damped springs: one turns it upright, and one centres it, though not in height.
// Each is stiffened against buckling, or a cramped body would creep on for seconds.
static void add_balance(ob_loads *loads, const ob_rigging *rigging, const ob_body_state *body)
{
    float turning = rigging->upright_rate;
    float centring = rigging->centring_rate;
    float righting = turning * turning + BRACING * loads->toppling / rigging->inertia;
    float steadying = centring * centring + BRACING * loads->buckling;
    ob_quat turn = ob_quat_mul(rigging->poise, ob_quat_inverse(body->rotation));
    ob_vec3 tilt = ob_scale((ob_vec3){turn.x, turn.y, turn.z}, turn.w < 0 ? -2 : 2);
    ob_vec3 torque = ob_add_scaled(ob_scale(tilt, righting), body->spin, -2 * turning);

    ob_vec3 up = rigging->up;
    ob_vec3 error = ob_sub(rigging->goal, body->position);
    ob_vec3 drift = ob_add_scaled(body->velocity, up, -ob_dot(body->velocity, up));

    error = ob_add_scaled(error, up, -ob_dot(error, up));
    error = ob_vec3_capped(error, rigging->unit);

    ob_vec3 force = ob_add_scaled(ob_vec3_capped(ob_scale(error, steadying), rigging->cap), drift,
                                  -2 * centring);

    force = ob_add_scaled(force, up, lift_of(rigging, body));
    loads->balance_force = ob_scale(force, rigging->assist);
    loads->balance_torque = ob_scale(torque, rigging->assist * rigging->inertia);
    loads->force = ob_add(loads->force, loads->balance_force);
    loads->torque = ob_add(loads->torque, loads->balance_torque);
    loads->stiffness +=
        rigging->assist * (ob_max(righting, steadying) + LIFT_STIFFNESS * rigging->resolve);
    loads->damping +=
        rigging->assist * (2 * ob_max(turning, centring) + LIFT_DAMPING * rigging->resolve);
}

ob_loads ob_rigging_loads(const ob_rigging *rigging, const ob_body_state *body)
{
    ob_loads loads = {.force = {0, -rigging->weight, 0}};

    for (ob_limb limb = 0; limb < OB_LIMB_COUNT; limb++) {
        if (rigging->springs[limb].acts) {
            push pull = pull_of(rigging, &rigging->springs[limb], body);

            loads.limbs[limb] = add_push(&loads, &pull, rigging->inertia);
            add_buckling(&loads, &pull);
        }
    }
    for (int i = 0; rigging->wall.exists && i < OB_BUMPERS; i++) {
        add_wall(&loads, rigging, body, i);
    }
    add_balance(&loads, rigging, body);
    return loads;
}

// Where a substep is too long for the springs, the body is made heavier for it. That keeps any
// setting stable, and leaves the place where the forces balance as it is.
static void accelerate(void *context, ob_body *bodies, float h)
{
    const ob_rigging *rigging = context;
    ob_body_state *body = &bodies[rigging->body].now;
    ob_loads loads = ob_rigging_loads(rigging, body);
    float time = h / ob_max(1, h * (loads.damping + h * loads.stiffness / 2) / 1.5f);

    body->velocity =
        ob_vec3_capped(ob_add_scaled(body->velocity, loads.force, time), TOP_SPEED * rigging->unit);
    body->spin = ob_add_scaled(body->spin, loads.torque, time / rigging->inertia);
}

void ob_forces_submit(const ob_climber *self, ob_solver *solver, uint32_t owner)
{
    ob_rigging *rigging = &self->state->rigging;
    ob_bones bones;

    ob_trunk_shape(self, &bones);
    *rigging = ob_rigging_of(self, &bones);

    float yield = 1 / rigging->inertia;
    ob_body body = {
        .home = &self->state->body,
        .inverse_mass = 1,
        .inverse_inertia = {yield, yield, yield},
        .radius = 0.13f * self->unit,
        .owner = owner,
    };

    rigging->body = ob_solver_add_body(solver, &body);
    ob_solver_add_constraint(
        solver, &(ob_constraint){.type = OB_CONSTRAINT_CUSTOM, .custom = {accelerate, rigging}});
}
