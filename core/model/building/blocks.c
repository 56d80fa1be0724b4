// Turns each run of walls into a block. An open run needs sides and a back, so several are tried,
// the deepest first, until one neither crosses itself nor stands in front of any window on the
// site. A window above or below the block's own only limits its height, which gives terraces and
// overhangs. If nothing fits, each wall of the run stands alone, and at last in front of whatever
// is there. On a site too large for the holes that that takes, such a wall is left out.
#include "model/building/site.h"

#include "base/text.h"

#define FRIEZE 1.25f    // from the highest window to the eaves
#define ROOF_ROOM 12.0f // that a pitched roof may need above them

static const float depths[] = {10, 7, 4.5f, 2.5f, 1.2f};

typedef struct run {
    uint32_t first;
    uint32_t count;
    bool closed;
    float bottom, top; // of its windows
    uint32_t window_count;
} run;

typedef struct court {
    ob_loop loop;
    run walls;
    bool enclosed;
} court;

typedef struct planner {
    ob_site *site;
    ob_buffer corners; // ob_vec3: the outer loop being tried
    ob_buffer loops;   // ob_loop: it and its courtyards
    ob_buffer courts;  // court
} planner;

static ob_loop draft(const planner *plan)
{
    return (ob_loop){OB_BUFFER_ITEMS(&plan->corners, ob_vec3),
                     (uint32_t)OB_BUFFER_COUNT(&plan->corners, ob_vec3)};
}

static void add_corner(planner *plan, ob_vec3 corner)
{
    ob_loop loop = draft(plan);

    if (loop.count == 0 || ob_distance(corner, loop.corners[loop.count - 1]) > 0.01f) {
        ob_buffer_append(&plan->corners, &corner, sizeof corner);
    }
}

static const ob_wall *wall_of(const ob_site *site, const run *walls, uint32_t index)
{
    const ob_wall *wall = &site->walls[walls->first];

    while (index-- > 0) {
        wall = &site->walls[wall->next];
    }
    return wall;
}

// At most `limit` walls.
static run follow(const ob_site *site, uint32_t first, uint32_t limit)
{
    run walls = {.first = first, .bottom = INFINITY, .top = -INFINITY};

    for (uint32_t at = first; at != OB_NONE && !walls.closed && walls.count < limit;) {
        walls.count++;
        walls.bottom = ob_min(walls.bottom, site->walls[at].bottom);
        walls.top = ob_max(walls.top, site->walls[at].top);
        walls.window_count += site->walls[at].window_count;
        at = site->walls[at].next;
        walls.closed = at == first;
    }
    return walls;
}

static void trace_front(planner *plan, const run *walls)
{
    const ob_wall *wall = &plan->site->walls[walls->first];

    ob_buffer_truncate(&plan->corners, 0);
    if (!walls->closed) {
        add_corner(plan, ob_add_scaled(wall->first, wall->heading,
                                       -wall->first_reach - wall->first_margin));
    }
    for (uint32_t i = walls->closed ? 0 : 1; i < walls->count; i++) {
        add_corner(plan, wall->joint[0]);
        add_corner(plan, wall->joint[1]);
        wall = &plan->site->walls[wall->next];
    }
    if (!walls->closed) {
        add_corner(plan,
                   ob_add_scaled(wall->last, wall->heading, wall->last_reach + wall->last_margin));
    }
}

// Two sides of a box get the other two.
static bool close_as_box(planner *plan, const ob_wall *first, const ob_wall *last)
{
    ob_loop front = draft(plan);

    if (front.count != 3 || ob_turn(first->heading, last->heading) < 0.98f) {
        return false;
    }
    add_corner(plan, ob_add(front.corners[0], ob_sub(front.corners[2], front.corners[1])));
    return true;
}

// The sides run back from the ends, past any recess, and a straight back joins them.
static void close_straight(planner *plan, const ob_wall *first, const ob_wall *last, float depth)
{
    ob_loop front = draft(plan);
    const ob_vec3 ends[] = {front.corners[front.count - 1], front.corners[0]};
    const ob_vec3 normals[] = {last->normal, first->normal};

    for (int k = 0; k < 2; k++) {
        float recess = 0;

        for (uint32_t i = 0; ob_dot(normals[0], normals[1]) > 0.99f && i < front.count; i++) {
            recess = ob_max(recess, ob_dot(ob_sub(ends[k], draft(plan).corners[i]), normals[k]));
        }
        add_corner(plan, ob_add_scaled(ends[k], normals[k], -recess - depth));
    }
}

