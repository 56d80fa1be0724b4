// The pointer's place on the canvas, and the clicks and taps that it makes there.

import { Vector2 } from "three";

/** In pixels: how far from a thing a press may land, and how far a click may slip. */
export const REACH = { mouse: 14, touch: 26 };
const SLIP = { mouse: 3, touch: 8 };

const kindOf = ({ pointerType }: PointerEvent) => (pointerType === "touch" ? "touch" : "mouse");

export const reachOf = (event: PointerEvent) => REACH[kindOf(event)];
export const pixelOf = ({ offsetX, offsetY }: PointerEvent) => new Vector2(offsetX, offsetY);

/** Tells a click or a tap from the start of a drag. */
export class Clicks<Thing> {
  private pressed: { pixel: Vector2; thing: Thing } | null = null;

  /** `find` is asked at the press, since a thing may have moved on by the end of the click. */
  constructor(
    canvas: HTMLCanvasElement,
    signal: AbortSignal,
    private readonly find: (pixel: Vector2, reach: number) => Thing,
    private readonly clicked: (thing: Thing) => void,
  ) {
    canvas.addEventListener("pointerdown", (event) => this.press(event), { signal });
    canvas.addEventListener("pointermove", (event) => this.move(event), { signal });
    canvas.addEventListener("pointerup", () => this.lift(), { signal });
  }

  /** Whether the pointer is down, and that may still be a click. */
  get pending(): boolean {
    return this.pressed !== null;
  }

  private press(event: PointerEvent): void {
    const pixel = pixelOf(event);
    const first = event.isPrimary && event.button === 0;

    this.pressed = first ? { pixel, thing: this.find(pixel, reachOf(event)) } : null;
  }

  private move(event: PointerEvent): void {
    if (this.pressed && this.pressed.pixel.distanceTo(pixelOf(event)) > SLIP[kindOf(event)]) {
      this.pressed = null;
    }
  }

  private lift(): void {
    if (this.pressed) {
      this.clicked(this.pressed.thing);
    }
    this.pressed = null;
  }
}
