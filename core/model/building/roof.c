// A mansard with flared eaves, which suits any footprint: it is a profile run round the walls, and
// a flat deck within. Dormers, chimneys, cresting and a clock turret break its line.
#include "model/building/site.h"

#include "base/text.h"
#include "math/random.h"
#include "model/building/ornaments.h"

#define OVERHANG 0.95f

enum {
    COURSES = 8
};

typedef struct roof {
    ob_site *site;
    const ob_block *block;
    float inset; // of the deck
    float rise;
    bool turret;
    ob_random random;
} roof;

static ob_vec3 moved(ob_loop loop, uint32_t index, float out, float y)
{
    ob_vec3 corner = ob_add_scaled(ob_loop_corner(loop, index), ob_loop_mitre(loop, index), out);

    return ob_at_height(corner, y);
}

void ob_build_moulding(ob_site *site, const ob_block *block, float y, const ob_course *profile,
                       uint32_t count)
{
    for (const ob_loop *loop = block->loops; loop < block->loops + block->loop_count; loop++) {
        for (uint32_t i = 0; i < loop->count * (count - 1); i++) {
            ob_vec3 corners[4];
            ob_vec3 colors[4];

            for (int k = 0; k < 4; k++) {
                const ob_course *course = &profile[i / loop->count + (k >= 2)];

                corners[k] =
                    moved(*loop, i % loop->count + (k == 1 || k == 2), course->out, y + course->y);
                colors[k] = ob_grey(course->shade);
            }
            ob_build_face(&site->builder, corners, colors, 4);
        }
    }
}

// Whether the loops can move inward that far, with no edge turning round and none crossing.
static bool can_shrink(const ob_block *block, float inset, ob_buffer *corners)
{
    ob_buffer_truncate(corners, 0);
    for (const ob_loop *loop = block->loops; loop < block->loops + block->loop_count; loop++) {
        for (uint32_t i = 0; i < loop->count; i++) {
            ob_vec3 corner = moved(*loop, i, -inset, 0);

            if (ob_dot(ob_sub(moved(*loop, i + 1, -inset, 0), corner), ob_loop_heading(*loop, i)) <=
                0) {
                return false;
            }
            ob_buffer_append(corners, &corner, sizeof corner);
        }
    }
    if (corners->failed) {
        return false;
    }

    ob_loop outer = {OB_BUFFER_ITEMS(corners, ob_vec3), block->loops[0].count};
    ob_loop other = {outer.corners, 0};
    for (uint32_t i = 0; i < block->loop_count; i++) {
        other = (ob_loop){other.corners + other.count, block->loops[i].count};
        if (ob_loops_cross(outer, other) ||
            (i > 0 && ob_loop_winding(outer, other.corners[0]) <= 0)) {
            return false;
        }
    }
    return true;
}

// 0 if no pitched roof fits.
static float find_inset(ob_site *site, const ob_block *block)
{
    static const float insets[] = {2.4f, 1.9f, 1.4f, 0.9f};
    ob_buffer corners = {0};
    size_t i = 0;

    while (i < OB_COUNT_OF(insets) && !can_shrink(block, insets[i], &corners)) {
        site->failed = site->failed || corners.failed;
        i++;
    }
    ob_buffer_free(&corners);
    return i < OB_COUNT_OF(insets) ? insets[i] : 0;
}

static void add_plan_edge(ob_site *site, ob_vec3 from, ob_vec3 to)
{
    ob_fill_edge(&site->fill, (ob_vec3){from.x, -from.z, 0}, (ob_vec3){to.x, -to.z, 0});
}

// The openings that face `up` (1 or -1) are set in the deck.
static void cut_skylights(ob_site *site, const ob_block *block, float y, float up)
{
    ob_nearby near = ob_site_near(site, block->lower, block->upper, 0);

    for (ob_opening *opening = near.first; opening < near.end; opening++) {
        if (opening->upright || opening->normal.y * up < 0 ||
            !ob_block_covers(block, opening->place.position)) {
            continue;
        }
        opening->deck = y;
        for (uint32_t i = 0; i < opening->count; i++) {
            ob_vec3 a = ob_transform_point(&opening->place, ob_opening_corner(opening, i, 0.1f));
            ob_vec3 b =
                ob_transform_point(&opening->place, ob_opening_corner(opening, i + 1, 0.1f));

            add_plan_edge(site, up > 0 ? b : a, up > 0 ? a : b);
        }
    }
}

