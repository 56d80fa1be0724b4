// The basic shapes. Their flat faces have inner points too, so that deformers can bend them.
#include "model/builtin/builtin.h"

#include "model/solids.h"

enum {
    SIDES = 32,
    CELLS = 16,   // along the plane, and along a straight side
    CAP_CELLS = 4 // from a flat cap's middle to its rim
};

const ob_material ob_plain_material = {
    .name = "plain",
    .color = {0.7f, 0.7f, 0.72f},
    .opacity = 1,
    .roughness = 0.7f,
};

typedef struct profile {
    ob_step steps[OB_FACE_LIMIT];
    uint32_t count;
} profile;

static void line_to(profile *outline, ob_step end, int cells)
{
    ob_step start = outline->steps[outline->count - 1];

    for (int i = 1; i < cells; i++) {
        float t = (float)i / (float)cells;

        outline->steps[outline->count++] = (ob_step){
            .radius = ob_lerp(start.radius, end.radius, t),
            .y = ob_lerp(start.y, end.y, t),
        };
    }
    outline->steps[outline->count++] = end;
}

static const ob_model *turn_profile(ob_arena *arena, const profile *outline)
{
    ob_builder builder = {0};

    ob_builder_use(&builder, &ob_plain_material);
    ob_build_lathe(&builder, &OB_TRANSFORM_IDENTITY, outline->steps, outline->count, SIDES);
    return ob_builder_finish(&builder, arena);
}

const ob_model *ob_sphere_model(ob_arena *arena)
{
    ob_builder builder = {0};
    ob_transform place = {OB_ZERO, OB_QUAT_IDENTITY, {0.5f, 0.5f, 0.5f}};

    ob_builder_use(&builder, &ob_plain_material);
    ob_build_ball(&builder, &place, SIDES);
    return ob_builder_finish(&builder, arena);
}

const ob_model *ob_box_model(ob_arena *arena)
{
    ob_builder builder = {0};
    ob_vec3 corner = {0.5f, 0.5f, 0.5f};

    ob_builder_use(&builder, &ob_plain_material);
    ob_build_box(&builder, &OB_TRANSFORM_IDENTITY, ob_scale(corner, -1), corner, OB_WHITE);
    return ob_builder_finish(&builder, arena);
}

static ob_corner plane_corner(ob_builder *builder, int column, int row)
{
    float u = (float)column / CELLS;
    float v = (float)row / CELLS;
    uint32_t point = ob_builder_shared_point(builder, (ob_vec3){u - 0.5f, 0, v - 0.5f});

    return (ob_corner){.vertex = {point, OB_AXIS_Y, {u, v}, OB_WHITE}};
}

const ob_model *ob_plane_model(ob_arena *arena)
{
    ob_builder builder = {0};

    ob_builder_use(&builder, &ob_plain_material);
    for (int row = 0; row < CELLS; row++) {
        for (int column = 0; column < CELLS; column++) {
            ob_corner corners[4];

            for (int k = 0; k < 4; k++) {
                corners[k] = plane_corner(&builder, column + (k >= 2), row + (k == 1 || k == 2));
            }
            ob_builder_polygon(&builder, corners, 4);
        }
    }
    return ob_builder_finish(&builder, arena);
}

const ob_model *ob_capsule_model(ob_arena *arena)
{
    profile outline = {{{0, -1, false}}, 1};
    const int arcs = SIDES / 4;

    for (int i = 1; i <= arcs; i++) {
        double angle = OB_PI / 2 * i / arcs;

        line_to(&outline, (ob_step){0.5 * ob_sin(angle), -0.5 - 0.5 * ob_cos(angle), false}, 1);
    }
    for (int i = arcs; i >= 0; i--) {
        ob_step mirrored = {outline.steps[i].radius, -outline.steps[i].y, false};

        line_to(&outline, mirrored, i == arcs ? CELLS / 2 : 1);
    }
    return turn_profile(arena, &outline);
}

const ob_model *ob_cylinder_model(ob_arena *arena)
{
    profile outline = {{{0, -0.5f, false}}, 1};

    line_to(&outline, (ob_step){0.5f, -0.5f, true}, CAP_CELLS);
    line_to(&outline, (ob_step){0.5f, 0.5f, true}, CELLS / 2);
    line_to(&outline, (ob_step){0, 0.5f, false}, CAP_CELLS);
    return turn_profile(arena, &outline);
}

const ob_model *ob_cone_model(ob_arena *arena)
{
    profile outline = {{{0, -0.5f, false}}, 1};

    line_to(&outline, (ob_step){0.5f, -0.5f, true}, CAP_CELLS);
    line_to(&outline, (ob_step){0, 0.5f, false}, CELLS / 2);
    return turn_profile(arena, &outline);
}

const ob_model *ob_torus_model(ob_arena *arena)
{
    profile outline = {.count = CELLS + 1};

    for (int i = 0; i <= CELLS; i++) {
        double angle = 2 * OB_PI * (i % CELLS) / CELLS;

        outline.steps[i] = (ob_step){0.35 - 0.15 * ob_cos(angle), -0.15 * ob_sin(angle), false};
    }
    return turn_profile(arena, &outline);
}
