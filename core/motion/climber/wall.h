// The wall that a climber faces: an endless plane.
#pragma once

#include "world/parameter.h"

typedef struct ob_wall {
    bool exists;
    ob_vec3 point;
    ob_vec3 normal; // unit; zero where it is still to be chosen
} ob_wall;

// The plane that fits the holds best. Holds in one line, or on a floor
// or a ceiling, leave its normal open.
ob_wall ob_wall_through(ob_point_list holds);

// Settles which way the wall faces: toward one who stands at `place` and looks along `heading`.
ob_wall ob_wall_seen_from(ob_wall wall, ob_vec3 place, ob_vec3 heading);

// How far in front of it a point is. Infinite if there is no wall.
static inline float ob_wall_height(const ob_wall *wall, ob_vec3 point)
{
    return wall->exists ? ob_dot(ob_sub(point, wall->point), wall->normal) : INFINITY;
}

// The nearest point that is at least `height` in front of it.
static inline ob_vec3 ob_wall_clear(const ob_wall *wall, ob_vec3 point, float height)
{
    float lack = height - ob_wall_height(wall, point);

    return lack > 0 ? ob_add_scaled(point, wall->normal, lack) : point;
}

static inline bool ob_wall_is_steep(ob_vec3 normal)
{
    return fabsf(normal.y) < 0.95f;
}
