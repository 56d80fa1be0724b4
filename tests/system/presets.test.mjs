import assert from "node:assert/strict";
import { paused } from "../support/fixtures.mjs";
import { assertProblem, putScene, testServer } from "../support/system.mjs";

const path = "/v1/presets/p";
const version = (seed) => paused({ e: { position: [0.1, 0, 0] } }, { seed });

testServer("each save is a revision, and old ones can be read", async (server) => {
  const first = await server.request("PUT", path, version(1));
  const second = await server.request("PUT", path, version(2));

  assert.deepEqual([first.status, first.body], [201, { name: "p", revision: 1, warnings: [] }]);
  assert.deepEqual([second.status, second.body.revision], [200, 2]);
  assert.deepEqual(await server.ok("GET", path), version(2));
  assert.deepEqual(await server.ok("GET", `${path}?revision=1`), version(1));
  assertProblem(await server.request("GET", `${path}?revision=3`), 404, "not_found");
  assertProblem(await server.request("GET", `${path}?revision=one`), 400, "bad_query");

  const { revisions } = await server.ok("GET", `${path}/revisions`);
  const { presets } = await server.ok("GET", "/v1/presets");
  assert.deepEqual(
    revisions.map((each) => each.revision),
    [2, 1],
  );
  assert.deepEqual(
    presets.find(({ name }) => name === "p"),
    { name: "p", ...revisions[0] },
  );

  await server.ok("DELETE", path);
  for (const gone of [path, `${path}?revision=1`, `${path}/revisions`]) {
    assertProblem(await server.request("GET", gone), 404, "not_found");
  }
});

testServer("a stale If-Match loses nobody's work", async (server) => {
  const save = (seed, headers) => server.request("PUT", path, version(seed), headers);

  assertProblem(await save(1, { "if-match": "*" }), 412, "stale");
  const tag = (await save(1, { "if-none-match": "*" })).headers.get("etag");
  assert.equal((await server.request("GET", path)).headers.get("etag"), tag);
  assertProblem(await save(2, { "if-none-match": "*" }), 412, "stale");

  const seeds = [3, 4, 5, 6];
  const rivals = await Promise.all(seeds.map((seed) => save(seed, { "if-match": tag })));
  const winner = rivals.findIndex(({ status }) => status === 200);
  assert.deepEqual(rivals.map(({ status }) => status).sort(), [200, 412, 412, 412]);

  assertProblem(await server.request("DELETE", path, undefined, { "if-match": tag }), 412, "stale");
  assert.deepEqual(await server.ok("GET", path), version(seeds[winner]));
  await server.ok("DELETE", path, undefined, {
    "if-match": `${tag}, ${rivals[winner].headers.get("etag")}`,
  });

  // Another preset of the same name is not the one that was read.
  await save(7);
  assertProblem(await save(8, { "if-match": tag }), 412, "stale");
});

testServer("a scene started from a preset is a copy", async (server) => {
  await server.ok("PUT", path, version(1));
  await server.ok("PUT", path, version(2));
  const old = await putScene(server, { preset: "p", revision: 1 }, "old");
  const running = await putScene(server, { preset: "p", paused: false }, "running");

  assert.equal((await running.document()).seed, 2);
  assert.deepEqual([old.summary.paused, running.summary.paused], [true, false]);

  await running.patch({ entities: { e: null } });
  assert.deepEqual(await server.ok("GET", path), version(2));
  await server.ok("DELETE", path);
  assert.deepEqual(await old.document(), version(1));
  assertProblem(
    await server.request("PUT", old.path, { preset: "p" }),
    422,
    "unknown_reference",
    "/preset",
  );
});

testServer("names are only text", async (server) => {
  const names = [
    "窓.001",
    "a/b",
    "a b+c%",
    "'; DROP TABLE presets; --",
    '"\\<b>',
    "A",
    "a",
    "x".repeat(255),
  ];
  const pathOf = (name) => `/v1/presets/${encodeURIComponent(name)}`;

  for (const [seed, name] of names.entries()) {
    assert.equal((await server.ok("PUT", pathOf(name), version(seed))).name, name);
  }
  for (const [seed, name] of names.entries()) {
    assert.equal((await server.ok("GET", pathOf(name))).seed, seed);
  }
  for (const name of ["x".repeat(256), "%FF", "a%00b", "a%2"]) {
    assertProblem(await server.request("PUT", `/v1/presets/${name}`, version(0)), 400, "bad_name");
  }
});
