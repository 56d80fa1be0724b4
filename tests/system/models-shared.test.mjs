// Other people's models, against the poses that other programs agree on.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { paused } from "../support/fixtures.mjs";
import { binary, scratchFolder } from "../support/server.mjs";
import { assertNear, distance, putScene, testServer } from "../support/system.mjs";

const folder = process.env.OBAKE_TEST_MODELS;

// A file with companions cannot be uploaded alone, so it goes in as what `convert` makes of it.
function bytesOf(file) {
  const bytes = readFileSync(join(folder, file));
  const needsMore =
    file.endsWith(".gltf") && JSON.parse(bytes).buffers.some(({ uri }) => !uri.startsWith("data:"));
  if (!needsMore) {
    return bytes;
  }
  const out = join(scratchFolder(), "model.glb");
  execFileSync(binary, ["convert", join(folder, file), out], { stdio: "pipe" });
  return readFileSync(out);
}

function boundsOf(points) {
  const extreme = (pick) => points.reduce((a, b) => a.map((value, axis) => pick(value, b[axis])));
  return [extreme(Math.min), extreme(Math.max)];
}

async function checkClip(server, asset, { clip, clip_index: index, samples }) {
  if (typeof clip === "string") {
    assert.equal(asset.clips[index].name, clip);
  }

  for (const { time, bbox_min, bbox_max, points, joints } of samples) {
    const motion = index < 0 ? [] : [{ type: "clip", name: index, time }];
    const scene = await putScene(server, paused({ e: { model: "m", motion } }));
    const { positions } = await scene.mesh("e");
    const state = (await scene.state()).entities.e;
    const tolerance = 0.001 * distance(bbox_min, bbox_max);

    assertNear(boundsOf(positions), [bbox_min, bbox_max], tolerance);
    for (const point of points) {
      assert.ok(
        positions.some((ours) => distance(ours, point) <= tolerance),
        `${point} at ${time}`,
      );
    }
    for (const [name, position] of Object.entries(joints)) {
      assert.ok(state.joints[name], `no joint ${name} among ${asset.joints}`);
      assertNear(state.joints[name].position, position, tolerance);
    }
  }
}

async function checkMmd(server, asset, { counts, bbox_min, bbox_max, bones }) {
  const ours = ([x, y, z]) => [0.08 * x, 0.08 * y, -0.08 * z];
  const scene = await putScene(server, paused({ e: { model: "m" } }));
  const { joints } = (await scene.state()).entities.e;

  assert.deepEqual(
    [asset.points, asset.triangles, asset.joints.length, asset.rigid_bodies],
    [counts.vertices, counts.triangles, counts.bones, counts.rigid_bodies],
  );
  assertNear(
    boundsOf((await scene.mesh("e")).positions),
    boundsOf([ours(bbox_min), ours(bbox_max)]),
  );
  for (const { index, name, position } of bones) {
    assert.equal(asset.joints[index], name);
    assertNear(joints[name].position, ours(position));
  }
}

if (folder === undefined) {
  test("public models give their expected poses", { skip: "OBAKE_TEST_MODELS is not set" });
}

for (const name of folder === undefined ? [] : readdirSync(join(folder, "expected"))) {
  const expected = JSON.parse(readFileSync(join(folder, "expected", name)));

  testServer(`${expected.file} gives its expected poses`, async (server) => {
    const asset = await server.ok("PUT", "/v1/assets/m", bytesOf(expected.file));

    if (expected.counts) {
      await checkMmd(server, asset, expected);
      return;
    }
    for (const clip of [expected, ...(expected.more_clips ?? [])]) {
      await checkClip(server, asset, clip);
    }
  });
}
