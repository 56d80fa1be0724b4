// What happens where bodies touch. Overlap is taken out of the positions without adding to the
// velocities, and the velocities only lose their approach, so a contact never adds energy.
#pragma once

#include "physics/body.h"
#include "physics/collider.h"

// Returns the overlap that it found, as a share of the two radii.
float ob_contact_bodies(ob_body *a, ob_body *b);

void ob_contact_solid(ob_body *body, const ob_solid *solid);
