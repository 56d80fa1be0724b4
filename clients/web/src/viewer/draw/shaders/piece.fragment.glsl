varying vec3 vSeen;
varying vec3 vTint;

void main() {
  vec3 normal = normalize(cross(normalize(dFdx(vSeen)), normalize(dFdy(vSeen))));
  float light = 0.5 + 0.5 * dot(normal, normalize(vec3(-0.5, 0.6, 0.6)));

  gl_FragColor = sRGBTransferOETF(vec4(vTint * (0.1 + 0.9 * light * light), 1.0));
}
