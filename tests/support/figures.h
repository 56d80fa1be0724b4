// Stick figures with any names, hierarchy, size, facing and bone axes.
#pragma once

#include "support/scenes.h"

// A '#' in a name makes two joints, with the words for left and right; the place is the left one's.
typedef struct stick {
    const char *name; // NULL ends a table
    const char *parent;
    ob_vec3 place; // for a figure in metres that faces +Z
    bool bare;     // it has no skin
    const char *role;
} stick;

typedef struct figure_plan {
    const stick *sticks;
    const char *left, *right;
    float size;    // 0 for 1
    ob_quat turn;  // all 0 for none
    uint64_t roll; // seeds random axes for each joint; 0 leaves them the model's
    bool nameless; // the joints are called "node1" and so on
} figure_plan;

// In a T-pose, with straight limbs, a twist joint in each, and three fingers.
extern const stick mixamo_sticks[];

// Offers it to scenes under `name`. It lasts until that name is offered again.
const ob_model *offer_figure(const char *name, figure_plan plan);
