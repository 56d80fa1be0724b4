uniform vec3 color;

varying vec3 vTube;
varying float vEdge;

void main() {
  float turns = atan(vTube.z, vTube.x) / 6.28318531;
  float depth = sqrt(vTube.y);
  float streaks = textureLod(patterns, vec2(turns + 0.9 * depth, 0.22 * depth + 0.3 * time), 0.0).r;
  float fade = (1.0 - depth) * (1.0 - depth) * (1.0 - vEdge * vEdge);

  gl_FragColor = vec4(color * fade * (0.16 + 0.7 * smoothstep(0.45, 0.75, streaks)), 0.0);
}
