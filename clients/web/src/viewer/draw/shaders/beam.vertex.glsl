// A unit tube along +Y, opened out into a horn.

uniform vec2 reach; // the length, and the radius at the far end

varying vec3 vTube;
varying float vEdge;

void main() {
  float along = position.y * position.y;
  float radius = 0.22 + reach.y * pow(along, 0.8);
  vec4 world = modelMatrix * vec4(radius * position.x, along * reach.x, radius * position.z, 1.0);
  vec3 axis = normalize(modelMatrix[1].xyz);
  vec3 outward = normalize(mat3(modelMatrix) * vec3(position.x, 0.0, position.z));
  vec3 sideways = cross(axis, cameraPosition - world.xyz);

  vTube = vec3(position.x, along, position.z);
  vEdge = dot(outward, sideways) / max(length(sideways), 1e-4);
  gl_Position = projectionMatrix * viewMatrix * world;
}
