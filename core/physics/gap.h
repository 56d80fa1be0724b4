// How near a rounded box comes to another solid.
#pragma once

#include "physics/collider.h"

enum {
    OB_GAP_LIMIT = 9 // its corners, and one place between them
};

typedef struct ob_gap {
    ob_vec3 arm;    // from the box's centre to the place on its surface
    ob_vec3 normal; // out of the other solid
    float width;    // negative where they overlap
    int place;      // which corner; the last of all for between them
} ob_gap;

// The narrowest gap. False if that is not under `margin`.
bool ob_gap_narrowest(const ob_solid *box, const ob_solid *other, float margin, ob_gap *gap);

// Enough of the gaps under `margin` for the box to lie steadily on the other. Returns their number.
uint32_t ob_gaps_under(const ob_solid *box, const ob_solid *other, float margin, ob_gap *gaps);