// The back follows the front, as it must when that is concave.
static void close_parallel(planner *plan, const ob_wall *first, const ob_wall *last, float depth)
{
    uint32_t count = draft(plan).count;

    for (uint32_t i = count; i-- > 0;) {
        ob_loop front = {draft(plan).corners, count};
        ob_vec3 out = i == 0           ? first->normal
                      : i == count - 1 ? last->normal
                                       : ob_loop_mitre(front, i);

        add_corner(plan, ob_add_scaled(front.corners[i], out, -depth));
    }
}

bool ob_block_covers(const ob_block *block, ob_vec3 point)
{
    int winding = 0;

    if (point.x < block->lower.x || point.x > block->upper.x || point.z < block->lower.z ||
        point.z > block->upper.z) {
        return false;
    }
    for (uint32_t i = 0; i < block->loop_count; i++) {
        winding += ob_loop_winding(block->loops[i], point);
    }
    return winding > 0;
}

static bool stands_before(const ob_block *block, const ob_opening *opening)
{
    static const float distances[] = {0.4f, 1.2f, 2.5f};
    ob_vec3 center = ob_at_height(opening->place.position, 0);
    ob_vec3 nearest = ob_vec3_min(ob_vec3_max(center, block->lower), block->upper);

    if (ob_distance(center, nearest) > 2.5f) {
        return false;
    }
    for (size_t i = 0; i < OB_COUNT_OF(distances); i++) {
        if (ob_block_covers(block, ob_add_scaled(center, opening->normal,
                                                 opening->upright ? distances[i] : 0))) {
            return true;
        }
    }
    return false;
}

// Sets the block's heights. False if it would hide a window at any height.
static bool fit_heights(const ob_site *site, ob_block *block, float bottom, float top)
{
    ob_nearby near = ob_site_near(site, block->lower, block->upper, 3);
    float ceiling = INFINITY;

    block->base = site->ground;
    block->eaves = top + FRIEZE;
    for (const ob_opening *other = near.first; other < near.end; other++) {
        bool skylight = !other->upright && other->normal.y > 0;

        if (other->bottom > top + ROOF_ROOM || !stands_before(block, other)) {
            continue;
        }
        if (skylight || other->bottom > top + 0.2f) {
            ceiling = ob_min(ceiling, other->bottom);
        } else if (other->top < bottom - 0.2f) {
            block->base = ob_max(block->base, other->top + 0.1f);
        } else if (other->upright) {
            return false;
        }
    }
    if (ceiling < INFINITY) {
        block->flat = true;
        block->eaves = ob_clamp(ceiling - 0.3f, top + 0.15f, top + 2 * FRIEZE);
    }
    return true;
}

static bool encloses(ob_loop outer, const court *yard)
{
    return !yard->enclosed && ob_loop_winding(outer, yard->loop.corners[0]) > 0 &&
           !ob_loops_cross(outer, yard->loop);
}

static void keep_block(planner *plan, ob_block *block)
{
    ob_site *site = plan->site;
    court *courts = OB_BUFFER_ITEMS(&plan->courts, court);
    ob_loop outer = draft(plan);

    for (size_t i = 0; i < OB_BUFFER_COUNT(&plan->courts, court); i++) {
        courts[i].enclosed = courts[i].enclosed || encloses(outer, &courts[i]);
    }

    ob_loop *loops = ob_arena_copy(site->scratch, block->loops, block->loop_count, sizeof *loops);
    outer.corners = ob_arena_copy(site->scratch, outer.corners, outer.count, sizeof(ob_vec3));
    if (loops == NULL || outer.corners == NULL) {
        site->failed = true;
        return;
    }
    loops[0] = outer;
    block->loops = loops;
    ob_buffer_append(&site->blocks, block, sizeof *block);
}

// A ring has no middle, and shows its best side to +Z.
static float prominence(const ob_wall *wall, const run *walls)
{
    return (float)wall->window_count * (walls->closed ? 2 + wall->normal.z : 1);
}

