#include "motion/climber/wall.h"

// The holds' scatter about their mean, as the columns of a symmetric matrix of trace 1.
typedef struct scatter {
    ob_vec3 x, y, z;
} scatter;

static ob_vec3 mean_of(ob_point_list points)
{
    ob_vec3 mean = OB_ZERO;

    for (uint32_t i = 0; i < points.count; i++) {
        mean = ob_mix(mean, points.items[i], 1 / (float)(i + 1));
    }
    return mean;
}

static scatter scatter_of(ob_point_list points, ob_vec3 mean)
{
    scatter sum = {OB_ZERO, OB_ZERO, OB_ZERO};

    for (uint32_t i = 0; i < points.count; i++) {
        ob_vec3 offset = ob_sub(points.items[i], mean);

        sum.x = ob_add_scaled(sum.x, offset, offset.x);
        sum.y = ob_add_scaled(sum.y, offset, offset.y);
        sum.z = ob_add_scaled(sum.z, offset, offset.z);
    }

    float share = 1 / ob_max(sum.x.x + sum.y.y + sum.z.z, 1e-20f);
    return (scatter){ob_scale(sum.x, share), ob_scale(sum.y, share), ob_scale(sum.z, share)};
}

// The direction of least scatter is that of the most for the matrix's adjugate, and so is found by
// multiplying with that again and again. Zero if the points lie along a line.
static ob_vec3 thinnest_direction(scatter s)
{
    const ob_vec3 rows[3] = {ob_cross(s.y, s.z), ob_cross(s.z, s.x), ob_cross(s.x, s.y)};
    ob_vec3 direction = OB_ZERO;

    for (int i = 0; i < 3; i++) {
        direction = ob_length(rows[i]) > ob_length(direction) ? rows[i] : direction;
    }
    if (ob_length(direction) < 1e-6f) {
        return OB_ZERO;
    }
    for (int i = 0; i < 16; i++) {
        direction = (ob_vec3){ob_dot(rows[0], direction), ob_dot(rows[1], direction),
                              ob_dot(rows[2], direction)};
        direction = ob_normalize(direction, OB_ZERO);
    }
    return direction;
}

ob_wall ob_wall_through(ob_point_list holds)
{
    ob_vec3 mean = mean_of(holds);
    ob_vec3 normal = thinnest_direction(scatter_of(holds, mean));

    return (ob_wall){holds.count > 0, mean, ob_wall_is_steep(normal) ? normal : OB_ZERO};
}

ob_wall ob_wall_seen_from(ob_wall wall, ob_vec3 place, ob_vec3 heading)
{
    if (ob_vec3_equal(wall.normal, OB_ZERO)) {
        wall.normal = ob_scale(heading, -1);
    } else if (ob_wall_height(&wall, place) < 0) {
        wall.normal = ob_scale(wall.normal, -1);
    }
    return wall;
}
