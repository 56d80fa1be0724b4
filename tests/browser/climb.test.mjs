// A climber in a visitor's hands: by mouse, finger, keys and gamepad.

import assert from "node:assert/strict";
import { test } from "node:test";
import { subtract } from "../support/poses.mjs";
import { until } from "../support/server.mjs";
import { fingerOf, gamepadOf, mouseOf, press } from "./hands.mjs";
import { nextPicture, pixelOf, server, visit } from "./support.mjs";

const VIEW = { viewport: { width: 720, height: 360 } };
const LIMBS = ["left_hand", "right_hand", "left_foot", "right_foot"];
const PAD = { A: 0, B: 1, X: 2, Y: 3, LB: 4, RB: 5, UP: 12 };

/** A ladder that faces +Z, so the climber's left is at -X. Rung 0 is the lowest. */
const RUNG = 0.3;
const holdAt = (side, rung) => [0.22 * side, RUNG * (rung + 1), 0];
const sideOf = (limb) => (limb.startsWith("left") ? -1 : 1);
const HOLDS = Array.from({ length: 24 }, (_, index) => holdAt(index % 2 ? 1 : -1, index >> 1));

const distance = (a, b) => Math.hypot(...subtract(a, b));
const viewOf = (page) => page.evaluate(() => seen.matrices.viewMatrix);
const piecesOf = (page) => page.evaluate(() => seen.pieces);

const PATH = "/v1/scenes/ladder";
const state = async () => (await server.ok("GET", `${PATH}/state`)).entities.climber;

const limbIs = (limb, check, what) =>
  until(async () => {
    const found = (await state()).limbs[limb];
    return check(found) && found;
  }, `the ${limb} ${what}`);

// Straight over its hold, or under it, by less than half the way to the next.
const gripsRung = (limb, ...rungs) => {
  const holds = rungs.map((rung) => holdAt(sideOf(limb), rung));
  const isOver = ([a, b]) =>
    holds.some(([x, y]) => Math.abs(a - x) < 1e-4 && Math.abs(b - y) < RUNG / 2);
  let before;

  return limbIs(
    limb,
    ({ grip, reached, target }) => {
      const still = String(target) === before;

      before = String(target);
      return still && grip && reached && isOver(target) && target[2] < 0.22;
    },
    `to grip rung ${rungs}`,
  );
};

const phaseIs = (phase) => until(async () => (await state()).climber.phase === phase, phase);

/** Paused, with the climber at rest: both hands on rung 5, and both feet on rung 1. */
async function putLadder(settings) {
  const inputs = LIMBS.map((limb) => {
    const [x, y] = holdAt(sideOf(limb), limb.endsWith("hand") ? 5 : 1);
    const target = limb.endsWith("hand") ? [x, y - 0.06, 0.1] : [x, y + 0.11, 0.21];

    return { entity: "climber", limb, target, grip: true };
  });

  await server.ok("PUT", PATH, {
    paused: true,
    entities: {
      floor: { collider: { shape: "plane" } },
      climber: {
        model: "builtin:humanoid",
        position: [0, 0, 0.4],
        rotation: [0, 1, 0, 0],
        motion: [{ type: "climber", holds: HOLDS, ...settings }],
      },
    },
  });
  await server.ok("POST", `${PATH}/inputs`, inputs);
  await server.ok("POST", `${PATH}/step`, { ticks: 180 });
}

async function resume(page) {
  await page.waitForSelector("body[data-state=paused]");
  await server.ok("PATCH", PATH, { paused: false });
  await page.waitForSelector("body[data-state=live]");
  await press(page, "Reset the camera");
  await page.locator("#view").focus();
  await nextPicture(page);
}

async function drag(page) {
  const [mouse, finger] = [mouseOf(page), await fingerOf(page)];
  const start = await state();
  const view = await viewOf(page);
  const { target: wrist } = start.limbs.left_hand;

  await mouse.down(await pixelOf(page, wrist));
  await mouse.move(await pixelOf(page, [-0.33, wrist[1] + 0.25, wrist[2]]));
  await limbIs("left_hand", ({ target }) => target[1] > wrist[1] + 0.2, "to rise in the hand");
  assert.ok(distance(await viewOf(page), view) < 1e-6, "the camera keeps still during a drag");
  await mouse.up();

  const { target: higher } = await gripsRung("left_hand", 6);

  await mouse.down(await pixelOf(page, higher));
  await mouse.move(await pixelOf(page, [-0.8, higher[1] - 0.2, higher[2]]));
  await limbIs("left_hand", ({ target }) => target[0] < -0.6, "to leave the ladder");
  await mouse.up();
  await gripsRung("left_hand", 6);
  await page.getByText("No hold there for the left hand").waitFor();

  await server.ok("PATCH", PATH, { paused: true });
  await page.waitForSelector("body[data-state=paused]");
  await nextPicture(page);

  const { tick } = await server.ok("GET", `${PATH}/state`);
  const { target: ankle } = start.limbs.right_foot;

  await finger.down(await pixelOf(page, ankle));
  await finger.move(await pixelOf(page, [0.3, ankle[1] + 0.27, ankle[2]]));
  await nextPicture(page);
  await finger.up();
  await gripsRung("right_foot", 2);
  assert.equal((await server.ok("GET", `${PATH}/state`)).tick, tick + 1);
  assert.deepEqual((await state()).limbs.right_hand.target, start.limbs.right_hand.target);
}

