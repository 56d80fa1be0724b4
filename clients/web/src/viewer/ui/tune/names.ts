// A list of colliders or of joints: a chip for each, which takes it out, and a menu of the others.

import type { Definition, Parameter, SceneDescription } from "../../../sdk";
import { colliderOf } from "../../colliders";
import { element } from "../dom";
import type { Change, Control } from "./fields";

/** The entity whose motion or deformer is being edited, and the type of that. */
export interface Subject {
  type: string;
  scene: SceneDescription;
  definition: Definition;
}

/** The menu stops here. The document can still name the others. */
export const MENU_LIMIT = 500;

/** What an empty list of joints means, by the type of its entry. */
const NO_JOINTS = new Map<string | undefined, string>([
  ["collide", "The whole mesh"],
  ["springs", "The model's own, or those named like hair and clothes"],
]);

export function jointsFor({ scene, definition: { model } }: Subject): string[] {
  return (model ? (scene.models[model]?.joints ?? []) : []).map(({ name }) => name);
}

function collidersFor({ scene: { document }, definition }: Subject): string[] {
  return [...Object.entries(document.entities), ...Object.entries(document.players ?? {})]
    .filter(([, other]) => other !== definition && colliderOf(other))
    .map(([name]) => name);
}

export class NameList implements Control {
  private readonly menu: HTMLSelectElement;
  private readonly chips = element("ul", { className: "chips" });
  private names: string[] = [];
  private shown = "";

  readonly inputs: HTMLElement[];

  constructor(
    private readonly parameter: Parameter,
    private readonly subject: () => Subject | null,
    private readonly change: Change,
  ) {
    this.menu = element("select", { className: "adder", ariaLabel: `Add to ${parameter.name}` });
    this.menu.addEventListener("change", () => this.set([...this.names, this.menu.value]));
    this.chips.dataset.empty =
      parameter.type === "joints" ? (NO_JOINTS.get(subject()?.type) ?? "None") : "None";
    this.inputs = [this.menu, this.chips];
  }

  /** It leaves the page alone if nothing has changed, or an open menu would close. */
  show(value: unknown): void {
    const subject = this.subject();
    const names = Array.isArray(value) ? value.map(String) : [];
    const all = subject && (this.parameter.type === "joints" ? jointsFor : collidersFor)(subject);
    const others = [...new Set(all)].filter((name) => !names.includes(name)).slice(0, MENU_LIMIT);
    const shown = JSON.stringify([names, others]);

    if (shown !== this.shown) {
      this.shown = shown;
      this.names = names;
      this.chips.replaceChildren(...names.map((name) => this.chip(name)));
      this.menu.replaceChildren(
        Object.assign(new Option("Add…", "", true, true), { disabled: true }),
        ...others.map((name) => new Option(name, name)),
      );
      this.menu.disabled = others.length === 0;
    }
  }

  private chip(name: string): HTMLElement {
    const ariaLabel = `Remove ${name} from ${this.parameter.name}`;
    const onclick = () => {
      this.set(this.names.filter((other) => other !== name));
      this.menu.focus();
    };
    const text = element("span", { className: "name" }, name);

    return element("li", {}, element("button", { type: "button", ariaLabel, onclick }, text));
  }

  private set(names: string[]): void {
    this.show(names);
    this.change(names.length > 0 || this.parameter.required ? names : undefined);
  }
}
