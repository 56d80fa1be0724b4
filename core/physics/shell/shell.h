// A closed mesh in world space, which can be asked what is inside it and what is nearest.
//
// Its triangles come sorted by place, so the tree over them needs no links: a node's children are
// four neighbours on the level below. The tree is never rebuilt. When the mesh moves, its boxes are
// refitted. Packets of neighbouring points walk it together.
#pragma once

#include "base/crew.h"
#include "math/batch.h"
#include "math/quad.h"
#include "math/simd.h"

// Three points, by their indices.
typedef struct ob_facet {
    uint32_t corners[3];
} ob_facet;

// The bounds of four children. One that is missing has bounds that hold nothing.
typedef struct ob_shell_node {
    ob_quad lower[3], upper[3];
} ob_shell_node;

// Four triangles.
typedef struct ob_shell_leaf {
    ob_quad corners[3][3]; // by corner, and then by axis
    ob_quad normal[3];     // unit; zero for a triangle that is only a line
} ob_shell_leaf;

enum {
    OB_SHELL_LEVEL_LIMIT = 16,
    OB_SHELL_STACK = 3 * OB_SHELL_LEVEL_LIMIT + 4 // deep enough for any walk
};

typedef struct ob_shell {
    const ob_facet *facets;
    uint32_t facet_count;

    // Node i on level 0 bounds the triangles of leaf i. The level `top` has one node.
    ob_shell_leaf *leaves;
    ob_shell_node *levels[OB_SHELL_LEVEL_LIMIT];
    uint32_t top;
    ob_bounds bounds; // of nothing, until it is fitted
} ob_shell;

// Borrows the facets. Each edge must be run along as often one way as the other. False if memory
// ran out.
bool ob_shell_init(ob_shell *shell, ob_arena *arena, const ob_facet *facets, uint32_t count);

// It keeps nothing of `points`.
void ob_shell_fit(ob_shell *shell, const ob_points *points, ob_crew *crew);

// Whether the surface winds around each point of a padded batch, either way round. So it does not
// matter if the mesh is mirrored or inside out, or if it passes through itself.
void ob_shell_contains(ob_simd simd, const ob_shell *shell, const ob_batch *points, bool *inside);

// For each point of a padded batch, the nearest triangle within `reach`, and the square of its
// distance. Where there is none, they are UINT32_MAX and the square of `reach`.
void ob_shell_nearest(ob_simd simd, const ob_shell *shell, const ob_batch *points, float reach,
                      uint32_t *triangles, float *squares);

typedef struct ob_shell_spot {
    ob_vec3 position;
    ob_vec3 normal; // as in the leaf
    ob_vec3 middle; // of the triangle
    bool on_face;   // and not on an edge
} ob_shell_spot;

// Where on a triangle is nearest to a point.
ob_shell_spot ob_shell_spot_on(const ob_shell *shell, uint32_t triangle, ob_vec3 point);
