// Keeps the content in the picture, and the ground under it, as models arrive and edits move them.

import type { Sample, SceneDescription, Vector } from "../../sdk";
import type { Actor } from "../draw/cast";
import type { Stage } from "../draw/stage";
import { contentOf, EMPTY_STAGE, widened } from "./content";
import type { Director } from "./director";
import { Follower, type Subject } from "./follower";
import type { Stand } from "./player";

type Lines = Map<string, Vector[]>;

export class Framer {
  content = EMPTY_STAGE;

  private readonly follower: Follower;
  /** The content is to be measured again whenever these two differ. */
  private measuredFor = "";
  private wantedFor = "";
  private framedFor: unknown[] = [];

  constructor(
    private readonly stage: Stage,
    private readonly director: Director,
  ) {
    this.follower = new Follower(stage.night);
  }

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

  /**
   * Call it for each picture. It frames a subject in place of the content, and leaves alone a
   * camera that the visitor has moved.
   */
  update(stand: Stand | null, subject: Subject | undefined): void {
    const { director, stage, content } = this;
    const shown = subject
      ? `${subject.size.toPrecision(2)} ${subject.beside.lengthSq() > 0}`
      : content;
    const inputs = [shown, stand, stage.camera.aspect];
    const changed = inputs.some((input, index) => input !== this.framedFor[index]);

    if (changed && this.measuredFor !== "" && !(director.moved && this.ready)) {
      this.framedFor = inputs;
      this.frame(stand, subject);
    }
    director.keepAbove(stage.night.groundLevel);
  }

  pursue(subject: Subject, elapsed: number): void {
    if (this.ready) {
      this.director.slide(this.follower.advance(subject, elapsed));
    }
  }

  reset(stand: Stand | null, subject: Subject | undefined): void {
    this.frame(stand, subject);
    this.measuredFor = "again";
  }

  private frame(stand: Stand | null, subject: Subject | undefined): void {
    const content = subject ? this.follower.start(subject) : this.content;
    this.director.frame(content, stand, this.stage.night.studio);
  }
}
