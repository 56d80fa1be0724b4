// What the system tests share: a server for each test, scenes, and comparisons.

import assert from "node:assert/strict";
import { test } from "node:test";
import { startServer } from "./server.mjs";

/** Runs `body(start, t)`. Each server that it starts and leaves running must then stop cleanly. */
export function testServers(name, body) {
  test(name, { timeout: 180_000 }, async (t) => {
    const running = new Set();
    const start = async (options) => {
      const server = await startServer(options);
      const { stop } = server;
      running.add(server);
      server.stop = (signal) => {
        running.delete(server);
        return stop(signal);
      };
      return server;
    };

    try {
      await body(start, t);
    } finally {
      await Promise.all([...running].map((server) => server.stop()));
    }
  });
}

/** Runs `body(server, t)` with a new server. */
export function testServer(name, body) {
  testServers(name, async (start, t) => body(await start(), t));
}

/** Starts a scene, and gives its routes. */
export async function putScene(server, document, name = "s") {
  const scene = sceneRoutes(server, name);
  scene.summary = await server.ok("PUT", scene.path, document);
  return scene;
}

export function sceneRoutes(server, name) {
  const path = `/v1/scenes/${encodeURIComponent(name)}`;
  return {
    server,
    path,
    document: () => server.ok("GET", path),
    state: () => server.ok("GET", `${path}/state`),
    mesh: (entity) => server.ok("GET", `${path}/entities/${encodeURIComponent(entity)}/mesh`),
    step: (ticks = 1) => server.ok("POST", `${path}/step`, { ticks }),
    input: (inputs) => server.ok("POST", `${path}/inputs`, inputs),
    patch: (patch) => server.ok("PATCH", path, patch),
    status: async () => (await server.ok("GET", "/status")).scenes.find((s) => s.name === name),
  };
}

export function assertProblem(reply, status, code, pointer) {
  const shown = `${reply.status} ${JSON.stringify(reply.body).slice(0, 600)}`;
  assert.deepEqual(
    [reply.status, reply.body.status, reply.body.code],
    [status, status, code],
    shown,
  );
  assert.equal(reply.headers.get("content-type"), "application/problem+json");
  if (pointer !== undefined) {
    assert.equal(reply.body.pointer, pointer, shown);
  }
  return reply.body;
}

export function distance(a, b) {
  return Math.hypot(...a.map((value, axis) => value - b[axis]));
}

/** For numbers, and arrays of them at any depth. */
export function assertNear(actual, expected, tolerance = 1e-4) {
  const [left, right] = [[actual].flat(3), [expected].flat(3)];
  assert.ok(
    left.length === right.length && left.every((x, i) => Math.abs(x - right[i]) <= tolerance),
    `${JSON.stringify(actual)} is not within ${tolerance} of ${JSON.stringify(expected)}`,
  );
}
