// A switch for each part of a climber, above its other controls.

import type { Kind, Parameter } from "../../../sdk";
import { element } from "../dom";
import type { Change, Control } from "./fields";

export interface Part {
  label: string;
  parameter: Parameter;
  /** It moves the rigid body, and is not only something that is seen. */
  physical: boolean;
}

/** By parameter. A number switches its part off at 0. */
const PHYSICAL = { body: "Body", springs: "Springs", assist: "Balance", ragdoll: "Ragdoll" };
const SEEN = { key_poses: "Key poses", twist: "Twist", gaze: "Gaze", ik: "IK", fingers: "Fingers" };

export function partsOf({ type, parameters }: Kind): Part[] {
  const parts = type === "climber" ? Object.entries({ ...PHYSICAL, ...SEEN }) : [];

  return parts.flatMap(([name, label]) => {
    const parameter = parameters.find((each) => each.name === name);
    return parameter ? [{ label, parameter, physical: name in PHYSICAL }] : [];
  });
}

/** Switching a number on again brings back the one that there was. */
export class PartSwitch implements Control {
  private readonly box = element("input", { type: "checkbox" });
  private on: unknown;

  readonly inputs: HTMLElement[];

  constructor(
    readonly part: Part,
    private readonly change: Change,
  ) {
    this.on = part.parameter.default;
    this.box.addEventListener("change", () => this.send());
    this.inputs = [element("label", {}, this.box, part.label)];
  }

  show(value: unknown): void {
    this.on = value || this.on;
    this.box.checked = Boolean(value);
  }

  set(on: boolean): void {
    if (this.box.checked !== on) {
      this.box.checked = on;
      this.send();
    }
  }

  private send(): void {
    const off = this.part.parameter.type === "boolean" ? false : 0;
    this.change(this.box.checked ? this.on : off);
  }
}

export function shortcutsFor(switches: PartSwitch[]): HTMLElement {
  const shortcut = (label: string, isOn: (part: Part) => boolean) => {
    const onclick = () => {
      for (const each of switches) {
        each.set(isOn(each.part));
      }
    };
    return element("button", { type: "button", className: "button", onclick }, label);
  };

  return element(
    "div",
    { className: "shortcuts" },
    shortcut("Physics only", ({ physical }) => physical),
    shortcut("All parts", () => true),
  );
}
