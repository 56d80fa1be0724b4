// What the stages of making a building share. In order:
//
//   openings.c  cleans up each window's outline
//   walls.c     gathers windows into flat walls, and links each wall to the next
//   blocks.c    closes each run of walls into a footprint that covers no window
//   facade.c    raises the footprint's edges, with a hole wherever an opening lies against one
//   roof.c      puts a roof on it
//   casement.c  fills each opening
//
// Lengths suit windows of about 2 m. A set with much larger or smaller ones is scaled to that size
// first, and the finished model is scaled back.
#pragma once

#include "model/building/fill.h"
#include "model/building/loop.h"
#include "model/solids.h"
#include "model/windows.h"

enum {
    OB_OUTLINE_LIMIT = 24,
    OB_ORNAMENT_LIMIT = 400 // windows, and blocks
};

typedef struct ob_opening {
    // Its +Z points out, and its origin is the window's centre.
    ob_transform place;
    ob_vec3 normal;
    const ob_vec3 *outline; // anticlockwise, in the XY plane of `place`
    uint32_t count;
    ob_vec3 lower, upper; // of the outline
    float bottom, top;    // in the world

    bool upright; // in a wall, and not in a roof or an underside
    bool convex;
    bool door;
    float deck;     // the height of the surface that one which is not upright is set in
    uint64_t group; // one bit
    uint64_t seed;
    ob_vec3 light; // of the room behind it

    uint32_t index; // of its window
    float key;      // along the site's axis
} ob_opening;

typedef struct ob_wall {
    ob_vec3 normal;
    ob_vec3 heading;                 // to the right, as seen from outside
    ob_vec3 first, last;             // the centres of its outermost windows, in plan
    float first_reach, last_reach;   // from there to the windows' outer edges
    float first_margin, last_margin; // and on to the wall's end, if nothing joins it
    float bottom, top;               // of its windows
    uint64_t groups;
    uint32_t window_count;

    uint32_t previous, next; // or OB_NONE
    ob_vec3 joint[2];        // where it ends, and where the next starts: a blank wall lies between
} ob_wall;

typedef struct ob_block {
    const ob_loop *loops; // the outer one, then courtyards
    uint32_t loop_count;
    ob_vec3 lower, upper; // of the plan
    float base, eaves;
    bool flat; // a pitched roof would hide a window
    uint32_t window_count;
    ob_vec3 front, front_normal; // the middle of the windows' side
} ob_block;

typedef struct ob_site {
    ob_arena *scratch;
    ob_builder builder;
    ob_fill fill;
    bool failed; // memory ran out

    ob_opening *openings; // by their keys
    uint32_t opening_count;
    ob_vec3 axis; // X or Z, whichever the site is longer in
    float reach;  // the furthest that an outline goes from its centre
    float unit;   // metres in the site's unit
    float ground;
    bool plain; // too many windows for ornament
    bool bare;  // and too many blocks for any trim

    ob_wall *walls;
    uint32_t wall_count;
    ob_buffer blocks; // ob_block
} ob_site;

typedef struct ob_nearby {
    ob_opening *first, *end;
} ob_nearby;

extern const ob_material ob_wall_material;
extern const ob_material ob_stone_material;
extern const ob_material ob_slate_material;
extern const ob_material ob_glow_material;

// A run of openings, among which are all that come within `margin` of the box from `a` to `b`.
ob_nearby ob_site_near(const ob_site *site, ob_vec3 a, ob_vec3 b, float margin);

// Each of these is false if memory ran out.
bool ob_survey_openings(ob_site *site, const ob_windows *windows);
bool ob_find_walls(ob_site *site);
bool ob_plan_blocks(ob_site *site);

// Moves windows that scatter about a flat wall into it. Takes quadratic time.
void ob_straighten_openings(ob_site *site);
void ob_move_into_plane(ob_opening *opening, ob_vec3 point, ob_vec3 normal);

bool ob_block_covers(const ob_block *block, ob_vec3 point);

void ob_build_facades(ob_site *site, const ob_block *block);
void ob_build_roof(ob_site *site, const ob_block *block);
void ob_build_casement(ob_site *site, const ob_opening *opening);

// A step of a moulding's profile.
typedef struct ob_course {
    float out; // from the wall
    float y;
    float shade;
} ob_course;

// Runs a profile, from its bottom up, round every loop of the block at the height `y`.
void ob_build_moulding(ob_site *site, const ob_block *block, float y, const ob_course *profile,
                       uint32_t count);

// A corner of the outline, after every edge has moved outward by `margin`.
ob_vec3 ob_opening_corner(const ob_opening *opening, uint32_t index, float margin);
