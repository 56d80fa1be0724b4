// core NAME: times one workload through a real scene, and prints a line of JSON.
#include "bench/timing.h"
#include "process/embedded.h"
#include "support/reference.h"
#include "support/scenes.h"
#include "world/posture.h"

#include <stdio.h>
#include <string.h>

enum {
    SAMPLES = 1200,
    POINTS = 100000
};

// With `posed`, each skeleton is worked out too, as it is for a subscriber. Destroys the scene.
static void time_ticks(ob_scene *scene, size_t count, bool posed)
{
    static double times[SAMPLES];
    const ob_world *world = ob_scene_world(scene);

    for (size_t i = 0; i < count; i++) {
        double start = cpu_ms();

        step(scene, 1);
        for (uint32_t k = 0; posed && k < world->entity_count; k++) {
            ob_entity_pose(&world->entities[k]);
        }
        times[i] = cpu_ms() - start;
    }
    printf("{\"median\": %g, \"p99\": %g}\n", percentile(times, count, 50),
           percentile(times, count, 99));
    ob_scene_destroy(scene);
}

// The preset's building, crowded, with four players sweeping it.
static void time_ghosts(void)
{
    ob_scene *scene = scene_from(
        "{'entities': {'ghost': {'count': 1000, 'model': 'builtin:ghost', 'deformers': [{'type': "
        "'funnel'}],"
        "'motion': [{'type': 'flight', 'windows': 'builtin:building', 'origin': [0, 0, -20]}]}},"
        "'players': {'cleaner': {'position': [0, 1.5, 24], 'rotation': [-1, 0, 0, 1],"
        "'motion': [{'type': 'cleaner', 'cone': 0.05}]},"
        "'hose': {'parent': 'cleaner', 'rotation': [1, 0, 0, 1], 'model': 'builtin:hose',"
        "'motion': [{'type': 'chain'}], 'deformers': [{'type': 'gulp', 'source': 'cleaner'}]}}}");
    ob_error error;

    for (int i = 0; i < 4; i++) {
        require_ok(ob_scene_join(scene, (ob_player){{(char)('a' + i)}}, &error), error);
    }
    step(scene, 900);
    time_ticks(scene, SAMPLES, false);
}

// A preset, with a hundred of one of its entities.
static ob_scene *crowd_from(const char *preset, const char *name)
{
    const embedded_file *file = embedded_find("examples", preset);
    require(file != NULL, "no %s", preset);

    cJSON *json = cJSON_ParseWithLength(file->data, file->size);
    cJSON *entities = cJSON_GetObjectItem(json, "entities");

    cJSON_AddNumberToObject(cJSON_GetObjectItem(entities, name), "count", 100);

    char *text = cJSON_PrintUnformatted(json);
    ob_scene *scene = scene_from("%s", text);

    cJSON_free(text);
    cJSON_Delete(json);
    return scene;
}

// Ours starts from the rest shape and ends in world space; the reference is timed on its formula
// only.
static void time_deformer(ob_scene *scene, void (*reference)(const ob_scene *, const ob_points *))
{
    enum {
        ROUNDS = 200
    };
    static double ours[ROUNDS];
    static double theirs[ROUNDS];
    const ob_entity *mesh = entity_in(scene, "mesh");
    const ob_points *points = NULL;
    ob_arena *arena = ob_arena_create();
    ob_points expected;
    double error = 0;

    require(ob_points_init(&expected, arena, POINTS), "out of memory");
    for (int round = 0; round < ROUNDS; round++) {
        for (uint32_t i = 0; i < POINTS; i++) {
            ob_points_set(&expected, i, ob_points_get(&mesh->definition->model->points, i));
        }

        double start = cpu_ms();
        reference(scene, &expected);
        double middle = cpu_ms();
        points = ob_scene_points(scene, mesh);
        ours[round] = cpu_ms() - middle;
        theirs[round] = middle - start;
    }

    for (uint32_t i = 0; i < POINTS; i++) {
        error = fmax(error, ob_distance(ob_points_get(points, i), ob_points_get(&expected, i)));
    }
    require(error < 1e-4, "the results differ by %g", error);
    printf("{\"median\": %g, \"peer\": %g, \"kernels\": \"%s\"}\n", percentile(ours, ROUNDS, 50),
           percentile(theirs, ROUNDS, 50), ob_simd_name(ob_simd_best()));
    ob_arena_release(arena);
    ob_scene_destroy(scene);
}

static void plain_funnel(const ob_scene *scene, const ob_points *points)
{
    reference_funnel(points, &entity_in(scene, "nozzle")->world, 3, 1);
}

static void plain_gulp(const ob_scene *scene, const ob_points *points)
{
    (void)scene;
    reference_gulp(points, (const float[]){1, 0.75f, 0.5f}, 3, false);
}

int main(int count, char **arguments)
{
    const char *name = count == 2 ? arguments[1] : "";

    if (strcmp(name, "ghosts") == 0) {
        time_ghosts();
    } else if (strncmp(name, "climbers", 8) == 0) {
        ob_scene *scene = crowd_from("bouldering.json", "climber");

        step(scene, 300);
        time_ticks(scene, SAMPLES, strcmp(name, "climbers-posed") == 0);
    } else if (strcmp(name, "ragdoll") == 0) {
        time_ticks(
            scene_from(
                "{'entities': {'floor': {'collider': {'shape': 'plane'}}, 'doll': {'model':"
                "'builtin:humanoid', 'position': [0, 0.5, 0], 'motion': [{'type': 'ragdoll'}]}}}"),
            90, false);
    } else if (strcmp(name, "springs") == 0) {
        time_ticks(
            scene_from(
                "{'entities': {'walker': {'model': 'builtin:scarfed', 'motion': [{'type': 'clip'},"
                "{'type': 'springs'}]}}}"),
            SAMPLES, false);
    } else if (strcmp(name, "funnel") == 0) {
        time_deformer(
            scene_from(
                "{'entities': {'nozzle': {'position': [0.3, 0, -1], 'rotation': [1, 0, 0, 1]},"
                "'mesh': {'model': 'cloud:%d', 'deformers': [{'type': 'funnel',"
                "'nozzle': 'nozzle', 'twist': 3}]}}}",
                POINTS),
            plain_funnel);
    } else if (strcmp(name, "gulp") == 0) {
        ob_scene *scene = scene_from(
            "{'entities': {'mesh': {'model': 'cloud:%d', 'deformers': [{'type': 'gulp'}]}}}",
            POINTS);

        for (int i = 0; i < 3; i++) {
            step_with(scene, "{'entity': 'mesh', 'gulp': true}");
            step(scene, i < 2 ? 14 : 30);
        }
        time_deformer(scene, plain_gulp);
    } else {
        fprintf(stderr, "usage: core ghosts|climbers|climbers-posed|ragdoll|springs|funnel|gulp\n");
        return 2;
    }
    return 0;
}
