attribute vec4 place; // the centre, and the radius
attribute vec4 color;
attribute vec4 form;  // half of the long axis, and the shape

varying vec2 vCorner;
varying vec4 vColor;
varying vec3 vPosition;
flat varying int vShape;

void main() {
  vec3 centre = place.xyz;
  vec3 axis = form.xyz;
  float radius = place.w;
  vec3 toEye = cameraPosition - centre;

  vShape = int(form.w);
  vCorner = position.xy;
  vColor = color;

  bool lying = vShape == SHAPE_PUDDLE || vShape == SHAPE_POOL;
  vec3 facing = lying ? vec3(0, 1, 0) : normalize(toEye);
  vec3 upright = lying ? vec3(0, 0, 1) : transpose(mat3(viewMatrix))[1];
  vec3 across = normalize(cross(axis + 1e-4 * upright, facing));

  vPosition = centre + radius * position.x * across;
  vPosition += position.y * (axis + radius * cross(facing, across));

  // A halo comes forward without growing, so that the wall behind it does not cut it off.
  if (vShape == SHAPE_HALO) {
    vPosition = mix(vPosition, cameraPosition, min(0.6 * radius / length(toEye), 0.5));
  }
  gl_Position = projectionMatrix * viewMatrix * vec4(vPosition, 1.0);

  // The ground is behind everything, so what lies on it is too, or it would show in a deep dent.
  if (lying) {
    gl_Position.z = 0.999999 * gl_Position.w;
  }
}
