// Meshes that depend on each other: those that colliders dent, and those that are colliders.
//
// Each is worked out when it is first needed in a tick, after the colliders that it needs, and is
// then kept for the rest of that tick.
//
// Where they form a cycle, one has to go first. It sees the other as it is before any dent, and if
// the other is to be dented by it in turn, it goes only halfway. So two soft meshes meet in the
// middle. Seeing each other's previous tick would make both flicker between a full dent and none.
#pragma once

#include "scene/internal.h"

// For a stage whose slots are linked. False if memory ran out.
bool ob_contact_prepare(ob_stage *stage);

// The points of an entity that has a deformer with colliders, or NULL for any other.
const ob_points *ob_contact_points(ob_scene *scene, const ob_entity *entity);

// Runs one such deformer, whose colliders are ready.
void ob_contact_press(ob_scene *scene, ob_slot *slot, ob_points points);

// Works out the dents of the present tick, which an edit or the next tick starts from.
void ob_contact_settle(ob_scene *scene);

// Ends the present tick: the dents are remembered, and the physics gets its mesh colliders.
void ob_contact_finish_tick(ob_scene *scene);

// An entity's collider. A mesh is where it was when it was last needed.
ob_solid ob_entity_solid(const ob_entity *entity);
