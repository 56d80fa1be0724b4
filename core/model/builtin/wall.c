// A bouldering wall of plywood panels, with holds and a mat.
#include "model/builtin/builtin.h"

#include "base/text.h"
#include "math/random.h"
#include "model/solids.h"

#define PANEL 1.2f
#define HALF_WIDTH (1.5f * PANEL)
#define HEIGHT (5 * PANEL)

enum {
    ROWS = 20,
    COLUMNS = 7,
};
_Static_assert(ROWS *COLUMNS == OB_WALL_HOLD_COUNT, "There is a hold in each cell.");

static const ob_material boards = {
    .name = "wall-panels", .color = {1, 1, 1}, .opacity = 1, .roughness = 0.9f};
static const ob_material resin = {
    .name = "wall-holds", .color = {1, 1, 1}, .opacity = 1, .roughness = 0.55f};
static const ob_material foam = {
    .name = "wall-mat", .color = {1, 1, 1}, .opacity = 1, .roughness = 0.8f};

// In whole centimetres, so that a document can list the very same points.
ob_vec3 ob_wall_hold(uint32_t index)
{
    ob_random random = {index};
    int row = (int)index / COLUMNS;
    int x = 42 * ((int)index % COLUMNS - COLUMNS / 2) + (row % 2 == 0 ? -10 : 10);
    int y = 30 + 28 * row;

    x += (int)ob_random_below(&random, 19) - 9;
    y += (int)ob_random_below(&random, 15) - 7;
    return (ob_vec3){(float)x / 100, (float)y / 100, 0};
}

// Each panel is two triangles, and a band of paint runs up across them.
static void build_panel(ob_builder *builder, int column, int row)
{
    const float gap = 0.005f;
    const ob_vec3 paints[] = {{0.62f, 0.5f, 0.33f}, {0.1f, 0.13f, 0.17f}, {0.56f, 0.57f, 0.56f}};
    float left = PANEL * (float)column - HALF_WIDTH + gap;
    float bottom = PANEL * (float)row + gap;
    float size = PANEL - 2 * gap;
    const ob_vec3 halves[2][3] = {
        {{left, bottom, 0}, {left + size, bottom, 0}, {left + size, bottom + size, 0}},
        {{left, bottom, 0}, {left + size, bottom + size, 0}, {left, bottom + size, 0}},
    };

    for (int half = 0; half < 2; half++) {
        int band = row - column + half;
        ob_vec3 paint = paints[band == 3 ? 1 : band > 3 || band < 0 ? 2 : 0];

        ob_build_face(builder, halves[half], (ob_vec3[]){paint, paint, paint}, 3);
    }
}

static void build_boards(ob_builder *builder)
{
    const ob_transform *here = &OB_TRANSFORM_IDENTITY;
    const ob_vec3 frame = {0.05f, 0.055f, 0.07f};
    const float edge = HALF_WIDTH + 0.08f;

    ob_builder_use(builder, &boards);
    for (int i = 0; i < 15; i++) {
        build_panel(builder, i % 3, i / 3);
    }
    ob_build_box(builder, here, (ob_vec3){-HALF_WIDTH, 0, -0.2f},
                 (ob_vec3){HALF_WIDTH, HEIGHT, -0.02f}, frame);
    ob_build_box(builder, here, (ob_vec3){-edge, 0, -0.22f}, (ob_vec3){-HALF_WIDTH, HEIGHT, 0.02f},
                 frame);
    ob_build_box(builder, here, (ob_vec3){HALF_WIDTH, 0, -0.22f}, (ob_vec3){edge, HEIGHT, 0.02f},
                 frame);
    ob_build_box(builder, here, (ob_vec3){-edge, HEIGHT, -0.22f},
                 (ob_vec3){edge, HEIGHT + 0.08f, 0.04f}, frame);
}

// A lump that is widest off the wall, so that it has a lip for the fingers.
static void build_hold(ob_builder *builder, uint32_t index)
{
    static const ob_vec3 colors[] = {
        {0.8f, 0.06f, 0.05f}, {0.9f, 0.6f, 0.02f}, {0.03f, 0.25f, 0.75f},
        {0.06f, 0.5f, 0.12f}, {0.45f, 0.1f, 0.6f}, {0.9f, 0.25f, 0.03f},
    };
    static const float profile[][2] = {
        {0.8f, -0.1f}, {0.95f, 0.3f}, {1, 0.6f}, {0.75f, 0.88f}, {0, 1}};
    ob_random random = {~(uint64_t)index};
    ob_vec3 color = colors[ob_random_below(&random, OB_COUNT_OF(colors))];
    uint32_t sides = 5 + ob_random_below(&random, 4);
    ob_quat lean = ob_quat_about(OB_AXIS_Z, ob_random_between(&random, -0.4f, 0.4f));
    ob_transform place =
        ob_placed(ob_wall_hold(index), ob_quat_mul(lean, ob_quat_about(OB_AXIS_X, OB_PI / 2)));
    ob_ring rings[OB_COUNT_OF(profile)];

    place.scale.x = ob_random_between(&random, 0.05f, 0.095f);
    place.scale.y = ob_random_between(&random, 0.055f, 0.07f);
    place.scale.z = ob_random_between(&random, 0.033f, 0.048f);
    for (size_t i = 0; i < OB_COUNT_OF(profile); i++) {
        rings[i] =
            (ob_ring){{0, profile[i][1], 0}, OB_QUAT_IDENTITY, profile[i][0], sides, color, false};
    }
    ob_build_tube(builder, &place, rings, OB_COUNT_OF(rings));
}

const ob_model *ob_wall_model(ob_arena *arena)
{
    ob_builder builder = {0};

    build_boards(&builder);

    ob_builder_use(&builder, &resin);
    for (uint32_t i = 0; i < OB_WALL_HOLD_COUNT; i++) {
        build_hold(&builder, i);
    }

    // Its top is a hair above the ground, which a viewer may draw too.
    ob_builder_use(&builder, &foam);
    for (int i = 0; i < 3; i++) {
        float left = 1.5f * (float)i - 2.25f;

        ob_build_box(&builder, &OB_TRANSFORM_IDENTITY, (ob_vec3){left + 0.008f, -0.05f, 0},
                     (ob_vec3){left + 1.492f, 0.004f, 2.4f}, (ob_vec3){0.04f, 0.12f, 0.3f});
    }
    return ob_builder_finish(&builder, arena);
}
