// Drags a handle with the mouse, a finger or the keys.
//
// It hears the canvas's events first, and keeps those that it uses from the camera and the aim.

import { MathUtils, type Ray, Raycaster, Vector2, type Vector3 } from "three";
import type { Stage } from "../draw/stage";
import { pixelOf, REACH, reachOf } from "../pixels";
import { Guide } from "./guide";
import { type Handle, handleOn } from "./handle";
import { Sheet } from "./sheet";

export interface DraggerOptions {
  signal: AbortSignal;
  /** Whether the arrow keys have another job, until Enter picks something for them to move. */
  arrowsBusy(): boolean;
}

/** In heights of the picture: for a press of a key, and for a pixel of the wheel. */
const KEY_STEP = 0.01;
const WHEEL_STEP = 0.0003;
const WHEEL_LINE = 33;

const ARROWS = new Map([
  ["ArrowLeft", new Vector2(-1, 0)],
  ["ArrowRight", new Vector2(1, 0)],
  ["ArrowUp", new Vector2(0, 1)],
  ["ArrowDown", new Vector2(0, -1)],
]);

export class Dragger {
  readonly guide: Guide;
  /** What the pointer holds. */
  held: Handle | undefined;
  /** What the mouse is over. */
  hovered: Handle | undefined;
  /** Whether the canvas has the focus, and the keys were used since the pointer last was. */
  byKeys = false;
  /** Whether this visitor has moved anything yet. */
  practised = false;

  private handles: Handle[] = [];
  /** What an arrow key that is still down has moved. */
  private nudged: Handle | undefined;
  private picked: string | undefined;
  private mouse: Vector2 | null = null;
  /** Where each pointer of a drag last was. The first holds, and any other sets the depth. */
  private readonly pointers = new Map<number, Vector2>();

  constructor(
    private readonly stage: Stage,
    private readonly options: DraggerOptions,
  ) {
    const on = <Type extends keyof HTMLElementEventMap>(
      type: Type,
      use: (event: HTMLElementEventMap[Type]) => boolean,
    ) =>
      stage.canvas.addEventListener(
        type,
        (event) => use(event) && event.stopImmediatePropagation(),
        { signal: options.signal, capture: true, passive: false },
      );

    this.guide = new Guide(stage);
    on("pointerdown", (event) => this.press(event));
    on("pointermove", (event) => this.move(event));
    on("pointerup", (event) => this.lift(event));
    on("pointercancel", (event) => this.lift(event));
    on("pointerleave", () => this.leave());
    on("wheel", (event) => this.scroll(event));
    on("keydown", (event) => this.key(event));
    on("keyup", (event) => this.letKeyGo(event.key));
    on("blur", () => this.letKeyGo(null));
  }

  get idle(): boolean {
    return this.handles.length === 0;
  }

  /** What Enter picks from. */
  get keyable(): Handle[] {
    return this.handles.filter(({ ownKeys }) => !ownKeys);
  }

  /** What the arrow keys move. */
  get keyed(): Handle | undefined {
    return this.find(this.picked) ?? (this.options.arrowsBusy() ? undefined : this.keyable[0]);
  }

  update(handles: Handle[]): void {
    this.handles = handles;
    this.hovered = this.mouse ? this.handleAt(this.mouse, REACH.mouse) : undefined;

    const held = this.find(this.held?.id);

    if (this.held && !held) {
      this.drop();
    }
    this.held = held;
    this.guide.update(handles, held ?? (this.byKeys ? this.keyed : this.hovered));
  }

  dispose(): void {
    this.guide.dispose();
  }

  private find(id: string | undefined): Handle | undefined {
    return id === undefined ? undefined : this.handles.find((handle) => handle.id === id);
  }

  private rayAt({ x, y }: Vector2): Ray {
    const { camera, canvas } = this.stage;
    const caster = new Raycaster();

    caster.setFromCamera(
      new Vector2((2 * x) / canvas.clientWidth - 1, 1 - (2 * y) / canvas.clientHeight),
      camera,
    );
    return caster.ray;
  }

