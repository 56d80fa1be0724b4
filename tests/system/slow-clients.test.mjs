import assert from "node:assert/strict";
import { paused } from "../support/fixtures.mjs";
import { subscribe } from "../support/subscriber.mjs";
import { putScene, testServer } from "../support/system.mjs";

const jump = (entity, x) => ({ entity, position: [x, 0, 0], teleport: true });
const ticksOf = (client) => client.all("frame").map((frame) => frame.tick);

testServer("a window holds frames back until they are acknowledged", async (server) => {
  const scene = await putScene(server, paused({ e: {} }));
  const [held, free] = [await subscribe(scene, "window=2"), await subscribe(scene)];

  await held.frameAt(0);
  for (let tick = 1; tick <= 6; tick++) {
    await scene.input(jump("e", tick));
    await scene.step();
    await free.frameAt(tick);
  }
  await held.roundTrip();
  assert.deepEqual(ticksOf(held), [0, 1]);

  held.send({ type: "ack", tick: 0 });
  assert.deepEqual((await held.frameAt(6)).entities, free.all("frame").at(-1).entities);
  assert.deepEqual(held.events(), free.events());

  await free.frameAt((await scene.step()).tick);
  await held.roundTrip();
  assert.deepEqual(ticksOf(held), [0, 1, 6]);

  held.send({ type: "ack", tick: 6 });
  await held.frameAt(7);
  assert.equal((await scene.status()).frames_skipped, 4);
});

testServer("a held client hears of an edit or a new epoch before its frames", async (server) => {
  const scene = await putScene(server, paused({ a: {} }));
  const client = await subscribe(scene, "window=1");

  await client.frameAt(0);
  await scene.step(50);
  await scene.patch({ entities: { b: {} } });
  client.send({ type: "ack", tick: 0 });
  await client.next("scene", ({ entities }) => "b" in entities);
  await client.next("frame", ({ entities }) => "b" in entities);

  // The client forgets the old epoch's frames, so it will never acknowledge them.
  const { epoch } = await server.ok("PUT", scene.path, paused({ c: {} }));
  await client.next("hello");
  assert.equal((await client.next("frame")).epoch, epoch);
});

testServer(
  "a client that stops reading holds nobody up, and resumes at the present",
  async (server) => {
    const scene = await putScene(
      server,
      paused({ e: {}, g: { count: 2, model: "builtin:ghost" } }),
    );
    const [stalled, other] = [
      await subscribe(scene, "vertices=g.*"),
      await subscribe(scene, "vertices=g.*"),
    ];
    let tick = 0;

    await stalled.frameAt(0);
    stalled.socket.pause();
    while (tick < 100) {
      await scene.input(jump("e", ++tick));
      await scene.step();
      await other.frameAt(tick);
    }

    stalled.socket.resume();
    assert.deepEqual((await stalled.frameAt(tick)).entities, other.all("frame").at(-1).entities);
    assert.equal(ticksOf(other).length, tick + 1);
    assert.ok(ticksOf(stalled).length < tick / 2, `a backlog: ${ticksOf(stalled)}`);
    assert.deepEqual(stalled.events(), other.events());
    assert.equal((await scene.status()).frames_skipped, tick + 1 - ticksOf(stalled).length);
  },
);

testServer("a client that falls behind by too many events is told of the gap", async (server) => {
  const scene = await putScene(server, paused({ base: {}, child: { parent: "base", count: 200 } }));
  const [held, free] = [await subscribe(scene, "window=1"), await subscribe(scene)];

  // Each tick has 201 events of some 48 bytes, so 40 ticks have more than 256 KiB.
  await held.frameAt(0);
  for (let tick = 1; tick <= 40; tick++) {
    await scene.input(jump("base", tick));
    await scene.step();
    await free.frameAt(tick);
  }
  held.send({ type: "ack", tick: 0 });

  const { entities, events } = await held.frameAt(40);
  assert.equal(events[0].type, "gap");
  assert.deepEqual(entities["child.199"].position, [40, 0, 0]);
  assert.equal(free.events().filter(({ type }) => type === "teleport").length, 40 * 201);

  held.send({ type: "ack", tick: 40 });
  assert.deepEqual((await held.frameAt((await scene.step()).tick)).events, []);
});
