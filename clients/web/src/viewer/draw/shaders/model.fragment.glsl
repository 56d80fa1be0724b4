varying vec3 vPosition;
varying vec3 vNormal;
varying vec3 vPaint;
varying vec2 vUv;
varying vec3 vTint;
varying float vSwell;
varying float vShift;
varying float vHollow;
varying float vHeight;

uniform vec4 baseColor;
uniform sampler2D baseTexture;
uniform float cutoff;
uniform vec3 emissive;
uniform float roughness;
uniform float metalness;

uniform int lampCount;
uniform vec3 lampPositions[LAMP_LIMIT];
uniform vec3 lampColors[LAMP_LIMIT];

// As on a stage, the main light comes from the audience's side, wherever the moon hangs.
const vec3 KEY_DIRECTION = normalize(vec3(-0.6, 0.65, 0.5));
const vec3 KEY = vec3(0.17, 0.24, 0.46);
const vec3 LANTERN = vec3(0.36, 0.3, 0.26);

#ifdef STUDIO

// White lights that go round with the eye, and add up to about 1 on what faces it.
vec3 lit(vec3 albedo, vec3 normal, vec3 toEye, float rim) {
  vec3 key = normalize(vec3(-0.45, 0.6, 0.66)) * mat3(viewMatrix);
  float light = 0.25 + 0.08 * normal.y + 0.56 * max(dot(normal, key), 0.0) + 0.24 * (1.0 - rim);
  float gloss = 1.0 - roughness;
  float highlight = pow(max(dot(normal, normalize(key + toEye)), 0.0), 8.0 + 90.0 * gloss);

  return albedo * light + mix(vec3(0.15), 0.6 * albedo, metalness) * gloss * highlight +
         0.04 * pow(rim, 4.0);
}

vec3 seen(vec3 color) {
  return sRGBTransferOETF(vec4(clamp(color, 0.0, 1.0), 1.0)).rgb;
}

#else

vec3 lit(vec3 albedo, vec3 normal, vec3 toEye, float rim) {
  vec3 light = mix(vec3(0.02, 0.022, 0.045), vec3(0.05, 0.07, 0.17), 0.5 + 0.5 * normal.y);
  light += KEY * max(dot(normal, KEY_DIRECTION), 0.0);

  // A lantern by the visitor brings out the colours of what is near.
  vec3 toLantern = cameraPosition - vPosition;
  light += LANTERN * max(dot(normal, toEye), 0.0) / (1.0 + dot(toLantern, toLantern) / 40.0);

  for (int index = 0; index < lampCount; index++) {
    vec3 toLamp = lampPositions[index] - vPosition;
    float spread = dot(toLamp, toLamp) + 0.6;
    light += lampColors[index] * max(dot(normal, toLamp), 0.0) * inversesqrt(spread) / spread;
  }

  float gloss = 1.0 - roughness;
  float highlight = pow(max(dot(normal, normalize(KEY_DIRECTION + toEye)), 0.0), 8.0 + 90.0 * gloss);
  float moonEdge = rim * rim * rim * max(dot(normal, MOON_DIRECTION) + 0.6, 0.0);
  vec3 shine = mix(vec3(0.5), 2.0 * albedo, metalness) * gloss * (2.5 * highlight + 1.5 * moonEdge);

  return albedo * light + KEY * shine;
}

vec3 seen(vec3 color) {
  return develop(throughMist(color, vPosition));
}

#endif

void main() {
  vec4 base = baseColor;

#ifdef TEXTURED
  base *= texture(baseTexture, vUv);
#endif
#ifdef CUTS
  if (base.a < cutoff) {
    discard;
  }
#endif
#ifndef BLENDS
  base.a = 1.0;
#endif

  vec3 normal = normalize(vNormal) * (gl_FrontFacing ? 1.0 : -1.0);
  vec3 toEye = normalize(cameraPosition - vPosition);
  float rim = 1.0 - clamp(dot(normal, toEye), 0.0, 1.0);
  vec3 albedo = base.rgb * vPaint;
  float opacity = base.a;

#if defined(LOOK_GHOST)
  vec3 core = mix(vTint * 1.1, 0.9 + vTint, smoothstep(0.1, 0.95, vHeight) * (1.0 - 0.7 * rim));
  vec3 color = core * (0.8 + 0.3 * dot(normal, KEY_DIRECTION)) + vTint * 2.0 * rim * rim * rim;
  color *= vPaint;
  opacity = mix(0.4, 0.97, smoothstep(0.0, 0.5, vHeight + 0.3 * rim));
#elif defined(LOOK_GLOW)
  vec3 color = vTint * (0.7 + 1.6 * (1.0 - rim)) + 0.25 * pow(1.0 - rim, 4.0);
#elif defined(LOOK_WINDOW)
  vec3 color = 1.25 * albedo;
#elif defined(LOOK_UNLIT)
  vec3 color = albedo;
#else
  vec3 color = lit(albedo, normal, toEye, rim);

  color = color * lightInDent(vHollow) * lightInShade(vPosition, normal) + emissive;

#ifdef LUMINOUS
  color += albedo * (1.0 + 0.3 * dot(normal, KEY_DIRECTION)) + vTint * (0.12 + rim * rim * rim);
#endif

  // What was swallowed shines through where the skin is stretched.
  color += vTint * vPaint * smoothstep(0.05, 2.0, vSwell) * (0.1 + 1.3 * (1.0 - rim) * (1.0 - rim));
#endif

  gl_FragColor = vec4(seen(color), opacity);

#ifdef MEASURED
  if (shiftScale > 0.0) {
    gl_FragColor = vec4(shiftColor(vShift) * (1.0 - 0.35 * rim * rim), 1.0);
  }
#endif
}
