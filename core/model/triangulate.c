// Ear clipping, in the coordinate plane that the polygon faces most.
#include "model/triangulate.h"

ob_vec3 ob_polygon_area(const ob_ear *corners, uint32_t count)
{
    ob_vec3 first = corners[0].position;
    ob_vec3 area = OB_ZERO;

    for (uint32_t i = 2; i < count; i++) {
        area = ob_add(area, ob_cross(ob_sub(corners[i - 1].position, first),
                                     ob_sub(corners[i].position, first)));
    }
    return area;
}

// Lays the corners out in a ring that turns anticlockwise.
static void flatten(ob_ear *corners, uint32_t count)
{
    ob_vec3 area = ob_polygon_area(corners, count);
    ob_vec3 size = ob_vec3_abs(area);
    int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
    const float facing[] = {area.x, area.y, area.z};

    for (uint32_t i = 0; i < count; i++) {
        const float place[] = {corners[i].position.x, corners[i].position.y, corners[i].position.z};

        corners[i].x = place[(axis + 1) % 3];
        corners[i].y = facing[axis] < 0 ? -place[(axis + 2) % 3] : place[(axis + 2) % 3];
        corners[i].previous = (i + count - 1) % count;
        corners[i].next = (i + 1) % count;
    }
}

// Positive for a left turn.
static double turn(const ob_ear *a, const ob_ear *b, const ob_ear *c)
{
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static double turn_at(const ob_ear *corners, uint32_t at)
{
    return turn(&corners[corners[at].previous], &corners[at], &corners[corners[at].next]);
}

static bool coincide(const ob_ear *a, const ob_ear *b)
{
    return a->x == b->x && a->y == b->y;
}

static bool is_convex(const ob_ear *corners, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (turn_at(corners, i) < 0 || coincide(&corners[i], &corners[corners[i].next])) {
            return false;
        }
    }
    return true;
}

static bool is_ear(const ob_ear *corners, uint32_t at, int64_t *budget)
{
    const ob_ear *b = &corners[at];
    const ob_ear *a = &corners[b->previous];
    const ob_ear *c = &corners[b->next];

    --*budget;
    if (turn(a, b, c) <= 0) {
        return coincide(a, b) || coincide(b, c) || coincide(a, c);
    }
    for (const ob_ear *other = &corners[c->next]; other != a; other = &corners[other->next]) {
        bool inside = turn(a, b, other) >= 0 && turn(b, c, other) >= 0 && turn(c, a, other) >= 0;

        // A polygon reaches a hole along a slit, whose ends it visits twice.
        --*budget;
        if (inside && !coincide(other, a) && !coincide(other, b) && !coincide(other, c)) {
            return false;
        }
    }
    return true;
}

bool ob_triangulate(ob_ear *corners, uint32_t count, uint32_t *triples, int64_t *budget)
{
    flatten(corners, count);

    bool convex = count == 3 || is_convex(corners, count);
    bool exact = true;
    uint32_t at = 1;

    for (uint32_t left = count; left >= 3; left--) {
        // A polygon that crosses itself may have no ear. Then any corner must do.
        for (uint32_t tried = 0; !convex && exact && left > 3 && tried < left; tried++) {
            if (is_ear(corners, at, budget)) {
                break;
            }
            exact = *budget > 0;
            at = corners[at].next;
        }
        exact = exact && (convex || left == 3 || *budget > 0);

        const ob_ear *ear = &corners[at];
        *triples++ = ear->previous;
        *triples++ = at;
        *triples++ = ear->next;
        corners[ear->previous].next = ear->next;
        corners[ear->next].previous = ear->previous;
        at = ear->next;
    }
    return exact;
}
