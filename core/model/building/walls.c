// Windows in one plane, with no wide gap between them, make a wall. Each wall's right end is then
// linked to the left end of another, the shortest links first. A run of linked walls is one
// building's front, or all of its outline if it closes, so nothing here knows of fans or boxes.
#include "model/building/site.h"

#include <stdlib.h>

#define MARGIN 1.3f     // from the last window to a wall's free end
#define SPLIT_GAP 4.5f  // between windows; another wall may fit in a wider one
#define STREET_GAP 9.0f // a wider one separates buildings
#define LONGEST_LINK 45.0f

enum {
    CHOICES = 3 // links that are kept for each wall
};

typedef struct member {
    const ob_opening *opening;
    uint32_t plane;
    float left, right; // along the plane
} member;

typedef struct link {
    float cost;
    uint32_t from, to;
    ob_vec3 joint[2];
} link;

static ob_vec3 heading_of(const ob_opening *opening)
{
    return ob_cross(OB_AXIS_Y, opening->normal);
}

// Surveyed normals are noisy, so windows that are above each other may differ by more.
static bool share_plane(const ob_opening *a, const ob_opening *b)
{
    float alike = ob_dot(a->normal, b->normal);
    ob_vec3 gap = ob_sub(b->place.position, a->place.position);

    return alike > 0.966f && fabsf(ob_dot(gap, a->normal)) < 0.3f &&
           (alike > 0.9994f || fabsf(ob_dot(gap, heading_of(a))) < 0.6f);
}

// `planes` has the first opening of each. A later one is moved into its plane.
static member join_plane(ob_opening *opening, const ob_opening **planes, uint32_t *plane_count)
{
    uint32_t plane = 0;

    while (plane < *plane_count && !share_plane(planes[plane], opening)) {
        plane++;
    }
    if (plane == *plane_count) {
        planes[(*plane_count)++] = opening;
    }

    const ob_opening *model = planes[plane];
    ob_move_into_plane(opening, model->place.position, model->normal);

    float along = ob_dot(opening->place.position, heading_of(model));
    return (member){opening, plane, along + opening->lower.x, along + opening->upper.x};
}

static int compare_members(const void *first, const void *second)
{
    const member *a = first;
    const member *b = second;

    if (a->plane != b->plane) {
        return a->plane < b->plane ? -1 : 1;
    }
    if (a->left != b->left) {
        return a->left < b->left ? -1 : 1;
    }
    return (a->opening > b->opening) - (a->opening < b->opening);
}

static ob_wall wall_around(const ob_opening *opening)
{
    float middle = (opening->lower.x + opening->upper.x) / 2;
    ob_vec3 center = ob_add_scaled(opening->place.position, heading_of(opening), middle);

    return (ob_wall){
        .normal = opening->normal,
        .heading = heading_of(opening),
        .first = ob_at_height(center, 0),
        .last = ob_at_height(center, 0),
        .first_reach = opening->upper.x - middle,
        .last_reach = opening->upper.x - middle,
        .first_margin = MARGIN,
        .last_margin = MARGIN,
        .bottom = opening->bottom,
        .top = opening->top,
        .groups = opening->group,
        .window_count = 1,
        .previous = OB_NONE,
        .next = OB_NONE,
    };
}

// Between the last window of one and the first of the other.
static float gap_between(const ob_wall *a, const ob_wall *b)
{
    return ob_dot(ob_sub(b->first, a->last), a->heading) - a->last_reach - b->first_reach;
}

static void absorb(ob_wall *wall, const ob_wall *other)
{
    if (ob_dot(ob_sub(other->last, wall->last), wall->heading) + other->last_reach >
        wall->last_reach) {
        wall->last = other->last;
        wall->last_reach = other->last_reach;
    }
    wall->bottom = ob_min(wall->bottom, other->bottom);
    wall->top = ob_max(wall->top, other->top);
    wall->groups |= other->groups;
    wall->window_count += other->window_count;
}

// Column by column, so that groups which stand for floors do not split a wall.
static void gather_walls(ob_site *site, const member *members, uint32_t count)
{
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        ob_wall column = wall_around(members[first].opening);
        float right = members[first].right;

        for (end = first + 1;
             end < count && members[end].plane == members[first].plane && members[end].left < right;
             end++) {
            ob_wall other = wall_around(members[end].opening);

            absorb(&column, &other);
            right = ob_max(right, members[end].right);
        }
        if (first > 0 && members[first - 1].plane == members[first].plane) {
            ob_wall *wall = &site->walls[site->wall_count - 1];
            float gap = gap_between(wall, &column);

            if (gap < SPLIT_GAP && (wall->groups & column.groups) != 0) {
                absorb(wall, &column);
                continue;
            }
            wall->last_margin = ob_min(MARGIN, gap * 0.4f);
            column.first_margin = wall->last_margin;
        }
        site->walls[site->wall_count++] = column;
    }
}

static void set_joint(link *way, const ob_wall *a, float after, const ob_wall *b, float before)
{
    way->joint[0] = ob_add_scaled(a->last, a->heading, after);
    way->joint[1] = ob_add_scaled(b->first, b->heading, -before);
}

