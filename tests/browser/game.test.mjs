import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { viewerIs } from "../support/browser.mjs";
import { root, startServer, until } from "../support/server.mjs";
import { ghostBuilding, nextPicture, pixelOf, server, visit } from "./support.mjs";

const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

const step = (scene, ticks) => server.ok("POST", `/v1/scenes/${scene}/step`, { ticks });
const stateOf = (scene) => server.ok("GET", `/v1/scenes/${scene}/state`);
const named = ({ entities }, prefix) =>
  Object.entries(entities).filter(([name]) => name.startsWith(prefix));

/** The preset, paused, with a cone so narrow that only a true aim catches anything. */
async function startNarrow(scene, change = () => {}) {
  const document = { ...ghostBuilding(), paused: true };

  document.entities.ghost.count = 2;
  document.players.cleaner.motion[0].cone = 0.01;
  change(document);
  await server.ok("PUT", `/v1/scenes/${scene}`, document);
}

/** Steps on until a ghost is well out of the building, and gives its name and its pixel. */
function findGhost(page, scene) {
  const wellOut = ([, { flight, position }]) =>
    flight.outside && position[2] > 4 && Math.abs(position[0]) > 2;

  return until(async () => {
    const [name, ghost] = named(await step(scene, 20), "ghost.").find(wellOut) ?? [];
    const pixel = ghost && (await pixelOf(page, ghost.position));
    const onTop =
      pixel && (await page.evaluate(({ x, y }) => document.elementFromPoint(x, y)?.id, pixel));

    return onTop === "view" && [name, pixel];
  }, "a ghost in plain sight");
}

/** The press goes over the socket and the steps over HTTP, so step until the press shows. */
async function stepUntilCaught(scene, ghost) {
  const state = await until(async () => {
    await new Promise((resume) => setTimeout(resume, 100));
    const next = await step(scene, 1);
    return named(next, "cleaner").some(([, { cleaner }]) => cleaner.on) && next;
  }, "the cleaner to be on");

  assert.equal(state.entities[ghost].flight.phase, "captured");
  return state.entities[ghost].flight.cleaner;
}

const scoreIs = (page, row, count) =>
  page.locator(`#scores ${row} b`, { hasText: new RegExp(`^${count}$`) }).waitFor();

test("a ghost is aimed at by mouse, caught, swallowed and counted, and a second page sees it", async (t) => {
  await startNarrow("mouse");

  const first = await visit(t, "scene=mouse");
  const second = await visit(t, "scene=mouse");
  const apart = ([[, a], [, b]]) => Math.abs(a.position[0] - b.position[0]) > 2;

  await until(
    async () => apart(named(await step("mouse", 1), "canister@")),
    "each player's own spot",
  );

  // The second player has had to move, so theirs is the harder aim.
  const [ghost, { x, y }] = await findGhost(second, "mouse");
  await second.mouse.move(x, y);
  await second.waitForSelector("#sight.locked");
  await second.mouse.down();

  const cleaner = await stepUntilCaught("mouse", ghost);
  await second.mouse.up();

  const state = await until(async () => {
    const next = await step("mouse", 10);
    return next.entities[cleaner].cleaner.count === 1 && next;
  }, "the swallow");
  assert.equal(state.entities[cleaner.replace("cleaner", "hose")].deformers[0].swallows.length, 1);

  await scoreIs(second, ".own", 1);
  await scoreIs(first, "li:not(.own)", 1);
  await scoreIs(first, ".own", 0);
  await until(async () => !(await step("mouse", 1)).entities[cleaner].cleaner.on, "the release");

  await second.reload();
  await scoreIs(second, ".own", 1);
  assert.equal(named(await stateOf("mouse"), "cleaner@").length, 2);
});

