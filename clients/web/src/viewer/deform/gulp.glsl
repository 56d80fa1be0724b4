// Runs lumps down a hose, in the model's space. Returns how much the first point swelled.
float gulp(inout mat3 points) {
  vec4 wave = nextTexel();
  vec4 reach = nextTexel();
  float lead = wave.x, speed = wave.y, span = wave.z, size = wave.w;
  float radius = reach.x, fade = reach.y;
  bool largestOnly = reach.z > 0.5;
  int swallows = int(reach.w);

  mat3 axes = transpose(points);
  vec3 fromAxis = sqrt(axes[0] * axes[0] + axes[1] * axes[1]);
  vec3 softness = smoothstep(0.0, 1.0, (radius - fromAxis) / max(fade, 1e-9));
  vec3 swell = vec3(0.0);

  for (int index = 0; index < swallows; index++) {
    vec3 along = clamp((axes[2] + lead - speed * nextTexel().x) / span, 0.0, 1.0);
    vec3 lump = size * (1.0 - cos(6.28318531 * along)) * softness;
    swell = largestOnly ? max(swell, lump) : swell + lump;
  }

  points = transpose(mat3(axes[0] * (1.0 + swell), axes[1] * (1.0 + swell), axes[2]));
  return swell.x;
}
