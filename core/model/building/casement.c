// What fills an opening: a stone frame, a reveal that the room lights, and a glowing pane with
// curtains and glazing bars against it. All that lies in a ghost's way is part of the glow, so it
// seems to come out of the light.
#include "model/building/site.h"

#include "math/random.h"

#define FRAME 0.2f    // its width
#define PROUD 0.12f   // of the wall
#define PANE (-0.42f) // behind the wall
#define DARK ((ob_vec3){0.03f, 0.013f, 0.01f})

typedef struct casement {
    ob_builder *builder;
    const ob_opening *opening;
} casement;

// A copy of the outline.
typedef struct rim {
    float margin;
    float z;
    ob_vec3 color;
} rim;

static ob_vec3 outward(ob_vec3 from, ob_vec3 to)
{
    return ob_normalize((ob_vec3){to.y - from.y, from.x - to.x, 0}, OB_AXIS_X);
}

ob_vec3 ob_opening_corner(const ob_opening *opening, uint32_t index, float margin)
{
    uint32_t count = opening->count;
    ob_vec3 corner = opening->outline[index % count];
    ob_vec3 before = outward(opening->outline[(index + count - 1) % count], corner);
    ob_vec3 after = outward(corner, opening->outline[(index + 1) % count]);

    return ob_add_scaled(corner, ob_add(before, after),
                         margin / ob_max(1 + ob_dot(before, after), 0.4f));
}

static void build_quad(const casement *window, const ob_vec3 corners[4], const ob_vec3 colors[4])
{
    ob_vec3 placed[4];

    for (int k = 0; k < 4; k++) {
        placed[k] = ob_transform_point(&window->opening->place, corners[k]);
    }
    ob_build_face(window->builder, placed, colors, 4);
}

static void build_between(const casement *window, rim inner, rim outer)
{
    const ob_vec3 colors[] = {inner.color, outer.color, outer.color, inner.color};

    for (uint32_t i = 0; i < window->opening->count; i++) {
        ob_vec3 corners[4];

        for (int k = 0; k < 4; k++) {
            const rim *side = k == 1 || k == 2 ? &outer : &inner;

            corners[k] = ob_opening_corner(window->opening, i + (k >= 2), side->margin);
            corners[k].z = side->z;
        }
        build_quad(window, corners, colors);
    }
}

static void build_sheet(const casement *window, float z, ob_vec3 color)
{
    const ob_opening *opening = window->opening;
    ob_vec3 corners[OB_OUTLINE_LIMIT];
    ob_vec3 colors[OB_OUTLINE_LIMIT];

    for (uint32_t i = 0; i < opening->count; i++) {
        float t =
            (opening->outline[i].y - opening->lower.y) / (opening->upper.y - opening->lower.y);

        corners[i] =
            ob_transform_point(&opening->place, ob_add_scaled(opening->outline[i], OB_AXIS_Z, z));
        colors[i] = ob_scale(color, ob_lerp(1, 0.6f, t));
    }
    ob_build_face(window->builder, corners, colors, opening->count);
}

// A place on the outline's bounds, by its fractions. What falls outside is hidden by the wall.
static ob_vec3 on_pane(const casement *window, float u, float v, float lift)
{
    const ob_opening *opening = window->opening;

    return (ob_vec3){ob_lerp(opening->lower.x, opening->upper.x, u),
                     ob_lerp(opening->lower.y, opening->upper.y, v), PANE + lift};
}

// Brightest around a lamp.
static void build_pane(const casement *window, ob_random *random)
{
    static const float falloff[3][3] = {{0.5f, 0.75f, 0.5f}, {0.65f, 1, 0.65f}, {0.3f, 0.5f, 0.3f}};
    const float us[] = {0, ob_random_between(random, 0.35f, 0.65f), 1};
    const float vs[] = {0, ob_random_between(random, 0.3f, 0.55f), 1};
    ob_vec3 light = window->opening->light;

    for (int cell = 0; cell < 4; cell++) {
        ob_vec3 corners[4];
        ob_vec3 colors[4];

        for (int k = 0; k < 4; k++) {
            int column = cell % 2 + (k == 1 || k == 2);
            int row = cell / 2 + (k >= 2);
            float strength = falloff[row][column];

            corners[k] = on_pane(window, us[column], vs[row], 0);
            colors[k] = ob_mul(light, (ob_vec3){sqrtf(strength), strength, strength});
            colors[k] = ob_mix(colors[k], OB_WHITE, strength == 1 ? 0.22f * light.x : 0);
        }
        build_quad(window, corners, colors);
    }
}

