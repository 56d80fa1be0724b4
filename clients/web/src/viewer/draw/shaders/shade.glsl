// Reads the shadows that shade.ts draws.

#ifdef SHADED

uniform highp sampler2DShadow shadeDepths;
uniform mat4 shadeMatrix;
uniform vec3 shadeLight;

vec3 lightInShade(vec3 position, vec3 normal) {
  vec2 texel = 1.0 / vec2(textureSize(shadeDepths, 0));
  vec3 at = 0.5 + 0.5 * (shadeMatrix * vec4(position, 1.0)).xyz;
  float light = texture(shadeDepths, at + vec3(texel * vec2(1.2, 0.4), 0.0)) +
                texture(shadeDepths, at + vec3(texel * vec2(-0.4, 1.2), 0.0)) +
                texture(shadeDepths, at + vec3(texel * vec2(-1.2, -0.4), 0.0)) +
                texture(shadeDepths, at + vec3(texel * vec2(0.4, -1.2), 0.0));
  bool covered = all(lessThan(abs(at - 0.5), vec3(0.5)));
  float facing = covered ? smoothstep(0.1, 0.6, dot(normal, shadeLight)) : 0.0;

  return mix(vec3(1.0), vec3(0.52, 0.57, 0.7), (1.0 - 0.25 * light) * facing);
}

#else

vec3 lightInShade(vec3 position, vec3 normal) {
  return vec3(1.0);
}

#endif
