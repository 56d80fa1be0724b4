// Draws the points that the server deformed. Each frame is laid out and given normals once, so a
// picture costs only a blend of two flat arrays.

import type { Between, EntityState, Vector } from "../../sdk";
import type { Model } from "../draw/models";
import { Smoothing } from "./normals";
import type { Step } from "./stack";

const layoutsByModel = new WeakMap<Model, Layouts>();

/** The frames whose points a state shows: its own alone, unless it is a blend. */
export function framesOf(state: EntityState): Between {
  return state.between ?? { earlier: state, later: state, fraction: 0 };
}

/** One model's frames, as texels. */
class Layouts {
  private readonly smoothing: Smoothing;
  private readonly done = new WeakMap<Vector[], Float32Array>();
  private readonly moved: Uint8Array;
  /** Each layout starts as a copy of the one before. At first no position can equal its own. */
  private last: Float32Array;

  constructor(private readonly model: Model) {
    this.smoothing = new Smoothing(model);
    this.moved = new Uint8Array(model.points.count);
    this.last = new Float32Array(8 * model.points.count).map((_, at) => (at % 8 ? 0 : Number.NaN));
  }

  /** Null without this model's points: an edit can bring another's before its file has come. */
  of({ positions }: EntityState): Float32Array | null {
    if (positions?.length !== this.model.pointCount) {
      return null;
    }
    return this.done.get(positions) ?? this.layOut(positions);
  }

  private layOut(positions: Vector[]): Float32Array {
    const { moved } = this;
    const points = this.model.points.array;
    const texels = this.last.slice();

    moved.fill(0);
    for (let vertex = 0; vertex < points.length; vertex++) {
      const position = positions[points[vertex] as number] as Vector;

      for (let axis = 0; axis < 3; axis++) {
        const value = Math.fround(position[axis] as number);

        if (value !== texels[8 * vertex + axis]) {
          texels[8 * vertex + axis] = value;
          moved[vertex] = 1;
        }
      }
    }
    this.smoothing.renew(texels, moved);
    this.done.set(positions, texels);
    this.last = texels;
    return texels;
  }
}

/** In place of all other steps. */
export function streamedStep(model: Model): Step {
  const layouts = layoutsByModel.get(model) ?? new Layouts(model);

  layoutsByModel.set(model, layouts);
  return {
    glsl: "streamed(points, pose);",
    write(records, state) {
      const { earlier, later, fraction } = framesOf(state);
      const from = layouts.of(earlier);

      records.push(from ? model.points.count : 0);
      if (from) {
        records.pushBlend(from, layouts.of(later) ?? from, fraction);
      }
    },
  };
}
