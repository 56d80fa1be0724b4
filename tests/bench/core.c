// core NAME: times one workload through a real scene, and prints a line of JSON.
#include "bench/timing.h"
#include "support/reference.h"
#include "support/scenes.h"

#include <stdio.h>
#include <string.h>

enum {
    SAMPLES = 1200,
    POINTS = 100000
};

// The preset's building, crowded, with four players sweeping it.
static void time_ghosts(void)
{
    static double times[SAMPLES];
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

    for (int i = 0; i < SAMPLES; i++) {
        double start = cpu_ms();

        step(scene, 1);
        times[i] = cpu_ms() - start;
    }
    printf("{\"median\": %g, \"p99\": %g}\n", percentile(times, SAMPLES, 50),
           percentile(times, SAMPLES, 99));
    ob_scene_destroy(scene);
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
        fprintf(stderr, "usage: core ghosts|funnel|gulp\n");
        return 2;
    }
    return 0;
}