static void find_front(const ob_site *site, const run *walls, ob_block *block)
{
    const ob_wall *wall = wall_of(site, walls, 0);
    const ob_wall *best = wall_of(site, walls, walls->count / 2);

    for (uint32_t i = 1; i <= walls->count; i++) {
        best = prominence(wall, walls) > prominence(best, walls) * (walls->closed ? 1 : 1.3f)
                   ? wall
                   : best;
        wall = i < walls->count ? &site->walls[wall->next] : NULL;
    }
    block->front = ob_mix(best->first, best->last, 0.5f);
    block->front_normal = best->normal;
}

// Keeps the draft as a block if it is sound, or if `regardless`.
static bool try_draft(planner *plan, run walls, bool regardless)
{
    const court *courts = OB_BUFFER_ITEMS(&plan->courts, court);
    ob_loop outer = draft(plan);

    if (outer.count < 3 || ob_loop_area(outer) <= 0 || ob_loops_cross(outer, outer)) {
        return false;
    }

    ob_buffer_truncate(&plan->loops, 0);
    ob_buffer_append(&plan->loops, &outer, sizeof outer);
    for (size_t i = 0; i < OB_BUFFER_COUNT(&plan->courts, court); i++) {
        if (encloses(outer, &courts[i])) {
            ob_buffer_append(&plan->loops, &courts[i].loop, sizeof(ob_loop));
            walls.bottom = ob_min(walls.bottom, courts[i].walls.bottom);
            walls.top = ob_max(walls.top, courts[i].walls.top);
        }
    }
    if (plan->loops.failed || plan->corners.failed) {
        plan->site->failed = true;
        return false;
    }

    ob_block block = {
        .loops = OB_BUFFER_ITEMS(&plan->loops, ob_loop),
        .loop_count = (uint32_t)OB_BUFFER_COUNT(&plan->loops, ob_loop),
        .lower = outer.corners[0],
        .upper = outer.corners[0],
        .window_count = walls.window_count,
    };
    for (uint32_t i = 1; i < outer.count; i++) {
        block.lower = ob_vec3_min(block.lower, outer.corners[i]);
        block.upper = ob_vec3_max(block.upper, outer.corners[i]);
    }
    if (!fit_heights(plan->site, &block, walls.bottom, walls.top) && !regardless) {
        return false;
    }
    if (walls.count > 0) {
        find_front(plan->site, &walls, &block);
    }
    keep_block(plan, &block);
    return true;
}

// False if memory ran out, or if the run is so far from the origin that its ends coincide.
static bool retrace(planner *plan, const run *walls)
{
    trace_front(plan, walls);
    plan->site->failed = plan->site->failed || plan->corners.failed;
    return !plan->site->failed && draft(plan).count >= 2;
}

static bool plan_open(planner *plan, const run *walls)
{
    const ob_wall *first = wall_of(plan->site, walls, 0);
    const ob_wall *last = wall_of(plan->site, walls, walls->count - 1);

    if (retrace(plan, walls) && close_as_box(plan, first, last) && try_draft(plan, *walls, false)) {
        return true;
    }
    for (size_t i = 0; i < 2 * OB_COUNT_OF(depths) && retrace(plan, walls); i++) {
        ob_loop front = draft(plan);
        float width = ob_distance(front.corners[0], front.corners[front.count - 1]);
        float depth = ob_min(depths[i / 2], ob_max(width, 4.5f));
        bool last_resort =
            !plan->site->plain && walls->count == 1 && i + 1 == 2 * OB_COUNT_OF(depths);
        bool hollow = ob_loop_area(front) < 0 && ob_dot(first->normal, last->normal) < 0.99f;

        if (i % 2 == 1 || hollow) {
            close_parallel(plan, first, last, depth);
        } else {
            close_straight(plan, first, last, depth);
        }
        if (try_draft(plan, *walls, last_resort)) {
            return true;
        }
    }
    return false;
}

static void plan_one_by_one(planner *plan, const run *walls)
{
    for (uint32_t i = 0, at = walls->first; i < walls->count; i++) {
        run alone = follow(plan->site, at, 1);

        plan_open(plan, &alone);
        at = plan->site->walls[at].next;
    }
}