  private handleAt(pixel: Vector2, reach: number): Handle | undefined {
    const { camera, canvas } = this.stage;
    const slack = (reach * MathUtils.degToRad(camera.fov)) / canvas.clientHeight;

    return handleOn(this.rayAt(pixel), this.handles, slack);
  }

  /** It never passes behind the eye, where it could not be fetched back. */
  private slide(handle: Handle, offsetOn: (sheet: Sheet) => Vector3): void {
    const { camera } = this.stage;
    const { center } = handle.place();
    const offset = offsetOn(new Sheet(camera, center, handle.surface));
    const depth = -center.clone().add(offset).applyMatrix4(camera.matrixWorldInverse).z;

    if (offset.lengthSq() > 0 && depth > 10 * camera.near) {
      this.practised = true;
      handle.moveBy(offset);
    }
  }

  private press(event: PointerEvent): boolean {
    this.byKeys = false;
    if (!this.held && event.isPrimary && event.button === 0) {
      this.held = this.handleAt(pixelOf(event), reachOf(event));
      this.held?.press?.();
    }
    if (this.held) {
      this.picked = this.options.arrowsBusy() || this.held.ownKeys ? this.picked : this.held.id;
      this.pointers.set(event.pointerId, pixelOf(event));
      this.stage.canvas.setPointerCapture(event.pointerId);
    }
    return this.held !== undefined;
  }

  private move(event: PointerEvent): boolean {
    const [from, to] = [this.pointers.get(event.pointerId), pixelOf(event)];
    const [holder] = this.pointers.keys();

    this.mouse = event.pointerType !== "touch" && event.buttons === 0 ? to : null;
    if (!this.held || !from) {
      return false;
    }

    const { x, y } = to.clone().sub(from).divideScalar(this.stage.canvas.clientHeight);
    const level = event.shiftKey || event.pointerId !== holder;

    this.pointers.set(event.pointerId, to);
    this.slide(this.held, (sheet) =>
      level
        ? sheet.along("right", x).add(sheet.along("away", -y))
        : sheet.between(this.rayAt(from), this.rayAt(to)),
    );
    return true;
  }

  private lift({ pointerId }: PointerEvent): boolean {
    const [holder] = this.pointers.keys();
    const used = this.pointers.delete(pointerId);

    if (pointerId === holder) {
      this.drop();
    }
    return used;
  }

  private drop(): void {
    this.held?.release();
    this.held = undefined;
    this.pointers.clear();
  }

  private leave(): boolean {
    this.mouse = null;
    return false;
  }

  private scroll(event: WheelEvent): boolean {
    const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE);

    if (this.held) {
      event.preventDefault();
      this.slide(this.held, (sheet) => sheet.along("away", -WHEEL_STEP * pixels));
    }
    return this.held !== undefined;
  }

  private key(event: KeyboardEvent): boolean {
    const { key, shiftKey, altKey, ctrlKey, metaKey } = event;
    const { keyed, keyable } = this;
    const arrow = ARROWS.get(key);

    if (altKey || ctrlKey || metaKey || this.held) {
      return false;
    }
    if (key === "Escape") {
      this.picked = undefined;
      return false;
    }
    if (key === "Enter" && keyable.length > 0) {
      const next = keyed ? keyable.indexOf(keyed) + 1 : 0;
      this.picked = keyable[next % keyable.length]?.id;
    } else if (arrow && keyed) {
      this.nudged = keyed;
      this.slide(keyed, (sheet) =>
        sheet
          .along("right", KEY_STEP * arrow.x)
          .add(sheet.along(shiftKey ? "away" : "up", KEY_STEP * arrow.y)),
      );
    } else {
      return false;
    }
    this.byKeys = true;
    event.preventDefault();
    return true;
  }

  /** Null is for all keys, when the focus leaves. Tab comes up on the canvas that it has reached. */
  private letKeyGo(key: string | null): boolean {
    this.byKeys = key === "Tab" || (key !== null && this.byKeys);
    if (!this.held && (key === null || ARROWS.has(key))) {
      this.nudged?.release();
      this.nudged = undefined;
    }
    return false;
  }
}
