// The hair: a cap from the crown down to the hairline, and locks that are swept across the brow.
#include "model/humanoid/body.h"

#include "base/text.h"
#include "model/solids.h"

enum {
    COLUMNS = 24,
    ROWS = 10, // the last is tucked into the head
    LOCK_RINGS = 8,
    LOCK_SIDES = 8
};

static const ob_material hair = OB_HUMAN_MATERIAL("hair", 0.8f, 0.115f, 0.045f, 0.02f);

static const ob_vec3 center = {0, 1.622f, 0.002f};
static const ob_vec3 radii = {0.12f, 0.122f, 0.128f};

// Degrees down from the crown, for each column from the brow round to the nape.
static const float hairline[COLUMNS / 2 + 1] = {66,  66,  68,  74,  92,  112, 97,
                                                110, 126, 134, 138, 140, 141};

// A place on the head, in degrees: to the left of the brow, and down from the crown.
typedef struct bearing {
    float around, down;
} bearing;

static const struct {
    bearing root, tip;
    float radius;
    float flick; // lifts the tip off the head
} locks[] = {
    {{42, 56}, {-64, 84}, 0.029f, 0.1f},
    {{47, 47}, {-76, 66}, 0.034f, 0.22f},
    {{58, 36}, {-86, 54}, 0.039f, 0.3f},
    {{30, 48}, {72, 88}, 0.024f, 0.08f},
};

static ob_vec3 direction_of(bearing at)
{
    double around = at.around * OB_PI / 180;
    double down = at.down * OB_PI / 180;

    return (ob_vec3){(float)(ob_sin(down) * ob_sin(around)), (float)ob_cos(down),
                     (float)(ob_sin(down) * ob_cos(around))};
}

// A skull is fuller than an ellipsoid between its top and its sides.
static ob_vec3 on_scalp(ob_vec3 direction, float height)
{
    float up = direction.y;
    float fullness = 1 + 0.2f * up * up * (1 - up * up);

    return ob_add_scaled(center, ob_mul(radii, direction), height * fullness);
}

static ob_corner cap_corner(ob_builder *builder, uint32_t row, uint32_t column, uint32_t smoothing)
{
    uint32_t turn = column % COLUMNS;
    float edge = hairline[turn <= COLUMNS / 2 ? turn : COLUMNS - turn];
    float part = ob_min(1, row / (ROWS - 1.0f));
    bearing at = {360.0f * turn / COLUMNS, ob_lerp(110 * part, edge * part, part)};
    float height = row > ROWS ? 0 : row == ROWS ? 0.7f : row == ROWS - 1 ? 0.97f : 1;
    uint32_t point = ob_builder_shared_point(builder, on_scalp(direction_of(at), height));

    return (ob_corner){{.point = point, .color = ob_grey(1 - 0.35f * part * part)}, smoothing};
}

static void build_cap(ob_builder *builder)
{
    uint32_t smoothing = ob_builder_smoothing(builder);

    for (uint32_t row = 0; row <= ROWS; row++) {
        for (uint32_t column = 0; column < COLUMNS; column++) {
            ob_corner corners[4] = {
                cap_corner(builder, row, column, smoothing),
                cap_corner(builder, row + 1, column, smoothing),
                cap_corner(builder, row + 1, column + 1, smoothing),
                cap_corner(builder, row, column + 1, smoothing),
            };

            // The first and the last row meet in a point.
            if (row == ROWS) {
                corners[2] = corners[3];
            }
            ob_builder_polygon(builder, corners, row == 0 || row == ROWS ? 3 : 4);
        }
    }
}

static ob_vec3 along_lock(uint32_t lock, float t)
{
    ob_vec3 direction = ob_mix(direction_of(locks[lock].root), direction_of(locks[lock].tip), t);
    float sunk = 1.155f - 9.5f * locks[lock].radius; // a thick lock lies deeper

    return on_scalp(ob_normalize(direction, OB_AXIS_Y), sunk + locks[lock].flick * t * t);
}

static void build_lock(ob_builder *builder, uint32_t lock)
{
    static const float girths[LOCK_RINGS] = {0, 0.75f, 1, 1, 0.9f, 0.7f, 0.42f, 0};
    ob_ring rings[LOCK_RINGS];
    ob_quat turn = OB_QUAT_IDENTITY;

    for (int i = 0; i < LOCK_RINGS; i++) {
        float t = ob_max(0, i - 0.5f) / (LOCK_RINGS - 1.5f);
        ob_vec3 at = along_lock(lock, t);
        ob_vec3 ahead = ob_normalize(ob_sub(along_lock(lock, t + 0.01f), at), OB_AXIS_Y);

        turn = ob_quat_mul(ob_quat_between(ob_rotate(turn, OB_AXIS_Y), ahead), turn);
        rings[i] = (ob_ring){at, turn, locks[lock].radius * girths[i], LOCK_SIDES, OB_WHITE, false};
    }
    ob_build_tube(builder, &OB_TRANSFORM_IDENTITY, rings, LOCK_RINGS);
}

void ob_human_hair(ob_builder *builder)
{
    ob_builder_use(builder, &hair);
    build_cap(builder);
    for (uint32_t i = 0; i < OB_COUNT_OF(locks); i++) {
        build_lock(builder, i);
    }
}
