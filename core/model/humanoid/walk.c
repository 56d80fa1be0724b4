// The walk. The feet lead: a foot on the ground rolls from its heel over its ball, about points
// that move back with the ground, and a curve with the same speed at both ends carries it forward
// again. The legs follow by IK, and the rest of the body sways in time.
#include "model/humanoid/clips.h"

#define STRIDE (OB_WALK_SPEED * OB_WALK_SECONDS)

// Phases of one foot, from its heel's strike.
#define FOOT_FLAT 0.12f
#define HEEL_OFF 0.31f
#define TOE_OFF 0.6f

#define STRIKE_PITCH (-17.0f)
#define PUSH_PITCH 52.0f
#define SPLAY 5.0f
#define HEEL ((ob_vec3){0, -0.09f, -0.056f})         // where it rolls, from the ankle
#define FOOTPRINT ((ob_vec3){0.078f, 0.09f, 0.292f}) // the ankle of a flat foot, at phase 0

static ob_foot_pose planted_foot(float phase)
{
    float landing = ob_max(0, 1 - phase / FOOT_FLAT);
    float pushing = ob_max(0, (phase - HEEL_OFF) / (TOE_OFF - HEEL_OFF));
    float toes = PUSH_PITCH * pushing * pushing * (0.6f + 0.4f * pushing);
    float pitch = toes + STRIKE_PITCH * landing * landing * (2 - landing);

    ob_vec3 ball = ob_sub(ob_human_rest(OB_HUMAN_BALL), ob_human_rest(OB_HUMAN_FOOT));
    ob_vec3 pivot = pitch < 0 ? HEEL : ball;
    ob_vec3 rolled = ob_sub(pivot, ob_rotate(ob_degrees_about(OB_AXIS_X, pitch), pivot));
    ob_vec3 flat = ob_add_scaled(FOOTPRINT, OB_AXIS_Z, -STRIDE * phase);

    return (ob_foot_pose){
        .ankle = ob_add(flat, ob_rotate(ob_degrees_about(OB_AXIS_Y, SPLAY), rolled)),
        .pitch = pitch,
        .splay = SPLAY,
        .toes = toes,
    };
}

// A cubic from `from` to `to`. `leaving` and `arriving` are its slopes there.
static float hermite(float from, float leaving, float to, float arriving, float t)
{
    return ob_lerp(from, to, ob_smoothstep(t)) + t * (1 - t) * (leaving * (1 - t) - arriving * t);
}

static ob_foot_pose swinging_foot(float phase, float clearance)
{
    const float step = 0.002f;
    const float rate = (1 - TOE_OFF) / step;
    float t = (phase - TOE_OFF) / (1 - TOE_OFF);
    ob_foot_pose from = planted_foot(TOE_OFF);
    ob_foot_pose before = planted_foot(TOE_OFF - step);
    ob_foot_pose to = planted_foot(0);
    ob_foot_pose after = planted_foot(step);
    ob_vec3 leaving = ob_scale(ob_sub(from.ankle, before.ankle), rate);
    ob_vec3 arriving = ob_scale(ob_sub(after.ankle, to.ankle), rate);
    float arc = 16 * t * t * (1 - t) * (1 - t);
    float lift = arc * (1 - t) * (1 - t); // early, while the toes still point down

    return (ob_foot_pose){
        .ankle = {hermite(from.ankle.x, leaving.x, to.ankle.x, arriving.x, t) + 0.012f * arc,
                  hermite(from.ankle.y, leaving.y, to.ankle.y, arriving.y, t) + 0.11f * lift +
                      clearance * arc,
                  hermite(from.ankle.z, leaving.z, to.ankle.z, arriving.z, t)},
        .pitch = hermite(from.pitch, (from.pitch - before.pitch) * rate, to.pitch, 0, t) - 12 * arc,
        .splay = SPLAY,
        .toes =
            hermite(from.toes, (from.toes - before.toes) * rate / 1.5f, 0, 0, ob_min(1, 1.5f * t)),
    };
}

// The hips turn with the leading leg and drop on the side of the lifted one. The chest turns the
// other way, and the head stays level.
static void sway_trunk(ob_figure *figure, float phase)
{
    float turn = ob_cycle(phase);
    float drop = ob_cycle(phase - 0.17f);
    float bounce = ob_cycle(2 * (phase - 0.29f));

    figure->shift = (ob_vec3){0.018f * ob_cycle(phase - 0.28f), -0.021f + 0.0155f * bounce, 0};
    ob_figure_bend(figure, OB_HUMAN_PELVIS, 2, -6 * turn, 3 * drop);
    ob_figure_bend(figure, OB_HUMAN_SPINE_1, 0.5f, 3 * turn, -2 * drop);
    ob_figure_bend(figure, OB_HUMAN_SPINE_2, -0.7f * bounce, 4.5f * turn, -1.5f * drop);
    ob_figure_bend(figure, OB_HUMAN_SPINE_3, -0.5f, 4.5f * turn, -0.5f * drop);
    ob_figure_bend(figure, OB_HUMAN_NECK, 0, -2.5f * turn, 0.5f * drop);
    ob_figure_bend(figure, OB_HUMAN_HEAD, -2 + bounce, -2.5f * turn, 0.5f * drop);
}

// An arm goes forward as the leg of its side goes back. The forearm and the hand lag behind it.
static ob_arm_pose swinging_arm(float phase)
{
    return (ob_arm_pose){
        .shrug = -3,
        .raise = 12,
        .swing = -3 - 18 * ob_cycle(phase - 0.01f),
        .twist = -2,
        .elbow = 8 - 11 * ob_cycle(phase - 0.07f),
        .roll = -10,
        .wag = -7 * ob_cycle(phase - 0.16f),
        .curl = 0.32f + 0.03f * ob_cycle(phase - 0.2f),
    };
}

// `clearance` is how much higher than usual a foot is lifted.
static void stride(ob_figure *figure, float phase, float clearance)
{
    sway_trunk(figure, phase);
    for (ob_side side = OB_LEFT; side <= OB_RIGHT; side++) {
        float own = side == OB_LEFT ? phase : fmodf(phase + 0.5f, 1);
        ob_foot_pose foot = own <= TOE_OFF ? planted_foot(own) : swinging_foot(own, clearance);
        ob_arm_pose arm = swinging_arm(own);

        ob_figure_leg(figure, side, &foot);
        ob_figure_arm(figure, side, &arm);
    }
}

void ob_human_walk(ob_figure *figure, float phase)
{
    stride(figure, phase, 0);
}

void ob_human_trudge(ob_figure *figure, float phase)
{
    stride(figure, phase, 0.17f);
}
