import assert from "node:assert/strict";
import { subscribe } from "../support/subscriber.mjs";
import { assertProblem, distance, putScene, testServer } from "../support/system.mjs";

testServer("the ragdoll preset's walker collapses, and gets up where it fell", async (server) => {
  const scene = await putScene(server, { preset: "ragdoll", paused: true });
  const walker = async (ticks) => (await scene.step(ticks)).entities.walker;
  const height = (state) => state.joints.head.position[1];

  const walking = await walker(60);
  const { scarf_long_01: knot, scarf_long_08: end } = walking.joints;
  const behind = Math.hypot(...[0, 2].map((axis) => end.position[axis] - knot.position[axis]));
  assert.deepEqual([walking.ragdoll.limp, walking.ragdoll.weight], [false, 0]);
  assert.ok(behind > 0.2, `the scarf trails by only ${behind} m`);

  await scene.input({ entity: "walker", limp: true });
  const fallen = await walker(150);
  assert.deepEqual([fallen.ragdoll.limp, fallen.ragdoll.weight], [true, 1]);
  assert.deepEqual(fallen.position, walking.position);
  assert.ok(height(fallen) < 0.4);

  await scene.input({ entity: "walker", limp: false });
  const risen = await walker(75);
  assert.equal(risen.ragdoll.weight, 0);
  assert.ok(height(risen) > 1.4 && distance(risen.position, walking.position) < 1);
  assert.deepEqual((await scene.status()).warnings, []);

  const refused = await server.request("POST", `${scene.path}/inputs`, {
    entity: "floor",
    limp: true,
  });
  assert.match(assertProblem(refused, 422, "invalid_value", "/limp").detail, /ragdoll/);
});

testServer("streams at 20 and 60 Hz, and stepping, agree at shared ticks", async (server) => {
  const document = { ...(await server.ok("GET", "/v1/presets/ragdoll")), paused: true };
  document.entities.faller = {
    model: "builtin:scarfed",
    motion: [{ type: "ragdoll" }, { type: "springs" }],
  };

  const running = await putScene(server, document, "running");
  const clients = [await subscribe(running, "rate=20"), await subscribe(running, "rate=60")];
  const seen = () => clients.map((client) => client.all("frame").filter(({ tick }) => tick > 0));

  await running.patch({ paused: false });
  await Promise.all(clients.map((client) => client.next("frame", ({ tick }) => tick >= 45)));
  await Promise.all(clients.map((client) => client.close()));
  await running.patch({ paused: true });

  // A busy machine may skip frames, so each stream is held against the stepped scene.
  const stepped = await putScene(server, document, "stepped");
  let state = await stepped.state();
  for (const frame of seen()
    .flat()
    .sort((a, b) => a.tick - b.tick)) {
    state = frame.tick > state.tick ? await stepped.step(frame.tick - state.tick) : state;
    assert.deepEqual(frame.entities, state.entities, `at tick ${frame.tick}`);
  }
  assert.ok(state.tick >= 45);
});