// The walls go on until they meet. A window may reach round a slight bend.
static float try_corner(const ob_wall *a, const ob_wall *b, link *way)
{
    ob_vec3 gap = ob_sub(b->first, a->last);
    float turn = ob_turn(a->heading, b->heading);
    float alike = ob_dot(a->heading, b->heading);

    if (fabsf(turn) < 0.01f || alike < -0.6f) {
        return INFINITY;
    }

    float after = ob_turn(gap, b->heading) / turn;
    float before = ob_turn(a->heading, gap) / turn;
    float room = alike > 0.87f ? 0 : 0.95f;
    if (after < room * a->last_reach || before < room * b->first_reach) {
        return INFINITY;
    }
    set_joint(way, a, after, b, before);
    way->joint[1] = way->joint[0];
    return turn > 0 || after + before < 2 * STREET_GAP ? after + before : INFINITY;
}

// The walls face the same way, with a step between them or none.
static float try_step(const ob_wall *a, const ob_wall *b, link *way)
{
    float gap = gap_between(a, b);
    float step = fabsf(ob_dot(ob_sub(b->first, a->last), a->normal));
    bool level = a->bottom < b->top && b->bottom < a->top;

    if (ob_dot(a->heading, b->heading) < 0.87f || gap < 0.1f || gap > STREET_GAP ||
        step > STREET_GAP || (!level && step > 0.3f)) {
        return INFINITY;
    }
    set_joint(way, a, a->last_reach + gap / 2, b, b->first_reach + gap / 2);
    if (step < 0.3f) {
        way->joint[1] = way->joint[0];
    }
    return a->last_reach + gap + b->first_reach + 1.5f * step;
}

// The walls are back to back, and a blank one closes the end.
static float try_gable(const ob_wall *a, const ob_wall *b, link *way)
{
    ob_vec3 gap = ob_sub(b->first, a->last);
    float alike = ob_dot(a->heading, b->heading);
    float after = a->last_reach + MARGIN;
    float before = b->first_reach + MARGIN;

    if (alike > -0.5f || ob_dot(gap, a->normal) > -1 || ob_dot(gap, b->normal) < 1) {
        return INFINITY;
    }
    if (alike < -0.99f) {
        after = ob_max(after, ob_dot(gap, a->heading) + before);
        before = after - ob_dot(gap, a->heading);
    }
    set_joint(way, a, after, b, before);
    return after + ob_distance(way->joint[0], way->joint[1]) + before + 3;
}

// Walls of different groups meet only at a sharp outer corner: such groups name a building's sides.
static link link_between(const ob_site *site, uint32_t from, uint32_t to)
{
    const ob_wall *a = &site->walls[from];
    const ob_wall *b = &site->walls[to];
    link way = {.cost = INFINITY, .from = from, .to = to};
    bool sharp = ob_turn(a->heading, b->heading) > 0.7f;

    if (from == to || ((a->groups & b->groups) == 0 && !sharp)) {
        return way;
    }
    way.cost = try_corner(a, b, &way);
    way.cost = way.cost < LONGEST_LINK ? way.cost : try_step(a, b, &way);
    way.cost = way.cost < LONGEST_LINK ? way.cost : try_gable(a, b, &way);
    return way;
}

static void choose_links(const ob_site *site, uint32_t from, link best[CHOICES])
{
    for (int i = 0; i < CHOICES; i++) {
        best[i] = (link){.cost = LONGEST_LINK, .from = from, .to = OB_NONE};
    }
    for (uint32_t to = 0; to < site->wall_count; to++) {
        if (ob_distance(site->walls[from].last, site->walls[to].first) > best[CHOICES - 1].cost) {
            continue;
        }

        link way = link_between(site, from, to);
        for (int i = 0; i < CHOICES; i++) {
            if (way.cost < best[i].cost) {
                link displaced = best[i];

                best[i] = way;
                way = displaced;
            }
        }
    }
}

static int compare_links(const void *first, const void *second)
{
    const link *a = first;
    const link *b = second;

    if (a->cost != b->cost) {
        return a->cost < b->cost ? -1 : 1;
    }
    if (a->from != b->from) {
        return a->from < b->from ? -1 : 1;
    }
    return (a->to > b->to) - (a->to < b->to);
}

static bool link_walls(ob_site *site)
{
    size_t count = (size_t)site->wall_count * CHOICES;
    link *links = OB_ARENA_NEW(site->scratch, link, count);

    if (links == NULL) {
        return false;
    }
    for (uint32_t i = 0; i < site->wall_count; i++) {
        choose_links(site, i, &links[i * CHOICES]);
    }
    qsort(links, count, sizeof *links, compare_links);

    for (const link *way = links; way < links + count && way->to != OB_NONE; way++) {
        ob_wall *from = &site->walls[way->from];

        if (from->next == OB_NONE && site->walls[way->to].previous == OB_NONE) {
            from->next = way->to;
            from->joint[0] = way->joint[0];
            from->joint[1] = way->joint[1];
            site->walls[way->to].previous = way->from;
        }
    }
    return true;
}

bool ob_find_walls(ob_site *site)
{
    const ob_opening **planes =
        OB_ARENA_NEW(site->scratch, const ob_opening *, site->opening_count);
    member *members = OB_ARENA_NEW(site->scratch, member, site->opening_count);
    uint32_t plane_count = 0;
    uint32_t count = 0;

    site->walls = OB_ARENA_NEW(site->scratch, ob_wall, site->opening_count);
    if (planes == NULL || members == NULL || site->walls == NULL) {
        return false;
    }
    if (!site->plain) {
        ob_straighten_openings(site);
    }
    for (uint32_t i = 0; i < site->opening_count; i++) {
        if (site->openings[i].upright) {
            members[count++] = join_plane(&site->openings[i], planes, &plane_count);
        }
    }
    qsort(members, count, sizeof *members, compare_members);
    gather_walls(site, members, count);
    return link_walls(site);
}