// Tied back, in folds that the light shines through. `side` is 0 for the left one, 1 for the right.
static void build_curtain(const casement *window, int side, float width, ob_vec3 tint)
{
    static const float heights[] = {0, 0.3f, 0.48f, 0.72f, 1};
    static const float widths[] = {0.42f, 0.3f, 0.62f, 0.88f, 1};
    const int folds = 4;

    for (int cell = 0; cell < 4 * folds; cell++) {
        ob_vec3 corners[4];
        ob_vec3 colors[4];

        for (int k = 0; k < 4; k++) {
            int fold = cell % folds + ((k == 1 || k == 2) != side);
            int row = cell / folds + (k >= 2);
            float u = width * widths[row] * (float)fold / (float)folds;

            corners[k] = on_pane(window, side == 0 ? u : 1 - u, heights[row], 0.05f);
            colors[k] = ob_scale(ob_mul(window->opening->light, tint), fold % 2 == 0 ? 1 : 0.45f);
        }
        build_quad(window, corners, colors);
    }
}

static void build_bar(const casement *window, float u0, float v0, float u1, float v1, float half)
{
    const ob_vec3 colors[] = {DARK, DARK, DARK, DARK};
    ob_vec3 from = on_pane(window, u0, v0, 0.1f);
    ob_vec3 to = on_pane(window, u1, v1, 0.1f);
    ob_vec3 side = ob_scale(outward(from, to), half);
    const ob_vec3 corners[] = {ob_add(from, side), ob_add(to, side), ob_sub(to, side),
                               ob_sub(from, side)};

    build_quad(window, corners, colors);
}

static void build_glazing(const casement *window)
{
    static const ob_vec3 tints[] = {{0.5f, 0.16f, 0.2f}, {0.55f, 0.4f, 0.3f}, {0.4f, 0.1f, 0.12f}};
    const ob_opening *opening = window->opening;
    ob_random random = {opening->seed};
    int lights = (int)ob_clamp((opening->upper.x - opening->lower.x) / 0.75f, 2, 8);
    uint32_t style = ob_random_below(&random, 4);
    float width = ob_random_between(&random, 0.26f, 0.48f);

    build_pane(window, &random);
    for (int side = 0; side < 2 && style < 3 && !opening->door; side++) {
        build_curtain(window, side, width, tints[style]);
    }
    for (int i = 1; i < lights; i++) {
        build_bar(window, (float)i / (float)lights, 0, (float)i / (float)lights, 1, 0.035f);
    }
    build_bar(window, 0, 0.64f, 1, 0.64f, 0.04f);
    build_bar(window, 0, 0.32f, 1, 0.32f, opening->door ? 0.09f : 0.018f);
    build_between(window, (rim){-0.07f, PANE + 0.1f, DARK}, (rim){0, PANE + 0.1f, DARK});
}

// A slab as wide as the opening and `wider` on each side.
static void build_ledge(const casement *window, float wider, float y, float height, float out,
                        ob_vec3 color)
{
    const ob_opening *opening = window->opening;

    ob_build_box(window->builder, &opening->place, (ob_vec3){opening->lower.x - wider, y, -0.2f},
                 (ob_vec3){opening->upper.x + wider, y + height, out}, color);
}

static void build_lantern(const casement *window, float x)
{
    static const ob_step glass[] = {{0, -0.22f, false}, {0.1f, -0.2f, true}, {0.17f, 0.16f, false}};
    static const ob_step cap[] = {{0, 0.15f, false}, {0.23f, 0.15f, true}, {0, 0.38f, false}};
    const ob_transform *door = &window->opening->place;
    ob_transform place =
        ob_placed(ob_transform_point(door, (ob_vec3){x, 0.4f, 0.55f}), door->rotation);
    ob_ring rings[3];

    for (int i = 0; i < 3; i++) {
        rings[i] = (ob_ring){{0, glass[i].y, 0}, OB_QUAT_IDENTITY, glass[i].radius, 6,
                             {1, 0.8f, 0.4f},    glass[i].crease};
    }
    ob_builder_use(window->builder, &ob_glow_material);
    ob_build_tube(window->builder, &place, rings, 3);
    ob_builder_use(window->builder, &ob_slate_material);
    ob_build_lathe(window->builder, &place, cap, 3, 6);
    ob_build_box(window->builder, &place, (ob_vec3){-0.03f, -0.27f, -0.55f},
                 (ob_vec3){0.03f, -0.21f, 0.05f}, ob_grey(0.3f));
}

