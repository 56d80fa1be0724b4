// Entities, parents, instances, edits and players.
#include "scene/checkpoint.h"
#include "support/scenes.h"

#include <string.h>

#define FLIGHT "{'type': 'flight', 'windows': 'builtin:building', 'origin': [0, 0, -20]"

static ob_player player(const char *id)
{
    ob_player made = {{0}};

    memcpy(made.id, id, strlen(id) + 1);
    return made;
}

static void check_refused(const char *entities, const char *pointer, const char *words)
{
    ob_error error;

    assert_null(try_document(&error, "{'entities': %s}", entities));
    assert_string_equal(error.pointer, pointer);
    assert_contains(error.detail, words);
}

TEST(children_may_come_before_their_parents)
{
    ob_scene *scene =
        scene_from("{'entities': {'c': {'parent': 'b', 'position': [1, 0, 0]},"
                   "'b': {'parent': 'a', 'position': [0, 1, 0], 'rotation': [0, 0, 1, 1]},"
                   "'a': {'position': [5, 0, 0], 'scale': 2}}}");

    assert_vec3_near(position_of(scene, "c"), vec3(5, 4, 0), 1e-5);
    step_with(scene, "{'entity': 'a', 'position': [0, 0, 7], 'teleport': true}");
    assert_vec3_near(position_of(scene, "c"), vec3(0, 4, 7), 1e-5);
    assert_true(has_event(scene, OB_EVENT_TELEPORT, "c"));
    step(scene, 1);
    assert_int_equal(ob_scene_world(scene)->event_count, 0);
    ob_scene_destroy(scene);
}

TEST(a_line_of_parents_may_be_very_long)
{
    ob_buffer entities = {0};

    for (int i = 0; i < 20000; i++) {
        ob_buffer_format(&entities, "'e%d': {'parent': 'e%d', 'position': [1, 0, 0]},", i, i + 1);
    }
    ob_scene *scene = scene_from("{'entities': {%s 'e20000': {}}}", entities.data);
    assert_vec3_near(position_of(scene, "e0"), vec3(20000, 0, 0), 0);
    ob_scene_destroy(scene);
    ob_buffer_free(&entities);
}

TEST(what_cannot_be_linked_is_refused)
{
    check_refused("{'x': {'parent': 'a'}, 'a': {'parent': 'b'}, 'b': {'parent': 'a'}}",
                  "/entities/a/parent", "\"a\" -> \"b\" -> \"a\"");
    check_refused("{'g': {'count': 3, 'parent': 'g.1'}}", "/entities/g/parent", "cycle");
    check_refused("{'g': {'count': 3}, 'g.2': {}}", "/entities/g.2", "clashes");
    check_refused("{'g': {'count': 3}, 'a': {'parent': 'g'}}", "/entities/a/parent", "g.0");
    check_refused("{'g': {'count': 3}, 'a': {'parent': 'g.3'}}", "/entities/a/parent", "g.2");
    check_refused("{'hand': {}, 'a/b': {'parent': 'hnad'}}", "/entities/a~1b/parent", "\"hand\"?");
    check_refused("{'a': {'parent': 'p'}}, 'players': {'p': {}}", "/entities/a/parent",
                  "Each player");
    check_refused("{'a@b': {}}, 'players': {'p': {}}", "/entities/a@b", "'@'");
    check_refused("{'c': {}, 'h': {'deformers': [{'type': 'gulp', 'source': 'c'}]}}",
                  "/entities/h/deformers/0/source", "no \"cleaner\" motion");
    check_refused("{'a': {'motion': [{'type': 'chain'}, {'type': 'chain'}]}}",
                  "/entities/a/motion/1/type", "cannot follow");
    check_refused("{'a': {'count': 99999}, 'b': {'count': 2}}", "/entities/b/count",
                  "100000 entities");
    check_refused("{}, 'players': {'b': {'count': 2000}}", "/players/b/count", "max_players");
}

