#include "formats/windows/windows.h"
#include "motion/route.h"
#include "support/reference.h"
#include "support/scenes.h"

#include <stdlib.h>
#include <string.h>

#define GHOSTS(fields) \
    "{'seed': %d, 'entities': {'g': {'count': %d, 'motion': [{'type': 'flight', " fields "}]}}}"

#define TWO_WINDOWS                                                                                \
    "{'a': {'center': [-6, 2, 0], 'normal': [0, 0, 2]}, 'b': {'center': [6, 2, 0], 'normal': [0, " \
    "0, 2]}}"

static ob_vec3 window_on_round_building(const char *name, double radius, int bays)
{
    int index = (int)strtol(name, NULL, 10);
    int storey = index / bays;
    double heading = 2 * OB_PI * index / bays;

    return vec3(radius * cos(heading), 2 + 3.6 * storey, radius * sin(heading));
}

// The manual's line around the origin (0, 0, 0).
static int round_line(ob_vec3 s, ob_vec3 g, ob_vec3 *points)
{
    ob_vec3 u = ob_normalize(s, OB_ZERO);
    ob_vec3 w = ob_normalize(g, OB_ZERO);
    double heading = atan2f(s.z, s.x);
    double delta = remainder(atan2f(g.z, g.x) - heading, 2 * OB_PI);
    double degrees = fabs(delta) * 180 / OB_PI;
    double d = hypotf(s.x, s.z) + 5;
    int n = degrees > 70 ? (int)ceil(degrees / 20) - 1 : 1;
    int count = 0;

    points[count++] = ob_add_scaled(s, u, -3);
    points[count++] = s;
    points[count++] = ob_add_scaled(s, u, 2);
    for (int k = 1; k <= n; k++) {
        double part = (double)k / (n + 1);

        points[count++] = vec3(d * cos(heading + part * delta), s.y + part * (g.y - s.y),
                               d * sin(heading + part * delta));
    }
    points[count++] = ob_add_scaled(g, w, 2);
    points[count++] = g;
    points[count++] = ob_add_scaled(g, w, -3);
    return count;
}

// Follows one whole flight from its first tick. The spring is integrated beside it, finely.
static void check_flight(ob_scene *scene, const ob_vec3 *points, int count)
{
    static reference_spline line;
    ob_vec3 position = points[0];
    ob_vec3 velocity = OB_ZERO;
    int tick = 0;

    reference_spline_fit(&line, points, count);
    double leaves = line.distances[REFERENCE_SAMPLES];
    double enters = line.distances[(count - 2) * REFERENCE_SAMPLES];

    assert_true(has_event(scene, OB_EVENT_TELEPORT, "g.0"));
    for (; !entity_in(scene, "g.0")->hidden; step(scene, 1), tick++) {
        double distance = 3.0 * tick / 60;
        ob_vec3 target = reference_spline_at(&line, distance);

        for (int i = 0; i < 20; i++) {
            ob_vec3 force = ob_sub(ob_scale(ob_sub(target, position), 40), ob_scale(velocity, 8));

            velocity = ob_add_scaled(velocity, force, 1.0f / 1200);
            position = ob_add_scaled(position, velocity, 1.0f / 1200);
        }
        assert_vec3_near(vector_at(scene, "g.0", "flight/target"), target, 0.01);
        assert_vec3_near(position_of(scene, "g.0"), position, 0.03);
        if (fabs(distance - leaves) > 0.01 && fabs(distance - enters) > 0.01) {
            assert_int_equal(flag_at(scene, "g.0", "flight/outside"),
                             distance > leaves && distance < enters);
        }
    }
    assert_near(3.0 * tick / 60, line.length, 0.06);
}

