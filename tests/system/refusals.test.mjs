// A bad request names the field at fault, and changes nothing.

import assert from "node:assert/strict";
import { hunt, paused, runner } from "../support/fixtures.mjs";
import { assertProblem, putScene, testServer } from "../support/system.mjs";

/** Each case is [body, status, code, pointer, words in the detail]. */
async function assertRefused(server, method, path, cases) {
  const scene = await putScene(server, hunt());
  const twin = await putScene(server, hunt(), "twin");
  await server.ok("PUT", "/v1/presets/p", hunt());

  const everything = () =>
    Promise.all([
      scene.document(),
      scene.state(),
      server.ok("GET", "/v1/presets"),
      server.ok("GET", "/v1/scenes"),
    ]);
  const before = await everything();

  for (const [body, status, code, pointer, words = /./] of cases) {
    const problem = assertProblem(await server.request(method, path, body), status, code, pointer);
    assert.match(problem.detail, words);
  }
  assert.deepEqual(await everything(), before);
  assert.equal((await scene.step()).hash, (await twin.step()).hash);
}

const one = (fields) => paused({ e: fields });
const documents = [
  ["", 400, "bad_json"],
  ['{"entities": {}} x', 400, "bad_json"],
  ['{"entities": {},\n}', 400, "bad_json", undefined, /line 2/i],
  ['{"entities": {}, "entities": {}}', 400, "bad_json"],
  [Buffer.from('{"entities": {"\xff": {}}}', "latin1"), 400, "bad_json"],
  [`${"[".repeat(65)}${"]".repeat(65)}`, 422, "limit", undefined, /64/],
  [{}, 422, "missing_field", "/entities"],
  [{ entities: {}, tickrate: 30 }, 422, "unknown_field", "/tickrate", /"tick_rate"/],
  [{ entities: {}, tick_rate: 241 }, 422, "invalid_value", "/tick_rate", /240/],
  [
    one({ motion: [{ ...runner().motion[0], sped: 1 }] }),
    422,
    "unknown_field",
    "/entities/e/motion/0/sped",
    /"speed"/,
  ],
  [
    one({ motion: [{ type: "flihgt" }] }),
    422,
    "invalid_value",
    "/entities/e/motion/0/type",
    /"flight"/,
  ],
  [one({ motion: [{ type: "flight" }] }), 422, "missing_field", "/entities/e/motion/0/windows"],
  [one({ rotation: [0, 0, 0, 0] }), 422, "invalid_value", "/entities/e/rotation"],
  [paused({ "a/b~": { count: "2" } }), 422, "invalid_value", "/entities/a~1b~0/count"],
  [one({ parent: "nobody" }), 422, "unknown_reference", "/entities/e/parent", /nobody/],
  ...[
    [{ g: { count: 0 }, e: { parent: "g" } }, /"count" of 0/],
    [{ g: { count: 2 }, e: { parent: "g.2" } }, /last instance of "g" is "g\.1"/],
    [{ e: { parent: "own.0" } }, /Each player/],
  ].map(([entities, words]) => [
    paused(entities, { players: { own: { count: 2 } } }),
    422,
    "unknown_reference",
    "/entities/e/parent",
    words,
  ]),
  [one({ model: "builtin:gost" }), 422, "unknown_reference", "/entities/e/model", /builtin:gost/],
  [
    paused({ hen: { parent: "egg" }, egg: { parent: "hen" } }),
    422,
    "invalid_value",
    undefined,
    /hen.*egg|egg.*hen/,
  ],
  [paused({ g: { count: 2 }, "g.1": {} }), 422, "invalid_value", undefined, /g\.1/],
  [paused({ "a@b": {} }, { players: { c: {} } }), 422, "invalid_value", "/entities/a@b", /@/],
  [
    paused({ b: { parent: "a", scale: [1, -1e6, 1] }, a: { scale: 1e6 } }),
    422,
    "limit",
    "/entities/b/scale",
  ],
  [paused({ a: { count: 60_000 }, b: { count: 60_000 } }), 422, "limit", undefined, /100,?000/],
  [
    one({ count: 90_000, model: "builtin:ghost", deformers: [{ type: "funnel" }] }),
    422,
    "limit",
    undefined,
    /20,?000,?000/,
  ],
];

