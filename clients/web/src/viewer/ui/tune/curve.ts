// The editor of a curve: a plot whose keys are dragged, and the picked key's numbers below it.

import { MathUtils } from "three";
import type { Curve, Parameter } from "../../../sdk";
import { button, element, setText } from "../dom";
import { type Change, type Control, numberBox } from "./fields";
import { KEY_LIMIT, type Key, pathOf, rangeOf, roomiestOf, withKeyAt, withNewKey } from "./keys";

/** What a drag snaps to, and what an arrow key moves by. With Shift that is ten of them. */
const STEP = 0.01;

/** As a share of the plot's height: how far out of it a drag can go, to widen its range. */
const OVERSHOOT = 0.1;

const ARROWS = new Map<string, Key>([
  ["ArrowLeft", [-STEP, 0]],
  ["ArrowRight", [STEP, 0]],
  ["ArrowUp", [0, STEP]],
  ["ArrowDown", [0, -STEP]],
]);

const snapped = (value: number) => STEP * Math.round(value / STEP);

function svgElement(tag: string, attributes: Record<string, string>): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);

  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, value);
  }
  return made;
}

export class CurveEditor implements Control {
  readonly inputs: HTMLElement[];

  private readonly svg = svgElement("svg", { preserveAspectRatio: "none", "aria-hidden": "true" });
  private readonly rules = svgElement("path", { class: "rules", transform: "scale(1 -1)" });
  private readonly area = svgElement("path", { class: "area", transform: "scale(1 -1)" });
  private readonly line = svgElement("path", { class: "line", transform: "scale(1 -1)" });
  private readonly high = element("small", { className: "high" });
  private readonly low = element("small", { className: "low" });
  private readonly plot = element("div", { className: "plot" }, this.svg, this.high, this.low);
  private readonly handles: HTMLButtonElement[] = [];
  private readonly boxes: [x: HTMLInputElement, y: HTMLInputElement];
  private readonly adder = button({ label: "Add", run: () => this.add(roomiestOf(this.keys)) });
  private readonly remover = button({ label: "Remove", run: () => this.remove() });

  private keys: Curve = [];
  private picked = 0;
  private range = rangeOf([]);
  /** From the pointer to the key that it holds. */
  private grip: Key | null = null;

  constructor(
    private readonly parameter: Parameter,
    private readonly change: Change,
  ) {
    const { name } = parameter;
    const x = numberBox(`${name} key x`, () => this.type());
    const y = numberBox(`${name} key y`, () => this.type());
    const frame = element("div", { className: "frame" }, this.plot);
    const reset = button({ label: "Reset", run: () => this.set(parameter.default as Curve) });

    this.boxes = [x, y];
    this.adder.ariaLabel = `Add a key to ${name}`;
    this.remover.ariaLabel = `Remove the picked key from ${name}`;
    reset.ariaLabel = `Reset ${name}`;
    this.svg.append(this.rules, this.area, this.line);
    frame.title = "Drag a key, or click to add one. Arrows move a key, and Delete removes it.";
    frame.addEventListener("click", (event) => {
      if (!(event.target instanceof HTMLButtonElement)) {
        this.add(this.keyAt(event).map(snapped) as Key);
      }
    });

    const tools = element("div", { className: "tools" }, "x", x, "y", y, this.adder, this.remover);

    this.inputs = [reset, element("div", { className: "curve" }, frame, tools)];
  }

  show(value: unknown): void {
    if (Array.isArray(value) && !this.grip) {
      this.keys = value;
      this.draw();
    }
  }

  private set(keys: Curve): void {
    const changed = JSON.stringify(keys) !== JSON.stringify(this.keys);

    this.keys = keys;
    this.draw();
    if (changed) {
      this.change(keys);
    }
  }

  private add(key: Key): void {
    if (this.keys.length < KEY_LIMIT) {
      const { keys, index } = withNewKey(this.keys, key);

      this.picked = index;
      this.set(keys);
      this.handles[index]?.focus();
    }
  }

  private remove(): void {
    if (this.keys.length > 1) {
      this.set(this.keys.filter((_, index) => index !== this.picked));
      this.handles[this.picked]?.focus();
    }
  }