static void build_ornament(const casement *window, ob_vec3 lit_stone, float ground)
{
    const ob_opening *opening = window->opening;
    float middle = (opening->lower.x + opening->upper.x) / 2;
    float top = opening->upper.y;

    ob_build_box(window->builder, &opening->place, (ob_vec3){middle - 0.15f, top + 0.01f, 0},
                 (ob_vec3){middle + 0.15f, top + FRAME + 0.16f, PROUD + 0.08f}, lit_stone);
    if (!opening->door) {
        build_ledge(window, FRAME + 0.12f, opening->lower.y - 0.14f, 0.13f, 0.32f, lit_stone);
        build_ledge(window, FRAME - 0.04f, opening->lower.y - 0.3f, 0.16f, 0.17f, ob_grey(0.4f));
        return;
    }

    float rise = ob_max(opening->bottom - ground, 0.06f) / 3;
    for (int i = 1; i <= 3; i++) {
        float y = ground - opening->place.position.y + rise * (float)(3 - i);

        build_ledge(window, 0.2f + 0.3f * (float)i, y, rise - 0.002f, 0.4f + 0.45f * (float)i,
                    ob_scale(lit_stone, 1.2f - 0.2f * (float)i));
    }
    build_lantern(window, opening->lower.x - FRAME - 0.3f);
    build_lantern(window, opening->upper.x + FRAME + 0.3f);
}

// A skylight stands on a kerb. If it is below the roof, the same faces turn over and line a well.
// A window that faces down hangs from its kerb, which then needs a lid.
static void build_kerb(const casement *window)
{
    const ob_opening *opening = window->opening;
    const ob_vec3 colors[] = {ob_grey(0.7f), ob_grey(0.4f), ob_grey(0.4f), ob_grey(0.7f)};
    ob_vec3 lid[OB_OUTLINE_LIMIT];

    for (uint32_t i = 0; i < opening->count; i++) {
        ob_vec3 from = ob_transform_point(&opening->place, ob_opening_corner(opening, i, FRAME));
        ob_vec3 to = ob_transform_point(&opening->place, ob_opening_corner(opening, i + 1, FRAME));
        const ob_vec3 corners[] = {from, ob_at_height(from, opening->deck),
                                   ob_at_height(to, opening->deck), to};

        ob_build_face(window->builder, corners, colors, 4);
        lid[opening->count - 1 - i] = corners[1];
    }
    if (opening->normal.y < 0 && opening->deck > opening->top) {
        ob_build_face(window->builder, lid, NULL, opening->count);
    }
}

void ob_build_casement(ob_site *site, const ob_opening *opening)
{
    casement window = {&site->builder, opening};
    ob_vec3 lit_stone =
        ob_add_scaled(ob_grey(0.55f), ob_mul(opening->light, (ob_vec3){1, 0.6f, 0.1f}), 0.45f);
    float proud = !opening->upright ? 0 : site->plain ? 0.05f : PROUD;
    float pane = opening->upright ? PANE : -0.1f;

    ob_builder_use(window.builder, &ob_glow_material);
    build_between(&window, (rim){0, pane, ob_scale(opening->light, 0.55f)},
                  (rim){0, proud, ob_mul(opening->light, (ob_vec3){0.3f, 0.24f, 0.24f})});
    if (site->plain || !opening->upright) {
        build_sheet(&window, pane, opening->light);
    } else {
        build_glazing(&window);
    }

    ob_builder_use(window.builder, &ob_stone_material);
    build_between(&window, (rim){0, proud, lit_stone},
                  (rim){FRAME, proud, ob_scale(lit_stone, 0.75f)});
    if (!opening->upright) {
        build_kerb(&window);
    } else if (!site->plain) {
        build_between(&window, (rim){FRAME, proud, ob_grey(0.45f)},
                      (rim){FRAME, PANE, ob_grey(0.1f)});
        build_ornament(&window, lit_stone, site->ground);
    }
}
