// What the viewer's vertex shader puts out, against the server's own deformers.

import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../support/server.mjs";
import { server, shadedVertices, visit } from "./support.mjs";

/** Chromium's software `sin` is itself 2e-4 off. */
const TOLERANCE = 1e-3;
const TINY = { viewport: { width: 200, height: 150 } };

const TILTED = [0.5, 0.1, -0.5, 0.7];
const funnel = (more) => ({ type: "funnel", nozzle: "nozzle", ...more });

/** Each model has one stack, and so one batch. */
const entities = {
  nozzle: { position: [0.3, -0.5, 0.2], rotation: [0.1, 0.2, 0.1, 0.97], scale: [1, 2, 0.8] },
  post: { position: [1, 0, 1.5] },
  hose: {
    model: "builtin:hose",
    position: [-1, 2, 0],
    rotation: TILTED,
    motion: [{ type: "chain", attach: "post" }],
    deformers: [{ type: "gulp" }],
  },
  "mirrored hose": {
    model: "builtin:hose",
    position: [2, 3, 0],
    scale: [1.5, 0.7, -1.2],
    motion: [{ type: "chain", links: 5, rigid: 0.2 }],
    deformers: [{ type: "gulp", combine: "max", size: 2, length: 1.5, speed: 3, lead: 1.2 }],
  },
  ghost: {
    model: "builtin:ghost",
    position: [0, 1.5, 0],
    rotation: TILTED,
    scale: 2,
    deformers: [funnel({ twist: 4 })],
  },
  "half-caught ghost": {
    model: "builtin:ghost",
    deformers: [funnel({ weight: 0.6, slope: 0.8, flare: 0.2, throat: 0.1 })],
  },
  "free ghost": { model: "builtin:ghost", position: [4, 1, 0], deformers: [{ type: "funnel" }] },
  torus: {
    model: "builtin:torus",
    position: [0, 3, 1],
    motion: [{ type: "chain", length: 1, rigid: 0 }],
    deformers: [
      funnel({ weight: 0.5 }),
      { type: "gulp", radius: 2, speed: 1 },
      funnel({ twist: -2, weight: 0.3 }),
    ],
  },
};

await server.ok("PUT", "/v1/scenes/shapes", { paused: true, entities });
for (const ticks of [9, 20]) {
  const gulps = ["hose", "mirrored hose", "torus"].map((entity) => ({ entity, gulp: true }));

  await server.ok("POST", "/v1/scenes/shapes/inputs", gulps);
  await server.ok("POST", "/v1/scenes/shapes/step", { ticks });
}

/** Each vertex's point, from the GLB's _POINT attribute. */
async function pointsOf(model) {
  const file = await server.ok("GET", `/v1/assets/${model}/model.glb`);
  const jsonSize = file.readUInt32LE(12);
  const { meshes, accessors, bufferViews } = JSON.parse(file.subarray(20, 20 + jsonSize));
  const accessor = accessors[meshes[0].primitives[0].attributes._POINT];
  const start =
    28 + jsonSize + (bufferViews[accessor.bufferView].byteOffset ?? 0) + (accessor.byteOffset ?? 0);

  return Array.from({ length: accessor.count }, (_, index) => file.readFloatLE(start + 4 * index));
}

/** For each entity: its worst point's distance from the server's, and its normals' agreement. */
async function differences(page) {
  const batches = await shadedVertices(page);
  const instances = new Map();
  const results = [];

  for (const [name, { model, scale }] of Object.entries(entities).filter(
    ([, each]) => each.model,
  )) {
    const mesh = await server.ok(
      "GET",
      `/v1/scenes/shapes/entities/${encodeURIComponent(name)}/mesh`,
    );
    const points = await pointsOf(model);
    const first = (instances.get(model) ?? 0) * points.length;
    const shaded = (vertex, field) => batches.get(points.length)[6 * (first + vertex) + field];

    const errors = points.map((point, vertex) =>
      Math.hypot(...mesh.positions[point].map((value, axis) => value - shaded(vertex, axis))),
    );
    const cosines = points.map((point, vertex) =>
      mesh.normals[point].reduce((sum, value, axis) => sum + value * shaded(vertex, 3 + axis), 0),
    );

    // The server smooths over hard edges, which the shader keeps, so only most normals agree. A
    // mirrored model's are turned about later, in the fragment shader.
    const median = cosines.sort((a, b) => a - b)[points.length >> 1];

    results.push({ name, error: Math.max(...errors), cosine: scale?.[2] < 0 ? -median : median });
    instances.set(model, (instances.get(model) ?? 0) + 1);
  }
  return results;
}

test("gulp, chain and funnel in the shader give the server's mesh", async (t) => {
  const page = await visit(t, "scene=shapes", TINY);

  for (const { name, error, cosine } of await differences(page)) {
    assert.ok(error < TOLERANCE, `${name} is ${error} m off`);
    assert.ok(cosine > 0.95, `${name}'s normals agree by ${cosine}`);
  }
});

test("streamed points, which stand in for a stack that the shader lacks, give it exactly", async (t) => {
  const page = await visit(t, "scene=shapes&deform=server", TINY);
  const exact = ({ error, cosine }) => error < 2e-6 && cosine > 0.999;

  await until(async () => (await differences(page)).every(exact), "the streamed points");
});
