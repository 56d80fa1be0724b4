// How far the deformers moved the vertex, in metres: negative if that was into the surface.
float shift = 0.0;

// How deep in a dent it is: at 1, most light is kept out.
float hollow = 0.0;

// `outward` is -1 for a mirrored model, whose patches are turned over.
float shiftFrom(mat3 undeformed, vec3 deformed, float outward) {
  vec3 moved = deformed - undeformed[0];
  vec3 normal = outward * cross(undeformed[1] - undeformed[0], undeformed[2] - undeformed[0]);

  return dot(moved, normal) < 0.0 ? -length(moved) : length(moved);
}
