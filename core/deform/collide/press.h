// One run of `collide` over a mesh: push, measure, and settle.
//
// The knots are cut into patches of one batch each, which are the pieces that threads share. Each
// patch lists only the knots that anything happens to, so the cost follows the contact and not the
// mesh. No point is written before the last pass, since normals are those from before the push.
#pragma once

#include "deform/collide/dents.h"
#include "math/curve.h"
#include "model/surface/surface.h"
#include "physics/solids.h"

typedef enum ob_weighting {
    OB_WEIGHTING_AREA,
    OB_WEIGHTING_POINTS
} ob_weighting;

typedef struct ob_press_result {
    uint32_t pushed;  // points
    float depth;      // the greatest
    float bulge;      // where the falloff is 1
    uint32_t trapped; // knots that found no room outside the colliders
    bool volume_lost;
} ob_press_result;

typedef struct ob_press {
    const ob_surface *surface;
    ob_points points;       // in world space; moved in place
    const ob_matrix *rigid; // that takes the model's points to them, if one does; or NULL
    bool mirrored;
    ob_quat rotation;    // its entity's
    const float *shares; // of the effect, for each knot; NULL for all of it

    ob_solids firm;
    ob_solids yielding; // follow `firm` in one array. A point goes only halfway out of them

    float bulge;
    float range;
    const ob_curve *falloff;
    ob_weighting weighting;
    bool preserve_volume;

    // The dents that it starts from, and where to leave the new ones. NULL if it forgets.
    const ob_dent_patch *before;
    ob_dent_patch *after;
    bool dents_only; // nobody will look at the points

    ob_crew *crew;
    void *scratch; // of ob_press_scratch_size, holding anything
} ob_press;

size_t ob_press_scratch_size(const ob_surface *surface);

ob_press_result ob_press_run(const ob_press *press);
