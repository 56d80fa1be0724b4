#include "support/scenes.h"

#define HOSE(fields)                                                                               \
    "'hand': {'position': [0, 5, 0]}, 'tank': {'position': [1, 4, 2]}, 'hose': {'parent': 'hand'," \
    "'model': 'builtin:hose', 'deformers': [{'type': 'gulp'}], 'motion': [{'type': 'chain'" fields \
    "}]}"
#define SCENE(fields) "{'entities': {" HOSE(fields) "}}"

typedef struct rope {
    ob_vec3 links[65];
    int count;
} rope;

typedef struct rope_report {
    ob_report base;
    rope shape;
} rope_report;

static void keep_links(ob_report *report, const char *name, const ob_vec3 *values, uint32_t count)
{
    rope *shape = &((rope_report *)report)->shape;

    assert_string_equal(name, "links");
    for (shape->count = 0; shape->count < (int)count; shape->count++) {
        shape->links[shape->count] = values[shape->count];
    }
}

static void ignore_number(ob_report *report, const char *name, float value)
{
    (void)report;
    (void)name;
    (void)value;
}

static rope rope_of(const ob_scene *scene)
{
    const ob_slot *slot = &entity_in(scene, "hose")->slots[0];
    rope_report report = {.base = {.vectors = keep_links, .number = ignore_number}};

    slot->kind->report(slot, &report.base);
    require(report.shape.count > 1, "no links");
    return report.shape;
}

static ob_vec3 tip_of(const ob_scene *scene)
{
    rope shape = rope_of(scene);

    return shape.links[shape.count - 1];
}

// The built-in hose bends over its last 3.5 m.
static void check_whole(const ob_scene *scene)
{
    rope shape = rope_of(scene);

    assert_vec3_near(shape.links[0],
                     ob_transform_point(&entity_in(scene, "hose")->world, vec3(0, 0, 0.5)), 1e-4);
    for (int i = 1; i < shape.count; i++) {
        assert_near(ob_distance(shape.links[i - 1], shape.links[i]), 3.5 / (shape.count - 1), 1e-4);
    }
}

// The fastest link's speed over the next tick.
static double stir(ob_scene *scene)
{
    rope before = rope_of(scene);
    double fastest = 0;

    step(scene, 1);
    rope after = rope_of(scene);
    for (int i = 0; i < after.count; i++) {
        fastest = fmax(fastest, ob_distance(before.links[i], after.links[i]));
    }
    return fastest * ob_scene_world(scene)->tick_rate;
}

TEST(a_limp_rope_comes_to_hang_straight_down)
{
    ob_scene *scene = scene_from(SCENE(", 'stiffness': 0"));

    assert_vec3_near(tip_of(scene), vec3(0, 5, 4), 1e-5);
    step(scene, 600);
    assert_vec3_near(tip_of(scene), vec3(0, 1.5, 0.5), 1e-3);
    assert_below(stir(scene), 1e-3);
    ob_scene_destroy(scene);
}

TEST(a_stiff_one_droops_like_a_beam)
{
    // Under its own weight a cantilever's tip drops by g L^4 / (8 stiffness). With its mass at the
    // ends of n links, the moments sum to (1 + 1 / n) (1 + 2 / n) (1 + 1 / 3n) times that.
    for (int n = 8; n <= 64; n *= 2) {
        ob_scene *scene = scene_from(SCENE(", 'stiffness': 1000, 'links': %d"), n);
        double lumping = (1 + 1.0 / n) * (1 + 2.0 / n) * (1 + 1.0 / (3 * n));
        double drop = 9.81 * pow(3.5, 4) / (8 * 1000) * lumping;

        step(scene, 600);
        assert_near(5 - tip_of(scene).y, drop, 0.02 * drop);
        ob_scene_destroy(scene);
    }
}

TEST(it_trails_behind_and_then_settles)
{
    ob_scene *scene = scene_from(SCENE(""));

    step(scene, 600);
    ob_vec3 at_rest = tip_of(scene);
    for (int tick = 1; tick <= 120; tick++) {
        step_with(scene, "{'entity': 'hand', 'position': [%f, 5, 0]}", tick / 30.0);
        check_whole(scene);
    }
    assert_below(tip_of(scene).x, 4 - 0.5);

    step(scene, 360);
    assert_vec3_near(tip_of(scene), ob_add(at_rest, vec3(4, 0, 0)), 0.01);
    assert_below(stir(scene), 0.01);
    ob_scene_destroy(scene);
}

TEST(a_jump_of_ten_metres_neither_stretches_nor_whips_it)
{
    for (int teleport = 0; teleport < 2; teleport++) {
        ob_scene *scene = scene_from(SCENE(""));

        step(scene, 600);
        step_with(scene, "{'entity': 'hand', 'position': [10, 5, 0], 'teleport': %s}",
                  teleport ? "true" : "false");
        for (int tick = 0; tick < 300; tick++) {
            check_whole(scene);
            assert_below(stir(scene), teleport ? 0.01 : 10);
        }
        assert_below(stir(scene), 0.01);
        ob_scene_destroy(scene);
    }
}

