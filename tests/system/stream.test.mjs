import assert from "node:assert/strict";
import { hunt, paused, runner } from "../support/fixtures.mjs";
import { until } from "../support/server.mjs";
import { refusedSubscription, subscribe, subscribeWithCurl } from "../support/subscriber.mjs";
import { assertNear, assertProblem, putScene, testServer } from "../support/system.mjs";

const transports = { WebSocket: subscribe, "curl -N": subscribeWithCurl };

for (const [transport, open] of Object.entries(transports)) {
  testServer(`${transport}: hello, then frames that equal the state`, async (server) => {
    const scene = await putScene(server, hunt());
    const before = await scene.step(150);
    const client = await open(scene);
    const { hello } = client;

    assert.deepEqual((await client.next("frame")).entities, before.entities);
    assert.deepEqual(
      client.messages.slice(0, 2).map(({ type }) => type),
      ["hello", "frame"],
    );
    assert.deepEqual(
      [hello.scene, hello.epoch, hello.tick, hello.tick_rate, hello.player],
      ["s", before.epoch, 150, 60, null],
    );
    assert.deepEqual([hello.clock.tick, hello.clock.time, hello.clock.paused], [150, 2.5, true]);
    assert.deepEqual(hello.entities["ghost.3"], { definition: "ghost", player: null });
    assert.equal(hello.document.entities.ghost.motion[0].speed, 3);
    assert.equal(
      hello.models["builtin:hose"].hash,
      (await server.ok("GET", "/v1/assets/builtin:hose")).hash,
    );

    const after = await scene.step(7);
    assert.deepEqual((await client.frameAt(157)).entities, after.entities);

    const status = await scene.status();
    assert.ok(status.subscribers === 1 && status.frames_sent >= 2 && status.bytes_sent > 1000);
    await client.close();
    await until(async () => (await scene.status()).subscribers === 0);
  });

  testServer(`${transport}: a PUT starts afresh, and a DELETE ends the stream`, async (server) => {
    const scene = await putScene(server, paused({ old: {} }));
    const client = await open(scene);
    await client.frameAt((await scene.step(9)).tick);

    const { epoch } = await server.ok("PUT", scene.path, paused({ 窓: {} }));
    assert.equal((await client.next("hello")).epoch, epoch);
    const frame = await client.next("frame");
    assert.deepEqual([frame.epoch, frame.tick, Object.keys(frame.entities)], [epoch, 0, ["窓"]]);

    await server.ok("DELETE", scene.path);
    assert.equal(await client.closed, open === subscribe ? 1000 : 0);
    assert.deepEqual(
      [client.messages.at(-1).type, client.messages.at(-1).code],
      ["error", "not_found"],
    );
  });
}

testServer("filters choose entities, their events and their vertices", async (server) => {
  const scene = await putScene(server, hunt());
  const client = await subscribe(scene, "entities=gh*t.1,h*&vertices=hose");

  await scene.input([
    { entity: "hose", gulp: true },
    { entity: "cleaner", on: true },
  ]);
  const { entities } = await client.frameAt((await scene.step(15)).tick);
  assert.deepEqual(Object.keys(entities).sort(), ["ghost.1", "hose"]);
  assert.equal(Object.keys(client.hello.entities).length, 6);
  assert.equal(entities["ghost.1"].positions, undefined);
  assert.deepEqual(entities.hose.positions, (await scene.mesh("hose")).positions);

  await client.frameAt((await scene.step(400)).tick);
  assert.deepEqual([...new Set(client.events().map(({ entity }) => entity))], ["ghost.1"]);
});

testServer("a lower rate sends fewer frames, and every event", async (server) => {
  const scene = await putScene(server, paused({ e: {}, r: runner() }));
  const [fast, slow] = [await subscribe(scene), await subscribe(scene, "rate=10")];
  const expected = [];

  await scene.patch({ paused: false });
  for (let x = 1; x <= 20; x++) {
    const { tick } = await scene.input({ entity: "e", position: [x, 0, 0], teleport: true });
    expected.push({ type: "teleport", tick, entity: "e" });
    await fast.next("frame", (frame) => frame.tick >= tick);
  }
  await slow.next("frame", (frame) => frame.tick >= expected.at(-1).tick + 12);

  assert.deepEqual(fast.events(), expected);
  assert.deepEqual(slow.events(), expected);

  const ticks = new Set(slow.all("frame").map((frame) => frame.tick));
  assert.ok(ticks.size <= Math.max(...ticks) / 6 + 2, `frames at ${[...ticks]}`);
  for (const { time, entities } of slow.all("frame")) {
    assertNear(entities.r.position[0], time, 2e-3);
  }
});

