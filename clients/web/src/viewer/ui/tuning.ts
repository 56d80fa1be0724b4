// The controls that edit the running scene, made from the server's parameter tables.

import type {
  Client,
  Definition,
  Kind,
  Kinds,
  Parameter,
  PatchOperation,
  SceneDescription,
} from "../../sdk";
import { byId, element } from "./dom";
import { type Control, controlFor } from "./fields";

type Path = (string | number)[];

/** One stack entry's controls, or an entity's own. */
interface Group {
  title: string;
  path: Path;
  kind: Kind;
  inStack: boolean;
}

interface Field {
  scene: string;
  group: Group;
  parameter: Parameter;
  control: Control;
  row: HTMLElement;
  error: HTMLElement;
}

const PATCH_INTERVAL_MS = 100;

const INSTANCES: Kind = {
  type: "instances",
  help: "",
  parameters: [
    {
      name: "count",
      type: "integer",
      required: false,
      help: "How many there are.",
      slider: [1, 200],
    },
  ],
};

export const pointerTo = (path: Path) =>
  path.map((step) => `/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");

function valueAt(root: unknown, path: Path): unknown {
  return path.reduce((value, step) => (value as Record<string, unknown> | undefined)?.[step], root);
}

function groupsOf(title: string, path: Path, definition: Definition, kinds: Kinds): Group[] {
  const stack = (field: "motion" | "deformers", table: Kind[]) =>
    (definition[field] ?? []).flatMap(({ type }, index) => {
      const kind = table.find((each) => each.type === type);
      return kind ? [{ title, path: [...path, field, index], kind, inStack: true }] : [];
    });

  return [
    ...(definition.count ? [{ title, path, kind: INSTANCES, inStack: false }] : []),
    ...stack("motion", kinds.motions),
    ...stack("deformers", kinds.deformers),
  ];
}

export class Tuning {
  private readonly list = byId("groups");
  private kinds: Promise<Kinds> | null = null;
  private scene: SceneDescription | null = null;
  private layout = "";
  private fields: Field[] = [];

  /** The newest value of each field that is still to be sent, or on its way. */
  private readonly pending = new Map<Field, unknown>();
  private sending = false;

  constructor(private readonly client: Client) {}

  async show(scene: SceneDescription | null): Promise<void> {
    this.scene = scene;
    try {
      this.kinds ??= scene && this.client.kinds();
      this.lay((await this.kinds) ?? { motions: [], deformers: [] });
      this.showValues();
    } catch (error) {
      this.kinds = null;
      this.layout = "";
      this.list.replaceChildren(element("p", { className: "error" }, (error as Error).message));
    }
  }

  /** Makes new controls only if the stacks have changed, so that a drag is not cut short. */
  private lay(kinds: Kinds): void {
    const name = this.scene?.scene ?? "";
    const groups = (["entities", "players"] as const).flatMap((section) =>
      Object.entries(this.scene?.document[section] ?? {}).flatMap(([title, definition]) =>
        groupsOf(title, [section, title], definition, kinds),
      ),
    );
    const layout = JSON.stringify([name, groups.map(({ path, kind }) => [path, kind.type])]);

    if (layout !== this.layout) {
      this.layout = layout;
      this.fields = [];
      this.list.replaceChildren(
        ...groups.map((group, index) => this.section(name, group, index < 2)),
      );
    }
  }

  /** Its controls are made when it is first opened, since a scene may have thousands. */
  private section(scene: string, group: Group, open: boolean): HTMLElement {
    const { title, kind } = group;
    const summary = element(
      "summary",
      { title: kind.help },
      element("strong", {}, title),
      " ",
      element("small", {}, kind.type),
    );
    const details = element("details", { open }, summary);
    const fill = () => {
      details.append(
        ...kind.parameters.flatMap((parameter) => this.rowFor(scene, group, parameter)),
      );
      this.showValues();
    };

    details.addEventListener("toggle", fill, { once: true });
    return details;
  }

  private rowFor(scene: string, group: Group, parameter: Parameter): HTMLElement[] {
    const control = controlFor(parameter, (value) => this.change(field, value));
    if (!control) {
      return [];
    }

    const label = element(
      "span",
      { className: "label" },
      parameter.name.replaceAll("_", " "),
      element("small", {}, parameter.unit ?? ""),
    );
    const error = element("p", { className: "error", role: "alert" });
    const row = element(
      "div",
      { className: "field", title: parameter.help },
      label,
      ...control.inputs,
      error,
    );
    const field: Field = { scene, group, parameter, control, row, error };

    this.fields.push(field);
    return [row];
  }

  /** A field that the visitor is dragging or typing in is left alone. */
  private showValues(): void {
    for (const field of this.fields) {
      const { group, parameter, control, row } = field;

      if (!this.pending.has(field) && !row.querySelector("input:active, [data-typing]")) {
        control.show(valueAt(this.scene?.document, [...group.path, parameter.name]));
      }
    }
  }

  private async change(field: Field, value: unknown): Promise<void> {
    this.pending.set(field, value);
    if (this.sending) {
      return;
    }

    this.sending = true;
    while (this.pending.size > 0) {
      for (const [next, newest] of [...this.pending]) {
        await this.send(next, newest);
        await new Promise((resume) => setTimeout(resume, PATCH_INTERVAL_MS));
        if (this.pending.get(next) === newest) {
          this.pending.delete(next);
        }
      }
    }
    this.sending = false;
    this.showValues();
  }

  private async send({ scene, group, parameter, error }: Field, value: unknown): Promise<void> {
    const patch: PatchOperation[] = [
      { op: "add", path: pointerTo([...group.path, parameter.name]), value },
    ];

    // Someone else may have put another kind at this index meanwhile.
    if (group.inStack) {
      patch.unshift({
        op: "test",
        path: pointerTo([...group.path, "type"]),
        value: group.kind.type,
      });
    }
    try {
      await this.client.patchScene(scene, patch);
      error.textContent = "";
    } catch (problem) {
      error.textContent = (problem as Error).message;
    }
  }
}
