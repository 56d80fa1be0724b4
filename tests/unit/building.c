// Buildings are judged by casting rays at their triangles.
#include "support/unit.h"

#include "math/random.h"
#include "model/building/building.h"
#include "model/builtin/builtin.h"

#include <string.h>

typedef struct layout {
    ob_arena *arena;
    ob_window *items;
    uint32_t count;
    const char *group;
    uint32_t corners; // of the outline, which is a regular polygon
} layout;

typedef struct hit {
    float distance; // INFINITY if nothing was hit
    bool front;
    const char *material;
} hit;

static hit cast(const ob_model *model, ob_vec3 origin, ob_vec3 direction)
{
    hit nearest = {INFINITY, false, "nothing"};

    for (const ob_part *part = model->parts; part < model->parts + model->part_count; part++) {
        for (uint32_t i = 0; i < part->triangle_count; i++) {
            const uint32_t *vertices = model->triangles[part->first_triangle + i].vertices;
            ob_vec3 corners[3];

            for (int k = 0; k < 3; k++) {
                corners[k] = ob_points_get(&model->points, model->vertices[vertices[k]].point);
            }

            ob_vec3 a = ob_sub(corners[1], corners[0]);
            ob_vec3 b = ob_sub(corners[2], corners[0]);
            ob_vec3 offset = ob_sub(origin, corners[0]);
            float facing = ob_dot(a, ob_cross(direction, b));
            if (fabsf(facing) <= 1e-4f * ob_length(ob_cross(a, b))) {
                continue;
            }

            float u = ob_dot(offset, ob_cross(direction, b)) / facing;
            float v = ob_dot(direction, ob_cross(offset, a)) / facing;
            float t = ob_dot(b, ob_cross(offset, a)) / facing;
            if (u > -1e-4f && v > -1e-4f && u + v < 1.0001f && t > 0 && t < nearest.distance) {
                nearest = (hit){t, facing > 0, part->material.name};
            }
        }
    }
    return nearest;
}

// From outside, the glow shows through the window's middle and near a corner, close behind it.
static void assert_open(const ob_model *model, const ob_window *window, float unit)
{
    for (uint32_t i = 0; i < 2 && i <= window->vertex_count; i++) {
        ob_vec3 aim = window->center;

        if (i > 0) {
            aim = ob_mix(aim, window->vertices[(size_t)fabsf(aim.x + aim.y) % window->vertex_count],
                         0.85f);
        }

        hit found =
            cast(model, ob_add_scaled(aim, window->normal, 2 * unit), ob_scale(window->normal, -1));
        require(strcmp(found.material, "window-glow") == 0 && found.front,
                "%s covers the window at (%g, %g, %g)", found.material, aim.x, aim.y, aim.z);
        assert_near(found.distance / unit, 2.3, 0.6);
    }
}

// From inside, there is something in each direction but down.
static void assert_indoors(const ob_model *model, ob_vec3 point)
{
    for (int i = 0; i < 12; i++) {
        ob_vec3 direction = vec3(cos(i), i % 3 == 0 ? 3 : 0.01, sin(i));

        require(cast(model, point, direction).distance < INFINITY, "(%g, %g, %g) is outdoors",
                point.x, point.y, point.z);
    }
}

static void assert_outdoors(const ob_model *model, ob_vec3 point)
{
    assert_string_equal(cast(model, point, OB_AXIS_Y).material, "nothing");
}

static layout start(void)
{
    ob_arena *arena = ob_arena_create();

    return (layout){arena, OB_ARENA_NEW(arena, ob_window, OB_WINDOW_LIMIT), 0, "", 4};
}

static ob_vec3 *add(layout *site, ob_vec3 center, ob_vec3 normal)
{
    ob_vec3 *vertices = OB_ARENA_NEW(site->arena, ob_vec3, site->corners);
    ob_vec3 right = ob_sideways(normal);

    for (uint32_t i = 0; i < site->corners; i++) {
        double angle = 2 * OB_PI * (i + 0.5) / site->corners;

        vertices[i] = ob_add_scaled(ob_add_scaled(center, right, 1.3 * cos(angle)),
                                    ob_cross(normal, right), 1.3 * sin(angle));
    }
    site->items[site->count++] =
        (ob_window){"window", site->group, center, normal, vertices, site->corners};
    return vertices;
}

// Windows every 4 m along a path in (x, z), which has the outside on its right.
static void add_walls(layout *site, const float (*path)[2], int count, int first_floor, int floors)
{
    for (int i = 0; i + 1 < count; i++) {
        ob_vec3 from = vec3(path[i][0], 0, path[i][1]);
        ob_vec3 to = vec3(path[i + 1][0], 0, path[i + 1][1]);
        int bays = (int)(ob_distance(from, to) / 4);

        for (int k = 0; k < bays * floors; k++) {
            int level = first_floor + k / bays;
            ob_vec3 center = ob_mix(from, to, (k % bays + 0.5) / bays);

            add(site, vec3(center.x, 2.2 + 3.5 * level, center.z), ob_sideways(ob_sub(to, from)));
        }
    }
}

