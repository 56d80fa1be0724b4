// A curve's keys: the edits that keep them valid, and the line through them.

import { MathUtils } from "three";
import type { Curve } from "../../../sdk";

export type Key = Curve[number];

export const KEY_LIMIT = 32;
const HIGHEST = 10;

/** Numbers that a person might have typed, and never -0. */
const tidy = (value: number) => Number(value.toFixed(4)) + 0;

/** A key cannot pass its neighbours. */
export function withKeyAt(keys: Curve, index: number, [x, y]: Key): Curve {
  const key: Key = [
    MathUtils.clamp(tidy(x), keys[index - 1]?.[0] ?? 0, keys[index + 1]?.[0] ?? 1),
    MathUtils.clamp(tidy(y), -HIGHEST, HIGHEST),
  ];
  return keys.map((each, at) => (at === index ? key : each));
}

export function withNewKey(keys: Curve, key: Key): { keys: Curve; index: number } {
  const index = keys.filter(([x]) => x <= key[0]).length;
  const longer = [...keys.slice(0, index), key, ...keys.slice(index)];

  return { keys: withKeyAt(longer, index, key), index };
}

/** From each key to the next, with the level stretches before the first and after the last. */
function spansOf(keys: Curve): [Key, Key][] {
  const all: Curve = [[0, keys[0]?.[1] ?? 0], ...keys, [1, keys.at(-1)?.[1] ?? 0]];
  return all.slice(1).map((end, index) => [all[index] as Key, end]);
}

/** The point of the curve in the middle of its widest span. */
export function roomiestOf(keys: Curve): Key {
  const width = ([start, end]: [Key, Key]) => end[0] - start[0];
  const [start, end] = spansOf(keys).reduce((a, b) => (width(b) > width(a) ? b : a));

  return [(start[0] + end[0]) / 2, (start[1] + end[1]) / 2];
}

/** An SVG path. Smoothstep is exactly the cubic Bézier with level handles a third of the way in. */
export function pathOf(keys: Curve): string {
  const pieces = spansOf(keys).map(([[x0, y0], [x1, y1]]) => {
    const third = (x1 - x0) / 3;
    return `C${x0 + third} ${y0} ${x1 - third} ${y1} ${x1} ${y1}`;
  });
  return `M0 ${keys[0]?.[1] ?? 0}${pieces.join("")}`;
}

/** The heights to show: 0 to 1 and every key, in steps of a half. */
export function rangeOf(keys: Curve): { low: number; high: number } {
  const heights = keys.map(([, y]) => 2 * y);
  return {
    low: Math.floor(Math.min(0, ...heights)) / 2,
    high: Math.ceil(Math.max(2, ...heights)) / 2,
  };
}
