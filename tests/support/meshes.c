#include "support/meshes.h"

#include "model/pool.h"

#include <stdlib.h>
#include <string.h>

mesh mesh_reserve(uint32_t points, uint32_t triangles)
{
    mesh self = {.points = calloc(points + 1, sizeof *self.points),
                 .triangles = calloc(triangles + 1, sizeof *self.triangles)};

    require(self.points != NULL && self.triangles != NULL, "out of memory");
    return self;
}

void mesh_add_triangle(mesh *self, uint32_t a, uint32_t b, uint32_t c)
{
    memcpy(self->triangles[self->triangle_count++], (uint32_t[]){a, b, c}, sizeof *self->triangles);
}

static void add_quad(mesh *self, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    mesh_add_triangle(self, a, b, c);
    mesh_add_triangle(self, a, c, d);
}

void mesh_free(mesh *self)
{
    free(self->points);
    free(self->triangles);
    *self = (mesh){0};
}

mesh torus_mesh(double radius, double thickness_radius, uint32_t around, uint32_t across,
                bool seams)
{
    uint32_t rings = around + seams;
    uint32_t width = across + seams;
    mesh self = mesh_reserve(rings * width, 2 * around * across);

    for (uint32_t i = 0; i < rings; i++) {
        for (uint32_t k = 0; k < width; k++) {
            double u = 2 * OB_PI * i / around;
            double v = 2 * OB_PI * k / across;
            double out = radius + thickness_radius * cos(v);
            uint32_t ring = i * width;
            uint32_t next = (i + 1) % rings * width;

            self.points[self.point_count++] =
                vec3(out * cos(u), out * sin(u), thickness_radius * sin(v));
            if (i < around && k < across) {
                add_quad(&self, ring + k, next + k, next + (k + 1) % width, ring + (k + 1) % width);
            }
        }
    }
    return self;
}

mesh sheet_mesh(double size, uint32_t cells)
{
    uint32_t width = cells + 1;
    mesh self = mesh_reserve(width * width, 2 * cells * cells);

    for (uint32_t row = 0; row < width; row++) {
        for (uint32_t column = 0; column < width; column++) {
            uint32_t at = self.point_count++;

            self.points[at] =
                vec3(size * column / cells - size / 2, 0, size * row / cells - size / 2);
            if (row < cells && column < cells) {
                add_quad(&self, at, at + width, at + width + 1, at + 1);
            }
        }
    }
    return self;
}

// Its corners are the cyclic shifts of (0, +-1, +-phi), and its faces the triples that are 2 apart.
static mesh icosahedron(void)
{
    mesh self = mesh_reserve(12, 20);

    for (int i = 0; i < 12; i++) {
        double parts[3] = {0, i & 1 ? 1 : -1, (i & 2 ? 1 : -1) * (1 + sqrt(5)) / 2};

        self.points[self.point_count++] =
            vec3(parts[i / 4], parts[(i / 4 + 1) % 3], parts[(i / 4 + 2) % 3]);
    }
    for (uint32_t i = 0; i < 12 * 12 * 12; i++) {
        uint32_t at[3] = {i / 144, i / 12 % 12, i % 12};
        ob_vec3 a = self.points[at[0]];
        ob_vec3 b = self.points[at[1]];
        ob_vec3 c = self.points[at[2]];

        if (at[0] < at[1] && at[0] < at[2] && ob_dot(a, ob_cross(b, c)) > 1 &&
            ob_distance(a, b) + ob_distance(b, c) + ob_distance(c, a) < 6.1f) {
            mesh_add_triangle(&self, at[0], at[1], at[2]);
        }
    }
    for (int i = 0; i < 12; i++) {
        self.points[i] = ob_normalize(self.points[i], OB_ZERO);
    }
    return self;
}

