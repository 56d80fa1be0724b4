#include "bench/embree.h"

#include <embree3/rtcore.h>
#include <stdlib.h>

enum {
    VALENCE_LIMIT = 6
};

typedef struct fan {
    uint32_t count;
    uint32_t triangles[VALENCE_LIMIT];
} fan;

struct peer {
    const mesh *collider;
    fan *fans; // of each point
    RTCDevice device;
    RTCScene scene;
    RTCGeometry geometry;
};

typedef struct finding {
    const mesh *collider;
    uint32_t triangle;
    ob_vec3 weights; // of its corners
    ob_vec3 position;
} finding;

peer *peer_create(const mesh *collider)
{
    peer *self = calloc(1, sizeof *self);
    fan *fans = calloc(collider->point_count, sizeof *fans);

    require(self != NULL && fans != NULL, "out of memory");
    for (uint32_t i = 0; i < 3 * collider->triangle_count; i++) {
        fan *own = &fans[collider->triangles[i / 3][i % 3]];

        own->triangles[own->count++] = i / 3;
    }

    *self = (peer){collider, fans, rtcNewDevice("threads=1"), NULL, NULL};
    self->scene = rtcNewScene(self->device);
    self->geometry = rtcNewGeometry(self->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSceneFlags(self->scene, RTC_SCENE_FLAG_DYNAMIC);
    rtcSetSceneBuildQuality(self->scene, RTC_BUILD_QUALITY_LOW);
    rtcSetGeometryBuildQuality(self->geometry, RTC_BUILD_QUALITY_REFIT);
    rtcSetSharedGeometryBuffer(self->geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                               collider->points, 0, sizeof(ob_vec3), collider->point_count);
    rtcSetSharedGeometryBuffer(self->geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                               collider->triangles, 0, sizeof *collider->triangles,
                               collider->triangle_count);
    rtcAttachGeometry(self->scene, self->geometry);
    return self;
}

void peer_destroy(peer *self)
{
    rtcReleaseGeometry(self->geometry);
    rtcReleaseScene(self->scene);
    rtcReleaseDevice(self->device);
    free(self->fans);
    free(self);
}

static ob_vec3 corner_of(const mesh *collider, uint32_t triangle, int corner)
{
    return collider->points[collider->triangles[triangle][corner % 3]];
}

// The corners' weights at the nearest point, by the Voronoi region that the point is in.
static ob_vec3 nearest_weights(ob_vec3 ab, ob_vec3 ac, ob_vec3 ap)
{
    float a_along_b = ob_dot(ab, ap);
    float a_along_c = ob_dot(ac, ap);

    if (a_along_b <= 0 && a_along_c <= 0) {
        return OB_AXIS_X;
    }

    float b_along_b = a_along_b - ob_dot(ab, ab);
    float b_along_c = a_along_c - ob_dot(ab, ac);
    if (b_along_b >= 0 && b_along_c <= b_along_b) {
        return OB_AXIS_Y;
    }

    float c_along_b = a_along_b - ob_dot(ab, ac);
    float c_along_c = a_along_c - ob_dot(ac, ac);
    if (c_along_c >= 0 && c_along_b <= c_along_c) {
        return OB_AXIS_Z;
    }

    ob_vec3 weights = {b_along_b * c_along_c - c_along_b * b_along_c,
                       c_along_b * a_along_c - a_along_b * c_along_c,
                       a_along_b * b_along_c - b_along_b * a_along_c};
    if (weights.z <= 0 && a_along_b >= 0 && b_along_b <= 0) {
        weights = (ob_vec3){-b_along_b, a_along_b, 0};
    } else if (weights.y <= 0 && a_along_c >= 0 && c_along_c <= 0) {
        weights = (ob_vec3){-c_along_c, 0, a_along_c};
    } else if (weights.x <= 0 && b_along_c >= b_along_b && c_along_b >= c_along_c) {
        weights = (ob_vec3){0, c_along_b - c_along_c, b_along_c - b_along_b};
    }
    return ob_scale(weights, 1 / (weights.x + weights.y + weights.z));
}

static bool try_triangle(struct RTCPointQueryFunctionArguments *arguments)
{
    finding *best = arguments->userPtr;
    struct RTCPointQuery *query = arguments->query;
    ob_vec3 a = corner_of(best->collider, arguments->primID, 0);
    ob_vec3 ab = ob_sub(corner_of(best->collider, arguments->primID, 1), a);
    ob_vec3 ac = ob_sub(corner_of(best->collider, arguments->primID, 2), a);
    ob_vec3 ap = ob_sub((ob_vec3){query->x, query->y, query->z}, a);
    ob_vec3 weights = nearest_weights(ab, ac, ap);
    ob_vec3 spot = ob_add_scaled(ob_scale(ab, weights.y), ac, weights.z);
    float square = ob_dot(ob_sub(spot, ap), ob_sub(spot, ap));

    if (square >= query->radius * query->radius) {
        return false;
    }
    query->radius = sqrtf(square);
    *best = (finding){best->collider, arguments->primID, weights, ob_add(a, spot)};
    return true;
}

static bool has_corner(const mesh *collider, uint32_t triangle, uint32_t point)
{
    const uint32_t *corners = collider->triangles[triangle];

    return corners[0] == point || corners[1] == point || corners[2] == point;
}

static ob_vec3 weighted_normal(const mesh *collider, uint32_t triangle, uint32_t point,
                               bool by_angle)
{
    const uint32_t *corners = collider->triangles[triangle];
    int at = corners[0] == point ? 0 : corners[1] == point ? 1 : 2;
    ob_vec3 ahead = ob_sub(corner_of(collider, triangle, at + 1), collider->points[point]);
    ob_vec3 behind = ob_sub(corner_of(collider, triangle, at + 2), collider->points[point]);
    ob_vec3 across = ob_cross(ahead, behind);
    float size = ob_length(across);

    return ob_scale(across, (by_angle ? atan2f(size, ob_dot(ahead, behind)) : 1) / size);
}

// The pseudo-normal of the face, the edge or the corner that was found.
static ob_vec3 normal_at(const peer *self, const finding *found)
{
    uint32_t points[3];
    int count = 0;
    ob_vec3 sum = OB_ZERO;

    for (int k = 0; k < 3; k++) {
        points[count] = self->collider->triangles[found->triangle][k];
        count += ob_vec3_at(found->weights, k) != 0;
    }
    if (count == 3) {
        return weighted_normal(self->collider, found->triangle, points[0], false);
    }

    const fan *around = &self->fans[points[0]];
    for (uint32_t i = 0; i < around->count; i++) {
        if (count == 1 || has_corner(self->collider, around->triangles[i], points[1])) {
            sum = ob_add(
                sum, weighted_normal(self->collider, around->triangles[i], points[0], count == 1));
        }
    }
    return sum;
}

void peer_find_depths(peer *self, const mesh *points, float radius, float *depths)
{
    struct RTCBounds box;

    rtcUpdateGeometryBuffer(self->geometry, RTC_BUFFER_TYPE_VERTEX, 0);
    rtcCommitGeometry(self->geometry);
    rtcCommitScene(self->scene);
    rtcGetSceneBounds(self->scene, &box);

    ob_bounds bounds = {{box.lower_x, box.lower_y, box.lower_z},
                        {box.upper_x, box.upper_y, box.upper_z}};

    for (uint32_t i = 0; i < points->point_count; i++) {
        ob_vec3 point = points->points[i];
        struct RTCPointQuery query = {point.x, point.y, point.z, 0, radius};
        struct RTCPointQueryContext context;
        finding best = {.collider = self->collider, .triangle = OB_NONE};

        // Only a point within the bounds can be inside, which spares it most of the queries.
        if (ob_bounds_hold(bounds, point)) {
            rtcInitPointQueryContext(&context);
            rtcPointQuery(self->scene, &query, &context, try_triangle, &best);
        }

        bool inside = best.triangle != OB_NONE &&
                      ob_dot(ob_sub(point, best.position), normal_at(self, &best)) < 0;
        depths[i] = inside ? query.radius : 0;
    }
}