  private type(): void {
    const key = this.boxes.map((box) => box.valueAsNumber) as Key;
    this.set(key.every(Number.isFinite) ? withKeyAt(this.keys, this.picked, key) : this.keys);
  }

  private keyAt({ clientX, clientY }: MouseEvent): Key {
    const { left, bottom, width, height } = this.plot.getBoundingClientRect();
    const { low, high } = this.range;

    return [(clientX - left) / width, MathUtils.lerp(low, high, (bottom - clientY) / height)];
  }

  private grab(index: number, event: PointerEvent): void {
    const [x, y] = this.keys[index] as Key;
    const [atX, atY] = this.keyAt(event);

    if (event.isPrimary && event.button === 0) {
      this.handles[index]?.setPointerCapture(event.pointerId);
      this.grip = [x - atX, y - atY];
      this.pick(index);
    }
  }

  private drag(event: PointerEvent): void {
    if (this.grip && event.isPrimary) {
      const [x, y] = this.keyAt(event);
      const { low, high } = this.range;
      const spare = OVERSHOOT * (high - low);
      const height = MathUtils.clamp(y + this.grip[1], low - spare, high + spare);

      this.set(withKeyAt(this.keys, this.picked, [snapped(x + this.grip[0]), snapped(height)]));
    }
  }

  private press(event: KeyboardEvent): void {
    const [x, y] = this.keys[this.picked] as Key;
    const arrow = ARROWS.get(event.key)?.map((step) => (event.shiftKey ? 10 * step : step)) as Key;

    if (arrow) {
      this.set(withKeyAt(this.keys, this.picked, [x + arrow[0], y + arrow[1]]));
    } else if (event.key === "Delete" || event.key === "Backspace") {
      this.remove();
    } else {
      return;
    }
    event.preventDefault();
  }

  private pick(index: number): void {
    this.picked = index;
    this.draw();
  }

  private makeHandle(index: number): HTMLButtonElement {
    const handle = element("button", { type: "button", className: "key" });

    handle.addEventListener("focus", () => this.pick(index));
    handle.addEventListener("keydown", (event) => this.press(event));
    handle.addEventListener("pointerdown", (event) => this.grab(index, event));
    handle.addEventListener("pointermove", (event) => this.drag(event));
    handle.addEventListener("lostpointercapture", () => {
      this.grip = null;
      this.draw();
    });
    this.plot.append(handle);
    return handle;
  }

  private draw(): void {
    const { keys, handles } = this;

    // The plot must not rescale under a drag.
    this.range = this.grip ? this.range : rangeOf(keys);
    this.picked = Math.min(this.picked, keys.length - 1);

    const { low, high } = this.range;
    const path = pathOf(keys);
    const uprights = [0, 0.25, 0.5, 0.75, 1].map((x) => `M${x} ${low}V${high}`);
    const levels = [...new Set([low, 0, 1, high])].map((y) => `M0 ${y}H1`);

    this.svg.setAttribute("viewBox", `0 ${-high} 1 ${high - low}`);
    this.rules.setAttribute("d", [...uprights, ...levels].join(""));
    this.line.setAttribute("d", path);
    this.area.setAttribute("d", `${path}V0H0Z`);
    setText(this.high, String(high));
    setText(this.low, String(low));

    for (const spare of handles.splice(keys.length)) {
      spare.remove();
    }
    for (const [index, [x, y]] of keys.entries()) {
      const handle = handles[index] ?? this.makeHandle(index);

      handles[index] = handle;
      handle.ariaLabel = `${this.parameter.name} key ${index + 1}: ${x}, ${y}`;
      handle.ariaPressed = String(index === this.picked);
      handle.style.left = `${100 * x}%`;
      handle.style.top = `${(100 * (high - y)) / (high - low)}%`;
    }
    for (const [axis, box] of this.boxes.entries()) {
      box.value = String(keys[this.picked]?.[axis] ?? "");
    }
    this.adder.disabled = keys.length >= KEY_LIMIT;
    this.remover.disabled = keys.length <= 1;
  }
}
