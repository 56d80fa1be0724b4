// Windows that were surveyed or placed by eye scatter about their wall. Taken as they are, each
// would make a wall of its own. A curve looks much the same, but there the normals turn steadily
// from one end to the other, and that tells the two apart.
#include "model/building/site.h"

#define LIKE_NORMAL 0.985f // 10 degrees
#define SCATTER 0.45f

typedef struct plane {
    ob_vec3 point;
    ob_vec3 normal;
} plane;

// The plane's own normal is in doubt at first, so `spread` allows more scatter further away.
static bool lies_near(const ob_opening *opening, plane wall, float spread)
{
    ob_vec3 offset = ob_sub(opening->place.position, wall.point);

    return opening->upright && ob_dot(opening->normal, wall.normal) > LIKE_NORMAL &&
           fabsf(ob_dot(offset, wall.normal)) <
               SCATTER + spread * fabsf(ob_turn(wall.normal, offset));
}

static plane refine(const ob_site *site, plane wall, float spread)
{
    ob_vec3 offsets = OB_ZERO;
    ob_vec3 normals = OB_ZERO;
    float count = 0;

    for (uint32_t i = 0; i < site->opening_count; i++) {
        if (lies_near(&site->openings[i], wall, spread)) {
            offsets = ob_add(offsets, ob_sub(site->openings[i].place.position, wall.point));
            normals = ob_add(normals, site->openings[i].normal);
            count++;
        }
    }
    return (plane){ob_add_scaled(wall.point, offsets, 1 / ob_max(count, 1)),
                   ob_normalize(normals, wall.normal)};
}

// Whether the normals vary, and their place along the wall explains less than half of that.
static bool is_scattered(const ob_site *site, plane wall)
{
    float places = 0;
    float turns = 0;
    float both = 0;
    float count = 0;

    for (uint32_t i = 0; i < site->opening_count; i++) {
        const ob_opening *opening = &site->openings[i];
        float place = ob_turn(wall.normal, ob_sub(opening->place.position, wall.point));
        float turn = ob_turn(wall.normal, opening->normal);

        if (lies_near(opening, wall, 0)) {
            places += place * place;
            turns += turn * turn;
            both += place * turn;
            count++;
        }
    }
    return count >= 4 && turns > 1e-6f * count && both * both < 0.5f * places * turns;
}

void ob_move_into_plane(ob_opening *opening, ob_vec3 point, ob_vec3 normal)
{
    ob_vec3 center = opening->place.position;

    opening->place = ob_placed(ob_add_scaled(center, normal, ob_dot(ob_sub(point, center), normal)),
                               ob_quat_facing(normal));
    opening->normal = normal;
}

void ob_straighten_openings(ob_site *site)
{
    for (uint32_t i = 0; i < site->opening_count; i++) {
        plane wall = {site->openings[i].place.position, site->openings[i].normal};

        // Going back to the window's own centre leaves out the parallel walls behind it.
        wall.normal = refine(site, wall, 0.12f).normal;
        wall = refine(site, refine(site, wall, 0), 0);
        if (!is_scattered(site, wall)) {
            continue;
        }
        for (uint32_t k = 0; k < site->opening_count; k++) {
            if (lies_near(&site->openings[k], wall, 0)) {
                ob_move_into_plane(&site->openings[k], wall.point, wall.normal);
            }
        }
    }
}
