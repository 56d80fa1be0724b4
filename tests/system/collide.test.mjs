import assert from "node:assert/strict";
import { loadContract } from "../support/contract.mjs";
import { subscribe } from "../support/subscriber.mjs";
import { assertNear, distance, putScene, testServer, testServers } from "../support/system.mjs";

/** How far a point is above an entity's XZ plane. */
function heightOver({ position, rotation: [x, y, z, w] }, point) {
  const up = [2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)];
  return up.reduce((sum, part, axis) => sum + part * (point[axis] - position[axis]), 0);
}

testServer(
  "in soft-contact, the jelly keeps out of the tilting table and the ball",
  async (server) => {
    const { check } = await loadContract(server);
    const scene = await putScene(server, { preset: "soft-contact", paused: true });
    const client = await subscribe(scene, "vertices=jelly");
    const heights = [];

    assert.deepEqual(scene.summary.warnings, []);
    for (const position of [
      [0.7, 0.95, 0],
      [-0.7, 0.5, 0.1],
      [0, 3, 0],
    ]) {
      await scene.input({ entity: "ball", position });
      const { tick, entities } = await scene.step(100);
      const mesh = await scene.mesh("jelly");
      const frame = await client.frameAt(tick);
      const least = (measure) => Math.min(...mesh.positions.map(measure));

      assertNear(
        least((point) => heightOver(entities.table, point)),
        0,
      );
      assert.ok(least((point) => distance(point, position)) > 0.3 - 1e-4);
      assert.deepEqual(frame.entities.jelly.positions, mesh.positions);
      assert.deepEqual(frame.entities.jelly.contacts, mesh.contacts);
      check("Mesh", mesh);
      check("FrameMessage", frame);
      heights.push(heightOver(entities.table, [1, 0, 0]));
    }
    assert.ok(Math.max(...heights) - Math.min(...heights) > 0.1);
  },
);

testServers("footprints stay behind the walker, alike on any number of threads", async (start) => {
  const results = [];

  for (const threads of ["1", "7"]) {
    const server = await start({ args: ["--threads", threads] });
    const scene = await putScene(server, { preset: "footprints", paused: true });
    // The left foot is flat on the ground at 1.25 s.
    const { joints } = (await scene.step(75)).entities.walker;
    const { hash } = await scene.step(60);

    assert.deepEqual(scene.summary.warnings, []);
    results.push({ hash, ball: joints.ball_l.position, mesh: await scene.mesh("snow") });
  }
  assert.deepEqual(results[0], results[1]);

  // The snow is 4 cm deep, and has come back by a quarter of a half-life at most.
  const { ball, mesh } = results[0];
  const near = (radius) =>
    mesh.positions
      .filter(([x, , z]) => Math.hypot(x - ball[0], z - ball[2]) < radius)
      .map(([, y]) => y);

  assert.ok(Math.min(...near(0.03)) < 0.04 * (1 - 2 ** -0.25) + 1e-3);
  assert.ok(Math.max(...near(0.15)) > 0.045);
});

// A cube from -1 to 1, whose last face is its top.
const corners = [0, 1, 2, 3, 4, 5, 6, 7].map(
  (i) => `v ${[1, 2, 4].map((bit) => (i & bit ? 1 : -1)).join(" ")}`,
);
const faces = ["1 3 4 2", "5 6 8 7", "1 2 6 5", "1 5 7 3", "2 4 8 6", "3 7 8 4"];
const cube = (list) => `${[...corners, ...list.map((face) => `f ${face}`)].join("\n")}\n`;

testServer(
  "an uploaded collider that is open or inside out works, with a warning",
  async (server) => {
    const reversed = faces.map((face) => face.split(" ").reverse().join(" "));
    const entities = {
      block: { model: "cube.obj", position: [0, 0.9, 0], collider: { shape: "mesh" } },
      sheet: { model: "builtin:plane", deformers: [{ type: "collide", colliders: ["block"] }] },
      far: {
        model: "builtin:plane",
        position: [0, 6.9, 0],
        deformers: [{ type: "collide", colliders: ["block"] }],
      },
    };

    for (const [list, warning] of [
      [faces, /^$/],
      [reversed, /^"block": Its mesh is inside out/],
      [faces.slice(0, 5), /^"block": Its mesh is open/],
    ]) {
      await server.ok("PUT", "/v1/assets/cube.obj", cube(list));
      const scene = await putScene(server, { paused: true, entities });
      const heightsOf = async (name) => (await scene.mesh(name)).positions.map(([, y]) => y);

      assert.match(scene.summary.warnings.join(), warning);
      assertNear(await heightsOf("sheet"), Array(289).fill(-0.1), 1e-6);
      assertNear(await heightsOf("far"), Array(289).fill(6.9), 1e-6);
    }
  },
);

testServer("a volume that the range cannot keep is a warning beside the points", async (server) => {
  const collide = { type: "collide", colliders: ["floor"], preserve_volume: true };
  const jelly = (range) => ({
    position: [0, 0.15, 0],
    model: "builtin:jelly",
    deformers: [{ ...collide, range }],
  });
  const floor = { collider: { shape: "plane" } };
  const scene = await putScene(server, { paused: true, entities: { floor, jelly: jelly(0.02) } });

  assert.match((await scene.mesh("jelly")).warnings[0], /volume.*"range"/);
  await scene.patch({ entities: { jelly: jelly(0.5) } });

  const { warnings, contacts } = await scene.mesh("jelly");
  assert.deepEqual(warnings, []);
  assertNear(contacts[0].depth, 0.15, 1e-6);
});
