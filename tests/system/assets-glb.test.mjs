// What /v1/assets/{name}/model.glb serves, judged by Khronos's validator.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import validator from "gltf-validator";
import { root, startServer } from "../support/server.mjs";

const { OBAKE_TEST_MODELS: models, OBAKE_TEST_SCENES: scenes } = process.env;

let server;
before(async () => {
  server = await startServer();
});
after(() => server.stop());

const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

async function fetchModel(name) {
  const bytes = await server.ok("GET", `/v1/assets/${encodeURIComponent(name)}/model.glb`);
  const { issues, info } = await validator.validateBytes(new Uint8Array(bytes));
  const serious = issues.messages.filter((message) => message.severity <= 1);
  assert.deepEqual(serious.slice(0, 3), [], name);

  const jsonEnd = 20 + bytes.readUInt32LE(12);
  const json = JSON.parse(bytes.subarray(20, jsonEnd));
  const floats = (attribute) =>
    json.meshes[0].primitives.flatMap(({ attributes }) => {
      const view = json.bufferViews[json.accessors[attributes[attribute]].bufferView];
      return Array.from({ length: view.byteLength / 4 }, (_, i) =>
        bytes.readFloatLE(jsonEnd + 8 + view.byteOffset + 4 * i),
      );
    });
  return { bytes, json, floats, triangles: info.totalTriangleCount };
}

async function upload(name, file) {
  const asset = await server.ok("PUT", `/v1/assets/${name}`, file);
  const model = await fetchModel(name);
  assert.equal(asset.hash, sha256(file));
  assert.equal(model.triangles, asset.triangles);
  return { asset, ...model };
}

function assertPointsMatch(model, points) {
  const expected = model.floats("_POINT").flatMap((point) => points[point].map(Math.fround));
  assert.deepEqual(model.floats("POSITION"), expected);
}

test("every built-in model is valid, and is what its summary says", async () => {
  const { assets } = await server.ok("GET", "/v1/assets");
  const builtins = assets.filter((asset) => asset.format === "builtin");
  assert.equal(builtins.length, 16);

  for (const asset of builtins) {
    const { bytes, json, floats, triangles } = await fetchModel(asset.name);
    const joints = json.skins?.[0].joints.map((node) => json.nodes[node].name) ?? [];
    assert.equal(sha256(bytes), asset.hash);
    assert.equal(triangles, asset.triangles);
    assert.equal(new Set(floats("_POINT")).size, asset.points, asset.name);
    assert.deepEqual(joints, asset.joints);
  }
});

test("a building's windows are unlit", async () => {
  const { json } = await fetchModel("builtin:building");
  const glow = json.materials.find((material) => material.name === "window-glow");
  assert.deepEqual(glow.extensions, { KHR_materials_unlit: {} });
});

test("degenerate faces, unused points and odd names make a valid file", async () => {
  const points = [
    [9, 9, 9],
    [0, 0, 0],
    [1, 0, 0],
    [2, 0, 0],
    [0.1, 1e-7, -3],
  ];
  const lines = [
    ...points.map((point) => `v ${point.join(" ")} 2 -1 0.5`),
    "vn 0 0 0",
    'usemtl "\\<\xff',
    "f 2 3 4",
    "f 2//1 2//1 2//1",
    "s 1",
    "f 2 3 5",
    "f 5 3 2",
  ];
  const model = await upload("odd", Buffer.from(lines.join("\n"), "latin1"));
  assert.equal(model.asset.points, 5);
  assert.equal(model.json.materials[0].name, '"\\<?');
  assertPointsMatch(model, points);
});

test("indices widen when 16 bits no longer hold them", async () => {
  for (const count of [65535, 65536, 65537]) {
    const points = Array.from({ length: count }, (_, i) => [i >> 1, i % 2, 0]);
    const lines = points.map((point, i) => `v ${point.join(" ")}${i < 2 ? "" : "\nf -3 -2 -1"}`);
    const model = await upload(`strip-${count}`, `s 1\n${lines.join("\n")}`);
    assert.equal(model.floats("_POINT").length, count);
    assertPointsMatch(model, points);
  }
});

test("the manual's windows file makes a building", async () => {
  const manual = readFileSync(join(root, "docs/assets.md"), "utf8");
  const { asset } = await upload("manual", manual.match(/```json\n(.*?)```/s)[1]);
  assert.equal(asset.windows, 2);
});

test("an exported windows file makes a building", {
  skip: !scenes && "OBAKE_TEST_SCENES is not set",
}, async () => {
  const file = readFileSync(join(scenes, "windows.json"));
  const { asset } = await upload("exported", file);
  assert.equal(asset.windows, Object.keys(JSON.parse(file)).length);
});

test("an exported OBJ file lies where other programs put it", {
  skip: !models && "OBAKE_TEST_MODELS is not set",
}, async () => {
  const name = "kenney_character_frame4.obj";
  const [expected] = JSON.parse(readFileSync(join(models, `expected/${name}.json`))).samples;
  const positions = (await upload("character", readFileSync(join(models, name)))).floats(
    "POSITION",
  );

  for (const point of expected.points) {
    const isAt = (_, i) =>
      i % 3 === 0 && point.every((x, k) => Math.abs(positions[i + k] - x) < 1e-4);
    assert.ok(positions.some(isAt), String(point));
  }
});
