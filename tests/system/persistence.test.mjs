import assert from "node:assert/strict";
import { paused, runner, triangleObj } from "../support/fixtures.mjs";
import { binary, until } from "../support/server.mjs";
import { subscribe, subscribeWithCurl } from "../support/subscriber.mjs";
import { assertNear, putScene, sceneRoutes, testServer, testServers } from "../support/system.mjs";
import { run } from "../support/wire.mjs";

const namesOf = async (server, kind) =>
  (await server.ok("GET", `/v1/${kind}`))[kind].map(({ name }) => name).sort();

for (const signal of ["SIGTERM", "SIGKILL"]) {
  testServers(`all that was answered outlasts ${signal}`, async (start) => {
    const first = await start();
    const stored = (server) =>
      Promise.all(
        [
          "assets",
          "assets/窓/model.glb",
          "presets",
          "presets/p/revisions",
          "presets/p?revision=1",
        ].map((path) => server.ok("GET", `/v1/${path}`)),
      );

    await first.ok("PUT", "/v1/assets/窓", triangleObj(1));
    await first.ok("PUT", "/v1/presets/p", paused({ e: { model: "窓" } }));
    await first.ok("PUT", "/v1/presets/p", paused({ e: { model: "窓", scale: 2 } }));
    const edited = await putScene(first, { preset: "p" }, "edited");
    await putScene(first, { entities: { r: runner() } }, "running");
    for (const [kind, body] of [
      ["assets", triangleObj()],
      ["presets", paused({})],
      ["scenes", paused({})],
    ]) {
      await first.ok("PUT", `/v1/${kind}/gone`, body);
      await first.ok("DELETE", `/v1/${kind}/gone`);
    }
    await first.ok("PUT", "/v1/assets/窓", triangleObj(3));
    const before = await stored(first);
    await edited.patch({ entities: { e: { position: [0, 0, 5] } } });
    await first.stop(signal);

    const second = await start({ data: first.data });
    const restored = sceneRoutes(second, "edited");
    assert.deepEqual(await stored(second), before);
    assert.deepEqual(await namesOf(second, "scenes"), ["edited", "running"]);
    assert.deepEqual(
      await restored.document(),
      paused({ e: { model: "窓", scale: 2, position: [0, 0, 5] } }),
    );
    assertNear((await restored.mesh("e")).positions[1], [6, 0, 5]);
    assert.notEqual((await restored.state()).epoch, edited.summary.epoch);
    await until(async () => (await sceneRoutes(second, "running").state()).tick > 2);
  });
}

testServers("a new data folder runs ghost-building, until it is deleted", async (start) => {
  const first = await start({ examples: true });
  const scene = sceneRoutes(first, "ghost-building");
  const client = await subscribe(scene, "entities=ghost.*&rate=10");

  await client.next("frame", ({ entities }) =>
    Object.values(entities).some(({ flight }) => flight.phase === "flying"),
  );
  assert.deepEqual(await scene.document(), await first.ok("GET", "/v1/presets/ghost-building"));
  assert.deepEqual((await scene.status()).warnings, []);
  await first.ok("DELETE", scene.path);
  await first.stop();

  const second = await start({ examples: true, data: first.data });
  assert.ok(!(await namesOf(second, "scenes")).includes("ghost-building"));
});

testServer("--no-examples stores the presets, and leaves them stopped", async (server) => {
  assert.ok((await namesOf(server, "presets")).includes("ghost-building"));
  assert.deepEqual(await namesOf(server, "scenes"), []);
});

testServer("a data folder serves one server at a time", async (server) => {
  const { status, stderr } = await run(binary, [
    "serve",
    "--listen",
    "127.0.0.1:0",
    "--data",
    server.data,
  ]);

  assert.equal(status, 1);
  assert.ok(stderr.includes(server.data), stderr);
  await server.ok("PUT", "/v1/presets/p", paused({}));
});

for (const signal of ["SIGTERM", "SIGINT"]) {
  testServer(`${signal} ends streams and requests in good order`, async (server) => {
    const scene = await putScene(server, { preset: "ghost-building" });
    const busy = await putScene(server, { preset: "ghost-building", paused: true }, "busy");
    const player = await subscribe(scene, "player=key");
    const reader = await subscribeWithCurl(scene);
    const stalled = await subscribe(scene, "vertices=*");

    stalled.socket.pause();
    const step = server.request("POST", `${busy.path}/step`, { ticks: 6000 });
    await until(async () => (await busy.status()).tick > 0);
    await server.stop(signal);

    assert.deepEqual([await player.closed, await reader.closed], [1001, 0]);
    assert.ok([200, 503].includes((await step).status));
    stalled.socket.terminate();
  });
}
