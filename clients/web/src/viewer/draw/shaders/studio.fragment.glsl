// The studio's wall, and its floor: a pool of light with a grid, which both fade away.

varying vec3 vRay;

// The middle of the pool on the floor, its radius, and the side of a square.
uniform vec4 pool;

float grid(vec2 at) {
  vec2 width = fwidth(at);
  vec2 pixels = abs(fract(at + 0.5) - 0.5) / max(width, 1e-6);

  return max(1.0 - min(pixels.x, pixels.y), 0.0) * (1.0 - smoothstep(0.05, 0.3, length(width)));
}

void main() {
  vec3 ray = normalize(vRay);
  vec2 at = cameraPosition.xz + ray.xz * (cameraPosition.y - groundLevel) / max(-ray.y, 1e-4);
  vec2 away = (at - pool.xy) / pool.z;
  float light = ray.y < 0.0 ? exp(-dot(away, away)) : 0.0;

  vec3 color = mix(vec3(0.17, 0.19, 0.27), vec3(0.07, 0.085, 0.15), smoothstep(-0.1, 0.5, ray.y));
  color += light * (vec3(0.15, 0.155, 0.16) + 0.1 * grid(at / pool.w));
  gl_FragColor = vec4(color + grain(), 1.0);
}
