// What happens where bodies touch. Overlap is taken out of the positions without adding to the
// velocities, and the velocities only lose their approach, so a contact never adds energy.
#pragma once

#include "physics/body.h"
#include "physics/collider.h"

// For a substep of `h` seconds.
void ob_contact_bodies(ob_body *a, ob_body *b, float h);

void ob_contact_solid(ob_body *body, const ob_solid *solid);