TEST(around_an_origin_the_line_is_the_manuals)
{
    // With 13 bays no turn lies on a threshold, and many straddle the heading of pi.
    ob_scene *scene =
        scene_from(GHOSTS("'origin': [0, 0, 0], 'windows': %s"), 1, 1, round_building(20, 13, 3));

    for (int flight = 0; flight < 12; flight++) {
        ob_vec3 points[REFERENCE_POINT_LIMIT];

        step_until_phase(scene, "g.0", "flying");
        ob_vec3 start = window_on_round_building(text_at(scene, "g.0", "flight/from"), 20, 13);
        ob_vec3 goal = window_on_round_building(text_at(scene, "g.0", "flight/to"), 20, 13);
        check_flight(scene, points, round_line(start, goal, points));
    }
    ob_scene_destroy(scene);
}

TEST(on_a_flat_wall_the_line_is_the_manuals)
{
    ob_scene *scene = scene_from(GHOSTS("'windows': " TWO_WINDOWS), 2, 1);

    for (int flight = 0; flight < 4; flight++) {
        step_until_phase(scene, "g.0", "flying");

        float x = strcmp(text_at(scene, "g.0", "flight/from"), "a") == 0 ? -6 : 6;
        ob_vec3 points[] = {{x, 2, -3}, {x, 2, 0},  {x, 2, 2},  {0, 2, 5},
                            {-x, 2, 2}, {-x, 2, 0}, {-x, 2, -3}};
        check_flight(scene, points, 7);
    }
    ob_scene_destroy(scene);
}

static void check_clear_of_wall(const ob_routes *routes, uint32_t from, uint32_t to, double radius)
{
    ob_vec3 points[OB_ROUTE_LIMIT];
    ob_segment segments[OB_ROUTE_LIMIT];
    uint32_t count = ob_routes_trace(routes, from, to, points);

    ob_spline_fit(segments, points, count, false);
    for (uint32_t i = 1; i < count - 2; i++) {
        for (int k = 0; k <= 40; k++) {
            ob_vec3 point = ob_segment_position(&segments[i], (float)k / 40);

            require(hypotf(point.x, point.z) > radius - 1e-3,
                    "radius %g, %u to %u: %g in segment %u", radius, from, to,
                    hypotf(point.x, point.z), i);
        }
    }
}

TEST(no_line_goes_back_through_a_round_wall)
{
    enum {
        BAYS = 72,
        FLOORS = 8
    };

    for (int radius = 15; radius <= 60; radius += 5) {
        ob_arena *arena = ob_arena_create();
        cJSON *json = json_from("%s", round_building(radius, BAYS, FLOORS));
        ob_error error;
        ob_routes routes = {
            .windows = ob_windows_read(json, arena, &error),
            .origin.given = true,
            .inset = 3,
            .outset = 2,
            .clearance = 5,
            .wide_turn = (float)(70 * OB_PI / 180),
            .arc_step = (float)(20 * OB_PI / 180),
        };

        // From each floor, in the bay whose heading is pi, to every other window.
        for (uint32_t from = BAYS / 2; from < BAYS * FLOORS; from += BAYS) {
            for (uint32_t to = 0; to < BAYS * FLOORS; to++) {
                if (to != from) {
                    check_clear_of_wall(&routes, from, to, radius);
                }
            }
        }
        cJSON_Delete(json);
        ob_arena_release(arena);
    }
}

TEST(windows_pair_by_group_and_by_facing)
{
    // a and b face alike, c at a right angle to both, d the other way; e and f are a group.
    ob_scene *scene =
        scene_from(GHOSTS("'max_wait': 0, 'radius': 0, 'windows': {"
                          "'a': {'center': [0,0,0], 'normal': [0,0,1]}, 'b': {'center': [4,0,0], "
                          "'normal': [0,0,1]},"
                          "'c': {'center': [9,0,-4], 'normal': [1,0,0]}, 'd': {'center': [0,0,-9], "
                          "'normal': [0,0,-1]},"
                          "'e': {'center': [0,4,0], 'normal': [0,0,1], 'group': 'up'},"
                          "'f': {'center': [4,4,0], 'normal': [0,0,1], 'group': 'up'},"
                          "'g': {'center': [4,8,0], 'normal': [0,0,1], 'group': 'alone'}}"),
                   3, 400);
    char seen[7][8] = {".......", ".......", ".......", ".......", ".......", ".......", "......."};
    const char *allowed[] = {".xx....", "x.x....", "xx.x...", "..x....",
                             ".....x.", "....x..", "......."};

    step(scene, 1);
    for (uint32_t i = 0; i < 400; i++) {
        const char *name = ob_scene_world(scene)->entities[i].name;

        seen[text_at(scene, name, "flight/from")[0] - 'a']
            [text_at(scene, name, "flight/to")[0] - 'a'] = 'x';
    }
    for (int i = 0; i < 7; i++) {
        assert_string_equal(seen[i], allowed[i]);
    }
    ob_scene_destroy(scene);
}

