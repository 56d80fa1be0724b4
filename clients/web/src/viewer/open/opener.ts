// Uploads what is dropped on the page or chosen with a button, and starts a scene for it.

import type { Asset, Axes, Client, SceneDocument } from "../../sdk";
import { byId, element } from "../ui/dom";
import { showToast } from "../ui/messages";
import { droppedEntries, entriesOf, pack, titleOf } from "./files";
import type { Entry } from "./zip";

/** At four bytes each, and with a number after them, they still fit in a name. */
const NAME_CHARACTERS = 60;

export interface OpenerActions {
  /** Brings the opener's messages into sight. */
  reveal(): void;
  go(scene: string): void;
}

function freeName(title: string, taken: Set<string>): string {
  const plain = title.replace(/\p{Cc}/gu, " ").replace(/^builtin:/, "");
  const stem = [...plain].slice(0, NAME_CHARACTERS).join("") || "model";
  let name = stem;

  for (let number = 2; taken.has(name); number++) {
    name = `${stem} (${number})`;
  }
  return name;
}

function sceneFor({ name, clips }: Asset): SceneDocument {
  const motion = clips.length > 0 ? [{ type: "clip", name: 0 }] : [];
  return { entities: { model: { model: name, motion } } };
}

const hasFiles = ({ dataTransfer }: DragEvent) => dataTransfer?.types.includes("Files") ?? false;

export class Opener {
  private readonly chooser = byId("model-files", HTMLInputElement);
  private readonly axes = byId("model-axes", HTMLSelectElement);
  private readonly report = byId("opening");
  private busy = false;

  constructor(
    private readonly client: Client,
    private readonly actions: OpenerActions,
  ) {}

  listen(): void {
    const { chooser } = this;
    const target = byId("drop-target");

    byId("open-model").addEventListener("click", () => chooser.click());
    chooser.addEventListener("change", () => {
      this.open(entriesOf(chooser.files ?? []));
      chooser.value = "";
    });

    // The target covers the page, so that leaving it means leaving the window.
    addEventListener("dragenter", (event) => {
      target.hidden = !hasFiles(event);
    });
    target.addEventListener("dragleave", () => {
      target.hidden = true;
    });
    addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
    addEventListener("drop", (event) => {
      target.hidden = true;
      if (event.dataTransfer && hasFiles(event)) {
        event.preventDefault();
        this.open(droppedEntries(event.dataTransfer));
      }
    });
  }

  /** Takes away the last upload's message, which is not about another scene. */
  clear(): void {
    if (!this.busy) {
      this.say(false);
    }
  }

  private async open(source: Entry[] | Promise<Entry[]>): Promise<void> {
    let subject = "The folder";

    if (this.busy) {
      showToast("Another model is still being opened.");
      return;
    }
    this.busy = true;
    this.actions.reveal();
    try {
      this.showProgress("Reading the files");

      const entries = await source;
      const title = titleOf(entries);

      subject = title ? `“${title}”` : subject;

      const name = await this.upload(title, entries);

      this.actions.go(name);
      this.say(false, ...(name === title ? [] : [`It is called “${name}” here.`]));
    } catch (error) {
      this.say(true, `${subject} was not opened. ${(error as Error).message}`);
    } finally {
      this.busy = false;
    }
  }

  /** Gives the name of the new asset and of its scene. */
  private async upload(title: string, entries: Entry[]): Promise<string> {
    const { client } = this;
    const file = await pack(entries);
    const lists = await Promise.all([client.assets(), client.scenes(), client.presets()]);
    const name = freeName(title, new Set(lists.flat().map((each) => each.name)));
    const axes = /\.(obj|zip)$/i.test(title) ? (this.axes.value as Axes | "") : "";
    const onProgress = (sent: number) =>
      sent < 1
        ? this.showProgress(`Sending ${title}`, sent)
        : this.showProgress(`Reading ${title}`);

    onProgress(0);

    const asset = await client.putAsset(name, file, {
      axes: axes || undefined,
      onProgress,
      ifNew: true,
    });

    await client.putScene(name, sceneFor(asset), { ifNew: true }).catch(async (error) => {
      await client.deleteAsset(name).catch(() => {});
      throw error;
    });
    return name;
  }

  private showProgress(text: string, value?: number): void {
    const bar = element("progress", { ariaLabel: text, ...(value !== undefined && { value }) });
    this.say(false, `${text}…`, bar);
  }

  private say(failed: boolean, ...content: (Node | string)[]): void {
    this.report.classList.toggle("error", failed);
    this.report.replaceChildren(...content);
    this.report.scrollIntoView({ block: "nearest" });
  }
}
