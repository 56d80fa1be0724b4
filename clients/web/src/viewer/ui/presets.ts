import { type Client, ObakeError } from "../../sdk";
import type { Visit } from "../visit";
import { button, byId } from "./dom";

/** "Save as preset". It writes over a preset only when told to, and only the revision it named. */
export class PresetForm {
  private readonly name = byId("preset-name", HTMLInputElement);
  private readonly result = byId("preset-result");

  constructor(
    private readonly client: Client,
    private readonly current: () => Visit | null,
  ) {}

  listen(): void {
    this.name.addEventListener("input", () => this.say(false));
    byId("preset-form").addEventListener("submit", (event) => {
      event.preventDefault();
      this.save(this.name.value.trim());
    });
  }

  private async save(name: string, ifMatch?: string): Promise<void> {
    const scene = this.current()?.name;
    if (scene === undefined || name === "") {
      this.say(
        true,
        scene === undefined ? "There is no scene to save." : "Give the preset a name.",
      );
      return;
    }

    try {
      // A scene is often paused in order to tune it, but its preset should run.
      const { paused: _, ...document } = await this.client.scene(scene);
      const { revision, warnings } = await this.client.putPreset(name, document, {
        ifMatch,
        ifNew: !ifMatch,
      });

      this.say(false, [`Saved “${name}” as revision ${revision}.`, ...warnings].join(" "));
    } catch (error) {
      const taken = error instanceof ObakeError && error.status === 412;
      const preset = taken && (await this.client.preset(name).catch(() => null));

      if (preset) {
        const reason = ifMatch ? "was just saved by someone else" : "already exists";
        this.say(
          true,
          `“${name}” ${reason}.`,
          button({ label: "Replace it", run: () => this.save(name, preset.etag) }),
        );
      } else {
        this.say(true, (error as Error).message);
      }
    }
  }

  private say(failed: boolean, ...content: (Node | string)[]): void {
    this.result.classList.toggle("error", failed);
    this.result.replaceChildren(...content);
  }
}