test("a finger catches a ghost on a phone, two zoom, and every control fits", async (t) => {
  await startNarrow("touch");

  const page = await visit(t, "scene=touch", PHONE);
  const screen = await page.context().newCDPSession(page);
  const [ghost, pixel] = await findGhost(page, "touch");

  await nextPicture(page);
  await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [pixel] });
  await stepUntilCaught("touch", ghost);
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await step("touch", 300);
  await scoreIs(page, ".own", 1);

  const landmark = async () => (await pixelOf(page, [10, 5, 0])).x;
  const framed = await landmark();
  const fingers = (spread) => [-1, 1].map((side, id) => ({ id, x: 195 + side * spread, y: 300 }));

  await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(40) });
  await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(70) });
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await until(async () => (await landmark()) > framed + 20, "the pinch to zoom in");
  await page.getByRole("button", { name: "Reset the camera" }).tap();
  await until(async () => Math.abs((await landmark()) - framed) < 1, "the camera to be back");

  await page.getByRole("button", { name: "Tune" }).tap();
  for (const { width, height } of [PHONE.viewport, { width: 844, height: 390 }]) {
    await page.setViewportSize({ width, height });
    for (const control of await page.locator("button:visible").all()) {
      const box = await control.boundingBox();

      assert.ok(box.x >= 0 && box.x + box.width <= width && box.y + box.height <= height);
      assert.ok(box.width >= 36 && box.height >= 36);
    }
  }
});

test("a shared cleaner on a turned parent is aimed, and the camera orbits", async (t) => {
  await startNarrow("shared", (document) => {
    document.entities.mount = { position: [3, 2, 25], rotation: [0, 0.6, 0, 0.8] };
    document.entities.cleaner = { parent: "mount", motion: document.players.cleaner.motion };
    delete document.players;
  });

  const page = await visit(t, "scene=shared");
  const before = await pixelOf(page, [10, 0, 10]);

  await page.mouse.move(240, 120);
  await page.mouse.down({ button: "right" });
  await page.mouse.move(265, 130);
  await page.mouse.up({ button: "right" });
  await nextPicture(page);
  assert.ok(Math.abs((await pixelOf(page, [10, 0, 10])).x - before.x) > 5);

  const [ghost, { x, y }] = await findGhost(page, "shared");
  await page.mouse.move(x, y);
  await page.waitForSelector("#sight.locked");
  await page.mouse.down();
  assert.equal(await stepUntilCaught("shared", ghost), "cleaner");
});

test("a new server's front page is the running preset, which can be played by keyboard", async (t) => {
  const fresh = await startServer({ examples: true });
  const page = await visit(t, "", { url: fresh.url });
  const cleaner = async () =>
    named(await fresh.ok("GET", "/v1/scenes/ghost-building/state"), "cleaner@")[0][1];

  t.after(() => fresh.stop());
  assert.equal(new URL(page.url()).searchParams.get("scene"), "ghost-building");

  await page.keyboard.press("Tab");
  await page.keyboard.down("Space");
  await page.locator("#scores .own b", { hasText: /^[1-9]/ }).waitFor();
  await page.keyboard.up("Space");
  await until(async () => !(await cleaner()).cleaner.on, "the release");

  // The X of the mouth's direction, which is where the rotation takes +Y.
  const rightward = ({ rotation: [x, y, z, w] }) => 2 * (x * y - z * w);
  await page.keyboard.down("ArrowRight");
  await until(async () => rightward(await cleaner()) > 0.5, "a turn to the right");
});

test("the example in docs/web.md runs", async (t) => {
  const fresh = await startServer({ examples: true });
  const page = await visit(t, "scene=none", { url: fresh.url, ready: false });
  const example = readFileSync(join(root, "docs/web.md"), "utf8").match(/```js\n(.*?)```/s)[1];
  const logged = page.waitForEvent("console", (message) => message.type() === "log");
  const isOn = ([, { cleaner }]) => cleaner.on;

  t.after(() => fresh.stop());
  await page.route("**/example.js", (route) =>
    route.fulfill({ contentType: "text/javascript", body: example }),
  );
  await page.evaluate(() => import("/example.js").then(() => true));
  assert.equal((await (await logged).args()[0].jsonValue()).length, 3);
  await until(async () =>
    named(await fresh.ok("GET", "/v1/scenes/ghost-building/state"), "cleaner@").some(isOn),
  );
});

test("a visitor to a full scene watches", async (t) => {
  const taken = new AbortController();

  await server.ok("PUT", "/v1/scenes/full", {
    entities: {},
    players: { hand: {} },
    max_players: 1,
  });
  await fetch(`${server.url}/v1/scenes/full/stream?rate=1&player=the-only-player-key`, {
    headers: { accept: "text/event-stream" },
    signal: taken.signal,
  });
  t.after(() => taken.abort());

  const page = await visit(t, "scene=full", { allowed: /409/, ready: false });
  await page.getByText("The scene is full").waitFor();
  await viewerIs(page, "live");
});
