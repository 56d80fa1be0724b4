// The models that are made by code. Each is the same to the bit on every machine, lives in
// `arena`, and is NULL if memory ran out.
#pragma once

#include "model/model.h"
#include "model/windows.h"

// What a model has when nothing else is known.
extern const ob_material ob_plain_material;

// Faces +Z. The origin is the centre of the sphere of radius 0.5 that stands for it in the physics.
const ob_model *ob_ghost_model(ob_arena *arena);

// Along +Z: the nozzle from its mouth at 0 to 0.5, then the hose to 4, with a rope's rig.
const ob_model *ob_hose_model(ob_arena *arena);

// The origin is the hose's inlet, on top. It stands on y = -0.8.
const ob_model *ob_canister_model(ob_arena *arena);

// A person, 1.75 tall, who stands on y = 0 and faces +Z, with a few clips.
const ob_model *ob_humanoid_model(ob_arena *arena);

// The same person, with a long scarf that `springs` can swing.
const ob_model *ob_scarfed_model(ob_arena *arena);

// Around the origin, along Y, and 1 across. The capsule is 2 high, and the torus 0.3.
const ob_model *ob_sphere_model(ob_arena *arena);
const ob_model *ob_box_model(ob_arena *arena);
const ob_model *ob_plane_model(ob_arena *arena);
const ob_model *ob_capsule_model(ob_arena *arena);
const ob_model *ob_cylinder_model(ob_arena *arena);
const ob_model *ob_cone_model(ob_arena *arena);
const ob_model *ob_torus_model(ob_arena *arena);

// A fine torus around Y, 2 across and 0.6 thick.
const ob_model *ob_jelly_model(ob_arena *arena);

// A round sheet, 4.5 across and 0.04 above y = 0, whose points are dense along a circle of
// radius 1.6.
const ob_model *ob_snow_model(ob_arena *arena);

// A climbing wall, 3.6 wide and 6 high, that stands on y = 0 in the plane z = 0 and faces +Z.
const ob_model *ob_wall_model(ob_arena *arena);

enum {
    OB_WALL_HOLD_COUNT = 140
};

// Where a hold is bolted to it.
ob_vec3 ob_wall_hold(uint32_t index);

// A fan of windows that faces +Z, 22 from (0, 0, -20).
const ob_windows *ob_mansion_windows(ob_arena *arena);
