// A scene at one tick, as JSON.
#pragma once

#include "base/error.h"
#include "scene/scene.h"
#include "json/writer.h"

// Epoch, tick and time, into an object that is open.
void ob_write_moment(ob_writer *writer, const ob_world *world, uint64_t epoch);

// An entity's state, into an object that is open.
void ob_write_entity(ob_writer *writer, const ob_entity *entity);

// What ob_scene_points gave for the entity, and what its colliders did to them, into an object that
// is open.
void ob_write_points(ob_writer *writer, const ob_entity *entity, const ob_points *points);

// The lines are an aid to debugging. Once they have this many points, the rest are left out.
enum {
    OB_LINE_POINT_LIMIT = 200000
};

// NULL, with the error, if there is no such entity or it has no model.
const ob_entity *ob_entity_with_model(const ob_scene *scene, const char *name, ob_error *error);

// Whole replies.
void ob_write_state(ob_writer *writer, const ob_scene *scene, uint64_t epoch);
void ob_write_lines(ob_writer *writer, const ob_scene *scene);
bool ob_write_mesh(ob_writer *writer, ob_scene *scene, const ob_entity *entity, ob_error *error);
