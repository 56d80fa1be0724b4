// Sends the Tune panel's changes to the server: one at a time, and only the newest of each field.

import type { Client, PatchOperation, SceneDocument } from "../../../sdk";

export type Path = (string | number)[];

export interface Field {
  scene: string;
  path: Path;
  /** The type of the stack entry that holds it, if one does. */
  type?: string;
  /** With the server's refusal, or with "" once a value is taken. */
  report(error: string): void;
}

const PATCH_INTERVAL_MS = 100;

/** How long to wait for the stream to bring an edit back. Someone else's may have replaced it. */
const ECHO_MS = 2000;

export const pointerTo = (path: Path) =>
  path.map((step) => `/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce((value, step) => (value as Record<string, unknown> | undefined)?.[step], root);
}

/** With no `value`, the parameter is taken out of the document. */
function patchFor({ path, type }: Field, value: unknown): PatchOperation[] {
  const patch: PatchOperation[] = [{ op: "add", path: pointerTo(path), value: value ?? null }];

  // Someone else may have put another kind at this index meanwhile.
  if (type !== undefined) {
    patch.unshift({ op: "test", path: pointerTo([...path.slice(0, -1), "type"]), value: type });
  }

  // After the `add`, since removing what is not there is an error.
  if (value === undefined) {
    patch.push({ op: "remove", path: pointerTo(path) });
  }
  return patch;
}

export class Edits {
  /** The newest value of each field that is still to be sent, or on its way. */
  private readonly pending = new Map<Field, unknown>();
  /** What the server has taken, as JSON, until its stream says so too. */
  private readonly taken = new Map<Field, { text: string }>();
  private sending = false;

  /** `settled` is called when a field may have stopped being ahead. */
  constructor(
    private readonly client: Client,
    private readonly settled: () => void,
  ) {}

  /** Whether the control knows better than `document`, which would make it jump back. */
  isAhead(field: Field, document: SceneDocument | undefined): boolean {
    if (
      this.taken.get(field)?.text === JSON.stringify(valueAt(document, field.path) ?? undefined)
    ) {
      this.taken.delete(field);
    }
    return this.pending.has(field) || this.taken.has(field);
  }

  async change(field: Field, value: unknown): Promise<void> {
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
    this.settled();
  }

  private async send(field: Field, value: unknown): Promise<void> {
    const echo = { text: JSON.stringify(value) };

    this.taken.set(field, echo);
    try {
      await this.client.patchScene(field.scene, patchFor(field, value));
      field.report("");
      setTimeout(() => this.taken.get(field) === echo && this.stopWaiting(field), ECHO_MS);
    } catch (problem) {
      field.report((problem as Error).message);
      this.stopWaiting(field);
    }
  }

  private stopWaiting(field: Field): void {
    this.taken.delete(field);
    this.settled();
  }
}
