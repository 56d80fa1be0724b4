// One scene, from the stream to the picture, and from the pointer back to the stream.

import { Vector3 } from "three";
import type { Client, Sample, SceneDescription, SceneStream, View } from "../sdk";
import { Cast } from "./draw/cast";
import { Effects } from "./draw/effects";
import { Models } from "./draw/models";
import { Overlay } from "./draw/overlay";
import type { Stage } from "./draw/stage";
import { Aim } from "./play/aim";
import { contentOf, EMPTY_STAGE, widened } from "./play/content";
import { Director } from "./play/director";
import { Player, type Stand } from "./play/player";
import { Pointer } from "./play/pointer";
import { poll } from "./poll";
import { Poser } from "./pose/poser";
import { jointsOf } from "./pose/skeletons";

export interface VisitOptions {
  /** The key to join with, or undefined to watch. */
  player?: string;
  deformOnServer: boolean;
  complain(error: unknown): void;
}

/** About as many joints as this take the room of one entity in a frame. */
const JOINTS_AN_ENTITY = 3;

/** Frames are JSON, so a large scene gets fewer of them. Few rates keep the views shared. */
function rateFor(scene: SceneDescription): number {
  const count = Object.keys(scene.entities).reduce(
    (sum, name) => sum + 1 + jointsOf(scene, name).length / JOINTS_AN_ENTITY,
    0,
  );
  return count <= 300 ? 30 : count <= 2000 ? 12 : 3;
}

/** A scene with no ghost to hunt, and with an uploaded model or the humanoid to look at. */
function suitsStudio({ document }: SceneDescription): boolean {
  const definitions = Object.values({ ...document.entities, ...document.players });
  const motions = definitions.flatMap(({ motion = [] }) => motion.map(({ type }) => type));
  const special = (model?: string | null) =>
    model && (model === "builtin:humanoid" || !model.startsWith("builtin:"));

  return (
    !motions.some((type) => type === "flight" || type === "cleaner") &&
    definitions.some(({ model }) => special(model))
  );
}

export class Visit {
  readonly stream: SceneStream;
  readonly overlay = new Overlay();
  readonly pointer: Pointer;
  readonly aim: Aim;
  readonly poser: Poser;
  /** What was last drawn. It stays on the screen while the stream reconnects. */
  sample: Sample | null = null;
  /** Whether the first button orbits, even though there is a cleaner to aim. */
  looking = false;

  private readonly ended = new AbortController();
  private readonly models: Models;
  private readonly cast: Cast;
  private readonly effects: Effects;
  private readonly player: Player;
  private readonly director: Director;
  private view: View = { rate: 30, vertices: [] };
  /** The visitor's own choice of light, which outlasts edits. */
  private studioChosen: boolean | undefined;

  private content = EMPTY_STAGE;
  /** The content is measured again whenever these two differ. */
  private measuredFor = "";
  private wantedFor = "";
  private framedFor: unknown[] = [];

  constructor(
    private readonly client: Client,
    private readonly stage: Stage,
    readonly name: string,
    options: VisitOptions,
  ) {
    const { signal } = this.ended;

    this.stream = client.stream(name, { ...this.view, player: options.player });
    this.models = new Models(client, options.complain);
    this.cast = new Cast(this.models, stage, options.deformOnServer);
    this.effects = new Effects(stage.night);
    this.player = new Player(this.stream);
    this.aim = new Aim(this.stream, stage.camera);
    this.pointer = new Pointer(stage.canvas, () => this.steer(Infinity), signal);
    this.director = new Director(stage.camera, stage.canvas);
    this.poser = new Poser(stage, {
      client,
      scene: name,
      stream: this.stream,
      signal,
      dragging: (dragging) => this.director.setStill(dragging),
      complain: options.complain,
    });

    stage.scene.add(this.cast.group, this.effects.group, this.overlay.mesh, this.poser.group);
    this.stream.on("scene", (scene) => this.follow(scene));
    this.stream.on(
      "problem",
      (problem) => problem.code !== "not_found" && options.complain(problem),
    );
    poll(
      0.4,
      signal,
      () => this.overlay.shown,
      () => this.fetchLines(),
    );
    poll(
      2,
      signal,
      () => this.models.failed && this.stream.status.state === "open",
      async () => this.models.follow(this.stream.scene as SceneDescription),
    );
    poll(
      0.5,
      signal,
      () => this.needsMeasuring(),
      () => this.measure(),
    );
    poll(
      0.5,
      signal,
      () => this.studio && this.ready && !this.director.moved && this.poser.showing === "mesh",
      async () => this.widen(),
    );
  }