async function climbByKeys(page) {
  const [before, view] = [await state(), await viewOf(page)];

  for (const [index, limb] of LIMBS.entries()) {
    await page.keyboard.press(String(index + 1));
    await page.keyboard.press("ArrowUp");
    await gripsRung(limb, index < 2 ? 6 : 2);
  }

  // Every hold is a rung higher, and so in the end are the body and the eye, which does not turn.
  const height = before.climber.body.position[1];

  await until(async () => (await state()).climber.body.position[1] > height + 0.9 * RUNG);
  await until(async () => (await viewOf(page))[13] < view[13] - RUNG / 3, "the camera to rise");
  assert.ok(distance((await viewOf(page)).slice(0, 12), view.slice(0, 12)) < 1e-5);

  await page.keyboard.press("1");
  await page.keyboard.press("Space");
  await limbIs(
    "left_hand",
    ({ grip, target, root }) => !grip && target[1] < root[1] - 0.4,
    "to hang",
  );
  await page.keyboard.press("Space");
  await limbIs("left_hand", ({ grip, target }) => grip && target[0] === -0.22, "to grip again");

  for (const key of ["1", "2", "3", "4"]) {
    await page.keyboard.press(key);
    await page.keyboard.press("Space");
  }
  await phaseIs("falling");
  await press(page, "Get back on");
  await phaseIs("rising");
  assert.ok(Object.values((await state()).limbs).every(({ auto }) => auto));
}

async function climbByGamepad(page) {
  const pad = await gamepadOf(page);

  await pad.press(PAD.LB);
  await pad.press(PAD.UP);
  await gripsRung("left_hand", 6);

  // Held for any time, the stick takes the hand no farther than it reaches, which is a rung or two.
  await pad.press(PAD.RB);
  await pad.tilt(0, -1, 0, 0);
  await limbIs("right_hand", ({ target }) => target[1] > holdAt(1, 6)[1] - 0.1, "to rise");
  await pad.tilt(0.1, 0.1, 0, 0);
  await gripsRung("right_hand", 6, 7);

  await pad.press(PAD.A);
  await limbIs("right_hand", ({ grip }) => !grip, "to let go");
  await pad.press(PAD.B);
  await limbIs("right_hand", ({ auto }) => auto, "to be handed back");

  const [right] = await viewOf(page);

  await pad.tilt(0, 0, 1, 0);
  await until(async () => (await viewOf(page))[0] !== right, "the camera to orbit");
  await pad.tilt(0, 0, 0, 0);

  await pad.press(PAD.X);
  await phaseIs("falling");
  await pad.press(PAD.Y);
  await phaseIs("rising");
}

async function showPhysics(page) {
  // Four coils are far more pieces than the marks on limbs and holds are.
  assert.ok((await piecesOf(page)) < 50);
  await press(page, "Forces");
  await page.getByText("Gravity", { exact: true }).waitFor();
  await until(async () => (await piecesOf(page)) > 150, "the springs to be drawn");

  const parts = async () => {
    const { climber } = (await server.ok("GET", PATH)).entities;
    const { ik, twist, springs = true, assist = 1 } = climber.motion[0];

    return String([ik, Math.round(10 * twist), springs, assist]);
  };

  await press(page, "Tune");
  await press(page, "Physics only");
  await until(async () => (await parts()) === "false,0,true,1");
  await page.getByRole("checkbox", { name: "Twist" }).check();
  await until(async () => (await parts()) === "false,2,true,1");
}

// They share a page, since opening one takes longer than any of them does.
test("a visitor climbs a ladder", async (t) => {
  const settings = { auto: true, recovery: "never", twist: 0.2 };

  await putLadder(settings);

  const page = await visit(t, "scene=ladder", { ...VIEW, hasTouch: true });

  for (const [name, play] of [
    ["a dragged limb finds the hold beside the pointer, or goes back", drag],
    ["the keys climb, the camera follows, and with no hold left the climber falls", climbByKeys],
    ["a gamepad moves limbs, orbits, lets go and hands back", climbByGamepad],
    ["the springs can be shown, and the parts switched off", showPhysics],
  ]) {
    await t.test(name, async () => {
      await putLadder(settings);
      await resume(page);
      await play(page);
    });
  }
});
