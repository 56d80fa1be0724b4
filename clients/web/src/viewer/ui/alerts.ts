// The server's warnings, over the picture: about the document, and about the frame that is drawn.

import type { Client, Sample } from "../../sdk";
import type { Visit } from "../visit";
import { byId, counted, element, setText } from "./dom";

const LISTED = 20;

/** A slider makes ten edits a second, and each might change the document's warnings. */
const ASKING_INTERVAL_MS = 500;

function warningsIn({ entities }: Sample): string[] {
  return [...entities].flatMap(([name, { warnings = [] }]) =>
    warnings.map((text) => `"${name}": ${text}`),
  );
}

export class Alerts {
  private readonly box = byId("alerts");
  private ofDocument: string[] = [];
  private askedFor: { visit: Visit; scene: unknown } | null = null;
  private asking = false;
  private shown = "";

  constructor(private readonly client: Client) {}

  /** Call it for each picture. */
  update(visit: Visit | null): void {
    if (visit !== this.askedFor?.visit) {
      this.ofDocument = [];
    }
    if (visit?.stream.scene && visit.stream.scene !== this.askedFor?.scene && !this.asking) {
      this.ask(visit);
    }
    this.show([...this.ofDocument, ...(visit?.sample ? warningsIn(visit.sample) : [])]);
  }

  /** The list of scenes has what a PUT or a PATCH was told, whoever sent it. */
  private async ask(visit: Visit): Promise<void> {
    this.askedFor = { visit, scene: visit.stream.scene };
    this.asking = true;

    // If the server is out of reach, its next greeting brings us back here.
    const running = await this.client.scenes().catch(() => []);

    this.ofDocument = running.find(({ name }) => name === visit.name)?.warnings ?? [];
    await new Promise((resume) => setTimeout(resume, ASKING_INTERVAL_MS));
    this.asking = false;
  }

  private show(warnings: string[]): void {
    const listed = warnings.slice(0, LISTED);
    const shown = JSON.stringify([warnings.length, listed]);

    if (shown !== this.shown) {
      this.shown = shown;
      this.box.hidden = warnings.length === 0;
      setText(byId("alert-count"), counted(warnings.length, "warning"));
      byId("alert-list").replaceChildren(...listed.map((text) => element("li", {}, text)));
    }
  }
}
