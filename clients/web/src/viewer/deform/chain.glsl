// Bends the model along a chain's joints. They are in world space, so this stands in for `place`.

vec3 carriedBy(int joint, float boundAt, vec3 scale, vec3 point) {
  Pose pose = Pose(texelAt(cursor + 2 * joint).xyz, texelAt(cursor + 2 * joint + 1), scale);
  return outOf(pose, point - vec3(0.0, 0.0, boundAt));
}

vec3 bent(vec3 point, float start, float spacing, float links, vec3 scale) {
  float along = clamp((point.z - start) / spacing, 0.0, links);
  float joint = min(floor(along), links - 1.0);
  float boundAt = start + joint * spacing;

  return mix(carriedBy(int(joint), boundAt, scale, point),
             carriedBy(int(joint) + 1, boundAt + spacing, scale, point), along - joint);
}

void chain(inout mat3 points, Pose pose) {
  vec4 rope = nextTexel();
  float start = rope.x, end = rope.y, links = rope.z;

  if (links < 1.0) {
    place(points, pose);
    return;
  }

  float spacing = max((end - start) / links, 1e-9);
  for (int index = 0; index < 3; index++) {
    points[index] = bent(points[index], start, spacing, links, pose.scale);
  }
  cursor += 2 * (int(links) + 1);
}
