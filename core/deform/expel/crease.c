// Where solids meet, the way out is on their crease. Each wall is taken as its tangent plane, the
// nearest place beyond all the planes is found, and the planes are taken again from there. The
// result moves smoothly with the solids, which a search's does not.
#include "deform/expel/seeker.h"

#include <string.h>

enum {
    STEP_LIMIT = 16
};

// What is beyond it has `normal` . offset >= `height`, with offsets from the seeker's origin.
typedef struct plane {
    double normal[3];
    double height;
} plane;

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// The nearest offset that lies on all the chosen planes. Each one's normal is first made square to
// those before it, so that meeting it does not undo them. False if two are parallel.
static bool meet_planes(const plane *planes, uint32_t chosen, double offset[3])
{
    double bases[OB_WALL_LIMIT][3];
    int count = 0;

    for (; chosen != 0; count++) {
        const plane *next = &planes[ob_take_bit(&chosen)];
        double *base = bases[count];

        memcpy(base, next->normal, sizeof next->normal);
        for (int k = 0; k < count; k++) {
            double share = dot(base, bases[k]) / dot(bases[k], bases[k]);

            for (int axis = 0; axis < 3; axis++) {
                base[axis] -= share * bases[k][axis];
            }
        }
        if (!(dot(base, base) > 1e-6)) {
            return false;
        }

        double step = (next->height - dot(next->normal, offset)) / dot(base, base);
        for (int axis = 0; axis < 3; axis++) {
            offset[axis] += step * base[axis];
        }
    }
    return true;
}

// There are so few planes that every choice of them can be tried. False if they leave no room.
static bool pass_planes(const plane *planes, uint32_t count, float slack, ob_vec3 *nearest)
{
    double least = 1e30;

    for (uint32_t chosen = 1; chosen < 1u << count; chosen++) {
        double offset[3] = {0};
        bool beyond = meet_planes(planes, chosen, offset) && dot(offset, offset) < least;

        for (uint32_t i = 0; beyond && i < count; i++) {
            beyond = dot(planes[i].normal, offset) >= planes[i].height - slack;
        }
        if (beyond) {
            least = dot(offset, offset);
            *nearest = (ob_vec3){(float)offset[0], (float)offset[1], (float)offset[2]};
        }
    }
    return least < 1e30;
}

static bool slide(const ob_seeker *one, ob_vec3 *place)
{
    for (int step = 0; step < STEP_LIMIT; step++) {
        ob_vec3 offset = ob_sub(*place, one->origin);
        plane planes[OB_WALL_LIMIT];

        for (uint32_t i = 0; i < one->wall_count; i++) {
            ob_vec3 n;
            float distance = ob_solid_distance(one->walls[i], *place, INFINITY, &n);

            planes[i] = (plane){{n.x, n.y, n.z}, (double)ob_dot(n, offset) - distance + one->skin};
        }

        ob_vec3 earlier = offset;
        if (!pass_planes(planes, one->wall_count, one->skin / 2, &offset)) {
            return false;
        }
        *place = ob_add(one->origin, offset);
        if (ob_distance(offset, earlier) < 8 * one->skin) {
            break;
        }
    }
    return true;
}

// False if it has that one already, as a mesh that passes through itself, or has too many.
static bool add_wall(ob_seeker *one, const ob_solid *solid)
{
    for (uint32_t i = 0; i < one->wall_count; i++) {
        if (one->walls[i] == solid) {
            return false;
        }
    }
    if (one->wall_count == OB_WALL_LIMIT) {
        return false;
    }
    one->walls[one->wall_count++] = solid;
    one->skin = ob_max(one->skin, ob_skin_at(solid, one->origin));
    return true;
}

// On a ball's very axis, its plane may be parallel to a floor's. A little to one side it is not.
static ob_vec3 nudge(const ob_seeker *one)
{
    float size = INFINITY;

    for (uint32_t i = 0; i < one->wall_count; i++) {
        size = ob_min(size, one->walls[i]->bound);
    }
    return ob_scale((ob_vec3){0.012f, 0.009f, 0.014f}, isinf(size) ? 0 : size);
}

static void propose(const ob_seeker *one, uint32_t index, ob_batch *places)
{
    ob_vec3 place = one->free ? one->place : one->origin;
    ob_vec3 aside = ob_add(place, nudge(one));

    if (slide(one, &place)) {
        ob_batch_add(places, place, index);
    } else if (slide(one, &aside)) {
        ob_batch_add(places, aside, index);
    }
}

void ob_follow_creases(ob_solids solids, ob_seeker *seekers, uint32_t count)
{
    ob_exit blocks[OB_BATCH];
    ob_batch places;

    places.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!seekers[i].exact && seekers[i].wall_count > 1) {
            propose(&seekers[i], i, &places);
        }
    }

    while (places.count > 0) {
        bool any = ob_solids_find_exits(solids, &places, blocks);
        uint32_t tried = places.count;

        places.count = 0;
        for (uint32_t i = 0; i < tried; i++) {
            ob_seeker *one = &seekers[places.tags[i]];
            ob_vec3 place = ob_batch_get(&places, i);

            if (any && blocks[i].solid != NULL) {
                if (add_wall(one, blocks[i].solid)) {
                    propose(one, places.tags[i], &places);
                }
            } else if (!one->free || ob_distance(place, one->origin) <=
                                         ob_distance(one->place, one->origin) + 4 * one->skin) {
                one->place = place;
                one->free = true;
                one->exact = true;
            }
        }
    }
}
