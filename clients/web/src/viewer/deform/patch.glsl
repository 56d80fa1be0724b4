// Deformers move a tiny triangle that lies in the surface, as the columns of a matrix. Its first
// corner is the vertex, and its plane gives the normal, so no deformer needs a derivative.

mat3 patchAround(vec3 point, vec3 normal) {
  const float SIDE = 0.004;
  vec3 across = normalize(cross(normal, abs(normal.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0)));

  return mat3(point, point + SIDE * across, point + SIDE * cross(normal, across));
}

vec3 normalOf(mat3 points, vec3 ifCollapsed) {
  vec3 normal = cross(points[1] - points[0], points[2] - points[0]);
  return dot(normal, normal) > 1e-24 ? normalize(normal) : ifCollapsed;
}