static void build_deck(ob_site *site, const ob_block *block, float inset, float y, float up)
{
    const ob_vec3 colors[] = {ob_grey(0.5f), ob_grey(0.5f), ob_grey(0.5f), ob_grey(0.5f)};

    for (const ob_loop *loop = block->loops; loop < block->loops + block->loop_count; loop++) {
        for (uint32_t i = 0; i < loop->count; i++) {
            add_plan_edge(site, moved(*loop, i, -inset, 0), moved(*loop, i + 1, -inset, 0));
        }
    }
    cut_skylights(site, block, y, up);
    site->failed = !ob_fill_cover(&site->fill) || site->failed;

    const ob_vec3 *pieces = OB_BUFFER_ITEMS(&site->fill.pieces, ob_vec3);
    ob_builder_use(&site->builder, &ob_slate_material);
    for (size_t i = 0; i < OB_BUFFER_COUNT(&site->fill.pieces, ob_vec3); i += 4) {
        ob_vec3 corners[4];

        for (int k = 0; k < 4; k++) {
            corners[up > 0 ? k : 3 - k] = (ob_vec3){pieces[i + k].x, y, -pieces[i + k].y};
        }
        ob_build_face(&site->builder, corners, colors, 4);
    }
}

// From 0 at the eaves to 1 at the deck, ever steeper.
static ob_course slope_at(const roof *top, float t)
{
    float in = 1 - (1 - t) * (1 - 0.7f * t);

    return (ob_course){ob_lerp(OVERHANG, -top->inset, in), top->rise * t * (0.6f + 0.4f * t),
                       ob_lerp(0.6f, 1, t)};
}

// Slates of slightly different tones, darker where the course above shades them.
static void build_slates(roof *top, ob_loop loop, uint32_t edge, int course)
{
    ob_course low = slope_at(top, (float)course / COURSES);
    ob_course high = slope_at(top, (float)(course + 1) / COURSES);
    float eaves = top->block->eaves;
    const ob_vec3 ends[] = {moved(loop, edge, low.out, eaves + low.y),
                            moved(loop, edge + 1, low.out, eaves + low.y),
                            moved(loop, edge + 1, high.out, eaves + high.y),
                            moved(loop, edge, high.out, eaves + high.y)};
    int count = (int)ob_clamp(
        ob_distance(loop.corners[edge], ob_loop_corner(loop, edge + 1)) / 0.7f, 1, 40);
    float shift = (float)(course % 2) / 2;

    for (int i = 0; i < count + course % 2; i++) {
        float from = ob_max(((float)i - shift) / (float)count, 0);
        float to = ob_min(((float)i + 1 - shift) / (float)count, 1);
        float tone = low.shade * ob_random_between(&top->random, 0.65f, 1);
        const ob_vec3 colors[] = {ob_grey(tone), ob_grey(tone), ob_grey(tone / 2),
                                  ob_grey(tone / 2)};
        const ob_vec3 corners[] = {ob_mix(ends[0], ends[1], from), ob_mix(ends[0], ends[1], to),
                                   ob_mix(ends[3], ends[2], to), ob_mix(ends[3], ends[2], from)};

        ob_build_face(&top->site->builder, corners, colors, 4);
    }
}

static void build_dormer(roof *top, ob_vec3 foot, ob_vec3 normal)
{
    ob_builder *builder = &top->site->builder;
    ob_course seat = slope_at(top, 0.36f);
    ob_vec3 center = ob_at_height(ob_add_scaled(foot, normal, seat.out + 0.1f),
                                  top->block->eaves + seat.y + 0.5f);
    ob_transform place = ob_placed(center, ob_quat_facing(normal));
    float glow = ob_random_between(&top->random, 0.3f, 0.9f);

    if (!top->turret || ob_distance(foot, top->block->front) > 2.9f) {
        ob_build_dormer(builder, place, ob_scale((ob_vec3){1, 0.42f, 0.1f}, glow * glow));
    }
}

