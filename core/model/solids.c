#include "model/solids.h"

#include <assert.h>

void ob_build_face(ob_builder *builder, const ob_vec3 *positions, const ob_vec3 *colors,
                   uint32_t count)
{
    ob_corner corners[OB_FACE_LIMIT];
    uint32_t kept = 0;

    assert(count <= OB_FACE_LIMIT);
    for (uint32_t i = 0; i < count; i++) {
        if (!ob_vec3_equal(positions[i], positions[(i + 1) % count])) {
            corners[kept++] = (ob_corner){
                .vertex.point = ob_builder_shared_point(builder, positions[i]),
                .vertex.color = colors != NULL ? colors[i] : OB_WHITE,
            };
        }
    }
    if (kept >= 3) {
        ob_builder_polygon(builder, corners, kept);
    }
}

// The skin between two rings.
typedef struct band {
    ob_builder *builder;
    const ob_transform *place;
    const ob_ring *rings;
    float v[2];
    uint32_t smoothing;
} band;

static ob_corner corner_on(const band *skin, int level, uint32_t side)
{
    const ob_ring *ring = &skin->rings[level];
    double angle = 2 * OB_PI * (side % ring->sides) / ring->sides;
    ob_vec3 spoke = {-(float)ob_sin(angle), 0, -(float)ob_cos(angle)};
    ob_vec3 position = ob_add_scaled(ring->center, ob_rotate(ring->turn, spoke), ring->radius);

    position = ob_transform_point(skin->place, position);
    return (ob_corner){
        .vertex.point = ob_builder_shared_point(skin->builder, position),
        .vertex.uv = {(float)side / (float)ring->sides, skin->v[level]},
        .vertex.color = ring->color,
        .smoothing = skin->smoothing,
    };
}

// Walks round both rings, always stepping on the one that is behind, or on both.
static void build_band(const band *skin)
{
    const ob_ring *rings = skin->rings;
    uint32_t low = 0;
    uint32_t high = 0;

    while (low < rings[0].sides || high < rings[1].sides) {
        uint32_t low_next = (2 * low + 1) * rings[1].sides;
        uint32_t high_next = (2 * high + 1) * rings[0].sides;
        ob_corner corners[4] = {corner_on(skin, 1, high), corner_on(skin, 0, low)};
        uint32_t count = 2;

        low += low_next <= high_next;
        high += high_next <= low_next;
        if (low_next <= high_next && rings[0].radius > 0) {
            corners[count++] = corner_on(skin, 0, low);
        }
        if (high_next <= low_next && rings[1].radius > 0) {
            corners[count++] = corner_on(skin, 1, high);
        }
        if (count >= 3) {
            ob_builder_polygon(skin->builder, corners, count);
        }
    }
}

void ob_build_tube(ob_builder *builder, const ob_transform *place, const ob_ring *rings,
                   uint32_t count)
{
    band skin = {.builder = builder, .place = place};

    for (uint32_t i = 0; i + 1 < count; i++) {
        if (i == 0 || rings[i].crease) {
            skin.smoothing = ob_builder_smoothing(builder);
        }
        skin.rings = &rings[i];
        skin.v[0] = 1 - (float)i / (float)(count - 1);
        skin.v[1] = 1 - (float)(i + 1) / (float)(count - 1);
        build_band(&skin);
    }
}

void ob_build_lathe(ob_builder *builder, const ob_transform *place, const ob_step *profile,
                    uint32_t count, uint32_t sides)
{
    ob_ring rings[OB_FACE_LIMIT];

    assert(count <= OB_FACE_LIMIT);
    for (uint32_t i = 0; i < count; i++) {
        rings[i] = (ob_ring){
            .center = {0, profile[i].y, 0},
            .turn = OB_QUAT_IDENTITY,
            .radius = profile[i].radius,
            .sides = sides,
            .color = OB_WHITE,
            .crease = profile[i].crease,
        };
    }
    ob_build_tube(builder, place, rings, count);
}

void ob_build_ball(ob_builder *builder, const ob_transform *place, uint32_t sides)
{
    ob_step profile[OB_FACE_LIMIT];
    uint32_t bands = sides / 2;

    assert(bands >= 2 && bands < OB_FACE_LIMIT);
    for (uint32_t i = 0; i <= bands; i++) {
        double angle = OB_PI * i / bands;

        profile[i] = (ob_step){
            .radius = i == 0 || i == bands ? 0 : (float)ob_sin(angle),
            .y = -(float)ob_cos(angle),
        };
    }
    ob_build_lathe(builder, place, profile, bands + 1, sides);
}

void ob_build_box(ob_builder *builder, const ob_transform *place, ob_vec3 lower, ob_vec3 upper,
                  ob_vec3 color)
{
    // Bits 0, 1 and 2 of a corner's number choose the upper x, y and z.
    static const int faces[6][4] = {{4, 5, 7, 6}, {1, 0, 2, 3}, {5, 1, 3, 7},
                                    {0, 4, 6, 2}, {6, 7, 3, 2}, {0, 1, 5, 4}};
    static const float uvs[4][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    const ob_vec3 ends[] = {ob_vec3_min(lower, upper), ob_vec3_max(lower, upper)};
    uint32_t points[8];

    for (int i = 0; i < 8; i++) {
        ob_vec3 position = {ends[i & 1].x, ends[i >> 1 & 1].y, ends[i >> 2].z};

        points[i] = ob_builder_shared_point(builder, ob_transform_point(place, position));
    }
    for (int i = 0; i < 6; i++) {
        ob_corner corners[4];

        for (int k = 0; k < 4; k++) {
            corners[k] = (ob_corner){
                .vertex = {.point = points[faces[i][k]],
                           .uv = {uvs[k][0], uvs[k][1]},
                           .color = color},
            };
        }
        ob_builder_polygon(builder, corners, 4);
    }
}
