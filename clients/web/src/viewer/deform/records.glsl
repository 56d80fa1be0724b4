// Reads the texels that records.ts writes, one after another.

uniform highp sampler2D records;
int cursor;

ivec2 texelPlace(int index) {
  return ivec2(index & ((1 << RECORDS_WIDTH_BITS) - 1), index >> RECORDS_WIDTH_BITS);
}

vec4 texelAt(int index) {
  return texelFetch(records, texelPlace(index), 0);
}

vec4 nextTexel() {
  return texelAt(cursor++);
}

struct Pose {
  vec3 position;
  vec4 rotation;
  vec3 scale;
};

Pose nextPose() {
  vec3 position = nextTexel().xyz;
  vec4 rotation = nextTexel();
  return Pose(position, rotation, nextTexel().xyz);
}

vec3 rotate(vec4 q, vec3 v) {
  return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

vec3 outOf(Pose pose, vec3 point) {
  return pose.position + rotate(pose.rotation, pose.scale * point);
}

vec3 reciprocal(vec3 v) {
  return mix(1.0 / v, vec3(0.0), lessThan(abs(v), vec3(1e-15)));
}

vec3 into(Pose pose, vec3 point) {
  vec4 back = vec4(-pose.rotation.xyz, pose.rotation.w);
  return rotate(back, point - pose.position) * reciprocal(pose.scale);
}

void place(inout mat3 points, Pose pose) {
  points = mat3(outOf(pose, points[0]), outOf(pose, points[1]), outOf(pose, points[2]));
}
