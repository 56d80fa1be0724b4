// What the tests of ragdolls and springs share.
#pragma once

#include "support/scenes.h"

#include "assets/assets.h"
#include "scene/checkpoint.h"
#include "world/posture.h"

#include <stdio.h>
#include <stdlib.h>

#define FLOOR "'floor': {'collider': {'shape': 'plane'}}"
#define WALK                                                                \
    "{'type': 'path', 'speed': 1.2, 'points': [[0, 0, 0], [0, 0, 1000]]}, " \
    "{'type': 'clip', 'name': 'walk'}"

// Offers one of the shared models under its own name, or skips the test.
static inline void need_model(const char *name)
{
    const char *folder = getenv("OBAKE_TEST_MODELS");
    ob_buffer bytes = {0};
    char block[4096];
    ob_error error;

    if (folder == NULL) {
        print_message("OBAKE_TEST_MODELS is not set\n");
        skip();
    }
    snprintf(block, sizeof block, "%s/%s", folder, name);

    FILE *file = fopen(block, "rb");
    require(file != NULL, "cannot open %s", block);
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;) {
        ob_buffer_append(&bytes, block, size);
    }
    fclose(file);

    const ob_asset *asset = ob_asset_read(bytes.data, bytes.size, NULL, &error);
    ob_buffer_free(&bytes);
    require_ok(asset != NULL, error);
    offer_asset(name, asset);
}

// All of these are about the entity "doll".

static inline const ob_rig *rig_in(const ob_scene *scene)
{
    return entity_in(scene, "doll")->definition->model->rig;
}

static inline ob_transform joint_in(const ob_scene *scene, const char *name)
{
    ob_error error;
    uint32_t joint = ob_rig_find(rig_in(scene), name, &error);

    require_ok(joint != OB_NONE, error);
    return ob_entity_joint(entity_in(scene, "doll"), joint);
}

static inline ob_vec3 place_in(const ob_scene *scene, const char *name)
{
    return joint_in(scene, name).position;
}

// Where each joint is, in the world.
typedef struct figure {
    uint32_t count;
    ob_vec3 places[256];
} figure;

static inline figure figure_in(const ob_scene *scene)
{
    const ob_entity *entity = entity_in(scene, "doll");
    ob_matrix place = ob_entity_place(entity);
    figure found = {.count = rig_in(scene)->joint_count};

    require(found.count <= OB_COUNT_OF(found.places), "too many joints");
    for (uint32_t i = 0; i < found.count; i++) {
        found.places[i] =
            ob_matrix_point(&place, ob_matrix_point(&ob_entity_pose(entity)->joints[i], OB_ZERO));
    }
    return found;
}

// How far the furthest joint is from where it was, once that is shifted. NaN counts as endless.
static inline double moved_since(const ob_scene *scene, const figure *before, ob_vec3 shift)
{
    figure now = figure_in(scene);
    double most = 0;

    for (uint32_t i = 0; i < now.count; i++) {
        double distance = ob_distance(now.places[i], ob_add(before->places[i], shift));

        most = isnan(distance) ? INFINITY : fmax(most, distance);
    }
    return most;
}

// Steps, and gives the furthest that any joint moves in one tick.
static inline double largest_move(ob_scene *scene, int ticks)
{
    double most = 0;

    for (int tick = 0; tick < ticks; tick++) {
        figure before = figure_in(scene);

        step(scene, 1);
        most = fmax(most, moved_since(scene, &before, OB_ZERO));
    }
    return most;
}

static inline ob_bounds mesh_bounds(ob_scene *scene)
{
    const ob_points *points = ob_scene_points(scene, entity_in(scene, "doll"));
    ob_bounds bounds = OB_NOWHERE;

    for (uint32_t i = 0; i < points->count; i++) {
        bounds = ob_bounds_with(bounds, ob_points_get(points, i));
    }
    return bounds;
}

// Some jump, turn, teleport or wrench of the head.
static inline void step_wildly(ob_scene *scene, ob_random *random, const char *head)
{
    ob_vec3 place = random_vec3(random, ob_random_between(random, 0, 1) < 0.3f ? 100 : 1);
    ob_quat turn = random_quat(random);
    float choice = ob_random_between(random, 0, 1);

    if (choice < 0.2f) {
        step_with(scene, "{'entity': 'doll', 'joint': '%s', 'rotation': [%g, %g, %g, %g]}", head,
                  turn.x, turn.y, turn.z, turn.w);
    } else {
        step_with(scene,
                  "{'entity': 'doll', 'position': [%g, %g, %g], 'rotation': [%g, %g, %g, %g]%s}",
                  place.x, place.y, place.z, turn.x, turn.y, turn.z, turn.w,
                  choice < 0.5f ? ", 'teleport': true" : "");
    }
}
