// Makes any heap of triangles the closed surface of something.
#pragma once

#include "base/buffer.h"
#include "physics/shell/shell.h"

typedef struct ob_mending {
    uint32_t turned;
    uint32_t inverted; // closed parts
    uint32_t holes;
} ob_mending;

// Turns the facets that face against most of their neighbours, and the parts that are inside out,
// and then adds lids to the buffer until each edge is run along as often one way as the other. No
// facet may repeat a corner. False if memory ran out.
bool ob_mend_facets(ob_buffer *facets, const ob_points *points, ob_arena *scratch,
                    ob_mending *done);

static inline void ob_facet_turn(ob_facet *facet)
{
    *facet = (ob_facet){{facet->corners[0], facet->corners[2], facet->corners[1]}};
}
