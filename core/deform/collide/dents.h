// What a mesh remembers of being pressed, for each of its knots, a patch at a time.
#pragma once

#include "math/batch.h"
#include "world/archive.h"

typedef struct ob_dent {
    ob_vec3 shift; // along the surface's own axes there, so that it follows a pose or a skin
    float swell;   // along the normal
    float hold;    // 1 when it is pushed, and fading with the dent. It keeps bulges out of a dent
} ob_dent;

typedef struct ob_dent_patch {
    bool any;    // if not, all are zero
    float reach; // no dent takes its knot further. Only fading and loading set it
    ob_dent dents[OB_BATCH];
} ob_dent_patch;

static inline bool ob_is_dented(const ob_dent *dent)
{
    return dent->hold != 0 || dent->swell != 0 || !ob_vec3_equal(dent->shift, OB_ZERO);
}

// Copies the share `kept` of each dent. One that is too small to see is dropped, so that a mesh
// comes back to its very own points, and then costs nothing.
void ob_dents_fade(const ob_dent_patch *from, float kept, ob_dent_patch *to, uint32_t count);

// These two fill only patches that have no dents.
void ob_dents_copy(const ob_dent_patch *from, ob_dent_patch *to, uint32_t count);
void ob_dents_archive(ob_dent_patch *patches, uint32_t count, ob_archive *archive);
