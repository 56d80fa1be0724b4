// The built-in building's windows: seven bays on four floors, with a door in the middle.
#include "model/builtin/builtin.h"

#include "math/quat.h"

#define ORIGIN ((ob_vec3){0, 0, -20})
#define RADIUS 22.0f
#define BAY_ANGLE (10 * OB_PI / 180)

enum {
    BAYS = 7,
    FLOORS = 4,
    ARCH_STEPS = 8,
    OUTLINE_SIZE = ARCH_STEPS + 3
};

typedef struct arch {
    float bottom;
    float height;
    float half_width;
    float rise; // of the curved head
} arch;

static const arch door = {0.3f, 3, 1.15f, 1.15f};
static const arch floors[FLOORS] = {
    {1.15f, 2.15f, 0.95f, 0.95f},
    {4.8f, 2.3f, 0.95f, 0.25f},
    {8.35f, 2.15f, 0.95f, 0.25f},
    {11.75f, 2.3f, 0.95f, 0.95f},
};

static bool make_window(ob_window *window, ob_arena *arena, int level, int bay)
{
    const int middle = BAYS / 2;
    const arch *shape = level == 0 && bay == middle ? &door : &floors[level];
    ob_quat turn = ob_quat_about(OB_AXIS_Y, BAY_ANGLE * (bay - middle));
    ob_vec3 *outline = OB_ARENA_NEW(arena, ob_vec3, OUTLINE_SIZE);

    if (outline == NULL) {
        return false;
    }
    outline[0] = (ob_vec3){-shape->half_width, shape->bottom, RADIUS};
    outline[1] = (ob_vec3){shape->half_width, shape->bottom, RADIUS};
    for (int i = 0; i <= ARCH_STEPS; i++) {
        double angle = OB_PI * i / ARCH_STEPS;
        double y = shape->bottom + shape->height - shape->rise * (1 - ob_sin(angle));

        outline[2 + i] = (ob_vec3){shape->half_width * ob_cos(angle), y, RADIUS};
    }
    for (int i = 0; i < OUTLINE_SIZE; i++) {
        outline[i] = ob_add(ORIGIN, ob_rotate(turn, outline[i]));
    }

    ob_vec3 center = {0, shape->bottom + shape->height / 2, RADIUS};
    *window = (ob_window){
        .name = shape == &door ? "door" : ob_arena_format(arena, "w%d%d", level + 1, bay + 1),
        .group = "",
        .center = ob_add(ORIGIN, ob_rotate(turn, center)),
        .normal = ob_rotate(turn, OB_AXIS_Z),
        .vertices = outline,
        .vertex_count = OUTLINE_SIZE,
    };
    return window->name != NULL;
}

const ob_windows *ob_mansion_windows(ob_arena *arena)
{
    ob_windows *windows = OB_ARENA_NEW(arena, ob_windows, 1);
    ob_window *items = OB_ARENA_NEW(arena, ob_window, BAYS * FLOORS);

    if (windows == NULL || items == NULL) {
        return NULL;
    }
    for (int i = 0; i < BAYS * FLOORS; i++) {
        if (!make_window(&items[i], arena, i / BAYS, i % BAYS)) {
            return NULL;
        }
    }
    *windows = (ob_windows){items, BAYS * FLOORS};
    return windows;
}