TEST(no_setting_and_no_shaking_blows_it_up)
{
    static const int rates[] = {1, 20, 60, 240};
    ob_random random = {1};

    for (int trial = 0; trial < 24; trial++) {
        int links = 1 + (int)ob_random_below(&random, 64);
        double stiffness = trial % 3 == 0 ? 0 : powf(10, ob_random_between(&random, -2, 6));
        int rate = rates[trial % 4];
        ob_scene *scene = scene_from(
            "{'tick_rate': %d, 'entities': {" HOSE(", 'links': %d, 'stiffness': %g%s") "}}", rate,
            links, stiffness, trial >= 12 ? ", 'attach': 'tank'" : "");

        for (int tick = 0; tick < 60; tick++) {
            ob_vec3 p = random_vec3(&random, tick % 7 == 0 ? 50 : 0.3f);
            ob_quat q = random_quat(&random);

            step_with(scene,
                      "{'entity': 'hand', 'position': [%f, %f, %f], 'rotation': [%f, %f, %f, %f]}",
                      p.x, p.y + 5, p.z, q.x, q.y, q.z, q.w);
            check_whole(scene);
        }
        step(scene, 20 * rate);
        check_whole(scene);
        require(stir(scene) < 0.05, "trial %d: %d links of stiffness %g move at %g", trial, links,
                stiffness, stir(scene));
        ob_scene_destroy(scene);
    }
}

TEST(the_far_end_stays_on_its_entity_or_points_at_it)
{
    ob_scene *scene = scene_from(SCENE(", 'attach': 'tank'"));

    for (int tick = 0; tick < 240; tick++) {
        assert_vec3_near(tip_of(scene), vec3(1, 4, 2), 0.005);
        step_with(scene, "{'entity': 'hand', 'position': [%f, 5, 0]}", sin(tick / 10.0));
    }

    step_with(scene, "[{'entity': 'hand', 'position': [0, 5, 0]}, {'entity': 'tank', 'position': "
                     "[30, 5, 0.5]}]");
    step(scene, 120);
    check_whole(scene);
    assert_vec3_near(tip_of(scene), vec3(3.5, 5, 0.5), 0.1);
    ob_scene_destroy(scene);
}

TEST(the_far_end_can_be_given_a_direction)
{
    ob_scene *scene =
        scene_from(SCENE(", 'attach': 'tank', 'attach_axis': [0, 2, 0], 'links': 40"));

    step(scene, 600);
    rope shape = rope_of(scene);
    assert_above(ob_normalize(ob_sub(shape.links[39], shape.links[40]), OB_ZERO).y, 0.9);
    ob_scene_destroy(scene);
}

TEST(it_lies_on_a_floor)
{
    ob_scene *scene = scene_from(
        "{'entities': {'floor': {'position': [0, 4, 0], 'collider': {'shape': 'plane'}}, " HOSE(
            "") "}}");

    step(scene, 600);
    assert_near(tip_of(scene).y, 4.08, 0.01);
    ob_scene_destroy(scene);
}

static double distance_to_rope(const rope *shape, ob_vec3 point)
{
    double nearest = INFINITY;

    for (int i = 1; i < shape->count; i++) {
        ob_vec3 link = ob_sub(shape->links[i], shape->links[i - 1]);
        float t =
            ob_clamp(ob_dot(ob_sub(point, shape->links[i - 1]), link) / ob_dot(link, link), 0, 1);

        nearest = fmin(nearest, ob_distance(point, ob_add_scaled(shape->links[i - 1], link, t)));
    }
    return nearest;
}

TEST(the_mesh_bends_along_it_with_its_gulps)
{
    ob_scene *scene = scene_from(SCENE(", 'links': 64"));
    const ob_entity *hose = entity_in(scene, "hose");
    const ob_points *rest = &hose->definition->model->points;

    step(scene, 300);
    step_with(scene, "{'entity': 'hose', 'gulp': true}");
    step(scene, 45); // the lump now peaks at z = 2.6

    rope shape = rope_of(scene);
    const ob_points *points = ob_scene_points(scene, hose);
    for (uint32_t i = 0; i < rest->count; i++) {
        ob_vec3 point = ob_points_get(rest, i);
        double radius = hypotf(point.x, point.y);
        double x = fmin(fmax(point.z + 0.9 - 3, 0), 1);

        if (point.z <= 0.5) {
            assert_vec3_near(ob_points_get(points, i), ob_add(point, vec3(0, 5, 0)), 1e-5);
        } else if (radius <= 0.1) {
            assert_near(distance_to_rope(&shape, ob_points_get(points, i)),
                        radius * (1 + 1.3 * (1 - cos(2 * OB_PI * x))), 0.01);
        }
    }
    ob_scene_destroy(scene);
}

TEST(changing_the_links_keeps_the_shape)
{
    ob_scene *scene = scene_from(SCENE(""));

    step(scene, 600);
    ob_vec3 before = tip_of(scene);
    edit(scene, SCENE(", 'links': 40"));
    check_whole(scene);
    assert_vec3_near(tip_of(scene), before, 0.05);
    ob_scene_destroy(scene);
}

RUN_TESTS(CASE(a_limp_rope_comes_to_hang_straight_down), CASE(a_stiff_one_droops_like_a_beam),
          CASE(it_trails_behind_and_then_settles),
          CASE(a_jump_of_ten_metres_neither_stretches_nor_whips_it),
          CASE(no_setting_and_no_shaking_blows_it_up),
          CASE(the_far_end_stays_on_its_entity_or_points_at_it),
          CASE(the_far_end_can_be_given_a_direction), CASE(it_lies_on_a_floor),
          CASE(the_mesh_bends_along_it_with_its_gulps), CASE(changing_the_links_keeps_the_shape))
