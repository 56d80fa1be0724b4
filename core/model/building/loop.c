#include "model/building/loop.h"

ob_vec3 ob_loop_heading(ob_loop loop, uint32_t index)
{
    ob_vec3 edge = ob_sub(ob_loop_corner(loop, index + 1), ob_loop_corner(loop, index));

    return ob_normalize(ob_at_height(edge, 0), OB_AXIS_X);
}

ob_vec3 ob_loop_mitre(ob_loop loop, uint32_t index)
{
    ob_vec3 before = ob_sideways(ob_loop_heading(loop, index + loop.count - 1));
    ob_vec3 after = ob_sideways(ob_loop_heading(loop, index));

    // The cap keeps a sharp corner from shooting out.
    return ob_scale(ob_add(before, after), 1 / ob_max(1 + ob_dot(before, after), 0.25f));
}

float ob_loop_area(ob_loop loop)
{
    float area = 0;

    for (uint32_t i = 2; i < loop.count; i++) {
        area += ob_turn(ob_sub(loop.corners[i - 1], loop.corners[0]),
                        ob_sub(loop.corners[i], loop.corners[0]));
    }
    return area / 2;
}

static float side_of(ob_vec3 from, ob_vec3 to, ob_vec3 point)
{
    return ob_turn(ob_sub(to, from), ob_sub(point, from));
}

int ob_loop_winding(ob_loop loop, ob_vec3 point)
{
    int winding = 0;

    for (uint32_t i = 0, before = loop.count - 1; i < loop.count; before = i++) {
        ob_vec3 from = loop.corners[before];
        ob_vec3 to = loop.corners[i];

        if (from.x <= point.x && to.x > point.x) {
            winding += side_of(from, to, point) > 0;
        } else if (from.x > point.x && to.x <= point.x) {
            winding -= side_of(from, to, point) < 0;
        }
    }
    return winding;
}

static bool straddles(ob_vec3 from, ob_vec3 to, ob_vec3 a, ob_vec3 b)
{
    return side_of(from, to, a) * side_of(from, to, b) < -1e-6f;
}

bool ob_loops_cross(ob_loop a, ob_loop b)
{
    for (uint32_t i = 0, h = a.count - 1; i < a.count; h = i++) {
        for (uint32_t k = 0, j = b.count - 1; k < b.count; j = k++) {
            if (straddles(a.corners[h], a.corners[i], b.corners[j], b.corners[k]) &&
                straddles(b.corners[j], b.corners[k], a.corners[h], a.corners[i])) {
                return true;
            }
        }
    }
    return false;
}