mesh icosphere_mesh(int levels)
{
    if (levels == 0) {
        return icosahedron();
    }

    mesh coarse = icosphere_mesh(levels - 1);
    mesh self = mesh_reserve(4 * coarse.point_count, 4 * coarse.triangle_count);
    ob_pool edges = {0};

    memcpy(self.points, coarse.points, coarse.point_count * sizeof *self.points);
    for (uint32_t i = 0; i < coarse.triangle_count; i++) {
        const uint32_t *corners = coarse.triangles[i];
        uint32_t middles[3];

        for (int k = 0; k < 3; k++) {
            uint32_t a = corners[k];
            uint32_t b = corners[(k + 1) % 3];
            uint32_t ends[2] = {a < b ? a : b, a < b ? b : a};

            middles[k] = coarse.point_count + ob_pool_add(&edges, ends, sizeof ends);
            self.points[middles[k]] = ob_normalize(ob_add(self.points[a], self.points[b]), OB_ZERO);
        }
        for (int k = 0; k < 3; k++) {
            mesh_add_triangle(&self, corners[k], middles[k], middles[(k + 2) % 3]);
        }
        mesh_add_triangle(&self, middles[0], middles[1], middles[2]);
    }
    self.point_count = coarse.point_count + 3 * coarse.triangle_count / 2;
    ob_pool_free(&edges);
    mesh_free(&coarse);
    return self;
}

mesh prism_mesh(const float (*section)[2], uint32_t count)
{
    mesh self = mesh_reserve(2 * count, 4 * count);

    self.point_count = 2 * count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t next = i + 1 < count ? i + 1 : 0;

        self.points[i] = (ob_vec3){section[i][0], section[i][1], -1};
        self.points[count + i] = (ob_vec3){section[i][0], section[i][1], 1};
        add_quad(&self, i, next, count + next, count + i);
    }
    for (uint32_t i = 2; i < count; i++) {
        mesh_add_triangle(&self, 0, i, i - 1);
        mesh_add_triangle(&self, count, count + i - 1, count + i);
    }
    return self;
}

