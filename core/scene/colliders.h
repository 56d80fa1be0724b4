// The part of finishing a plan that readies its colliders.
#pragma once

#include "scene/plan.h"

// The shape that an entity has as a collider: its own, or else its mesh.
static inline ob_shape ob_collider_shape(const ob_definition *definition)
{
    return definition->collider.shape != OB_SHAPE_NONE ? definition->collider.shape : OB_SHAPE_MESH;
}

// Once the links are resolved: surveys the meshes that are colliders, warns of what is wrong with
// any collider, and holds them all to the limits.
bool ob_plan_colliders(ob_plan *plan, ob_error *error);