TEST(instances_pair_up_and_inherit_hiding)
{
    ob_scene *scene =
        scene_from("{'entities': {'g.3': {}, 'g.01': {}, 'lamp': {'count': 3, 'parent': 'g'},"
                   "'g': {'count': 3, 'motion': [" FLIGHT "}]}}}");

    assert_false(flag_at(scene, "lamp.2", "visible"));
    step(scene, 130);
    assert_true(flag_at(scene, "lamp.2", "visible"));
    assert_vec3_near(position_of(scene, "lamp.2"), position_of(scene, "g.2"), 0);
    assert_above(ob_distance(position_of(scene, "g.1"), position_of(scene, "g.2")), 0.9);
    ob_scene_destroy(scene);
}

TEST(an_edit_keeps_the_state_of_what_stays)
{
    ob_scene *scene = scene_from("{'entities': {'old': {}, 'g': {'count': 2, 'motion': [" FLIGHT
                                 ", 'radius': 0}]}}}");
    ob_scene *untouched =
        scene_from("{'entities': {'g': {'count': 2, 'motion': [" FLIGHT ", 'radius': 0}]}}}");

    step(scene, 200);
    edit(scene,
         "{'entities': {'new': {'position': [1, 2, 3]}, 'g': {'count': 3, 'model': 'builtin:box',"
         "'motion': [" FLIGHT ", 'radius': 0}]}}}");
    assert_true(has_event(scene, OB_EVENT_REMOVAL, "old"));
    assert_true(has_event(scene, OB_EVENT_SPAWN, "new"));
    assert_true(has_event(scene, OB_EVENT_SPAWN, "g.2"));
    assert_int_equal(ob_scene_world(scene)->event_count, 3);
    assert_vec3_near(position_of(scene, "new"), vec3(1, 2, 3), 0);

    step(scene, 1000);
    step(untouched, 1200);
    assert_vec3_near(position_of(scene, "g.1"), position_of(untouched, "g.1"), 0);
    ob_scene_destroy(scene);
    ob_scene_destroy(untouched);
}

TEST(an_entry_that_changes_its_index_starts_afresh)
{
#define GULPS(motion, deformers)                                      \
    "{'entities': {'h': {'model': 'builtin:hose', 'motion': [" motion \
    "], 'deformers': [" deformers "]}}}"
    ob_scene *scene = scene_from(GULPS("", "{'type': 'gulp'}"));

    step_with(scene, "{'entity': 'h', 'gulp': true}");
    edit(scene, GULPS("{'type': 'chain'}", "{'type': 'gulp', 'size': 2}"));
    assert_int_equal(length_at(scene, "h", "deformers/0/swallows"), 1);
    edit(scene, GULPS("{'type': 'chain'}", "{'type': 'funnel'}, {'type': 'gulp'}"));
    assert_int_equal(length_at(scene, "h", "deformers/1/swallows"), 0);
    ob_scene_destroy(scene);
}

TEST(what_inputs_set_stays_until_that_field_is_edited)
{
#define CLEANER \
    "{'entities': {'c': {'position': [%d, 0, 0], 'motion': [{'type': 'cleaner', 'range': %d}]}}}"
    ob_scene *scene = scene_from(CLEANER, 1, 10);

    step_with(scene, "{'entity': 'c', 'position': [0, 9, 0], 'on': false}");
    edit(scene, CLEANER, 1, 20);
    assert_vec3_near(position_of(scene, "c"), vec3(0, 9, 0), 0);
    assert_false(flag_at(scene, "c", "cleaner/on"));

    edit(scene, CLEANER, 2, 20);
    assert_vec3_near(position_of(scene, "c"), vec3(2, 0, 0), 0);
    assert_true(has_event(scene, OB_EVENT_TELEPORT, "c"));
    ob_scene_destroy(scene);
}