mesh cube_mesh(void)
{
    return prism_mesh((const float[][2]){{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}, 4);
}

mesh loose_points(const ob_vec3 *points, uint32_t count)
{
    mesh self = mesh_reserve(count, 0);

    memcpy(self.points, points, count * sizeof *points);
    self.point_count = count;
    return self;
}

mesh split_mesh(const mesh *whole)
{
    mesh self = mesh_reserve(3 * whole->triangle_count, whole->triangle_count);

    for (uint32_t i = 0; i < whole->triangle_count; i++) {
        for (int k = 0; k < 3; k++) {
            self.points[self.point_count++] = whole->points[whole->triangles[i][k]];
        }
        mesh_add_triangle(&self, 3 * i, 3 * i + 1, 3 * i + 2);
    }
    return self;
}

void turn_inside_out(mesh *self)
{
    for (uint32_t i = 0; i < self->triangle_count; i++) {
        uint32_t second = self->triangles[i][1];

        self->triangles[i][1] = self->triangles[i][2];
        self->triangles[i][2] = second;
    }
}

ob_model *model_from(const mesh *self, ob_arena *arena)
{
    ob_model *model = OB_ARENA_NEW(arena, ob_model, 1);
    ob_vertex *vertices = OB_ARENA_NEW(arena, ob_vertex, self->point_count);

    require(ob_points_init(&model->points, arena, self->point_count), "out of memory");
    for (uint32_t i = 0; i < self->point_count; i++) {
        ob_points_set(&model->points, i, self->points[i]);
        vertices[i].point = i;
    }
    model->vertices = vertices;
    model->vertex_count = self->point_count;
    model->triangles =
        ob_arena_copy(arena, self->triangles, self->triangle_count, sizeof(ob_triangle));
    model->triangle_count = self->triangle_count;
    model->surface = ob_memo_create(arena);
    return model;
}

void offer_mesh(const char *name, mesh self)
{
    ob_arena *arena = ob_arena_create();

    offer_model(name, arena, model_from(&self, arena));
    mesh_free(&self);
}

mesh mesh_in(ob_scene *scene, const char *name)
{
    const ob_entity *entity = entity_in(scene, name);
    const ob_model *model = entity->definition->model;
    const ob_points *points = ob_scene_points(scene, entity);
    mesh self = mesh_reserve(points->count, model->triangle_count);

    for (; self.point_count < points->count; self.point_count++) {
        self.points[self.point_count] = ob_points_get(points, self.point_count);
    }
    for (uint32_t i = 0; i < model->triangle_count; i++) {
        const uint32_t *at = model->triangles[i].vertices;

        mesh_add_triangle(&self, model->vertices[at[0]].point, model->vertices[at[1]].point,
                          model->vertices[at[2]].point);
    }
    return self;
}

typedef struct exact {
    double x, y, z;
} exact;

static exact between(ob_vec3 from, ob_vec3 to)
{
    return (exact){(double)to.x - from.x, (double)to.y - from.y, (double)to.z - from.z};
}

static exact plus(exact a, exact b, double factor)
{
    return (exact){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static double dot(exact a, exact b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static exact cross(exact a, exact b)
{
    return (exact){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static exact corner_from(const mesh *self, uint32_t triangle, int corner, ob_vec3 point)
{
    return between(point, self->points[self->triangles[triangle][corner % 3]]);
}

// To the origin. Inside the triangle it solves the normal equations for the two weights.
static exact nearest_on_triangle(const exact corners[3])
{
    exact u = plus(corners[1], corners[0], -1);
    exact v = plus(corners[2], corners[0], -1);
    double area = dot(u, u) * dot(v, v) - dot(u, v) * dot(u, v);
    double s = dot(u, v) * dot(v, corners[0]) - dot(v, v) * dot(u, corners[0]);
    double t = dot(u, v) * dot(u, corners[0]) - dot(u, u) * dot(v, corners[0]);
    exact best = corners[0];

    if (area > 0 && s >= 0 && t >= 0 && s + t <= area) {
        return plus(plus(corners[0], u, s / area), v, t / area);
    }
    for (int k = 0; k < 3; k++) {
        exact edge = plus(corners[(k + 1) % 3], corners[k], -1);
        double along = -dot(corners[k], edge) / (dot(edge, edge) + 1e-300);
        exact found = plus(corners[k], edge, along < 0 ? 0 : along > 1 ? 1 : along);

        best = dot(found, found) < dot(best, best) ? found : best;
    }
    return best;
}

double reference_distance(const mesh *self, ob_vec3 point, ob_vec3 *nearest)
{
    exact best = {INFINITY, 0, 0};

    for (uint32_t i = 0; i < self->triangle_count; i++) {
        exact found = nearest_on_triangle((exact[]){corner_from(self, i, 0, point),
                                                    corner_from(self, i, 1, point),
                                                    corner_from(self, i, 2, point)});

        best = dot(found, found) < dot(best, best) ? found : best;
    }
    if (nearest != NULL) {
        *nearest = vec3(point.x + best.x, point.y + best.y, point.z + best.z);
    }
    return sqrt(dot(best, best));
}

// Each solid angle is by van Oosterom and Strackee's formula.
bool reference_contains(const mesh *self, ob_vec3 point)
{
    double sum = 0;

    for (uint32_t i = 0; i < self->triangle_count; i++) {
        exact a = corner_from(self, i, 0, point);
        exact b = corner_from(self, i, 1, point);
        exact c = corner_from(self, i, 2, point);
        double la = sqrt(dot(a, a));
        double lb = sqrt(dot(b, b));
        double lc = sqrt(dot(c, c));

        sum += 2 * atan2(dot(a, cross(b, c)),
                         la * lb * lc + dot(a, b) * lc + dot(b, c) * la + dot(c, a) * lb);
    }
    return fabs(sum) > 2 * OB_PI;
}

double reference_depth(const mesh *self, ob_vec3 point)
{
    return reference_contains(self, point) ? reference_distance(self, point, NULL) : 0;
}

double reference_volume(const mesh *self)
{
    double sum = 0;

    for (uint32_t i = 0; i < self->triangle_count; i++) {
        sum += dot(corner_from(self, i, 0, OB_ZERO),
                   cross(corner_from(self, i, 1, OB_ZERO), corner_from(self, i, 2, OB_ZERO)));
    }
    return sum / 6;
}

void reference_frames(const mesh *self, double *areas, ob_vec3 *normals)
{
    memset(areas, 0, self->point_count * sizeof *areas);
    memset(normals, 0, self->point_count * sizeof *normals);

    for (uint32_t i = 0; i < 3 * self->triangle_count; i++) {
        uint32_t at = self->triangles[i / 3][i % 3];
        exact ahead = corner_from(self, i / 3, (int)(i % 3) + 1, self->points[at]);
        exact behind = corner_from(self, i / 3, (int)(i % 3) + 2, self->points[at]);
        exact across = cross(ahead, behind);
        double size = sqrt(dot(across, across));
        double weight = size > 0 ? atan2(size, dot(ahead, behind)) / size : 0;

        areas[at] += size / 6;
        normals[at] =
            ob_add(normals[at], vec3(across.x * weight, across.y * weight, across.z * weight));
    }
    for (uint32_t i = 0; i < self->point_count; i++) {
        normals[i] = ob_normalize(normals[i], OB_ZERO);
    }
}