static void dress_edge(roof *top, ob_loop loop, uint32_t edge)
{
    float ridge = top->block->eaves + top->rise;
    ob_vec3 heading = ob_loop_heading(loop, edge);
    ob_vec3 from = moved(loop, edge, -top->inset, ridge);
    ob_vec3 to = moved(loop, edge + 1, -top->inset, ridge);
    ob_vec3 end = ob_loop_corner(loop, edge + 1);
    int spikes = (int)ob_clamp(ob_distance(from, to) / 0.55f, 1, 60);
    int dormers = top->inset > 1.8f ? (int)ob_min(ob_distance(from, to) / 3.8f + 0.65f, 12) : 0;

    ob_builder_use(&top->site->builder, &ob_slate_material);
    for (int course = 0; course < COURSES; course++) {
        build_slates(top, loop, edge, course);
    }
    for (int i = 0; i < spikes; i++) {
        ob_build_spike(&top->site->builder, ob_mix(from, to, (float)i / (float)spikes),
                       i == 0 ? 1.3f : 0.75f);
    }
    for (int i = 0; i < dormers; i++) {
        ob_vec3 above = ob_mix(from, to, ((float)i + 0.5f) / (float)dormers);

        build_dormer(top, ob_at_height(ob_add_scaled(above, ob_sideways(heading), top->inset), 0),
                     ob_sideways(heading));
    }
    if (top->turret && ob_turn(heading, ob_loop_heading(loop, edge + 1)) > 0.7f &&
        ob_distance(end, top->block->front) > 6) {
        ob_transform place = ob_placed(moved(loop, edge + 1, -top->inset - 0.7f, ridge),
                                       ob_quat_facing(ob_sideways(heading)));

        ob_build_chimney(&top->site->builder, place, top->rise,
                         ob_random_between(&top->random, 1.3f, 2.1f));
    }
}

static void build_pitched(roof *top)
{
    static const ob_course cornice[] = {{0, -0.75f, 0.3f},         {0.14f, -0.7f, 0.6f},
                                        {0.14f, -0.48f, 0.45f},    {0.4f, -0.3f, 0.55f},
                                        {OVERHANG, -0.16f, 0.35f}, {OVERHANG, 0, 1}};
    const ob_course ridge[] = {{0.1f - top->inset, -0.16f, 0.5f},
                               {0.12f - top->inset, 0.06f, 0.9f},
                               {-0.1f - top->inset, 0, 0.7f}};
    const ob_course slope[] = {slope_at(top, 0), slope_at(top, 0.4f), slope_at(top, 1)};
    const ob_block *block = top->block;
    ob_site *site = top->site;

    ob_builder_use(&site->builder, &ob_stone_material);
    ob_build_moulding(site, block, block->eaves, cornice, OB_COUNT_OF(cornice));
    ob_build_moulding(site, block, block->eaves + top->rise, ridge, OB_COUNT_OF(ridge));
    build_deck(site, block, top->inset, block->eaves + top->rise, 1);
    if (site->plain) {
        ob_build_moulding(site, block, block->eaves, slope, OB_COUNT_OF(slope));
        return;
    }
    for (const ob_loop *loop = block->loops; loop < block->loops + block->loop_count; loop++) {
        for (uint32_t edge = 0; edge < loop->count; edge++) {
            dress_edge(top, *loop, edge);
        }
    }
    if (top->turret) {
        ob_vec3 foot = ob_add_scaled(block->front, block->front_normal, -1.5f);

        ob_build_turret(&site->builder, ob_placed(ob_at_height(foot, block->eaves),
                                                  ob_quat_facing(block->front_normal)));
    }
}

void ob_build_roof(ob_site *site, const ob_block *block)
{
    static const ob_course coping[] = {{0, -0.14f, 0.3f},
                                       {0.35f, -0.08f, 0.5f},
                                       {0.35f, 0.08f, 0.9f},
                                       {-0.2f, 0.08f, 0.8f},
                                       {-0.2f, 0, 0.4f}};
    roof top = {.site = site,
                .block = block,
                .inset = block->flat || site->bare ? 0 : find_inset(site, block)};

    top.rise = 0.8f + 1.2f * top.inset;
    top.turret = top.inset > 1.8f && block->window_count >= 8;
    if (top.inset > 0) {
        build_pitched(&top);
    } else {
        ob_builder_use(&site->builder, &ob_stone_material);
        ob_build_moulding(site, block, block->eaves, coping, site->bare ? 1 : OB_COUNT_OF(coping));
        build_deck(site, block, 0, block->eaves, 1);
    }
    if (block->base > site->ground) {
        build_deck(site, block, 0, block->base, -1);
    }
}