TEST(windows_that_cannot_pair_are_refused)
{
    ob_error error;

    assert_null(try_document(&error,
                             GHOSTS("'windows': {'a': {'center': [0,0,0], 'normal': [0,0,1]},"
                                    "'b': {'center': [0,0,-9], 'normal': [0,0,-1]}}"),
                             0, 1));
    assert_string_equal(error.pointer, "/entities/g/motion/0/windows");
    assert_contains(error.detail, "origin");
}

TEST(waits_are_spread_from_zero_to_two_seconds)
{
    ob_scene *scene = scene_from(GHOSTS("'windows': " TWO_WINDOWS ", 'radius': 0"), 4, 1000);

    for (int half_seconds = 0; half_seconds <= 4; half_seconds++) {
        int flying = 0;

        for (uint32_t i = 0; i < 1000; i++) {
            flying += !ob_scene_world(scene)->entities[i].hidden;
        }
        assert_near(flying, 250 * half_seconds, half_seconds % 4 == 0 ? 0 : 60);
        step(scene, 30);
    }
    ob_scene_destroy(scene);
}

TEST(a_ghost_faces_where_it_is_going)
{
    ob_scene *scene = scene_from(GHOSTS("'windows': " TWO_WINDOWS), 5, 1);

    step_until_phase(scene, "g.0", "flying");
    for (int tick = 0; tick < 400; tick++) {
        ob_transform before = entity_in(scene, "g.0")->world;

        step(scene, 1);
        ob_transform now = entity_in(scene, "g.0")->world;
        ob_vec3 heading = ob_normalize(ob_sub(now.position, before.position), OB_ZERO);
        assert_above(ob_dot(ob_rotate(now.rotation, OB_AXIS_Z), heading), 0.9);
        assert_below(angle_between(before.rotation, now.rotation), 0.05);
    }
    ob_scene_destroy(scene);
}

typedef struct crowding {
    double overlap; // the deepest, as a share of the diameter
    double speed;   // the highest, over one tick
    double lag;     // the furthest behind the target
} crowding;

static double deepest_overlap(const ob_world *world)
{
    double deepest = 0;

    for (uint32_t i = 0; i < world->entity_count; i++) {
        for (uint32_t k = 0; k < i && !world->entities[i].hidden; k++) {
            if (!world->entities[k].hidden) {
                deepest = fmax(deepest, 1 - ob_distance(world->entities[i].world.position,
                                                        world->entities[k].world.position));
            }
        }
    }
    return deepest;
}

static crowding watch_crowd(ob_scene *scene, int seconds)
{
    static ob_entity before[1000];
    const ob_world *world = ob_scene_world(scene);
    crowding worst = {0};

    for (uint32_t tick = 0; tick < (uint32_t)seconds * world->tick_rate; tick++) {
        memcpy(before, world->entities, world->entity_count * sizeof *before);
        step(scene, 1);
        worst.overlap = fmax(worst.overlap, deepest_overlap(world));

        for (uint32_t i = 0; i < world->entity_count; i++) {
            const ob_entity *now = &world->entities[i];

            if (!now->hidden && !before[i].hidden) {
                double moved = ob_distance(now->world.position, before[i].world.position);

                worst.speed = fmax(worst.speed, moved * world->tick_rate);
            }
            if (!now->hidden && (tick + i) % 20 == 0) {
                ob_vec3 target = vector_at(scene, now->name, "flight/target");

                worst.lag = fmax(worst.lag, ob_distance(now->world.position, target));
            }
        }
    }
    return worst;
}

