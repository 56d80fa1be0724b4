// What stands on a roof. Each faces the +Z of `place`.
#pragma once

#include "model/solids.h"

void ob_build_spike(ob_builder *builder, ob_vec3 foot, float height);

// A round, lit window about the origin.
void ob_build_dormer(ob_builder *builder, ob_transform place, ob_vec3 light);

// From `depth` below the origin to `height` above it.
void ob_build_chimney(ob_builder *builder, ob_transform place, float depth, float height);

// With a clock and a spire. It stands on the origin, and is 3.8 wide there.
void ob_build_turret(ob_builder *builder, ob_transform place);
