import assert from "node:assert/strict";
import { test } from "node:test";
import { operations } from "../support/contract.mjs";
import { paused } from "../support/fixtures.mjs";
import { binary, scratchFolder } from "../support/server.mjs";
import { refusedSubscription, subscribe, subscribeWithCurl } from "../support/subscriber.mjs";
import {
  assertProblem,
  putScene,
  sceneRoutes,
  testServer,
  testServers,
} from "../support/system.mjs";
import { exchange, head, run } from "../support/wire.mjs";

const token = "3f9a1c7e5b2d4086a1b2c3d4e5f60718";
const bearer = (text) => ({ authorization: `Bearer ${text}` });

testServer("without a token, only this machine's own names are served", async (server) => {
  const { port } = new URL(server.url);
  const get = async (headers) =>
    (await exchange(server, head(server, "GET /v1/scenes", headers)))[0];

  for (const host of [
    `localhost:${port}`,
    `LOCALHOST:${port}`,
    `127.0.0.1:${port}`,
    `[::1]:${port}`,
  ]) {
    assert.equal((await get({ Host: host })).status, 200, host);
    assert.equal((await get({ Host: host, Origin: `http://${host}` })).status, 200, host);
  }
  for (const host of ["site.example", "localhost.site.example", "127.0.0.1.site.example"]) {
    assertProblem(await get({ Host: `${host}:${port}` }), 403, "forbidden");
    assertProblem(await get({ Origin: `http://${host}:${port}` }), 403, "forbidden");
  }
  assertProblem(await get({ Origin: "null" }), 403, "forbidden");
});

testServer("another site's page can neither step a scene nor watch it", async (server) => {
  const scene = await putScene(server, paused({}));
  const origin = "https://site.example";
  const [reply] = await exchange(server, head(server, `POST ${scene.path}/step`, { origin }));

  assertProblem(reply, 403, "forbidden");
  assertProblem(await refusedSubscription(scene, "", { origin }), 403, "forbidden");
  assert.equal((await subscribe(scene, "", { origin: server.url })).hello.tick, 0);
});

testServers("with a token, all but health and the viewer need it", async (start) => {
  const server = await start({ env: { OBAKE_ADMIN_TOKEN: token } });

  for (const { method, path, security } of operations) {
    const target = path.replace(/\{\w+\}/g, "x");
    const reply = await server.request(method, target);

    if (security?.length === 0) {
      assert.ok([200, 404].includes(reply.status), path);
    } else {
      assertProblem(reply, 401, "unauthorized");
      assert.match(reply.headers.get("www-authenticate"), /^Bearer/);
      assert.notEqual((await server.request(method, target, undefined, bearer(token))).status, 401);
    }
  }
  for (const wrong of ["", token.slice(0, -1), `${token}0`, token.toUpperCase()]) {
    assertProblem(
      await server.request("GET", "/status", undefined, bearer(wrong)),
      401,
      "unauthorized",
    );
  }
  await server.ok("GET", "/status", undefined, { authorization: `bearer ${token}` });
});

testServers(
  "only a stream takes the token in its query, and no log or reply has it",
  async (start) => {
    const server = await start({ env: { OBAKE_ADMIN_TOKEN: token } });
    const scene = sceneRoutes(server, "s");

    await server.ok("PUT", scene.path, paused({}), bearer(token));
    await subscribe(scene, `token=${token}`);
    await subscribe(scene, "", { headers: bearer(token) });
    await subscribeWithCurl(scene, `token=${token}`);

    const refusals = [
      await refusedSubscription(scene, `token=${token}0`),
      await server.request("GET", `${scene.path}/state?token=${token}`),
      await refusedSubscription(scene, `token=${token}&rate=0`),
    ];
    assert.deepEqual(
      refusals.map(({ status }) => status),
      [401, 401, 400],
    );

    await server.stop();
    assert.ok(!(server.log + JSON.stringify(refusals)).includes(token));
  },
);

test("without a token, the server does not start on a public address", async () => {
  const args = ["serve", "--listen", "0.0.0.0:0", "--data", scratchFolder()];

  for (const env of [{}, { OBAKE_ADMIN_TOKEN: "" }]) {
    const { status, stderr } = await run(binary, args, env);
    assert.ok(status === 1 || status === 2);
    assert.match(stderr, /OBAKE_ADMIN_TOKEN/);
  }
});