// A courtyard that no block has taken in gets blank walls around it.
static bool plan_around(planner *plan, const court *yard)
{
    for (size_t i = 0; i < OB_COUNT_OF(depths); i++) {
        ob_buffer_truncate(&plan->corners, 0);
        for (uint32_t k = yard->loop.count; k-- > 0;) {
            add_corner(plan, ob_add_scaled(yard->loop.corners[k], ob_loop_mitre(yard->loop, k),
                                           -depths[i]));
        }
        plan->site->failed = plan->site->failed || plan->corners.failed;
        if (try_draft(plan, yard->walls, false)) {
            return true;
        }
    }
    return false;
}

// With nothing but skylights, one hall lies under them all.
static void plan_hall(planner *plan)
{
    const ob_site *site = plan->site;
    ob_vec3 lower = site->openings[0].place.position;
    ob_vec3 upper = lower;
    float margin = site->reach + 1.5f;

    for (uint32_t i = 1; i < site->opening_count; i++) {
        lower = ob_vec3_min(lower, site->openings[i].place.position);
        upper = ob_vec3_max(upper, site->openings[i].place.position);
    }
    add_corner(plan, (ob_vec3){lower.x - margin, 0, upper.z + margin});
    add_corner(plan, (ob_vec3){upper.x + margin, 0, upper.z + margin});
    add_corner(plan, (ob_vec3){upper.x + margin, 0, lower.z - margin});
    add_corner(plan, (ob_vec3){lower.x - margin, 0, lower.z - margin});
    try_draft(plan, (run){.bottom = upper.y + 0.5f, .top = lower.y - 0.7f}, true);
}

// Open runs are found from their first wall, and what is left over lies on rings.
static void find_runs(planner *plan, bool *seen, ob_buffer *runs)
{
    const ob_site *site = plan->site;

    for (uint32_t i = 0; i < 2 * site->wall_count; i++) {
        uint32_t first = i % site->wall_count;

        if (seen[first] || (i == first && site->walls[first].previous != OB_NONE)) {
            continue;
        }

        run walls = follow(site, first, OB_NONE);
        for (uint32_t k = 0, at = first; k < walls.count; k++, at = site->walls[at].next) {
            seen[at] = true;
        }
        if (walls.closed && retrace(plan, &walls) && ob_loop_area(draft(plan)) < 0) {
            court yard = {draft(plan), walls, false};

            yard.loop.corners =
                ob_arena_copy(site->scratch, plan->corners.data, plan->corners.size, 1);
            plan->site->failed = site->failed || yard.loop.corners == NULL;
            ob_buffer_append(&plan->courts, &yard, sizeof yard);
        } else {
            ob_buffer_append(runs, &walls, sizeof walls);
        }
    }
}

static void plan_runs(planner *plan, const run *runs, size_t count)
{
    const court *courts = OB_BUFFER_ITEMS(&plan->courts, court);

    for (size_t i = 0; i < count; i++) {
        bool planned = runs[i].closed ? retrace(plan, &runs[i]) && try_draft(plan, runs[i], false)
                                      : plan_open(plan, &runs[i]);

        if (!planned) {
            plan_one_by_one(plan, &runs[i]);
        }
    }
    for (size_t i = 0; i < OB_BUFFER_COUNT(&plan->courts, court); i++) {
        if (!courts[i].enclosed && !plan_around(plan, &courts[i])) {
            plan_one_by_one(plan, &courts[i].walls);
        }
    }
    if (plan->site->wall_count == 0) {
        plan_hall(plan);
    }
}

bool ob_plan_blocks(ob_site *site)
{
    bool *seen = OB_ARENA_NEW(site->scratch, bool, site->wall_count);
    planner plan = {.site = site};
    ob_buffer runs = {0};

    if (seen == NULL) {
        return false;
    }
    find_runs(&plan, seen, &runs);
    if (!site->failed) {
        plan_runs(&plan, OB_BUFFER_ITEMS(&runs, run), OB_BUFFER_COUNT(&runs, run));
    }

    bool ok = !site->failed && !site->blocks.failed && !runs.failed && !plan.courts.failed &&
              !plan.corners.failed;
    ob_buffer_free(&runs);
    ob_buffer_free(&plan.corners);
    ob_buffer_free(&plan.loops);
    ob_buffer_free(&plan.courts);
    return ok;
}
