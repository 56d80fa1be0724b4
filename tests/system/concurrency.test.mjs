// Many clients at once.

import assert from "node:assert/strict";
import { once } from "node:events";
import WebSocket from "ws";
import { loadContract } from "../support/contract.mjs";
import { hunt, huntForPlayers, paused, runner, triangleObj } from "../support/fixtures.mjs";
import { until } from "../support/server.mjs";
import { subscribe } from "../support/subscriber.mjs";
import {
  assertNear,
  assertProblem,
  putScene,
  testServer,
  testServers,
} from "../support/system.mjs";

testServers(
  "a step follows the inputs that came before it, on a busy server too",
  async (start) => {
    const server = await start({ args: ["--threads", "1"] });
    const scene = await putScene(server, paused({ e: {} }));
    const client = await subscribe(scene);
    const crowd = hunt({ paused: false, tick_rate: 240 });
    crowd.entities.ghost.count = 3000;
    await putScene(server, crowd, "crowd");

    for (let x = 1; x <= 40; x++) {
      for (const position of [
        [-x, 0, 0],
        [x, 0, 0],
      ]) {
        client.send({ type: "input", entity: "e", position });
      }
      client.send({ type: "probe", client_time: x });
      while (client.all("probe").length < x) {
        await once(client.socket, "message");
      }
      assert.equal((await scene.step()).entities.e.position[0], x);
    }
  },
);

testServers("an overloaded scene says so, and another scene goes on", async (start) => {
  const server = await start({ args: ["--threads", "2"] });
  const light = await putScene(server, { entities: { e: runner(2) } }, "light");

  // A third of a million bodies, 240 times a second.
  const ropes = { count: 5000, motion: [{ type: "chain", links: 64 }] };
  const heavy = await putScene(server, { tick_rate: 240, entities: { ropes, e: runner(2) } });
  const client = await subscribe(heavy, "entities=e");
  const lag = (clock) => clock.server_time - clock.time;

  const clock = await client.next("clock");
  assert.equal(clock.paused, false);
  assert.ok(lag(clock) > lag(client.hello.clock));

  const { scenes, warnings } = await until(async () => {
    const status = await server.ok("GET", "/status");
    return status.scenes.find(({ name }) => name === "s").overloaded && status;
  });
  assert.ok(scenes.find(({ name }) => name === "s").dropped > 0);
  assert.ok(warnings.includes('The scene "s" cannot keep up.'));

  // Time is let go, but no step is longer.
  const { tick, entities } = await client.next("frame");
  assertNear(entities.e.position, [(2 * tick) / 240, 0, 0]);

  const before = await light.state();
  await until(async () => (await light.state()).tick >= before.tick + 30);
});

testServer("a step that is cut short says by what", async (server) => {
  const ropes = paused({ ropes: { count: 2000, motion: [{ type: "chain" }] } });
  const interruptions = [
    ["PATCH", { paused: false }, 409, "conflict", /set running during the step/],
    ["PUT", ropes, 409, "conflict", /replaced during the step/],
    ["DELETE", undefined, 404, "not_found", /was deleted/],
  ];

  for (const [method, body, status, code, words] of interruptions) {
    const scene = await putScene(server, ropes);
    const step = server.request("POST", `${scene.path}/step`, { ticks: 36_000 });

    await until(async () => (await scene.status()).tick > 0);
    await server.ok(method, scene.path, body);
    assert.match(assertProblem(await step, status, code).detail, words);
  }
});

testServers("a server that is stopping refuses the uploads that are waiting", async (start) => {
  const server = await start();
  const file = Buffer.from("v 0 0 0\nv 1 0 0\nv 0 1 0\nf -1 -2 -3\n".repeat(30_000));
  const uploads = Array.from({ length: 40 }, (_, i) =>
    server.request("PUT", `/v1/assets/${i}`, file).catch(() => ({ status: "cut off" })),
  );

  await Promise.race(uploads);
  await server.stop();

  const replies = await Promise.all(uploads);
  const { assets } = await (await start({ data: server.data })).ok("GET", "/v1/assets");
  const stored = new Set(assets.map(({ name }) => name));

  assert.ok(replies.some(({ status }) => status === 503));
  for (const [i, { status }] of replies.entries()) {
    assert.ok(status === "cut off" || status === (stored.has(`${i}`) ? 201 : 503));
  }
});