TEST(an_edit_that_changes_nothing_leaves_the_hash)
{
#define BUSY                                                                               \
    "{'paused': %s, 'entities': {'h': {'motion': [{'type': 'chain'}]}, 'g': {'count': 9, " \
    "'motion': [" FLIGHT "}]}}}"
    ob_scene *scene = scene_from(BUSY, "false");

    step(scene, 200);
    uint64_t hash = ob_scene_hash(scene);
    edit(scene, BUSY, "true");
    assert_int_equal(ob_scene_hash(scene), hash);
    ob_scene_destroy(scene);
}

TEST(a_ghost_whose_window_is_taken_away_starts_again)
{
#define WALL                                                                                      \
    "{'entities': {'g': {'motion': [{'type': 'flight', 'windows': {"                              \
    "'a': {'center': [0, 0, 0], 'normal': [0, 0, 1]}, '%s': {'center': [9, 0, 0], 'normal': [0, " \
    "0, 1]}}}]}}}"
    ob_scene *scene = scene_from(WALL, "b");

    step_until_phase(scene, "g", "flying");
    edit(scene, WALL, "c");
    step(scene, 1);
    assert_string_equal(text_at(scene, "g", "flight/phase"), "waiting");
    ob_scene_destroy(scene);
}

TEST(each_player_has_entities_of_its_own)
{
    ob_scene *scene = scene_from(
        "{'max_players': 2, 'entities': {'stage': {'position': [0, 1, 0]}, 'hand': {}},"
        "'players': {'hand': {'parent': 'stage'}, 'spark': {'count': 2, 'parent': 'hand'}}}");
    ob_error error;

    assert_true(ob_scene_join(scene, player("ann"), &error));
    assert_true(ob_scene_join(scene, player("bo"), &error));
    assert_true(has_event(scene, OB_EVENT_SPAWN, "spark.1@bo"));
    assert_true(ob_scene_join(scene, player("ann"), &error));
    assert_false(ob_scene_join(scene, player("cy"), &error));
    assert_int_equal(error.code, OB_SCENE_FULL);

    step_with(scene, "{'entity': 'hand@bo', 'position': [3, 0, 0]}");
    assert_vec3_near(position_of(scene, "spark.0@ann"), vec3(0, 1, 0), 0);
    assert_true(ob_scene_leave(scene, player("ann"), &error));
    assert_true(has_event(scene, OB_EVENT_REMOVAL, "hand@ann"));
    assert_int_equal(ob_scene_world(scene)->entity_count, 5);
    assert_vec3_near(position_of(scene, "spark.0@bo"), vec3(3, 1, 0), 0);
    ob_scene_destroy(scene);
}

TEST(a_fitted_model_is_copied_only_for_what_works_on_its_rest_shape)
{
#define FITTED "'model': 'cloud:100', 'model_transform': {'scale': 2}"
    ob_scene *scene = scene_from("{'entities': {"
                                 "'a': {" FITTED ", 'motion': [{'type': 'cleaner'}]},"
                                 "'b': {" FITTED ", 'motion': [{'type': 'chain'}]},"
                                 "'c': {" FITTED ", 'deformers': [{'type': 'gulp'}]}}}");

    assert_int_equal(entity_in(scene, "a")->definition->shape.count, 0);
    assert_int_equal(entity_in(scene, "b")->definition->shape.count, 100);
    assert_int_equal(entity_in(scene, "c")->definition->shape.count, 100);
    ob_scene_destroy(scene);
}

RUN_TESTS(CASE(children_may_come_before_their_parents), CASE(a_line_of_parents_may_be_very_long),
          CASE(what_cannot_be_linked_is_refused), CASE(instances_pair_up_and_inherit_hiding),
          CASE(an_edit_keeps_the_state_of_what_stays),
          CASE(an_entry_that_changes_its_index_starts_afresh),
          CASE(what_inputs_set_stays_until_that_field_is_edited),
          CASE(an_edit_that_changes_nothing_leaves_the_hash),
          CASE(a_ghost_whose_window_is_taken_away_starts_again),
          CASE(each_player_has_entities_of_its_own),
          CASE(a_fitted_model_is_copied_only_for_what_works_on_its_rest_shape))
