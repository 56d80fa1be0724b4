// Drags a collider with the mouse, a finger or the keys.
//
// It hears the canvas's events first, and keeps those that it uses from the camera and the aim.

import { MathUtils, type Ray, Raycaster, type Sphere, Vector2, Vector3 } from "three";
import type { Sample } from "../../sdk";
import type { Link } from "../commit";
import type { Actor } from "../draw/cast";
import type { Stage } from "../draw/stage";
import { Guide } from "./guide";
import { Mover } from "./mover";
import { Sheet } from "./sheet";
import { isPlane, sphereOf, type Target, targetOn, targetsIn } from "./targets";

export interface DraggerOptions extends Link {
  signal: AbortSignal;
  /** Whether the arrow keys have another job, until Enter picks something for them to move. */
  arrowsAim(): boolean;
  moved(actor: Actor): void;
  complain(error: unknown): void;
}

/** In pixels: how far from its middle even the smallest thing can be taken hold of. */
const REACH = { mouse: 14, touch: 26 };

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

const pixelOf = ({ offsetX, offsetY }: PointerEvent) => new Vector2(offsetX, offsetY);

export class Dragger {
  readonly guide: Guide;
  /** What the pointer holds. */
  held: Target | undefined;
  /** What the mouse is over. */
  hovered: Target | undefined;
  /** Whether the canvas has the focus, and the keys were used since the pointer last was. */
  byKeys = false;
  /** Whether this visitor has moved anything yet. */
  practised = false;

  private readonly mover: Mover;
  private targets: Target[] = [];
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
    this.mover = new Mover(options, options.complain);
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

  /** How many things can be dragged. */
  get count(): number {
    return this.targets.length;
  }

  get first(): Target | undefined {
    return this.targets[0];
  }

  /** What the arrow keys move. */
  get keyed(): Target | undefined {
    return this.named(this.picked) ?? (this.options.arrowsAim() ? undefined : this.first);
  }

  /** Returns the sample to draw. */
  preview(sample: Sample): Sample {
    return this.mover.update(sample);
  }

  /** With no `actors`, nothing can be dragged. */
  update(actors: Actor[], sample: Sample): void {
    this.targets = targetsIn(actors, sample, this.options.stream.player);
    this.held = this.named(this.held?.actor.name);
    this.hovered = this.mouse ? this.targetAt(this.mouse, REACH.mouse) : undefined;
    if (!this.held && this.pointers.size > 0) {
      this.drop();
    }

    const atHand = this.held ?? (this.byKeys ? this.keyed : this.hovered);
    const planes = this.targets.filter(({ actor }) => isPlane(actor));

    this.guide.update(
      planes.map((plane) => this.placeOf(plane).center),
      atHand && this.placeOf(atHand),
    );
  }

  dispose(): void {
    this.guide.dispose();
  }

  private named(name: string | undefined): Target | undefined {
    return name === undefined ? undefined : this.targets.find(({ actor }) => actor.name === name);
  }

  /** Where it is being taken, which is a little ahead of the picture. */
  private placeOf(target: Target): Sphere {
    const ahead = this.mover.goalOf(target.actor.name)?.sub(new Vector3(...target.state.position));
    return sphereOf(target).translate(ahead ?? new Vector3());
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

  private targetAt(pixel: Vector2, reach: number): Target | undefined {
    const { camera, canvas } = this.stage;
    const slack = (reach * MathUtils.degToRad(camera.fov)) / canvas.clientHeight;

    return targetOn(this.rayAt(pixel), this.targets, slack);
  }

  /** It never passes behind the eye, where it could not be fetched back. */
  private slide(target: Target, offsetOn: (sheet: Sheet) => Vector3): void {
    const { camera } = this.stage;
    const { center } = this.placeOf(target);
    const offset = offsetOn(new Sheet(camera, center));
    const depth = -center.clone().add(offset).applyMatrix4(camera.matrixWorldInverse).z;

    if (offset.lengthSq() > 0 && depth > 10 * camera.near) {
      this.practised = true;
      this.options.moved(target.actor);
      this.mover.moveBy(target, offset);
    }
  }

  private press(event: PointerEvent): boolean {
    const reach = event.pointerType === "touch" ? REACH.touch : REACH.mouse;

    this.byKeys = false;
    if (!this.held && event.isPrimary && event.button === 0) {
      this.held = this.targetAt(pixelOf(event), reach);
    }
    if (this.held) {
      this.picked = this.options.arrowsAim() ? this.picked : this.held.actor.name;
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
    this.held = undefined;
    this.pointers.clear();
    this.mover.release();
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
    const { keyed, targets } = this;
    const arrow = ARROWS.get(key);

    if (altKey || ctrlKey || metaKey || this.held) {
      return false;
    }
    if (key === "Escape") {
      this.picked = undefined;
      return false;
    }
    if (key === "Enter" && targets.length > 0) {
      const next = keyed ? targets.indexOf(keyed) + 1 : 0;
      this.picked = targets[next % targets.length]?.actor.name;
    } else if (arrow && keyed) {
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
      this.mover.release();
    }
    return false;
  }
}
