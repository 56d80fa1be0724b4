#include "support/unit.h"

#include "model/builtin/builtin.h"
#include "model/pose.h"
#include "support/allocations.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WALK_SPEED 1.2 // as the manual gives it

enum {
    WALK,
    IDLE,
    WAVE,
    MOMENTS = 97 // of a clip, so that they fall between its keys
};

typedef struct person {
    ob_arena *arena;
    const ob_model *model;
    ob_pose pose;
} person;

static person make_person(void)
{
    person made = {.arena = ob_arena_create()};

    made.model = ob_humanoid_model(made.arena);
    require(made.model != NULL && ob_pose_init(&made.pose, made.arena, made.model), "no memory");
    return made;
}

static ob_points posed_points(const person *who)
{
    ob_points points;

    ob_pose_update(&who->pose, who->model);
    require(ob_pose_points(&who->pose, who->model, who->arena, &points), "no memory");
    return points;
}

static void play(const person *who, uint32_t clip, double phase)
{
    const ob_clip *played = &who->model->clips[clip];

    ob_pose_rest(&who->pose, who->model);
    ob_clip_apply(played, (float)(phase * played->end), 1, who->pose.locals, who->pose.weights);
    ob_pose_update(&who->pose, who->model);
}

static ob_points points_at(const person *who, uint32_t clip, double phase)
{
    play(who, clip, phase);
    return posed_points(who);
}

static uint32_t joint_named(const person *who, const char *stem, const char *suffix)
{
    char name[32];

    snprintf(name, sizeof name, "%s%s", stem, suffix);

    uint32_t joint = ob_names_find(&who->model->rig->names, name);
    require(joint != OB_NONE, "there is no %s", name);
    return joint;
}

static ob_vec3 place_of(const person *who, uint32_t joint)
{
    return ob_matrix_point(&who->pose.joints[joint], OB_ZERO);
}

static uint32_t point_of(const ob_model *model, uint32_t triangle, uint32_t corner)
{
    return model->vertices[model->triangles[triangle].vertices[corner % 3]].point;
}

static float weight_of(const ob_rig *rig, uint32_t point, uint32_t joint)
{
    for (uint32_t i = rig->starts[point]; i < rig->starts[point + 1]; i++) {
        if (rig->influences[i].joint == joint) {
            return rig->influences[i].weight;
        }
    }
    return 0;
}

static uint32_t lowest_joined(const uint32_t *links, uint32_t point)
{
    while (links[point] != point) {
        point = links[point];
    }
    return point;
}

// For each point, the lowest one that it is joined to. So the body's shell is 0.
static const uint32_t *find_shells(const person *who)
{
    const ob_model *model = who->model;
    uint32_t *links = OB_ARENA_NEW(who->arena, uint32_t, model->points.count);

    for (uint32_t i = 0; i < model->points.count; i++) {
        links[i] = i;
    }
    for (uint32_t i = 0; i < 3 * model->triangle_count; i++) {
        uint32_t a = lowest_joined(links, point_of(model, i / 3, i));
        uint32_t b = lowest_joined(links, point_of(model, i / 3, i + 1));

        links[a > b ? a : b] = a > b ? b : a;
    }
    for (uint32_t i = 0; i < model->points.count; i++) {
        links[i] = links[links[i]];
    }
    return links;
}

// Negative if the shell faces inward.
static double volume_of(const ob_model *model, const ob_points *points, const uint32_t *shells,
                        uint32_t shell)
{
    double volume = 0;

    for (uint32_t i = 0; i < model->triangle_count; i++) {
        ob_vec3 corners[3];

        for (uint32_t k = 0; k < 3; k++) {
            corners[k] =
                ob_sub(ob_points_get(points, point_of(model, i, k)), ob_points_get(points, shell));
        }
        if (shells[point_of(model, i, 0)] == shell) {
            volume += ob_dot(corners[0], ob_cross(corners[1], corners[2])) / 6;
        }
    }
    return volume;
}

static int compare_edges(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(uint32_t[2]));
}

