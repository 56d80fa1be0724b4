// Plain vector and quaternion arithmetic, to work out what the server should say.

export const add = (a, b) => a.map((value, axis) => value + b[axis]);
export const subtract = (a, b) => a.map((value, axis) => value - b[axis]);
export const times = (a, factor) => a.map((value) => value * factor);
export const dot = (a, b) => a.reduce((sum, value, axis) => sum + value * b[axis], 0);
export const normalize = (a) => times(a, 1 / Math.hypot(...a));
export const inverse = ([x, y, z, w]) => [-x, -y, -z, w];

export const cross = ([ax, ay, az], [bx, by, bz]) => [
  ay * bz - az * by,
  az * bx - ax * bz,
  ax * by - ay * bx,
];

export function multiply(a, b) {
  const [u, v] = [a.slice(0, 3), b.slice(0, 3)];
  return [...add(add(times(v, a[3]), times(u, b[3])), cross(u, v)), a[3] * b[3] - dot(u, v)];
}

export const rotate = (q, v) => multiply(multiply(q, [...v, 0]), inverse(q)).slice(0, 3);

export const about = (axis, angle) => [
  ...times(normalize(axis), Math.sin(angle / 2)),
  Math.cos(angle / 2),
];

/** From a pose's own space, and back into it. */
export const place = ({ position, rotation, scale = [1, 1, 1] }, point) =>
  add(
    position,
    rotate(
      rotation,
      point.map((value, axis) => value * scale[axis]),
    ),
  );

export const unplace = ({ position, rotation, scale = [1, 1, 1] }, point) =>
  rotate(inverse(rotation), subtract(point, position)).map((value, axis) => value / scale[axis]);

/** Numbers from -1 to 1. */
export function seeded(seed) {
  let state = seed;
  return (count) =>
    Array.from({ length: count }, () => {
      state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
      return state / 2 ** 31 - 1;
    });
}