static void add_ring(layout *site, double radius, int bays, int floors, double stagger)
{
    for (int k = 0; k < bays * floors; k++) {
        int level = k / bays;
        double angle = 2 * OB_PI * (k + stagger * level) / bays;

        add(site, vec3(radius * sin(angle), 2.2 + 3.5 * level, radius * cos(angle)),
            vec3(sin(angle), 0, cos(angle)));
    }
}

static const ob_model *build(const layout *site, float unit)
{
    const ob_model *model = ob_building_model(site->arena, &(ob_windows){site->items, site->count});

    require(model != NULL, "no model");
    for (uint32_t i = 0; i < site->count; i += 1 + site->count / (site->count > 1000 ? 5 : 30)) {
        assert_open(model, &site->items[i], unit);
    }
    return model;
}

static const float box[][2] = {{-8, 6}, {8, 6}, {8, -6}, {-8, -6}, {-8, 6}};
static const float square[][2] = {{-16, 16}, {16, 16}, {16, -16}, {-16, -16}, {-16, 16}};

TEST(the_mansion_hides_where_ghosts_start)
{
    ob_arena *arena = ob_arena_create();
    const ob_windows *windows = ob_mansion_windows(arena);
    const ob_model *model = ob_building_model(arena, windows);

    for (const ob_window *window = windows->items; window < windows->items + windows->count;
         window++) {
        ob_vec3 way = ob_normalize(ob_sub(window->center, vec3(0, 0, -20)), OB_AXIS_Z);

        assert_open(model, window, 1);
        assert_indoors(model, ob_add_scaled(window->center, way, -3));
    }
    assert_near(model->lower.y, 0, 1e-4);
    ob_arena_release(arena);
}

TEST(towers_close_even_with_staggered_columns)
{
    for (int i = 0; i < 4; i++) {
        layout site = start();

        add_ring(&site, i < 2 ? 9 : 60, i < 2 ? 12 : 20, 3, i % 2 * 0.5);
        assert_indoors(build(&site, 1), vec3(0.3, 3, 0.2));
        ob_arena_release(site.arena);
    }
}

TEST(a_box_may_have_windows_on_any_of_its_sides)
{
    for (int sides = 1; sides < 16; sides++) {
        layout site = start();

        for (int i = 0; i < 4; i++) {
            add_walls(&site, box + i, sides >> i & 1 ? 2 : 0, 0, 1);
        }

        const ob_model *model = build(&site, 1);
        assert_indoors(model, ob_add_scaled(site.items[0].center, site.items[0].normal, -3));
        assert_below(model->upper.x, 10);
        assert_below(model->upper.z, 8);
        ob_arena_release(site.arena);
    }
}

TEST(wings_leave_their_yard_open)
{
    static const float wings[][2] = {{-16, 12}, {-8, 12}, {-8, 0}, {8, 0}, {8, 12}, {16, 12}};

    for (int first = 0; first < 3; first++) {
        layout site = start();

        add_walls(&site, wings + first, 6 - first - (first > 0), 0, 2);

        const ob_model *model = build(&site, 1);
        assert_outdoors(model, vec3(0, 1, 6));
        assert_indoors(model, vec3(0, 3, -3));
        assert_indoors(model, vec3(11, 3, 6));
        ob_arena_release(site.arena);
    }
}

TEST(a_courtyard_is_open_with_or_without_outer_windows)
{
    static const float yard[][2] = {{-6, -6}, {6, -6}, {6, 6}, {-6, 6}, {-6, -6}};

    for (int outer = 0; outer < 2; outer++) {
        layout site = start();

        add_walls(&site, yard, 5, 0, 2);
        add_walls(&site, square, 5, 0, outer);

        const ob_model *model = build(&site, 1);
        assert_outdoors(model, vec3(0, 1, 0));
        assert_indoors(model, vec3(10, 3, 1));
        ob_arena_release(site.arena);
    }
}

TEST(upper_floors_may_be_set_back_or_overhang)
{
    for (int overhang = 0; overhang < 2; overhang++) {
        layout site = start();

        add_walls(&site, square, 5, overhang, 1);
        add_walls(&site, box, 5, 1 - overhang, 1);
        assert_indoors(build(&site, 1), vec3(12, 2 + 3.5 * overhang, 1));
        ob_arena_release(site.arena);
    }
}

TEST(distance_and_groups_separate_buildings)
{
    static const float fronts[][2] = {{-11, 0}, {-3, 0}, {3, 0}, {11, 0}, {40, 0}, {48, 0}};

    for (int grouped = 0; grouped < 2; grouped++) {
        layout site = start();

        for (int i = 0; i < 3; i++) {
            site.group = grouped && i == 0 ? "annex" : "";
            add_walls(&site, fronts + 2 * i, 2, 0, 1);
        }

        const ob_model *model = build(&site, 1);
        assert_outdoors(model, vec3(25, 1, -2));
        (grouped ? assert_outdoors : assert_indoors)(model, vec3(0, 1, -2));
        ob_arena_release(site.arena);
    }
}