TEST(it_has_the_size_and_the_mannequins_joints)
{
    static const char *const chains[][5] = {
        {"spine_03", "clavicle", "upperarm", "lowerarm", "hand"},
        {"pelvis", "thigh", "calf", "foot", "ball"},
        {"hand", "thumb_01", "thumb_02", "thumb_03"},
        {"hand", "index_01", "index_02", "index_03"},
        {"hand", "middle_01", "middle_02", "middle_03"},
        {"hand", "ring_01", "ring_02", "ring_03"},
        {"hand", "pinky_01", "pinky_02", "pinky_03"},
    };
    static const char *const trunk[] = {"root",     "pelvis",  "spine_01", "spine_02",
                                        "spine_03", "neck_01", "head"};
    person who = make_person();
    const ob_joint *joints = who.model->rig->joints;

    assert_in_range(who.model->points.count, 3000, 5000);
    assert_near(who.model->lower.y, 0, 1e-6);
    assert_near(who.model->upper.y, 1.76, 0.005);
    assert_int_equal(who.model->rig->joint_count, 53);
    for (size_t i = 1; i < OB_COUNT_OF(trunk); i++) {
        assert_string_equal(joints[joints[joint_named(&who, trunk[i], "")].parent].name,
                            trunk[i - 1]);
    }
    for (size_t i = 0; i < 2 * OB_COUNT_OF(chains); i++) {
        const char *const *chain = chains[i / 2];
        const char *suffix = i % 2 == 0 ? "_l" : "_r";
        uint32_t parent = joint_named(&who, chain[0], i / 2 < 2 ? "" : suffix);

        for (size_t k = 1; k < 5 && chain[k] != NULL; k++) {
            uint32_t joint = joint_named(&who, chain[k], suffix);

            assert_int_equal(joints[joint].parent, parent);
            assert_true((place_of(&who, joint).x > 0) == (i % 2 == 0));
            parent = joint;
        }
    }
    ob_arena_release(who.arena);
}

TEST(every_edge_is_walked_once_each_way)
{
    person who = make_person();
    uint32_t count = 3 * who.model->triangle_count;
    uint32_t(*edges)[2] = ob_arena_allocate(who.arena, count, sizeof *edges);

    for (uint32_t i = 0; i < count; i++) {
        edges[i][0] = point_of(who.model, i / 3, i);
        edges[i][1] = point_of(who.model, i / 3, i + 1);
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t back[2] = {edges[i][1], edges[i][0]};
        float length = ob_distance(ob_points_get(&who.model->points, back[0]),
                                   ob_points_get(&who.model->points, back[1]));

        assert_true(i == 0 || compare_edges(edges[i - 1], edges[i]) != 0);
        assert_non_null(bsearch(back, edges, count, sizeof *edges, compare_edges));
        assert_above(length, 0.0005);
        assert_below(length, 0.1);
    }
    ob_arena_release(who.arena);
}

TEST(each_shell_is_a_sphere_that_faces_outward_and_one_is_the_body)
{
    person who = make_person();
    const ob_model *model = who.model;
    const uint32_t *shells = find_shells(&who);
    uint32_t shell_count = 0;

    for (uint32_t i = 0; i < model->points.count; i++) {
        if (shells[i] == i) {
            assert_above(volume_of(model, &model->points, shells, i), 0);
            shell_count++;
        }
        assert_true(shells[i] == 0 || weight_of(model->rig, i, joint_named(&who, "head", "")) == 1);
    }

    // Euler's formula, with three edges to every two triangles.
    assert_int_equal(model->points.count - model->triangle_count / 2, 2 * shell_count);

    // A person is about as dense as water.
    assert_near(1000 * volume_of(model, &model->points, shells, 0), 70, 10);
    ob_arena_release(who.arena);
}

TEST(every_point_has_up_to_four_weights_and_every_joint_but_the_root_has_points)
{
    person who = make_person();
    const ob_rig *rig = who.model->rig;
    float *greatest = OB_ARENA_NEW(who.arena, float, rig->joint_count);

    for (uint32_t point = 0; point < who.model->points.count; point++) {
        double sum = 0;

        assert_in_range(rig->starts[point + 1] - rig->starts[point], 1, 4);
        for (uint32_t joint = 0; joint < rig->joint_count; joint++) {
            sum += weight_of(rig, point, joint);
            greatest[joint] = ob_max(greatest[joint], weight_of(rig, point, joint));
        }
        assert_near(sum, 1, 1e-6);
    }
    assert_near(greatest[0], 0, 0);
    for (uint32_t joint = 1; joint < rig->joint_count; joint++) {
        assert_above(greatest[joint], 0.4);
    }
    ob_arena_release(who.arena);
}

