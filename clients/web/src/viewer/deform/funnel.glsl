// Sucks world-space points into a nozzle.

vec3 sucked(vec3 point, vec3 shape, vec2 twisting) {
  float slope = shape.x, flare = shape.y, throat = shape.z;
  float twist = twisting.x, reach = max(twisting.y, 1e-9);

  float y = max(point.y, 0.0);
  float height = slope * y;
  float limit = flare * height * height + throat;
  float narrowing = min(min(1.0, limit), limit / max(length(point.xz), 1e-9));

  // Turning the point by the change in its angle needs no atan2, which is undefined on the axis.
  float nearness = clamp((reach - height) / reach, 0.0, 1.0);
  float turn = -twist * nearness * nearness * nearness;
  vec2 across = narrowing * (mat2(cos(turn), sin(turn), -sin(turn), cos(turn)) * point.xz);

  return vec3(across.x, y, across.y);
}

void funnel(inout mat3 points) {
  vec4 first = nextTexel();
  float weight = first.w;

  if (weight == 0.0) {
    return;
  }

  vec2 twisting = nextTexel().xy;
  Pose nozzle = nextPose();

  for (int index = 0; index < 3; index++) {
    vec3 inside = sucked(into(nozzle, points[index]), first.xyz, twisting);
    points[index] = mix(points[index], outOf(nozzle, inside), weight);
  }
}
