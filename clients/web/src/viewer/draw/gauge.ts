// The scale of the colours that show how far deformers moved each point.

import { Vector3 } from "three";
import type { Sample } from "../../sdk";
import type { Actor } from "./cast";
import { modelMatrixOf } from "./shapes";

/** Seconds that a scale outlasts its deepest contact, so that it does not pump with each step. */
const HOLD = 4;

/** As shares of a model's size: the guess before anything touches, and the least that counts. */
const GUESS = 0.05;
const FINEST = 1e-4;

/** The next of 1, 2, 4, 10, 20, 40… Their quarters, which the legend shows too, are round as well. */
function roundedUp(length: number): number {
  const decade = 10 ** Math.floor(Math.log10(length));
  return decade * ([1, 2, 4].find((factor) => factor * decade >= length) ?? 10);
}

export class Gauge {
  shown = false;
  /** The visitor's own scale, in metres. */
  chosen: number | undefined;
  /** Whether the scene has a model with a deformer. */
  useful = false;

  private fitted: number | undefined;
  private guessed = 1;
  private age = 0;

  /** The shift at either end of the ramp, in metres. */
  get scale(): number {
    return this.chosen ?? this.fitted ?? this.guessed;
  }

  update(actors: Actor[], { entities }: Sample, elapsed: number): void {
    const deformed = actors.filter(
      ({ drawn, definition }) => drawn && definition.deformers?.length,
    );
    let [size, deepest] = [0, 0];

    for (const actor of this.shown ? deformed : []) {
      const state = entities.get(actor.name);

      if (state && actor.drawn) {
        const bounds = actor.drawn.model.bounds.clone().applyMatrix4(modelMatrixOf(actor, state));
        const shifts = state.contacts?.flatMap(({ depth, bulge }) => [depth, Math.abs(bulge)]);

        size = Math.max(size, bounds.getSize(new Vector3()).length());
        deepest = Math.max(deepest, ...(shifts ?? []));
      }
    }

    this.useful = deformed.length > 0;
    this.guessed = size > 0 ? roundedUp(GUESS * size) : this.guessed;
    this.age += elapsed;

    // Dents can outlast their contact, so with none the scale stays.
    if (deepest > FINEST * size && (roundedUp(deepest) >= (this.fitted ?? 0) || this.age > HOLD)) {
      this.fitted = roundedUp(deepest);
      this.age = 0;
    }
  }
}
