// The humanoid with a scarf: a loop round the neck, and two ends that hang on joints of their own.
#include "model/builtin/builtin.h"

#include "base/text.h"
#include "model/humanoid/body.h"
#include "model/solids.h"

#include <stdio.h>

enum {
    LINK_LIMIT = 8,
    BANDS_PER_LINK = 2,
    LOOP_BANDS = 20,
    SIDES = 10
};

#define LINK_LENGTH 0.085f

static const ob_material wool = OB_HUMAN_MATERIAL("scarf", 1, 0.01f, 0.36f, 0.33f);

typedef struct end {
    const char *name;
    uint32_t links;
    float x;     // where it leaves the loop
    float slant; // to the left, for each metre down
    float depth; // behind the spine
} end;

static const end ends[] = {
    {"scarf_long", 8, 0.03f, 0.06f, 0.15f},
    {"scarf_short", 6, -0.035f, -0.13f, 0.142f},
};

// An ellipse of points, which two binds share.
typedef struct section {
    ob_vec3 center;
    ob_vec3 axes[2];
    uint32_t bind;
    float share; // that the next bind has
} section;

static uint32_t add_section(ob_draft *draft, const section *at)
{
    uint32_t first = ob_builder_point_count(&draft->builder);

    for (uint32_t i = 0; i < SIDES; i++) {
        double angle = 2 * OB_PI * i / SIDES;
        ob_vec3 position = ob_add_scaled(at->center, at->axes[0], (float)ob_cos(angle));
        uint32_t point = ob_builder_point(
            &draft->builder, ob_add_scaled(position, at->axes[1], (float)ob_sin(angle)));

        ob_draft_weight(draft, point, at->bind, 1 - at->share);
        ob_draft_weight(draft, point, at->bind + 1, at->share);
    }
    return first;
}

// It faces outward if `to` lies along the cross product of the sections' axes.
static void add_band(ob_builder *builder, uint32_t from, uint32_t to, uint32_t smoothing)
{
    for (uint32_t i = 0; i < SIDES; i++) {
        uint32_t points[] = {from + i, from + (i + 1) % SIDES, to + (i + 1) % SIDES, to + i};
        ob_corner corners[4];

        for (uint32_t k = 0; k < 4; k++) {
            corners[k] = (ob_corner){{.point = points[k], .color = OB_WHITE}, smoothing};
        }
        ob_builder_polygon(builder, corners, 4);
    }
}

static void add_cap(ob_builder *builder, uint32_t first, bool reversed)
{
    ob_corner corners[SIDES];

    for (uint32_t i = 0; i < SIDES; i++) {
        corners[i] = (ob_corner){
            .vertex = {.point = first + (reversed ? SIDES - 1 - i : i), .color = OB_WHITE}};
    }
    ob_builder_polygon(builder, corners, SIDES);
}

static ob_bind bind_at(uint32_t node, ob_vec3 position)
{
    ob_transform bound = ob_placed(position, OB_QUAT_IDENTITY);

    return (ob_bind){node, ob_matrix_into(&bound)};
}

static void add_loop(ob_draft *draft)
{
    const ob_bind binds[] = {bind_at(OB_HUMAN_SPINE_3, ob_human_rest(OB_HUMAN_SPINE_3)),
                             bind_at(OB_HUMAN_NECK, ob_human_rest(OB_HUMAN_NECK))};
    uint32_t smoothing = ob_builder_smoothing(&draft->builder);
    uint32_t sections[LOOP_BANDS];

    ob_draft_skinned_mesh(draft, NULL, binds, OB_COUNT_OF(binds));
    for (uint32_t i = 0; i < LOOP_BANDS; i++) {
        double angle = 2 * OB_PI * i / LOOP_BANDS;
        ob_vec3 outward = {(float)ob_sin(angle), 0, (float)ob_cos(angle)};
        ob_vec3 center = {0.072f * outward.x, 1.436f - 0.018f * outward.z,
                          -0.01f + 0.076f * outward.z};

        sections[i] = add_section(
            draft, &(section){center, {{0, 0.032f, 0}, ob_scale(outward, 0.027f)}, 0, 0.3f});
    }
    ob_builder_use(&draft->builder, &wool);
    for (uint32_t i = 0; i < LOOP_BANDS; i++) {
        add_band(&draft->builder, sections[i], sections[(i + 1) % LOOP_BANDS], smoothing);
    }
}

// It comes out of the back of the loop, over the shoulder blades, and then hangs straight.
static ob_vec3 place_on(const end *one, float links)
{
    float way = links * LINK_LENGTH;
    float near = ob_max(0, 1 - way / 0.17f);

    return (ob_vec3){one->x + one->slant * way, 1.44f - way + 0.015f * (1 - near),
                     ob_lerp(-one->depth, -0.098f, near * near)};
}

static void add_joints(ob_draft *draft, const end *one)
{
    ob_vec3 above = ob_human_rest(OB_HUMAN_SPINE_3);
    ob_bind binds[LINK_LIMIT + 1] = {bind_at(OB_HUMAN_SPINE_3, above)};

    for (uint32_t i = 0; i < one->links; i++) {
        ob_vec3 position = place_on(one, (float)i);
        ob_transform rest = ob_placed(ob_sub(position, above), OB_QUAT_IDENTITY);
        char name[32];

        snprintf(name, sizeof name, "%s_%02u", one->name, i + 1);
        binds[i + 1] = bind_at(ob_draft_node(draft, name, binds[i].node, &rest, true), position);
        above = position;
    }
    ob_draft_skinned_mesh(draft, NULL, binds, one->links + 1);
}

// At a joint it is shared by the links on either side, and between two joints it is that link's.
static section section_of(const end *one, uint32_t band)
{
    float links = (float)band / BANDS_PER_LINK;
    float width = ob_lerp(0.03f, 0.052f, ob_smoothstep(links / 2));
    section at = {
        place_on(one, links), {{width, 0, 0}, {0, 0, 0.009f}}, (band + 1) / BANDS_PER_LINK, 0};

    at.share = band % BANDS_PER_LINK == 0 && at.bind < one->links ? 0.5f : 0;
    return at;
}

static void add_end(ob_draft *draft, const end *one)
{
    ob_builder *builder = &draft->builder;
    uint32_t smoothing = ob_builder_smoothing(builder);
    uint32_t bands = one->links * BANDS_PER_LINK;
    section at = section_of(one, 0);

    add_joints(draft, one);

    uint32_t upper = add_section(draft, &at);
    ob_builder_use(builder, &wool);
    add_cap(builder, upper, true);
    for (uint32_t band = 1; band <= bands; band++) {
        at = section_of(one, band);

        uint32_t lower = add_section(draft, &at);
        ob_builder_use(builder, band + 1 == bands || band + 3 == bands ? &ob_human_trim : &wool);
        add_band(builder, upper, lower, smoothing);
        upper = lower;
    }
    add_cap(builder, upper, false);
}

const ob_model *ob_scarfed_model(ob_arena *arena)
{
    ob_draft draft = {0};
    ob_error error;

    if (!ob_human_draft(&draft)) {
        return NULL;
    }
    add_loop(&draft);
    for (size_t i = 0; i < OB_COUNT_OF(ends); i++) {
        add_end(&draft, &ends[i]);
    }
    return ob_draft_finish(&draft, arena, NULL, NULL, &error);
}