// Half a cycle on, a walker is its own mirror image: that takes the same shape, weights and keys.
TEST(the_body_and_its_walk_are_symmetric)
{
    person who = make_person();
    const ob_points *rest = &who.model->points;
    const uint32_t *shells = find_shells(&who);
    ob_points early = points_at(&who, WALK, 0.21);
    ob_points late = points_at(&who, WALK, 0.71);
    const ob_vec3 mirror = {-1, 1, 1};

    for (uint32_t i = 0; i < rest->count && shells[i] == 0; i++) {
        ob_vec3 image = ob_mul(ob_points_get(rest, i), mirror);
        uint32_t twin = 0;

        while (twin < rest->count && !ob_vec3_equal(ob_points_get(rest, twin), image)) {
            twin++;
        }
        require(twin < rest->count, "point %u has no twin", i);
        assert_vec3_near(ob_points_get(&late, twin), ob_mul(ob_points_get(&early, i), mirror),
                         1e-4);
    }
    ob_arena_release(who.arena);
}

static float depth_of(ob_vec3 inside, const ob_points *skin)
{
    float depth = INFINITY;

    for (uint32_t i = 0; i < skin->count; i++) {
        depth = ob_min(depth, ob_distance(ob_points_get(skin, i), inside));
    }
    return depth;
}

// Even an ideal hinge, under linear skinning, keeps only cos 45° of its depth.
TEST(a_joint_bent_square_keeps_the_flesh_around_it)
{
    static const struct {
        const char *joint;
        ob_vec3 axis;
    } bends[] = {
        {"upperarm", {0, 0, 1}}, {"upperarm", {0, -1, 0}}, {"lowerarm", {-0.7071f, -0.7071f, 0}},
        {"thigh", {-1, 0, 0}},   {"calf", {1, 0, 0}},
    };
    person who = make_person();
    const uint32_t *shells = find_shells(&who);
    double volume = volume_of(who.model, &who.model->points, shells, 0);

    for (size_t i = 0; i < OB_COUNT_OF(bends); i++) {
        uint32_t joint = joint_named(&who, bends[i].joint, "_l");

        ob_pose_rest(&who.pose, who.model);
        who.pose.locals[joint].rotation = ob_quat_about(bends[i].axis, OB_PI / 2);

        ob_points points = posed_points(&who);
        ob_vec3 center = place_of(&who, joint);
        assert_near(volume_of(who.model, &points, shells, 0) / volume, 1, 0.03);
        assert_above(depth_of(center, &points) / depth_of(center, &who.model->points), 0.55);
    }
    ob_arena_release(who.arena);
}

TEST(each_clip_loops_without_a_jump_or_a_jerk)
{
    static const char *const names[] = {"walk", "idle", "wave", "trudge"};
    static const float seconds[] = {1, 6, 2, 1};
    const double step = 1.0 / 60;
    person who = make_person();

    assert_int_equal(who.model->clip_count, OB_COUNT_OF(names));
    for (uint32_t clip = 0; clip < OB_COUNT_OF(names); clip++) {
        ob_points before = points_at(&who, clip, 1 - step);
        ob_points end = points_at(&who, clip, 1);
        ob_points start = points_at(&who, clip, 0);
        ob_points after = points_at(&who, clip, step);

        assert_string_equal(who.model->clips[clip].name, names[clip]);
        assert_near(who.model->clips[clip].end, seconds[clip], 0);
        for (uint32_t i = 0; i < start.count; i++) {
            ob_vec3 between = ob_mix(ob_points_get(&before, i), ob_points_get(&after, i), 0.5f);

            assert_vec3_near(ob_points_get(&end, i), ob_points_get(&start, i), 1e-6);
            assert_vec3_near(between, ob_points_get(&start, i), 0.012);
        }
    }
    ob_arena_release(who.arena);
}

static uint32_t lowest_on_left(const person *who, const ob_points *points)
{
    uint32_t lowest = 0;

    for (uint32_t i = 0; i < points->count; i++) {
        if (who->model->points.x[i] > 0 && points->y[i] < points->y[lowest]) {
            lowest = i;
        }
    }
    return lowest;
}

TEST(the_planted_foot_stays_on_the_ground_and_moves_with_it)
{
    const double step = 1.0 / MOMENTS;
    person who = make_person();
    ob_vec3 slip = OB_ZERO;

    for (int i = 0; i < MOMENTS; i++) {
        double time = i * step;
        ob_points now = points_at(&who, WALK, time);
        ob_points next = points_at(&who, WALK, time + step);
        uint32_t contact = lowest_on_left(&who, &now);
        ob_vec3 moved = ob_sub(ob_points_get(&next, contact), ob_points_get(&now, contact));

        assert_above(now.y[contact], -0.002);
        if (time + step <= 0.6) {
            assert_near(now.y[contact], 0, 0.002);
            slip = ob_add(slip,
                          ob_vec3_abs(ob_add_scaled(moved, OB_AXIS_Z, (float)(WALK_SPEED * step))));
        } else if (time > 0.68 && time < 0.92) {
            assert_above(now.y[contact], 0.008);
        }
    }

    // Of the 720 mm that the ground passes, whichever point of the sole is lowest.
    assert_below(slip.x + slip.z, 0.01);
    ob_arena_release(who.arena);
}

