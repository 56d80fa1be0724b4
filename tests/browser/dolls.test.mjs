// A ragdoll at a click, and a limb's goal in a visitor's hand.

import assert from "node:assert/strict";
import { test } from "node:test";
import { add, subtract } from "../support/poses.mjs";
import { until } from "../support/server.mjs";
import { mouseOf, press } from "./hands.mjs";
import { nextPicture, pixelOf, server, visit } from "./support.mjs";

const NAME = "<b>doll";
const ARM = ["upperarm_l", "lowerarm_l", "hand_l"];

test("a click collapses a ragdoll for a while, and a limb follows a dragged goal", async (t) => {
  const step = (ticks) => server.ok("POST", "/v1/scenes/dolls/step", { ticks });
  const entities = async () => (await server.ok("GET", "/v1/scenes/dolls/state")).entities;
  const limpIs = (limp) => until(async () => (await entities())[NAME].ragdoll.limp === limp);
  const goal = [1.35, 1.3, 0.25];

  // Paused, so that the figure lies for as long as the test says.
  await server.ok("PUT", "/v1/scenes/dolls", {
    paused: true,
    entities: {
      floor: { collider: { shape: "plane" } },
      [NAME]: {
        model: "builtin:scarfed",
        motion: [{ type: "ragdoll", limp: false }, { type: "springs" }],
      },
      reacher: {
        model: "builtin:humanoid",
        position: [1, 0, 0],
        motion: [{ type: "two_bone_ik", joints: ARM, target: "<i>goal" }],
      },
      "<i>goal": { position: goal },
    },
  });

  const page = await visit(t, "scene=dolls", { viewport: { width: 600, height: 400 } });
  const mouse = mouseOf(page);
  const lower = add(goal, [0, -0.2, 0]);

  await mouse.down(await pixelOf(page, goal));
  await mouse.move(await pixelOf(page, lower));
  await mouse.up();
  await until(async () => {
    const { position } = (await entities()).reacher.joints.hand_l;
    return Math.hypot(...subtract(position, lower)) < 0.02;
  }, "the hand to follow");
  await page.keyboard.press("Enter");
  await page.getByText("Arrows move <i>goal").waitFor();

  // A drag across the figure orbits, and a click beside it does nothing.
  const { tick } = await server.ok("GET", "/v1/scenes/dolls/state");
  const hips = async () => pixelOf(page, (await entities())[NAME].joints.pelvis.position);
  const { x, y } = await hips();

  await mouse.down({ x, y });
  await mouse.move({ x: x + 15, y });
  await mouse.up();
  await page.mouse.click(x - 120, y);
  await nextPicture(page);
  await mouse.down(await hips());
  await mouse.up();
  await limpIs(true);
  assert.equal((await server.ok("GET", "/v1/scenes/dolls/state")).tick, tick + 1);

  await step(120);
  assert.ok((await entities())[NAME].joints.head.position[1] < 0.6);
  await press(page, "Get up");
  await limpIs(false);
  await page.getByRole("button", { name: "Collapse" }).waitFor();

  await page.keyboard.press("c");
  await limpIs(true);
  await step(300);
  await limpIs(false);

  const target = async () =>
    (await server.ok("GET", "/v1/scenes/dolls")).entities.reacher.motion[0].target;

  await press(page, "Tune");
  await page.getByText("two_bone_ik").click();
  await page.getByRole("combobox", { name: "target" }).selectOption("A point");
  await until(async () => Array.isArray(await target()));
  await page.getByRole("combobox", { name: "target" }).selectOption(NAME);
  await until(async () => (await target()) === NAME);
});
