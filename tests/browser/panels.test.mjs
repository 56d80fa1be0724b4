import assert from "node:assert/strict";
import { test } from "node:test";
import { viewerIs } from "../support/browser.mjs";
import { startServer, until } from "../support/server.mjs";
import { press } from "./hands.mjs";
import { ghostBuilding, server, visit } from "./support.mjs";

const TALL = { viewport: { width: 700, height: 500 } };

const instancesAre = (page, count) => page.waitForFunction((n) => seen.instances === n, count);

/** Ghosts with no building to draw, which keeps the page quick. */
async function startGhosts(scene) {
  const { ghost } = ghostBuilding().entities;
  await server.ok("PUT", `/v1/scenes/${scene}`, { entities: { ghost: { ...ghost, count: 2 } } });
}

test("a slider edits the scene, follows others and shows refusals, and the scene is saved", async (t) => {
  await startGhosts("tuned");

  const page = await visit(t, "scene=tuned", { ...TALL, allowed: /status of (412|422)/ });
  const speedIn = async (path) => (await server.ok("GET", path)).entities.ghost.motion[0].speed;
  const slider = page.getByRole("slider", { name: "speed", exact: true });
  const box = page.getByRole("spinbutton", { name: "speed, exactly" });
  const { motions } = await server.ok("GET", "/v1/kinds");
  const { parameters } = motions.find(({ type }) => type === "flight");
  const [, fastest] = parameters.find(({ name }) => name === "speed").slider;

  await press(page, "Tune");
  await slider.hover();

  const { x, y, width } = await slider.boundingBox();
  await page.mouse.down();
  await page.mouse.move(x + width + 10, y + 10, { steps: 4 });
  await page.mouse.up();
  await until(async () => (await speedIn("/v1/scenes/tuned")) === fastest);

  const path = "/entities/ghost/motion/0/speed";
  await server.ok("PATCH", "/v1/scenes/tuned", [{ op: "add", path, value: 1.5 }]);
  await until(async () => (await slider.inputValue()) === "1.5");

  await box.fill("-4");
  await box.press("Enter");
  await page.locator(".field .error:not(:empty)").waitFor();
  await until(async () => (await box.inputValue()) === "1.5");

  await server.ok("PUT", "/v1/presets/mine", { entities: {} });
  await page.getByLabel("Preset name").fill("mine");
  await press(page, "Save as preset");
  await page.getByText("already exists").waitFor();
  assert.deepEqual(await server.ok("GET", "/v1/presets/mine"), { entities: {} });

  await press(page, "Replace it");
  await page.getByText("as revision 2").waitFor();
  assert.equal(await speedIn("/v1/presets/mine"), 1.5);
});

test("pause, step, the overlay and the status panel", async (t) => {
  await startGhosts("watched");

  const page = await visit(t, "scene=watched", TALL);
  const tick = async () => (await server.ok("GET", "/v1/scenes/watched/state")).tick;

  await press(page, "Pause");
  await viewerIs(page, "paused");

  const pausedAt = await tick();
  await press(page, "Step");
  await until(async () => (await tick()) === pausedAt + 1);

  const lines = await until(async () => {
    const { entities } = await server.ok("POST", "/v1/scenes/watched/step", { ticks: 30 });
    const found = Object.values((await server.ok("GET", "/v1/scenes/watched/lines")).lines);
    return Object.values(entities).every(({ visible }) => visible) && found;
  });
  assert.equal(await page.evaluate(() => seen.lines), 0);
  await press(page, "Lines and colliders");
  await page.waitForFunction((segments) => seen.lines > segments, lines.flat().length - 2);

  await press(page, "Status");
  await page
    .locator(`dt:text-is("Tick") + dd:text-is("${(await tick()).toLocaleString("en")}")`)
    .waitFor();
  await page.getByText((await server.ok("GET", "/status")).kernels).waitFor();
  await page.waitForFunction(() => document.getElementById("chart-p99").getTotalLength() > 0);
});

test("hostile names stay text, and a preset is started, edited and deleted under the viewer", async (t) => {
  const name = `<img src=x onerror="window.hit=1">&amp;/~?#%`;
  const scene = `/v1/scenes/${encodeURIComponent(name)}`;
  const entities = {
    [name]: { motion: [{ type: "cleaner" }] },
    ["__proto__"]: { model: "builtin:box" },
  };

  await server.ok("PUT", `/v1/presets/${encodeURIComponent(name)}`, { entities });

  // A request may be on its way when the scene is deleted.
  const options = { ...TALL, ready: false, allowed: /status of 404/ };
  const page = await visit(t, `scene=${encodeURIComponent(name)}`, options);
  await page.locator("#notice").getByText(name).waitFor();
  await press(page, "Choose a scene");
  await press(page, `Start ${name}`);
  await viewerIs(page, "live");
  await instancesAre(page, 1);
  await page.locator("#scores").getByText(name).waitFor();
  assert.equal(await page.title(), `${name} · obake`);

  await press(page, "Tune");
  await page.getByRole("slider", { name: "range" }).fill("12");
  await until(async () => (await server.ok("GET", scene)).entities[name].motion[0].range === 12);
  assert.deepEqual(await page.evaluate(() => [document.images.length, window.hit]), [1, undefined]);

  await server.ok("PATCH", scene, { entities: { crowd: { model: "builtin:box", count: 999 } } });
  await instancesAre(page, 1000);
  await server.ok("DELETE", scene);
  await page.getByText("This scene was stopped").waitFor();
  await instancesAre(page, 0);
  await server.ok("PUT", scene, { preset: name });
  await instancesAre(page, 1);
});

test("a guarded server asks for its token, and the viewer outlives a restart", async (t) => {
  const env = { OBAKE_ADMIN_TOKEN: "a+token/of-some=length-0123456789" };
  const headers = { authorization: `Bearer ${env.OBAKE_ADMIN_TOKEN}` };
  let guarded = await startServer({ env });
  const { url, data } = guarded;

  await guarded.ok(
    "PUT",
    "/v1/scenes/only",
    { entities: { it: { model: "builtin:box" } } },
    headers,
  );

  const page = await visit(t, "", { url, ready: false, allowed: /401|ERR_CONNECTION|WebSocket/ });
  await page.getByText("This server needs a token").waitFor();
  await page.goto(`${page.url()}#token=${env.OBAKE_ADMIN_TOKEN}`);
  await viewerIs(page, "live");
  await instancesAre(page, 1);

  await guarded.stop();
  await viewerIs(page, "reconnecting");
  guarded = await startServer({ env, data, listen: new URL(url).host });
  t.after(() => guarded.stop());
  await viewerIs(page, "live");
});
