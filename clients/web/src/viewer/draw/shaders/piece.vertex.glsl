uniform float thinnest;

attribute vec4 head; // and the radius
attribute vec3 tail;
attribute vec3 tint;

varying vec3 vSeen;
varying vec3 vTint;

// The shape's Y runs from the head to the tail, or is like its X and Z if they are one point.
void main() {
  vec3 along = tail - head.xyz;
  vec3 axis = along == vec3(0.0) ? vec3(0, 1, 0) : normalize(along);
  vec3 across = normalize(cross(axis, abs(axis.z) < 0.9 ? vec3(0, 0, 1) : vec3(1, 0, 0)));

  // However far away it is, it does not shrink out of sight.
  float least = thinnest * distance(head.xyz, cameraPosition) / projectionMatrix[1][1];
  float radius = max(head.w, least);

  along = along == vec3(0.0) ? radius * axis : along;

  mat3 frame = mat3(radius * across, along, radius * cross(across, axis));
  vSeen = (viewMatrix * vec4(head.xyz + frame * position, 1.0)).xyz;
  vTint = tint;
  gl_Position = projectionMatrix * vec4(vSeen, 1.0);

  // Pieces hide each other, but from a slice of depth in front of all else.
  gl_Position.z = mix(-gl_Position.w, gl_Position.z, 0.05);
}
