// HTTP as real clients speak it, through to the routes.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { hunt, paused, triangleObj } from "../support/fixtures.mjs";
import { scratchFolder, until } from "../support/server.mjs";
import { assertProblem, putScene, testServer } from "../support/system.mjs";
import { curl, exchange, head } from "../support/wire.mjs";

const document = JSON.stringify(paused({ e: {} }));

testServer("pipelined requests are answered in order, after a half-close too", async (server) => {
  const chunks = [document.slice(0, 9), document.slice(9), ""].map(
    (chunk) => `${chunk.length.toString(16)}\r\n${chunk}\r\n`,
  );
  const replies = await exchange(
    server,
    [
      head(server, "PUT /v1/scenes/s", { "transfer-encoding": "chunked" }),
      ...chunks,
      head(server, "POST /v1/scenes/s/step"),
      head(server, "GET /none"),
      head(server, `GET ${server.url}/v1/scenes/s/state`),
      "GET /healthz HTTP/1.0\r\n\r\n",
    ].join(""),
  );

  assert.deepEqual(
    replies.map(({ status }) => status),
    [201, 200, 404, 200, 200],
  );
  assert.equal(replies[3].body.tick, 1);
});

testServer("HEAD is GET without the body, and other methods are listed", async (server) => {
  const [full, bare] = [await server.request("GET", "/"), await server.request("HEAD", "/")];

  assert.equal(bare.headers.get("content-length"), String(full.body.length));
  assert.equal(bare.headers.get("x-content-type-options"), "nosniff");
  assert.equal(bare.body.length, 0);

  const refused = await server.request("POST", "/v1/presets/p", {});
  assertProblem(refused, 405, "method_not_allowed");
  assert.deepEqual(
    refused.headers
      .get("allow")
      .split(/, */)
      .filter((method) => method !== "HEAD")
      .sort(),
    ["DELETE", "GET", "PUT"],
  );
  assertProblem(await server.request("GET", "/viewer/..%2F..%2Fopenapi.yaml"), 404, "not_found");
});

testServer("curl's ways of sending a body all work", async (server) => {
  const file = join(scratchFolder(), "padded.obj");
  const text = triangleObj() + "# padding\n".repeat(200_000);
  writeFileSync(file, text);

  const upload = await curl(server, "/v1/assets/a", "-T", file);
  assert.match(upload.trace, /100 Continue/);
  assert.equal(upload.body.size, text.length);

  const chunked = await curl(
    server,
    "/v1/assets/b",
    "-T",
    file,
    "-H",
    "Transfer-Encoding: chunked",
  );
  assert.equal(chunked.body.hash, upload.body.hash);

  const offered = await curl(server, "/v1/scenes/s", "--http2", "-X", "PUT", "-d", document);
  assert.match(offered.trace, /Upgrade: h2c/);
  assert.equal(offered.status, 201);
});

testServer("a document may have a byte order mark, or be UTF-16", async (server) => {
  for (const encoding of ["utf8", "utf16le"]) {
    const scene = await putScene(server, Buffer.from(`\ufeff${document}\r\n`, encoding));
    assert.deepEqual(await scene.document(), JSON.parse(document));
  }
});

testServer("what is too large is refused by name, before it is sent", async (server) => {
  const announce = async (path, size) =>
    (
      await exchange(
        server,
        head(server, `PUT ${path}`, { Expect: "100-continue", "Content-Length": size }),
      )
    )[0];

  assert.match(
    assertProblem(await announce("/v1/scenes/s", 4 * 2 ** 20 + 1), 413, "too_large").detail,
    /4 MiB/,
  );
  assert.match(
    assertProblem(await announce("/v1/assets/a", 256 * 2 ** 20 + 1), 413, "too_large").detail,
    /256 MiB/,
  );
  assert.equal((await announce("/v1/assets/a", 256 * 2 ** 20)).status, 100);

  assertProblem(
    await server.request("PUT", "/v1/scenes/s", document.padEnd(5 * 2 ** 20)),
    413,
    "too_large",
  );
  await server.ok("PUT", "/v1/scenes/s", document.padEnd(4 * 2 ** 20));

  const [long] = await exchange(server, head(server, "GET /", { Cookie: "a".repeat(16 * 1024) }));
  assertProblem(long, 431, "head_too_large");
});

testServer("clients that leave before their answer do no harm", async (server) => {
  const scene = await putScene(server, hunt());
  const upgrade = {
    Connection: "Upgrade",
    Upgrade: "websocket",
    "Sec-WebSocket-Version": 13,
    "Sec-WebSocket-Key": `${"A".repeat(22)}==`,
  };
  const requests = [
    head(server, `GET ${scene.path}/stream`),
    head(server, `GET ${scene.path}/stream?player=key`, upgrade),
    head(server, `GET ${scene.path}/entities/hose/mesh`),
    head(server, `POST ${scene.path}/step`),
    head(server, "PUT /v1/presets/whole", { "Content-Length": document.length }) + document,
    head(server, "PUT /v1/presets/cut", { "Content-Length": document.length + 1 }) + document,
  ];

  for (let round = 0; round < 5; round++) {
    for (const request of requests) {
      const socket = connect(Number(new URL(server.url).port), "127.0.0.1");
      await new Promise((written) => socket.write(request, written));
      socket.resetAndDestroy();
    }
  }
  await until(async () => (await scene.status()).subscribers === 0);
  await scene.step();
  assertProblem(await server.request("GET", "/v1/presets/cut"), 404, "not_found");
});
