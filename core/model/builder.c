#include "model/builder.h"

#include "model/triangulate.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

// The steps that cutting concave polygons may take: a second's worth, and some for each corner.
enum {
    FIRST_BUDGET = 200 * 1000 * 1000,
    CORNER_BUDGET = 64
};

typedef struct face {
    ob_triangle triangle;
    uint32_t part;
} face;

// Two of a point's vertices, or OB_NONE.
typedef struct history {
    uint32_t first, latest;
} history;

static bool has_failed(const ob_builder *builder)
{
    return builder->failed || builder->points.items.failed || builder->corners.items.failed ||
           builder->fans.items.failed || builder->fan_areas.failed || builder->faces.failed ||
           builder->materials.failed || builder->histories.failed || builder->vertex_fans.failed;
}

uint32_t ob_builder_point_count(const ob_builder *builder)
{
    return (uint32_t)OB_BUFFER_COUNT(&builder->points.items, ob_vec3);
}

uint32_t ob_builder_point(ob_builder *builder, ob_vec3 position)
{
    uint32_t index = ob_builder_point_count(builder);

    ob_buffer_append(&builder->points.items, &position, sizeof position);
    return index;
}

// Adding zero turns -0 into 0, so that equal vectors have equal bytes.
static ob_vec3 canonical(ob_vec3 v)
{
    return ob_add(v, OB_ZERO);
}

uint32_t ob_builder_shared_point(ob_builder *builder, ob_vec3 position)
{
    position = canonical(position);
    return ob_pool_add(&builder->points, &position, sizeof position);
}

uint32_t ob_builder_add_part(ob_builder *builder, const ob_material *material)
{
    builder->part = (uint32_t)OB_BUFFER_COUNT(&builder->materials, ob_material);
    ob_buffer_append(&builder->materials, material, sizeof *material);
    return builder->part;
}

void ob_builder_use(ob_builder *builder, const ob_material *material)
{
    for (uint32_t i = 0; i < OB_BUFFER_COUNT(&builder->materials, ob_material); i++) {
        if (strcmp(OB_BUFFER_ITEMS(&builder->materials, ob_material)[i].name, material->name) ==
            0) {
            builder->part = i;
            return;
        }
    }
    ob_builder_add_part(builder, material);
}

uint32_t ob_builder_smoothing(ob_builder *builder)
{
    return ++builder->smoothing_count;
}

static bool is_vertex(const ob_builder *builder, uint32_t vertex, const ob_corner *corner)
{
    const char *known = builder->corners.items.data + vertex * sizeof *corner;

    return memcmp(known, (const char *)corner, sizeof *corner) == 0;
}

// Most corners repeat the vertex that their point had first or last, and a look there spares the
// pool's cache misses. So a point's first vertex is never hashed. OB_NONE if memory ran out.
static uint32_t find_vertex(ob_builder *builder, const ob_corner *corner)
{
    const history none = {OB_NONE, OB_NONE};
    ob_buffer *vertices = &builder->corners.items;

    while (OB_BUFFER_COUNT(&builder->histories, history) <= corner->vertex.point) {
        ob_buffer_append(&builder->histories, &none, sizeof none);
        if (builder->histories.failed) {
            return OB_NONE;
        }
    }

    history *had = OB_BUFFER_ITEMS(&builder->histories, history) + corner->vertex.point;
    if (had->first == OB_NONE) {
        ob_buffer_append(vertices, corner, sizeof *corner);
        had->first = vertices->failed ? OB_NONE : OB_BUFFER_COUNT(vertices, ob_corner) - 1;
        return had->first;
    }
    if (is_vertex(builder, had->first, corner)) {
        return had->first;
    }
    if (had->latest == OB_NONE || !is_vertex(builder, had->latest, corner)) {
        had->latest = ob_pool_add(&builder->corners, corner, sizeof *corner);
    }
    return had->latest;
}

static void add_fan(ob_builder *builder, const ob_corner *corner)
{
    const uint32_t key[] = {corner->vertex.point, corner->smoothing};
    uint32_t fan = corner->smoothing != 0 ? ob_pool_add(&builder->fans, key, sizeof key) : OB_NONE;

    if (fan == OB_BUFFER_COUNT(&builder->fan_areas, ob_vec3)) {
        ob_buffer_append(&builder->fan_areas, &OB_ZERO, sizeof(ob_vec3));
    }
    ob_buffer_append(&builder->vertex_fans, &fan, sizeof fan);
}

// The sum of the areas around a smooth vertex.
static ob_vec3 *fan_area(const ob_builder *builder, uint32_t vertex)
{
    uint32_t fan = OB_BUFFER_ITEMS(&builder->vertex_fans, uint32_t)[vertex];

    return OB_BUFFER_ITEMS(&builder->fan_areas, ob_vec3) + fan;
}

static uint32_t add_vertex(ob_builder *builder, ob_corner corner, ob_vec3 area)
{
    corner.vertex.color = ob_vec3_min(ob_vec3_max(corner.vertex.color, OB_ZERO), OB_WHITE);
    if (!ob_vec3_equal(corner.vertex.normal, OB_ZERO)) {
        corner.smoothing = 0;
    } else if (corner.smoothing == 0) {
        corner.vertex.normal = canonical(ob_normalize(area, OB_AXIS_Y));
    }

    uint32_t vertex = find_vertex(builder, &corner);
    if (vertex == OB_BUFFER_COUNT(&builder->vertex_fans, uint32_t)) {
        add_fan(builder, &corner);
    }
    if (corner.smoothing != 0 && !has_failed(builder)) {
        *fan_area(builder, vertex) = ob_add(*fan_area(builder, vertex), area);
    }
    return vertex;
}

