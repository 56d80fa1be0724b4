// The light around the models: halos, beams, wisps, and what falls on the ground. It is only for
// show, and comes from the drawn state alone.

import { Color, Group, MathUtils, type Matrix4, Vector3 } from "three";
import type { EntityState, Sample } from "../../sdk";
import { Beam } from "./beam";
import { type Actor, boundsOf, matrixOf } from "./cast";
import type { Glow } from "./glows";
import type { Model } from "./models";
import type { Night } from "./night";
import { Sprites } from "./sprites";
import { Wisps } from "./wisps";

/** Past this many ghosts their glow is thinned out, or it would add up to white. */
const CROWD = 24;
const HALO_LIMIT = 200;
const WINDOW_LIMIT = 400;

const MIST_BANKS = 5;
const MIST = new Color(0.1, 0.2, 0.5);
const BLACK = new Color(0, 0, 0);

export class Effects {
  readonly group = new Group();

  private readonly sprites: Sprites;
  private readonly wisps = new Wisps();
  private readonly beams = new Map<string, Beam>();
  private time = 0;

  constructor(private readonly night: Night) {
    this.sprites = new Sprites(night);
    this.group.add(this.sprites.mesh);
  }

  update(actors: Actor[], sample: Sample, elapsed: number): void {
    const passed = MathUtils.clamp(sample.time - this.time, 0, 0.25);
    const shown = actors.flatMap((actor) => {
      const state = sample.entities.get(actor.name);
      return state?.visible && !actor.definition.occluder ? [{ actor, state }] : [];
    });
    const ghosts = shown.filter(({ actor }) => actor.drawn?.model.isGhost);

    this.time = sample.time;
    this.night.begin(sample.time);
    this.updateBeams(shown, elapsed);

    for (const { actor, state } of shown) {
      if (actor.drawn && !actor.drawn.model.isGhost) {
        this.addShadow(actor, state);
        this.addGlows(actor, actor.drawn.model, state);
      }
      this.addLumps(actor, state);
    }
    for (const { actor, state } of ghosts.slice(0, HALO_LIMIT)) {
      this.addGhost(actor, state, Math.min(Math.sqrt(CROWD / ghosts.length), 1), passed);
    }

    this.addBursts(actors, sample);
    this.wisps.draw(this.sprites, sample.time);
    this.sprites.flush();
  }

  dispose(): void {
    this.group.removeFromParent();
    this.sprites.dispose();
    this.updateBeams([], 0);
  }

  private updateBeams(shown: { actor: Actor; state: EntityState }[], elapsed: number): void {
    const unused = new Map(this.beams);

    for (const { actor, state } of shown) {
      const cleaner =
        state.cleaner && actor.definition.motion?.find(({ type }) => type === "cleaner");
      if (!cleaner) {
        continue;
      }

      const beam = this.beams.get(actor.name) ?? new Beam(this.night);
      const { tint: color } = actor;

      unused.delete(actor.name);
      this.beams.set(actor.name, beam);
      this.group.add(beam.mesh);
      beam.update(state, cleaner, color, elapsed);
      beam.addSpecks(this.sprites, color, this.time);
      if (beam.mesh.visible) {
        const centre = new Vector3(0, 0.15, 0).applyMatrix4(beam.mesh.matrix);

        this.sprites.add({
          shape: "spark",
          centre,
          radius: 0.9,
          color,
          strength: 0.55 * beam.power,
        });
        this.addLight(centre, color, 1.2 * beam.power);
      }
    }

    for (const [name, beam] of unused) {
      beam.dispose();
      this.beams.delete(name);
    }
  }

  private onGround(point: Vector3): Vector3 {
    return point.clone().setY(this.night.groundLevel);
  }

  /** A lamp for the models, and its light on the ground. */
  private addLight(position: Vector3, color: Color, power: number): void {
    const height = Math.abs(position.y - this.night.groundLevel) + 0.6;
    const strength = Math.min((0.32 * Math.sqrt(power)) / height, 0.4);

    this.night.addLamp(position, color, power);
    if (strength > 0.06) {
      const centre = this.onGround(position);
      this.sprites.add({
        shape: "puddle",
        centre,
        radius: 1.2 * height,
        color,
        strength: strength - 0.06,
      });
    }
  }

  private addShadow(actor: Actor, state: EntityState): void {
    const shade = (point: Vector3, radius: number, height: number) => {
      const cover = 0.75 / (1 + (0.5 * Math.max(height - this.night.groundLevel, 0)) / radius);
      const centre = this.onGround(point);

      if (cover > 0.1) {
        this.sprites.add({ shape: "puddle", centre, radius, color: BLACK, strength: 0, cover });
      }
    };

    if (state.chain) {
      for (const link of state.chain.links) {
        shade(new Vector3(...link), 0.3, link[1] + 0.5);
      }
      return;
    }

    const bounds = boundsOf(actor, state);
    const size = bounds.getSize(new Vector3());
    if (size.length() < 10) {
      shade(bounds.getCenter(new Vector3()), 0.65 * Math.hypot(size.x, size.z), bounds.min.y);
    } else {
      this.addMist(bounds.getCenter(new Vector3()), size);
    }
  }