testServer("bad scenes", (server) => assertRefused(server, "PUT", "/v1/scenes/s", documents));
testServer("bad new scenes", (server) => assertRefused(server, "PUT", "/v1/scenes/new", documents));
testServer("bad presets", (server) => assertRefused(server, "PUT", "/v1/presets/p", documents));

testServer("bad patches", (server) => {
  const fine = { op: "add", path: "/entities/new", value: {} };
  return assertRefused(server, "PATCH", "/v1/scenes/s", [
    [{ tick_rate: 30 }, 422, "invalid_value", "/tick_rate", /PUT/],
    [{ seed: 4 }, 422, "invalid_value", "/seed", /PUT/],
    [{ entities: null }, 422, "missing_field", "/entities"],
    [{ entities: { cleaner: null } }, 422, "unknown_reference", undefined, /cleaner/],
    [{ entities: { ghost: { cont: 3 } } }, 422, "unknown_field", "/entities/ghost/cont", /"count"/],
    [[fine, { op: "test", path: "/seed", value: 4 }], 409, "conflict"],
    [[fine, { op: "paint", path: "/seed" }], 422, "invalid_value", "/1/op"],
    [[fine, { op: "add", path: "/seed" }], 422, "missing_field", "/1/value"],
    [
      [fine, { op: "add", path: "/entities/ghost/motion/0/speed", value: "fast" }],
      422,
      "invalid_value",
      "/entities/ghost/motion/0/speed",
    ],
  ]);
});

testServer("bad inputs", (server) => {
  const fine = { entity: "cleaner", on: true };
  return assertRefused(server, "POST", "/v1/scenes/s/inputs", [
    [{ on: true }, 422, "missing_field", "/entity"],
    [{ entity: "claener", on: true }, 422, "unknown_reference", "/entity", /claener/],
    [{ entity: "hose", on: true }, 422, "invalid_value", "/on"],
    [{ entity: "cleaner", gulp: true }, 422, "invalid_value", "/gulp"],
    [{ ...fine, postion: [0, 0, 0] }, 422, "unknown_field", "/postion", /"position"/],
    [[fine, { entity: "cleaner", position: [0, 0] }], 422, "invalid_value", "/1/position"],
    [[fine, { entity: "cleaner", rotation: [0, 0, 0, 0] }], 422, "invalid_value", "/1/rotation"],
    [[fine, { entity: "cleaner", position: [1e39, 0, 0] }], 422, "invalid_value"],
    [[fine, 3], 422, "invalid_value", "/1"],
  ]);
});

testServer("bad steps", (server) =>
  assertRefused(server, "POST", "/v1/scenes/s/step", [
    [{ ticks: -1 }, 422, "invalid_value", "/ticks"],
    [{ ticks: 1.5 }, 422, "invalid_value", "/ticks"],
    [{ ticks: 36_001 }, 422, "invalid_value", "/ticks", /36,?000/],
    [{ tick: 1 }, 422, "unknown_field", "/tick", /"ticks"/],
  ]),
);

testServer("the 257th scene", async (server) => {
  const put = (name) => server.request("PUT", `/v1/scenes/${name}`, paused({}));

  for (let batch = 0; batch < 16; batch++) {
    const replies = await Promise.all(Array.from({ length: 16 }, (_, i) => put(`${batch}-${i}`)));
    assert.ok(replies.every(({ status }) => status === 201));
  }
  assert.match(assertProblem(await put("more"), 422, "limit").detail, /256/);
  assert.equal((await put("0-0")).status, 200);
});

testServer(
  "If-None-Match: * creates a scene or an asset, and never replaces one",
  async (server) => {
    const onlyNew = { "if-none-match": "*" };

    for (const [path, body] of [
      ["/v1/scenes/s", { entities: {} }],
      ["/v1/assets/a", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"],
    ]) {
      assert.equal((await server.request("PUT", path, body, onlyNew)).status, 201);
      assertProblem(await server.request("PUT", path, body, onlyNew), 412, "stale");
    }
  },
);
