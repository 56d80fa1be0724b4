// The standing clips, and the sampling of every clip into keys.
#include "model/humanoid/clips.h"

#include <string.h>

enum {
    STEPS = 60,
    KEYS = STEPS + 1
};

static void plant_feet(ob_figure *figure)
{
    ob_foot_pose foot = {.ankle = {0.105f, ob_human_rest(OB_HUMAN_FOOT).y, -0.03f}, .splay = 8};

    ob_figure_leg(figure, OB_LEFT, &foot);
    ob_figure_leg(figure, OB_RIGHT, &foot);
}

static ob_arm_pose hanging_arm(float breath)
{
    return (ob_arm_pose){
        .shrug = -3 + breath,
        .raise = 11 + 0.6f * breath,
        .swing = -1,
        .twist = -8,
        .elbow = 2 + 1.5f * breath,
        .roll = -10,
        .curl = 0.3f,
    };
}

// Breathes twice, while it shifts its weight from foot to foot and looks about.
static void idle(ob_figure *figure, float phase)
{
    float sway = ob_cycle(phase - 0.25f);
    float breath = ob_cycle(2 * phase);
    float glance = ob_cycle(phase - 0.35f);
    ob_arm_pose arm = hanging_arm(breath);

    figure->shift = (ob_vec3){0.02f * sway, -0.0025f, 0};
    ob_figure_bend(figure, OB_HUMAN_PELVIS, 0, 1.5f * sway, 1.6f * sway);
    ob_figure_bend(figure, OB_HUMAN_SPINE_1, 0.5f * breath, 0, -1.2f * sway);
    ob_figure_bend(figure, OB_HUMAN_SPINE_2, -0.6f * breath, 0, -sway);
    ob_figure_bend(figure, OB_HUMAN_SPINE_3, -0.8f * breath, glance, 0);
    ob_figure_bend(figure, OB_HUMAN_NECK, 0.6f * breath, 3 * glance, 0);
    ob_figure_bend(figure, OB_HUMAN_HEAD, 0, 6 * glance, sway);
    ob_figure_arm(figure, OB_LEFT, &arm);
    ob_figure_arm(figure, OB_RIGHT, &arm);
    plant_feet(figure);
}

// Three waves of the right hand, which stays up.
static void wave(ob_figure *figure, float phase)
{
    float sway = ob_cycle(phase);
    float beat = ob_cycle(3 * phase);
    ob_arm_pose hanging = hanging_arm(sway);
    ob_arm_pose raised = {
        .shrug = 9,
        .raise = 68 + 3 * ob_cycle(3 * phase + 0.1f),
        .swing = 12,
        .twist = 62,
        .elbow = 76 + 17 * beat,
        .roll = -22,
        .wag = 14 * ob_cycle(3 * phase - 0.15f),
        .curl = 0.03f,
    };

    figure->shift = (ob_vec3){0.018f + 0.005f * sway, -0.0025f, 0};
    ob_figure_bend(figure, OB_HUMAN_PELVIS, 0, 0, 1.5f);
    ob_figure_bend(figure, OB_HUMAN_SPINE_1, 0, 0, -2);
    ob_figure_bend(figure, OB_HUMAN_SPINE_2, -1, 2, -2 + 0.4f * beat);
    ob_figure_bend(figure, OB_HUMAN_SPINE_3, -1, 3, -1.5f);
    ob_figure_bend(figure, OB_HUMAN_NECK, 0, -2, 3);
    ob_figure_bend(figure, OB_HUMAN_HEAD, 0, -3, 5 + 1.5f * sway);
    ob_figure_arm(figure, OB_LEFT, &hanging);
    ob_figure_arm(figure, OB_RIGHT, &raised);
    plant_feet(figure);
}

// A joint that holds still gets one key, so that the clip still overrides what is under it.
static void add_turns(ob_draft *draft, uint32_t joint, const ob_figure *figures, const float *times)
{
    float values[KEYS][4];
    bool moves = false;

    for (uint32_t i = 0; i < KEYS; i++) {
        memcpy(values[i], &figures[i].turns[joint], sizeof values[i]);
        moves = moves || !ob_quat_equal(figures[i].turns[joint], figures[0].turns[joint]);
    }
    ob_draft_track(draft, &(ob_track){joint, OB_CHANNEL_ROTATION, OB_LINEAR, moves ? KEYS : 1,
                                      times, (const float *)values});
}

static void add_clip(ob_draft *draft, const char *name, float seconds,
                     void (*pose)(ob_figure *figure, float phase))
{
    ob_figure figures[KEYS];
    float times[KEYS];
    float positions[KEYS][3];

    for (uint32_t i = 0; i < KEYS; i++) {
        figures[i] = ob_figure_at_rest();
        pose(&figures[i], (float)(i % STEPS) / STEPS);
        times[i] = seconds * i / STEPS;

        ob_vec3 pelvis = ob_add(ob_human_rest(OB_HUMAN_PELVIS), figures[i].shift);
        memcpy(positions[i], &pelvis, sizeof positions[i]);
    }

    ob_draft_clip(draft, name, 0, seconds);
    ob_draft_track(draft, &(ob_track){OB_HUMAN_PELVIS, OB_CHANNEL_POSITION, OB_LINEAR, KEYS, times,
                                      (const float *)positions});
    for (uint32_t joint = OB_HUMAN_PELVIS; joint < OB_HUMAN_JOINTS; joint++) {
        add_turns(draft, joint, figures, times);
    }
}

void ob_human_clips(ob_draft *draft)
{
    add_clip(draft, "walk", OB_WALK_SECONDS, ob_human_walk);
    add_clip(draft, "idle", 6, idle);
    add_clip(draft, "wave", 2, wave);
    add_clip(draft, "trudge", OB_WALK_SECONDS, ob_human_trudge);
}