  /** Where this visitor stands, or null if they only watch. */
  get stand(): Stand | null {
    return this.player.stand;
  }

  get aiming(): boolean {
    return this.stand !== null && !this.looking && this.poser.showing === "mesh";
  }

  get studio(): boolean {
    return this.stage.night.studio;
  }

  /** Whether the models are in, and the camera has found them. */
  get ready(): boolean {
    return this.framedFor.length > 0;
  }

  update(elapsed: number): void {
    const streamed = this.stream.sample() ?? (this.sample && { ...this.sample, events: [] });
    const sample = streamed && this.poser.update(streamed);

    this.sample = sample;
    if (!sample) {
      return;
    }

    this.cast.group.visible = this.poser.showing !== "bones";
    this.cast.update(sample, this.stream.player);
    this.direct();
    this.pointer.update(elapsed);
    this.steer(elapsed);
    this.effects.update(this.cast.actors, sample, elapsed);
    this.overlay.update(this.cast.actors, sample);
  }

  light(studio: boolean): void {
    this.studioChosen = studio;
    this.stage.night.studio = studio;
    this.stage.night.surround(this.content.bounds);
  }

  resetCamera(): void {
    this.director.frame(this.content, this.stand, this.studio);
    this.measuredFor = "again";
  }

  end(): void {
    if (this.stand) {
      this.aim.release(this.stand);
    }
    this.ended.abort();
    this.stream.close();
    for (const part of [
      this.cast,
      this.models,
      this.effects,
      this.overlay,
      this.poser,
      this.director,
    ]) {
      part.dispose();
    }
  }

  private follow(scene: SceneDescription): void {
    const view = { rate: rateFor(scene), vertices: this.cast.streamedIn(scene) };
    const layout = Object.entries(scene.document.entities).map(([name, each]) => [
      name,
      each.model,
      each.position,
      each.scale,
      each.model_transform,
    ]);

    this.models.follow(scene);
    this.stage.night.studio = this.studioChosen ?? suitsStudio(scene);
    this.wantedFor = JSON.stringify([scene.epoch, layout, scene.models]);
    if (JSON.stringify(view) !== JSON.stringify(this.view)) {
      this.view = view;
      this.stream.setView(view);
    }
  }

  private async fetchLines(): Promise<void> {
    this.overlay.lines = new Map(Object.entries((await this.client.lines(this.name)).lines));
  }

  private needsMeasuring(): boolean {
    const drawn = this.sample?.scene.document === this.stream.scene?.document;
    return this.measuredFor !== this.wantedFor && drawn && !this.models.loading;
  }

  private async measure(): Promise<void> {
    const { wantedFor } = this;

    await this.fetchLines().catch(() => {});
    if (!this.sample || this.ended.signal.aborted) {
      return;
    }
    this.cast.update(this.sample, this.stream.player);

    const states = [...this.sample.entities.values()].filter(({ flight }) => flight);

    // Ghosts that are all still waiting have no lines yet, so look again soon.
    const early = states.length > 0 && states.every(({ visible }) => !visible);

    this.content = contentOf(this.cast.actors, this.sample, this.overlay.lines);
    this.measuredFor = early ? "early" : wantedFor;
    this.stage.night.surround(this.content.bounds);
  }

  private widen(): void {
    const { sample, cast, overlay } = this;

    if (sample && !this.needsMeasuring()) {
      this.content = widened(this.content, contentOf(cast.actors, sample, overlay.lines));
    }
  }

  private direct(): void {
    const { director, stage, content, stand } = this;
    const inputs = [content, stand, stage.camera.aspect];
    const changed = inputs.some((input, index) => input !== this.framedFor[index]);

    if (changed && this.measuredFor !== "" && !(director.moved && this.ready)) {
      this.framedFor = inputs;
      director.frame(content, stand, this.studio);
    }
    director.setAiming(this.aiming);
    director.keepAbove(stage.night.groundLevel);
  }

  private steer(elapsed: number): void {
    const { stand, sample, pointer } = this;

    if (stand && !this.aiming) {
      this.aim.release(stand);
    } else if (stand && sample && this.ready) {
      this.aim.update(
        stand,
        pointer,
        sample,
        this.content.bounds.getCenter(new Vector3()),
        elapsed,
      );
    }
  }
}
