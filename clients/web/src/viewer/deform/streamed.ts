// Draws the points that the server deformed. Each frame is laid out and given normals once, so a
// picture costs only a blend of two flat arrays.

import type { Between, EntityState, Vector } from "../../sdk";
import type { Model } from "../draw/models";
import { Smoothing } from "./normals";
import type { Step } from "./stack";

const steps = new WeakMap<Model, Step>();

/** The frames whose points a state shows: its own alone, unless it is a blend. */
export function framesOf(state: EntityState): Between {
  return state.between ?? { earlier: state, later: state, fraction: 0 };
}

function makeStep(model: Model): Step {
  const smoothing = new Smoothing(model);
  const laidOut = new WeakMap<Vector[], Float32Array>();
  const points = model.points.array;

  const layOut = (positions: Vector[]) => {
    const texels = new Float32Array(8 * points.length);

    for (let vertex = 0; vertex < points.length; vertex++) {
      const position = positions[points[vertex] as number] as Vector;

      texels[8 * vertex] = position[0];
      texels[8 * vertex + 1] = position[1];
      texels[8 * vertex + 2] = position[2];
    }
    smoothing.addNormals(texels);
    laidOut.set(positions, texels);
    return texels;
  };

  // An edit can give the entity another model, whose points come before its file does.
  const texelsOf = ({ positions }: EntityState) =>
    positions?.length === model.pointCount ? (laidOut.get(positions) ?? layOut(positions)) : null;

  return {
    glsl: "streamed(points, pose);",
    write(records, state) {
      const { earlier, later, fraction } = framesOf(state);
      const from = texelsOf(earlier);

      records.push(from ? points.length : 0);
      if (from) {
        records.pushBlend(from, texelsOf(later) ?? from, fraction);
      }
    },
  };
}

/** In place of all other steps. */
export function streamedStep(model: Model): Step {
  const step = steps.get(model) ?? makeStep(model);

  steps.set(model, step);
  return step;
}