function seededChoice(seed) {
  let state = seed;
  return (items) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return items[(state >>> 8) % items.length];
  };
}

/** Checks that each frame belongs to the description before it, and that time never goes back. */
function checkOrder(messages) {
  let description;
  let tick;

  for (const message of messages) {
    if (message.type === "hello" || message.type === "scene") {
      assert.equal(message.type === "hello", message.epoch !== description?.epoch);
      description = message;
      tick = message.tick;
    } else if (message.type === "frame") {
      assert.equal(message.epoch, description.epoch);
      assert.deepEqual(Object.keys(message.entities), Object.keys(description.entities));
      assert.ok(message.tick >= tick);
      tick = message.tick;
    }
  }
}

testServers("any mix of requests leaves the scenes as the store has them", async (start) => {
  const server = await start({ args: ["--threads", "3", "--player-grace", "0.02"] });
  const { checkReply } = await loadContract(server);
  const sockets = [];
  const streams = [];

  function watch(path, query) {
    const socket = new WebSocket(`${server.url.replace("http", "ws")}${path}/stream?${query}`);
    const messages = [];

    // The scene may not be there, or the socket may be dropped while it opens.
    socket.on("error", () => {});
    socket.on("message", (text) => messages.push(JSON.parse(text)));
    streams.push(messages);
    if (sockets.push(socket) > 6) {
      sockets.shift().terminate();
    }
  }

  async function act(pick) {
    const path = `/v1/scenes/${pick(["a", "b"])}`;
    const [method, target, body] = pick([
      ["PUT", path, huntForPlayers({ paused: pick([true, false]) })],
      ["PUT", path, paused({ box: { model: "m" } })],
      ["PATCH", path, { paused: pick([true, false]) }],
      ["PATCH", path, { entities: { box: pick([null, { model: "m", count: pick([1, 3]) }]) } }],
      ["POST", `${path}/step`, { ticks: pick([1, 200]) }],
      ["POST", `${path}/inputs`, { entity: "ghost.0", position: [0, 0, 0], teleport: true }],
      ["GET", `${path}/entities/box.0/mesh`],
      ["GET", "/status"],
      ["PUT", "/v1/assets/m", triangleObj(pick([1, 2, 3]))],
      ["DELETE", pick([path, "/v1/assets/m"])],
    ]);

    watch(path, pick(["rate=20", "vertices=box*", "window=1", `player=${pick([1, 2, 3])}`]));
    const reply = await server.request(method, target, body);
    assert.ok(reply.status < 500, JSON.stringify(reply.body));
    checkReply(method, target, reply);
  }

  await Promise.all(
    [1, 2, 3, 4].map(seededChoice).map(async (pick) => {
      for (let i = 0; i < 100; i++) {
        await act(pick);
      }
    }),
  );
  for (const socket of sockets) {
    socket.terminate();
  }
  assert.ok(streams.flat().length > 0);
  streams.forEach(checkOrder);

  const scenesOf = async (each) => (await each.ok("GET", "/v1/scenes")).scenes;
  const contents = async (each) =>
    Promise.all([
      each.ok("GET", "/v1/assets"),
      ...(await scenesOf(each)).map(({ name }) => each.ok("GET", `/v1/scenes/${name}`)),
    ]);

  await until(async () => (await scenesOf(server)).every((s) => s.subscribers + s.players === 0));
  const before = await contents(server);
  await server.stop();
  assert.deepEqual(await contents(await start({ data: server.data })), before);
});
