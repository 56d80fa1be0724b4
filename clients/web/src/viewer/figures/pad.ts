// Every gamepad with the standard mapping, read as one.

import { Vector2 } from "three";

const DEAD_ZONE = 0.2;

export interface PadReading {
  /** The buttons that went down since the last reading. */
  pressed: number[];
  /** Up to 1 long, with Y up. */
  left: Vector2;
  right: Vector2;
}

/** It rises from nothing at the dead zone's edge. */
function stickOf(pads: Gamepad[], axis: number): Vector2 {
  const stick = new Vector2();

  for (const { axes } of pads) {
    const tilt = new Vector2(axes[axis] ?? 0, -(axes[axis + 1] ?? 0));
    stick.add(tilt.setLength(Math.max(tilt.length() - DEAD_ZONE, 0) / (1 - DEAD_ZONE)));
  }
  return stick.clampLength(0, 1);
}

/** None in a page that may not ask: one without HTTPS, or in another's frame. */
function connected(): Gamepad[] {
  try {
    return [...navigator.getGamepads()].filter(
      (pad): pad is Gamepad => pad?.mapping === "standard",
    );
  } catch {
    return [];
  }
}

export class Pad {
  private down: number[] = [];

  read(): PadReading {
    const pads = connected();
    const down = pads.flatMap(({ buttons }) =>
      buttons.flatMap(({ pressed }, index) => (pressed ? [index] : [])),
    );
    const pressed = [...new Set(down)].filter((index) => !this.down.includes(index));

    this.down = down;
    return { pressed, left: stickOf(pads, 0), right: stickOf(pads, 2) };
  }
}
