// A visitor's hands.

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

export const mouseOf = (page) => ({
  down: async ({ x, y }) => {
    await page.mouse.move(x, y);
    await page.mouse.down();
  },
  move: ({ x, y }) => page.mouse.move(x, y, { steps: 2 }),
  up: () => page.mouse.up(),
});

/** `down` and `move` take a pixel for each finger. */
export async function fingerOf(page) {
  const session = await page.context().newCDPSession(page);
  const touch = (type, pixels) =>
    session.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: pixels.map((pixel, id) => ({ ...pixel, id })),
    });

  return {
    down: (...pixels) => touch("touchStart", pixels),
    move: (...pixels) => touch("touchMove", pixels),
    up: () => touch("touchEnd", []),
  };
}

/** A gamepad with the standard mapping, in the second slot. */
export async function gamepadOf(page) {
  await page.evaluate(() => {
    const buttons = Array.from({ length: 17 }, () => ({ pressed: false }));

    window.gamepad = { mapping: "standard", axes: [0, 0, 0, 0], buttons };
    navigator.getGamepads = () => [null, gamepad];
  });

  return {
    tilt: (...axes) => page.evaluate((given) => Object.assign(gamepad, { axes: given }), axes),

    // The viewer looks at it once for each picture.
    press: (index) =>
      page.evaluate(async (at) => {
        for (const pressed of [true, false]) {
          gamepad.buttons[at].pressed = pressed;
          await new Promise(requestAnimationFrame);
        }
      }, index),
  };
}