TEST(the_walk_lands_on_the_heel_and_leaves_from_the_toes_against_the_arms)
{
    person who = make_person();
    ob_points strike = points_at(&who, WALK, 0);

    assert_below(who.model->points.z[lowest_on_left(&who, &strike)], -0.04);
    assert_above(place_of(&who, joint_named(&who, "thigh", "_l")).z,
                 place_of(&who, joint_named(&who, "thigh", "_r")).z);
    assert_below(place_of(&who, joint_named(&who, "upperarm", "_l")).z,
                 place_of(&who, joint_named(&who, "upperarm", "_r")).z);
    assert_below(place_of(&who, joint_named(&who, "hand", "_l")).z + 0.2,
                 place_of(&who, joint_named(&who, "hand", "_r")).z);

    ob_points push = points_at(&who, WALK, 0.6);
    assert_above(who.model->points.z[lowest_on_left(&who, &push)], 0.08);
    ob_arena_release(who.arena);
}

TEST(the_feet_keep_still_while_it_stands)
{
    person who = make_person();

    for (uint32_t clip = IDLE; clip <= WAVE; clip++) {
        ob_points start = points_at(&who, clip, 0);

        for (int i = 1; i < 7; i++) {
            ob_points now = points_at(&who, clip, i / 7.0);

            for (uint32_t k = 0; k < now.count; k++) {
                if (who.model->points.y[k] < 1e-6f) {
                    assert_vec3_near(ob_points_get(&now, k), vec3(start.x[k], 0, start.z[k]), 2e-4);
                }
            }
        }
    }
    ob_arena_release(who.arena);
}

// How far the lower bone leans toward the upper bone's front, as the sine of an angle.
static float forward_bend(const person *who, const char *middle, const char *end,
                          const char *suffix)
{
    uint32_t joint = joint_named(who, middle, suffix);
    uint32_t upper = who->model->rig->joints[joint].parent;
    ob_vec3 above = ob_normalize(ob_sub(place_of(who, joint), place_of(who, upper)), OB_ZERO);
    ob_vec3 below = ob_sub(place_of(who, joint_named(who, end, suffix)), place_of(who, joint));
    ob_vec3 front = ob_matrix_direction(&who->pose.joints[upper], OB_AXIS_Z);

    return ob_dot(ob_normalize(below, OB_ZERO), ob_add_scaled(front, above, -ob_dot(front, above)));
}

static void check_hinges(const person *who)
{
    for (int side = 0; side < 2; side++) {
        assert_below(forward_bend(who, "calf", "foot", side == 0 ? "_l" : "_r"), -0.05);
        assert_above(forward_bend(who, "lowerarm", "hand", side == 0 ? "_l" : "_r"), 0.05);
    }
}

TEST(knees_and_elbows_never_lock_or_bend_backwards)
{
    person who = make_person();

    check_hinges(&who);
    for (uint32_t i = 0; i < who.model->clip_count * MOMENTS; i++) {
        play(&who, i / MOMENTS, (double)(i % MOMENTS) / MOMENTS);
        check_hinges(&who);
    }
    ob_arena_release(who.arena);
}

TEST(running_out_of_memory_gives_no_model)
{
    bool failed = true;

    for (size_t count = 0; failed; count++) {
        ob_arena *arena = ob_arena_create();

        fail_allocation_after(count);

        const ob_model *model = ob_humanoid_model(arena);
        failed = allocation_failed();
        assert_true((model == NULL) == failed);
        ob_arena_release(arena);
    }
}

RUN_TESTS(CASE(it_has_the_size_and_the_mannequins_joints), CASE(every_edge_is_walked_once_each_way),
          CASE(each_shell_is_a_sphere_that_faces_outward_and_one_is_the_body),
          CASE(every_point_has_up_to_four_weights_and_every_joint_but_the_root_has_points),
          CASE(the_body_and_its_walk_are_symmetric),
          CASE(a_joint_bent_square_keeps_the_flesh_around_it),
          CASE(each_clip_loops_without_a_jump_or_a_jerk),
          CASE(the_planted_foot_stays_on_the_ground_and_moves_with_it),
          CASE(the_walk_lands_on_the_heel_and_leaves_from_the_toes_against_the_arms),
          CASE(the_feet_keep_still_while_it_stands),
          CASE(knees_and_elbows_never_lock_or_bend_backwards),
          CASE(running_out_of_memory_gives_no_model))
