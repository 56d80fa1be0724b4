// pose.glb and pose.dae hold the points of the mesh route, for our readers and for three.js.

import assert from "node:assert/strict";
import { hunt, paused } from "../support/fixtures.mjs";
import { JOINT_NAMES, oddityGltf } from "../support/oddity.mjs";
import { about } from "../support/poses.mjs";
import { distance, putScene, testServer } from "../support/system.mjs";
import { loadInThree } from "../support/three.mjs";
import { assertPoints, assertValidGlb, diagonalOf, FORMATS, meshOf } from "../support/written.mjs";

const PLACE = { position: [3, -2, 5], rotation: about([1, 2, 3], 1.1) };
const playing = (name) => [{ type: "clip", name, time: 0.3 }];

async function checkPose(scene, entity, { skinned }) {
  const { server } = scene;
  const { positions, triangles } = await scene.mesh(entity);
  const tolerance = 5e-5 * diagonalOf(positions);

  for (const format of FORMATS) {
    const bytes = await server.ok("GET", `${scene.path}/entities/${entity}/pose.${format}`);
    const copy = await server.ok("PUT", "/v1/assets/copy", bytes);
    const mesh = await meshOf(server, "copy");
    const loaded = await loadInThree(bytes, format);
    const points = loaded.points();

    if (format === "glb") {
      await assertValidGlb(bytes);
    }
    assert.deepEqual([copy.warnings, loaded.warnings, copy.joints.length > 0], [[], [], skinned]);
    assertPoints(mesh.positions, positions, tolerance, format);
    assert.deepEqual(mesh.triangles, triangles);

    assert.ok(points.size >= new Set(triangles.flat()).size);
    assertPoints(points, positions, tolerance, `three.js, ${format}`);
  }
  return positions;
}

function testOddity(name, fields, inputs) {
  testServer(name, async (server) => {
    await server.ok("PUT", "/v1/assets/oddity", oddityGltf());

    const scene = await putScene(server, paused({ e: { model: "oddity", ...fields } }));
    if (inputs) {
      await scene.input(inputs);
    }
    await scene.step(10);

    const positions = await checkPose(scene, "e", { skinned: true });
    const rest = (await meshOf(server, "oddity")).positions;
    assert.ok(positions.some((point, index) => distance(point, rest[index]) > 0.1));
  });
}

testOddity("a clip, with morphs", { ...PLACE, motion: playing("CUBICSPLINE") });

testOddity("joint inputs", {}, [
  { entity: "e", joint: JOINT_NAMES[1], rotation: about([0, 1, 1], 2) },
  { entity: "e", joint: JOINT_NAMES[5], rotation: about([1, 0, 0], -1) },
]);

testOddity("an unevenly scaled entity", {
  ...PLACE,
  scale: [2, 0.5, 3],
  motion: playing("LINEAR"),
});

testOddity("a mirrored entity", { ...PLACE, scale: [2, -2, 2], motion: playing("LINEAR") });

testOddity("a model_transform", {
  ...PLACE,
  model_transform: { position: [0, 1, 0], rotation: about([0, 1, 0], 2), scale: [-0.5, 0.5, 1] },
  motion: playing("STEP"),
});

testOddity("a joint that is scaled to nothing", {
  motion: [{ type: "clip", name: "vanish", time: 1, loop: false }],
});

testServer("a mirrored model with no skeleton", async (server) => {
  const e = { model: "builtin:cone", ...PLACE, scale: [-1, 2, 3] };
  await checkPose(await putScene(server, paused({ e })), "e", { skinned: false });
});

testServer("a hose on a chain, with a lump in it", async (server) => {
  const scene = await putScene(server, hunt());

  await scene.input([
    { entity: "cleaner", position: [1, 3, 11] },
    { entity: "hose", gulp: true },
  ]);
  await scene.step(20);
  await checkPose(scene, "hose", { skinned: true });
});

for (const [model, skinned] of [
  ["builtin:ghost", false],
  ["oddity", true],
]) {
  testServer(`${model} in a funnel`, async (server) => {
    await server.ok("PUT", "/v1/assets/oddity", oddityGltf());

    const deformers = [{ type: "funnel", nozzle: "nozzle", twist: 2 }];
    const entities = { nozzle: { position: [0, -1, 0] }, e: { model, deformers } };
    const positions = await checkPose(await putScene(server, paused(entities)), "e", { skinned });
    const rest = (await meshOf(server, model)).positions;

    assert.ok(positions.some((point, index) => distance(point, rest[index]) > 0.1));
  });
}
