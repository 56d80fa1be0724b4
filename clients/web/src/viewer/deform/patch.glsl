// Deformers move a tiny triangle that lies in the surface, as the columns of a matrix. Its first
// corner is the vertex, and its plane gives the normal, so no deformer needs a derivative.

// Small beside the model's features, and large beside the rounding of its coordinates.
uniform float patchSide;

mat3 patchAround(vec3 point, vec3 normal, float side) {
  vec3 across = normalize(cross(normal, abs(normal.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0)));

  return mat3(point, point + side * across, point + side * cross(normal, across));
}

vec3 normalOf(mat3 points, vec3 ifCollapsed) {
  vec3 normal = cross(points[1] - points[0], points[2] - points[0]) / (patchSide * patchSide);
  return dot(normal, normal) > 1e-15 ? normalize(normal) : ifCollapsed;
}