  /** Low banks around the foot of something large. */
  private addMist(middle: Vector3, size: Vector3): void {
    for (let bank = 0; bank < MIST_BANKS; bank++) {
      const angle = (2 * Math.PI * (bank + 0.5)) / MIST_BANKS;
      const outward = new Vector3(Math.sin(angle) * size.x, 0, Math.cos(angle) * size.z);
      const centre = this.onGround(middle).addScaledVector(outward, 0.75);
      const axis = new Vector3(0.5 * size.x, 0, 0);

      centre.y += 0.5;
      this.sprites.add({
        shape: "mist",
        centre,
        axis,
        radius: 2.5,
        color: MIST,
        strength: 0.4,
        cover: 0.3,
      });
    }
  }

  private addGlows({ tint }: Actor, { glows }: Model, state: EntityState): void {
    if (glows.length === 0) {
      return;
    }

    const matrix = matrixOf(state);
    const scale = matrix.getMaxScaleOnAxis();
    const lamp = glows.find(({ look }) => look === "glow");

    for (const glow of glows.filter(({ look }) => look === "window").slice(0, WINDOW_LIMIT)) {
      this.addWindow(glow, matrix, scale);
    }
    if (lamp) {
      const centre = lamp.centre.clone().applyMatrix4(matrix);
      const size = lamp.size.length() * scale;

      this.sprites.add({ shape: "halo", centre, radius: 1.1 * size, color: tint, strength: 0.25 });
      this.addLight(centre, tint, 0.7 * size * size);
    }
  }

  private addWindow({ centre: local, normal, size, color }: Glow, matrix: Matrix4, scale: number) {
    const { sprites } = this;
    const centre = local.clone().applyMatrix4(matrix);
    const outward = normal.clone().transformDirection(matrix).setY(0);
    const width = Math.hypot(size.x, size.z) * scale;
    const radius = size.length() * scale;
    const height = centre.y - this.night.groundLevel;

    sprites.add({ shape: "halo", centre, radius: 1.0 * radius, color, strength: 0.16 });
    if (height < 0 || height > 3 * radius) {
      return;
    }

    const dimming = 1 / (1 + (0.5 * height) / radius) ** 2;
    const thrown = outward.clone().multiplyScalar(0.9 * radius + 0.2 * height);

    sprites.add({
      shape: "pool",
      centre: this.onGround(centre)
        .add(thrown)
        .addScaledVector(outward, width + 0.3 * height),
      axis: thrown,
      radius: 0.85 * width,
      color,
      strength: 0.75 * dimming,
    });
    sprites.add({
      shape: "reflection",
      centre: centre.clone().setY(this.night.groundLevel - height - 0.8 * radius),
      axis: new Vector3(0, 0.9 * radius, 0),
      radius: 0.65 * width,
      color,
      strength: 0.3 * dimming,
    });
  }

  private addGhost(actor: Actor, state: EntityState, share: number, passed: number): void {
    const { tint: color } = actor;
    const centre = new Vector3(...state.position);
    const size =
      (actor.drawn?.model.bounds.getSize(new Vector3()).y ?? 1) * Math.abs(state.scale[1]);
    const funnel = state.deformers?.find((deformer) => deformer.type === "funnel");
    const left = funnel?.space
      ? centre.distanceTo(new Vector3(...funnel.space.position))
      : Infinity;
    const whole = MathUtils.clamp(left / 10, 0.25, 1);
    const caught = state.flight?.phase === "captured";

    this.sprites.add({
      shape: "halo",
      centre,
      radius: 1.5 * size * whole,
      color,
      strength: 0.5 * share,
    });
    this.addLight(centre, color, 0.9 * size * size * share * whole);

    if (state.flight?.outside || caught) {
      const wisp = { born: this.time, life: 1, origin: centre, radius: 0.08 * size * whole, color };
      this.wisps.scatter(passed * (caught ? 70 : 12 * share), wisp, 0.4 * size * whole, 0.4);
    }
  }

  /** Each lump in a hose lights its way. */
  private addLumps({ definition, tint: color }: Actor, { chain, deformers }: EntityState): void {
    const index = deformers?.findIndex(({ type }) => type === "gulp") ?? -1;
    const [gulp, entry] = [deformers?.[index], definition.deformers?.[index]];
    if (!chain || !entry || gulp?.type !== "gulp") {
      return;
    }

    for (const age of gulp.swallows.slice(-4)) {
      const z = Number(entry.speed) * age - Number(entry.lead) + Number(entry.length) / 2;
      const along = ((z - chain.start) / (chain.end - chain.start)) * (chain.links.length - 1);
      const [before, after] = [chain.links[Math.floor(along)], chain.links[Math.ceil(along)]];

      if (before && after) {
        const centre = new Vector3(...before).lerp(new Vector3(...after), along % 1);

        this.sprites.add({ shape: "halo", centre, radius: 0.8, color, strength: 0.3 });
        this.addLight(centre, color, 0.9);
      }
    }
  }

  private addBursts(actors: Actor[], { events, entities, scene, time }: Sample): void {
    for (const event of events.slice(-CROWD)) {
      if (event.type !== "capture" && event.type !== "swallow") {
        continue;
      }

      const caught = event.type === "capture";
      const name = caught ? event.entity : event.cleaner;
      const [actor, state] = [actors.find((each) => each.name === name), entities.get(name)];
      const born = Math.min(event.tick / scene.tick_rate, time);

      if (actor && state) {
        const origin = new Vector3(...state.position);
        const wisp = { born, life: 0.5, origin, radius: caught ? 0.16 : 0.035, color: actor.tint };
        this.wisps.scatter(18, wisp, 0.2, caught ? 8 : 3);
      }
    }
  }
}