testServer("a late subscriber holds what an early one holds", async (server) => {
  const scene = await putScene(server, hunt());
  const early = await subscribe(scene, "vertices=ghost.0,box");

  await scene.step(100);
  await scene.patch({ entities: { box: { model: "builtin:box", ...runner() }, brief: {} } });
  await scene.input({ entity: "cleaner", on: true });
  await scene.step(60);
  await scene.patch({ entities: { ghost: { count: 2 }, brief: null, box: { scale: 2 } } });
  await scene.step(10);

  const late = await subscribe(scene, "vertices=ghost.0,box");
  const { tick } = await scene.step();
  const frames = [await early.frameAt(tick), await late.frameAt(tick)];
  assert.deepEqual(frames[0], frames[1]);
  for (const field of ["document", "entities", "models", "players"]) {
    assert.deepEqual(early.all("scene").at(-1)[field], late.hello[field]);
  }

  const changes = early.events().filter(({ type }) => type === "spawn" || type === "removal");
  assert.deepEqual(changes.map(({ type, entity, tick }) => `${tick} ${type} ${entity}`).sort(), [
    "100 spawn box",
    "100 spawn brief",
    "160 removal brief",
    "160 removal ghost.2",
    "160 removal ghost.3",
  ]);
  assert.ok(late.events().every((event) => event.tick >= 170));
});

testServer("the clock is sent when it shifts, and probes read it", async (server) => {
  const scene = await putScene(server, paused({}));
  const client = await subscribe(scene);

  await scene.step(30);
  const stepped = await client.next("clock", ({ tick }) => tick === 30);
  assert.deepEqual([stepped.time, stepped.paused], [0.5, true]);

  await scene.patch({ paused: false });
  const running = await client.next("clock", (clock) => !clock.paused);
  const frame = await client.next("frame", ({ tick }) => tick >= 40);
  client.send({ type: "probe", client_time: 1234567.125 });
  const probe = await client.next("probe");
  assert.equal(probe.client_time, 1234567.125);

  // No frame comes before it is due, give or take the loop's millisecond clock.
  assert.ok(probe.server_time - running.server_time > frame.time - running.time - 0.005);

  const { tick } = await scene.patch({ paused: true });
  assert.equal((await client.next("clock", (clock) => clock.paused)).tick, tick);
});

testServer("inputs come over the socket, and a bad message does not end it", async (server) => {
  const scene = await putScene(server, paused({ a: {}, b: {} }));
  const client = await subscribe(scene);
  const move = (entity, x) => ({ type: "input", entity, position: [x, 0, 0] });

  for (const [text, code, pointer] of [
    ["{", "bad_json"],
    ["{}", "missing_field", "/type"],
    ['{"type": "dance"}', "invalid_value", "/type"],
    ['{"type": "ack", "tick": "x"}', "invalid_value", "/tick"],
    [JSON.stringify([move("a", 9), move("c", 9)]), "unknown_reference", "/1/entity"],
  ]) {
    client.socket.send(text);
    const error = await client.next("error");
    assert.deepEqual([error.code, error.pointer], [code, pointer]);
  }

  client.socket.send(Buffer.from(JSON.stringify([move("b", 2)])));
  await client.roundTrip();
  const { a, b } = (await scene.step()).entities;
  assert.deepEqual([a.position[0], b.position[0]], [0, 2]);
});

testServer("a client that sends too much is closed, and others go on", async (server) => {
  const scene = await putScene(server, paused({}));
  const [large, many, quiet] = [
    await subscribe(scene),
    await subscribe(scene),
    await subscribe(scene),
  ];

  large.socket.send(" ".repeat(64 * 1024 + 1));
  for (let i = 0; i < 10_000; i++) {
    many.send({ type: "ack", tick: 0 });
  }
  assert.deepEqual([await large.closed, await many.closed], [1009, 1008]);
  await quiet.frameAt((await scene.step()).tick);
});

testServer("a stream that cannot open is refused before the upgrade", async (server) => {
  const scene = await putScene(server, paused({}));

  for (const query of [
    "rate=0",
    "rate=241",
    "rate=nan",
    "rate=1x",
    "window=0",
    "window=257",
    "encoding=xml",
    "rat=1",
    "rate=1&rate=2",
  ]) {
    const { detail } = assertProblem(await refusedSubscription(scene, query), 400, "bad_query");
    assert.ok(detail.includes(query.split("=")[0]), detail);
  }
  assertProblem(await server.request("GET", `${scene.path}/stream?window=1`), 400, "bad_query");
  assertProblem(await refusedSubscription({ server, path: "/v1/scenes/none" }), 404, "not_found");
});

testServer("a scene has 64 views, which any number may share", async (server) => {
  const scene = await putScene(server, paused({}));
  const clients = await Promise.all(
    Array.from({ length: 64 }, (_, i) => subscribe(scene, `entities=e${i}`)),
  );

  assert.match((await refusedSubscription(scene, "entities=more")).body.detail, /64/);
  await subscribe(scene, "entities=e1");

  await clients[0].close();
  await until(async () => (await scene.status()).subscribers === 64);
  await subscribe(scene, "entities=more");
});
