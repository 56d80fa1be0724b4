// Keeps the content in the picture, and the ground under it, as models arrive and edits move them.

import type { Sample, SceneDescription, Vector } from "../../sdk";
import type { Actor } from "../draw/cast";
import type { Stage } from "../draw/stage";
import { contentOf, EMPTY_STAGE, widened } from "./content";
import type { Director } from "./director";
import type { Stand } from "./player";

type Lines = Map<string, Vector[]>;

export class Framer {
  content = EMPTY_STAGE;

  /** The content is to be measured again whenever these two differ. */
  private measuredFor = "";
  private wantedFor = "";
  private framedFor: unknown[] = [];

  constructor(
    private readonly stage: Stage,
    private readonly director: Director,
  ) {}

  /** Whether the camera has found the content. */
  get ready(): boolean {
    return this.framedFor.length > 0;
  }

  get outdated(): boolean {
    return this.measuredFor !== this.wantedFor;
  }

  follow({ epoch, document, models }: SceneDescription): void {
    const layout = Object.entries(document.entities).map(([name, each]) => [
      name,
      each.model,
      each.position,
      each.scale,
      each.model_transform,
    ]);

    this.wantedFor = JSON.stringify([epoch, layout, models]);
  }

  measure(actors: Actor[], sample: Sample, lines: Lines): void {
    const states = [...sample.entities.values()].filter(({ flight }) => flight);

    // Ghosts that are all still waiting have no lines yet, so look again soon.
    const early = states.length > 0 && states.every(({ visible }) => !visible);

    this.content = contentOf(actors, sample, lines);
    this.measuredFor = early ? "early" : this.wantedFor;
    this.stage.night.surround(this.content.bounds);
  }

  widen(actors: Actor[], sample: Sample, lines: Lines): void {
    this.content = widened(this.content, contentOf(actors, sample, lines));
  }

  /** Call it for each picture. It leaves alone a camera that the visitor has moved. */
  update(stand: Stand | null): void {
    const { director, stage, content } = this;
    const inputs = [content, stand, stage.camera.aspect];
    const changed = inputs.some((input, index) => input !== this.framedFor[index]);

    if (changed && this.measuredFor !== "" && !(director.moved && this.ready)) {
      this.framedFor = inputs;
      director.frame(content, stand, stage.night.studio);
    }
    director.keepAbove(stage.night.groundLevel);
  }

  reset(stand: Stand | null): void {
    this.director.frame(this.content, stand, this.stage.night.studio);
    this.measuredFor = "again";
  }
}
