// Takes the vertex from the points that the server deformed, once they have begun to arrive.
void streamed(inout mat3 points, Pose pose, float point) {
  if (point >= nextTexel().x) {
    place(points, pose);
    return;
  }

  cursor += 2 * int(point);
  vec3 position = nextTexel().xyz;
  points = patchAround(position, nextTexel().xyz, patchSide + 0.004 * length(position));
}
