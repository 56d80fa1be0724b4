// The controls that edit the running scene, made from the server's parameter tables.

import type {
  Client,
  Definition,
  Kind,
  Kinds,
  Parameter,
  Sample,
  SceneDescription,
} from "../../../sdk";
import { byId, element, setText } from "../dom";
import { contactsOf, summaryOf } from "./contacts";
import { controlFor } from "./controls";
import { Edits, type Field, valueAt } from "./edits";
import type { Change, Control } from "./fields";
import { PartSwitch, partsOf, shortcutsFor } from "./parts";

type Section = "entities" | "players";

/** One stack entry's controls, or an entity's own. */
interface Group {
  section: Section;
  /** The entity's key in the document. */
  key: string;
  /** Where in the entity the stack entry is. */
  entry?: [stack: "motion" | "deformers", index: number];
  kind: Kind;
}

interface Row extends Field {
  control: Control;
  element: HTMLElement;
}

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

/** A scene that has one of these is about it, so their sections start open. */
const LEADING = ["collide", "climber", "ragdoll", "springs", "two_bone_ik"];

function groupsOf(section: Section, key: string, definition: Definition, kinds: Kinds): Group[] {
  const stack = (field: "motion" | "deformers", table: Kind[]) =>
    (definition[field] ?? []).flatMap(({ type }, index): Group[] => {
      const kind = table.find((each) => each.type === type);
      return kind ? [{ section, key, entry: [field, index], kind }] : [];
    });

  return [
    ...(definition.count ? [{ section, key, kind: INSTANCES }] : []),
    ...stack("motion", kinds.motions),
    ...stack("deformers", kinds.deformers),
  ];
}

function labelFor({ name, unit = "" }: Parameter): HTMLElement {
  return element(
    "span",
    { className: "label" },
    name.replaceAll("_", " "),
    element("small", {}, unit.replace("^2", "²")),
  );
}

export class Tuning {
  private readonly list = byId("groups");
  private readonly edits: Edits;
  private kinds: Promise<Kinds> | null = null;
  private scene: SceneDescription | null = null;
  private layout = "";
  private rows: Row[] = [];
  /** Of the collides whose sections have been opened. */
  private readonly readouts = new Map<Group, HTMLElement>();

  constructor(private readonly client: Client) {
    this.edits = new Edits(client, () => this.showValues());
  }

  /** Call it for each picture, while the panel is open. */
  update(sample: Sample | null | undefined): void {
    for (const [{ section, key, entry }, readout] of this.readouts) {
      const contacts = sample && entry ? contactsOf(sample, section, key, entry[1]) : [];
      setText(readout, summaryOf(contacts));
    }
  }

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
      Object.entries(this.scene?.document[section] ?? {}).flatMap(([key, definition]) =>
        groupsOf(section, key, definition, kinds),
      ),
    );
    const layout = JSON.stringify([
      name,
      groups.map((each) => ({ ...each, kind: each.kind.type })),
    ]);

    if (layout !== this.layout) {
      const leading = groups.filter(({ kind }) => LEADING.includes(kind.type));
      const opened = (leading.length > 0 ? leading : groups).slice(0, 2);

      this.layout = layout;
      this.rows = [];
      this.readouts.clear();
      this.list.replaceChildren(
        ...groups.map((group) => this.section(name, group, opened.includes(group))),
      );
    }
  }

  /** Its controls are made when it is first opened, since a scene may have thousands. */
  private section(scene: string, group: Group, open: boolean): HTMLElement {
    const { key, kind } = group;
    const summary = element(
      "summary",
      { title: kind.help },
      element("strong", {}, key),
      " ",
      element("small", {}, kind.type),
    );
    const details = element("details", { open }, summary);
    const fill = () => {
      if (kind.type === "collide") {
        const readout = element("p", { className: "readout" });

        this.readouts.set(group, readout);
        details.append(readout);
      }
      details.append(...this.switchesFor(scene, group), ...this.fieldsFor(scene, group));
      this.showValues();
    };

    details.addEventListener("toggle", fill, { once: true });
    return details;
  }

  private switchesFor(scene: string, group: Group): HTMLElement[] {
    const switches: PartSwitch[] = [];
    const cells = partsOf(group.kind).flatMap((part) =>
      this.rowFor(scene, group, part.parameter, [], (change) => {
        switches.push(new PartSwitch(part, change));
        return switches.at(-1) ?? null;
      }),
    );

    return cells.length > 0
      ? [element("div", { className: "parts" }, ...cells, shortcutsFor(switches))]
      : [];
  }

  /** A part's number has a field as well as a switch. */
  private fieldsFor(scene: string, group: Group): HTMLElement[] {
    const { section, key, kind } = group;
    const switched = partsOf(kind).map(({ parameter }) => parameter);
    const subject = () => {
      const definition = this.scene?.document[section]?.[key];
      return this.scene && definition ? { type: kind.type, scene: this.scene, definition } : null;
    };

    return kind.parameters
      .filter((parameter) => parameter.type !== "boolean" || !switched.includes(parameter))
      .flatMap((parameter) =>
        this.rowFor(scene, group, parameter, [labelFor(parameter)], (change) =>
          controlFor(parameter, subject, change),
        ),
      );
  }

  private rowFor(
    scene: string,
    { section, key, entry, kind }: Group,
    parameter: Parameter,
    label: HTMLElement[],
    makeControl: (change: Change) => Control | null,
  ): HTMLElement[] {
    const control = makeControl((value) => this.edits.change(row, value));
    if (!control) {
      return [];
    }

    const error = element("p", { className: "error", role: "alert" });
    const parts = [...label, ...control.inputs, error];
    const row: Row = {
      scene,
      path: [section, key, ...(entry ?? []), parameter.name],
      type: entry && kind.type,
      report: (text) => setText(error, text),
      control,
      element: element("div", { className: "field", title: parameter.help }, ...parts),
    };

    this.rows.push(row);
    return [row.element];
  }

  /** A field that the visitor is dragging or typing in is left alone. */
  private showValues(): void {
    const document = this.scene?.document;

    for (const row of this.rows) {
      const inUse = row.element.querySelector("input:active, [data-typing]");

      if (!this.edits.isAhead(row, document) && !inUse) {
        row.control.show(valueAt(document, row.path));
      }
    }
  }
}
