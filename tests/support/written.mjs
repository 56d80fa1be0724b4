// What the tests of written models share.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import validator from "gltf-validator";
import { paused } from "./fixtures.mjs";
import { binary, scratchFolder } from "./server.mjs";
import { distance, putScene } from "./system.mjs";
import { run } from "./wire.mjs";

export const FORMATS = ["glb", "dae"];

export function scratchFile(name, content) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  return path;
}

export async function convert(path, format, ...flags) {
  const out = join(scratchFolder(), `out.${format}`);
  const { status, stderr } = await run(binary, ["convert", path, out, ...flags]);

  assert.equal(status, 0, stderr);
  return readFileSync(out);
}

/** Khronos's validator must find no error. */
export async function assertValidGlb(bytes) {
  const { issues } = await validator.validateBytes(new Uint8Array(bytes), { maxIssues: 0 });
  assert.deepEqual(issues.messages.filter(({ severity }) => severity === 0).slice(0, 3), []);
}

/** An asset's mesh at rest, or at a time of the clip with this index. */
export async function meshOf(server, model, clip, time) {
  const motion = clip === undefined ? [] : [{ type: "clip", name: clip, time, loop: false }];
  return (await putScene(server, paused({ e: { model, motion } }), "reading")).mesh("e");
}

export function diagonalOf(points) {
  const extreme = (pick) => points.reduce((a, b) => a.map((value, axis) => pick(value, b[axis])));
  return distance(extreme(Math.min), extreme(Math.max));
}

/** `actual` is an array of all the points, or a Map of some. */
export function assertPoints(actual, expected, tolerance, what) {
  if (Array.isArray(actual)) {
    assert.equal(actual.length, expected.length, what);
  }
  for (const [index, point] of actual.entries()) {
    if (!(distance(point, expected[index]) <= tolerance)) {
      assert.fail(`${what}: point ${index} is at ${point}, not ${expected[index]}`);
    }
  }
}