// Unhindered, a ghost flies at 3 m/s, 0.6 m behind its target. Held back, its spring can drive it
// at stiffness / damping = 5 m/s for each metre of lag. Anything faster would come from the
// contacts. One that was locked would fall behind by its whole line, which is over 20 m here.
static void check_crowd(ob_scene *scene, int seconds, double lag)
{
    crowding worst = watch_crowd(scene, seconds);

    assert_below(worst.overlap, 0.1);
    assert_below(worst.speed, 5 * worst.lag + 1);
    assert_below(worst.lag, lag);
    ob_scene_destroy(scene);
}

TEST(twins_that_start_together_or_meet_head_on_get_past)
{
    int head_on = 0;

    // Both start in the first tick: from one spot, or from the two ends of the same line.
    for (int seed = 0; seed < 8; seed++) {
        ob_scene *scene = scene_from(GHOSTS("'max_wait': 0, 'windows': " TWO_WINDOWS), seed, 2);

        step(scene, 1);
        assert_below(deepest_overlap(ob_scene_world(scene)), 0.1);
        head_on +=
            strcmp(text_at(scene, "g.0", "flight/from"), text_at(scene, "g.1", "flight/from")) != 0;
        check_crowd(scene, 20, 2);
    }
    assert_in_range(head_on, 1, 7);
}

TEST(a_crowd_keeps_its_distance_at_every_tick_rate)
{
    static const int rates[] = {10, 30, 60, 144, 240};

    for (size_t i = 0; i < OB_COUNT_OF(rates); i++) {
        check_crowd(scene_from("{'tick_rate': %d, 'entities': {'g': {'count': 30, 'motion': [{"
                               "'type': 'flight', 'windows': " TWO_WINDOWS "}]}}}",
                               rates[i]),
                    30, 10);
    }
}

TEST(a_thousand_ghosts_keep_their_distance)
{
    check_crowd(scene_from(GHOSTS("'origin': [0, 0, -20], 'windows': 'builtin:building'"), 6, 1000),
                12, 10);
}

TEST(a_ghost_is_kept_out_of_a_collider)
{
    ob_scene *scene = scene_from(
        "{'entities': {'g': {'motion': [{'type': 'flight', 'windows': " TWO_WINDOWS "}]},"
        "'lamp': {'parent': 'g', 'position': [0.1, 0, 0], 'collider': {'shape': 'sphere'}},"
        "'ball': {'position': [0, 2.3, 5], 'collider': {'shape': 'sphere', 'radius': 1}}}}");
    double nearest = INFINITY;

    for (int tick = 0; tick < 900; tick++) {
        step(scene, 1);
        nearest = fmin(nearest, ob_distance(position_of(scene, "g"), vec3(0, 2.3, 5)));
        assert_below(ob_distance(position_of(scene, "g"), vector_at(scene, "g", "flight/target")),
                     3);
    }
    assert_near(nearest, 1.5, 0.01);
    ob_scene_destroy(scene);
}

RUN_TESTS(CASE(around_an_origin_the_line_is_the_manuals),
          CASE(on_a_flat_wall_the_line_is_the_manuals),
          CASE(no_line_goes_back_through_a_round_wall), CASE(windows_pair_by_group_and_by_facing),
          CASE(windows_that_cannot_pair_are_refused),
          CASE(waits_are_spread_from_zero_to_two_seconds), CASE(a_ghost_faces_where_it_is_going),
          CASE(twins_that_start_together_or_meet_head_on_get_past),
          CASE(a_crowd_keeps_its_distance_at_every_tick_rate),
          CASE(a_thousand_ghosts_keep_their_distance), CASE(a_ghost_is_kept_out_of_a_collider))