void ob_builder_polygon(ob_builder *builder, const ob_corner *corners, uint32_t count)
{
    ob_buffer_truncate(&builder->scratch, 0);

    size_t room = count * (sizeof(ob_ear) + 4 * sizeof(uint32_t));
    ob_ear *ears = ob_buffer_extend(&builder->scratch, room);
    if (ears == NULL || has_failed(builder)) {
        builder->failed = true;
        return;
    }
    assert(count >= 3 && builder->materials.size > 0);

    uint32_t *vertices = (uint32_t *)(ears + count);
    uint32_t *triples = vertices + count;
    for (uint32_t i = 0; i < count; i++) {
        assert(corners[i].vertex.point < ob_builder_point_count(builder));
        ears[i].position =
            OB_BUFFER_ITEMS(&builder->points.items, ob_vec3)[corners[i].vertex.point];
    }

    ob_vec3 area = ob_polygon_area(ears, count);
    for (uint32_t i = 0; i < count; i++) {
        vertices[i] = add_vertex(builder, corners[i], area);
    }

    builder->budget +=
        (builder->faces.size == 0 ? FIRST_BUDGET : 0) + CORNER_BUDGET * (int64_t)count;
    builder->rough_polygons += !ob_triangulate(ears, count, triples, &builder->budget);
    for (uint32_t i = 2; i < count; i++, triples += 3) {
        face added = {
            .triangle = {{vertices[triples[0]], vertices[triples[1]], vertices[triples[2]]}},
            .part = builder->part,
        };

        ob_buffer_append(&builder->faces, &added, sizeof added);
    }
}

static bool finish_points(const ob_builder *builder, ob_arena *arena, ob_model *model)
{
    const ob_vec3 *points = OB_BUFFER_ITEMS(&builder->points.items, ob_vec3);

    if (!ob_points_init(&model->points, arena, ob_builder_point_count(builder))) {
        return false;
    }
    for (uint32_t i = 0; i < model->points.count; i++) {
        ob_points_set(&model->points, i, points[i]);
        model->lower = i == 0 ? points[i] : ob_vec3_min(model->lower, points[i]);
        model->upper = i == 0 ? points[i] : ob_vec3_max(model->upper, points[i]);
    }
    return true;
}

static bool finish_vertices(const ob_builder *builder, ob_arena *arena, ob_model *model)
{
    const ob_corner *corners = OB_BUFFER_ITEMS(&builder->corners.items, ob_corner);
    uint32_t count = (uint32_t)OB_BUFFER_COUNT(&builder->corners.items, ob_corner);
    ob_vertex *vertices = OB_ARENA_NEW(arena, ob_vertex, count);

    for (uint32_t i = 0; vertices != NULL && i < count; i++) {
        ob_vec3 normal =
            corners[i].smoothing != 0 ? *fan_area(builder, i) : corners[i].vertex.normal;

        vertices[i] = corners[i].vertex;
        vertices[i].normal = ob_normalize(normal, OB_AXIS_Y);
    }
    model->vertices = vertices;
    model->vertex_count = count;
    return vertices != NULL;
}

// A counting sort, which keeps the order within each part.
static bool finish_parts(const ob_builder *builder, ob_arena *arena, ob_model *model)
{
    const face *faces = OB_BUFFER_ITEMS(&builder->faces, face);
    uint32_t face_count = (uint32_t)OB_BUFFER_COUNT(&builder->faces, face);
    uint32_t part_count = (uint32_t)OB_BUFFER_COUNT(&builder->materials, ob_material);
    ob_triangle *triangles = OB_ARENA_NEW(arena, ob_triangle, face_count);
    ob_part *parts = OB_ARENA_NEW(arena, ob_part, part_count);

    if (triangles == NULL || parts == NULL) {
        return false;
    }
    for (uint32_t i = 0; i < face_count; i++) {
        parts[faces[i].part].triangle_count++;
    }
    for (uint32_t i = 0, end = 0; i < part_count; i++) {
        end += parts[i].triangle_count;
        parts[i].first_triangle = end;
    }
    for (uint32_t i = face_count; i-- > 0;) {
        triangles[--parts[faces[i].part].first_triangle] = faces[i].triangle;
    }

    for (uint32_t i = 0; i < part_count; i++) {
        parts[i].material = OB_BUFFER_ITEMS(&builder->materials, ob_material)[i];
        parts[i].material.name = ob_arena_text(arena, parts[i].material.name);
        if (parts[i].material.name == NULL) {
            return false;
        }
        if (parts[i].triangle_count > 0) {
            parts[model->part_count++] = parts[i];
        }
    }
    model->triangles = triangles;
    model->triangle_count = face_count;
    model->parts = parts;
    return true;
}

ob_model *ob_builder_finish(ob_builder *builder, ob_arena *arena)
{
    ob_model *model = OB_ARENA_NEW(arena, ob_model, 1);
    bool ok = model != NULL && !has_failed(builder) && finish_points(builder, arena, model) &&
              finish_vertices(builder, arena, model) && finish_parts(builder, arena, model);

    ob_builder_free(builder);
    if (ok) {
        model->surface = ob_memo_create(arena);
    }
    return ok && model->surface != NULL ? model : NULL;
}

void ob_builder_free(ob_builder *builder)
{
    ob_pool_free(&builder->points);
    ob_pool_free(&builder->corners);
    ob_pool_free(&builder->fans);
    ob_buffer_free(&builder->fan_areas);
    ob_buffer_free(&builder->vertex_fans);
    ob_buffer_free(&builder->histories);
    ob_buffer_free(&builder->faces);
    ob_buffer_free(&builder->materials);
    ob_buffer_free(&builder->scratch);
    *builder = (ob_builder){0};
}
