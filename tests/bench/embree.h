// The peer of the mesh collider: Embree's point queries on a refitted tree, on one thread.
#pragma once

#include "support/meshes.h"

typedef struct peer peer;

// Borrows the mesh, whose points may then move.
peer *peer_create(const mesh *collider);
void peer_destroy(peer *self);

// Refits, and finds how deep each point is. It sees nothing that is further than `radius`.
void peer_find_depths(peer *self, const mesh *points, float radius, float *depths);