TEST(skylights_are_open_above_and_below_the_roof)
{
    for (int floors = 0; floors < 3; floors++) {
        layout site = start();

        add_walls(&site, box, 5, 0, floors);
        add(&site, vec3(-4, 4.5, 0), OB_AXIS_Y);
        add(&site, vec3(4, 6, 0), vec3(0, 0.96, 0.28));
        assert_indoors(build(&site, 1), vec3(0, 2, 1));
        ob_arena_release(site.arena);
    }
}

TEST(one_window_of_any_outline_and_size_makes_a_house)
{
    static const uint32_t outlines[] = {0, 3, 4, 5, 40, 1000};
    static const float units[] = {1, 1.0f / 64, 128};

    for (size_t i = 0; i < OB_COUNT_OF(outlines) * OB_COUNT_OF(units); i++) {
        layout site = start();

        site.corners = outlines[i / 3];

        float unit = site.corners == 0 ? 1 : units[i % 3];
        ob_vec3 *vertices = add(&site, vec3(0, 2, 0), vec3(0.6, 0, -0.8));
        for (uint32_t k = 0; k < site.corners; k++) {
            vertices[k] = ob_scale(vertices[k], unit);
        }
        if (site.corners == 4) { // as a mesh lists them
            ob_vec3 third = vertices[2];

            vertices[2] = vertices[3];
            vertices[3] = third;
        }
        site.items[0].center = vec3(0, 2 * unit, 0);
        assert_indoors(build(&site, unit), ob_scale(vec3(-1.8, 2, 2.4), unit));
        ob_arena_release(site.arena);
    }
}

TEST(surveyed_windows_make_one_flat_wall)
{
    for (uint64_t seed = 0; seed < 8; seed++) {
        ob_random random = {seed};
        layout site = start();

        for (int i = 0; i < 18; i++) {
            int level = i / 6;
            double turn = ob_random_between(&random, -0.05f, 0.05f);
            double out = ob_random_between(&random, -0.12f, 0.12f);

            add(&site, vec3(i % 6 * 4 + level % 2 * 2, 2.2 + 3.5 * level, out),
                vec3(sin(turn), 0, cos(turn)));
        }

        // No wall stands across the inside.
        assert_above(cast(build(&site, 1), vec3(0.5, 3, -3), OB_AXIS_X).distance, 21);
        ob_arena_release(site.arena);
    }
}

TEST(the_most_windows_make_a_model_of_moderate_size)
{
    layout site = start();

    add_ring(&site, 60, 100, OB_WINDOW_LIMIT / 100, 0);
    assert_below(build(&site, 1)->triangle_count, 40 * OB_WINDOW_LIMIT);
    ob_arena_release(site.arena);
}

static ob_vec3 random_vector(ob_random *random, float size)
{
    float x = ob_random_between(random, -size, size);
    float y = ob_random_between(random, -size, size);

    return vec3(x, y, ob_random_between(random, -size, size));
}

TEST(nonsense_still_gives_a_finite_model)
{
    static const float sizes[] = {0, 1e-3f, 1, 20, 3000, 1e6f};
    ob_random random = {5};

    for (int round = 0; round < 72; round++) {
        layout site = start();

        for (int i = 0; i <= round % 11; i++) {
            site.corners = ob_random_below(&random, 9);

            ob_vec3 center = random_vector(&random, sizes[round % 6]);
            ob_vec3 *vertices =
                add(&site, center, ob_normalize(random_vector(&random, 1), OB_AXIS_Y));
            for (uint32_t k = 0; k < site.corners; k++) {
                vertices[k] = ob_add(center, random_vector(&random, sizes[round / 6 % 6]));
            }
        }

        const ob_model *model =
            ob_building_model(site.arena, &(ob_windows){site.items, site.count});
        assert_above(model->triangle_count, 0);
        for (const ob_vertex *vertex = model->vertices;
             vertex < model->vertices + model->vertex_count; vertex++) {
            assert_below(ob_length(ob_points_get(&model->points, vertex->point)), 1e9);
            assert_near(ob_length(vertex->normal), 1, 1e-4);
            assert_vec3_near(ob_vec3_min(ob_vec3_abs(vertex->color), vec3(1, 1, 1)), vertex->color,
                             0);
        }
        ob_arena_release(site.arena);
    }
}

RUN_TESTS(CASE(the_mansion_hides_where_ghosts_start),
          CASE(towers_close_even_with_staggered_columns),
          CASE(a_box_may_have_windows_on_any_of_its_sides), CASE(wings_leave_their_yard_open),
          CASE(a_courtyard_is_open_with_or_without_outer_windows),
          CASE(upper_floors_may_be_set_back_or_overhang),
          CASE(distance_and_groups_separate_buildings),
          CASE(skylights_are_open_above_and_below_the_roof),
          CASE(one_window_of_any_outline_and_size_makes_a_house),
          CASE(surveyed_windows_make_one_flat_wall),
          CASE(the_most_windows_make_a_model_of_moderate_size),
          CASE(nonsense_still_gives_a_finite_model))
