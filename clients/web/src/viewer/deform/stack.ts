// Runs an entity's stacks on the GPU. A stack becomes a list of steps, and each step is a line of
// GLSL and a function that writes the record which that line reads. To teach the viewer a new
// deformer, add its GLSL file and its step.

import { Vector3 } from "three";
import type { Definition, EntityState, StackEntry, Vector } from "../../sdk";
import { chainJoints } from "../../sdk";
import chainSource from "./chain.glsl";
import funnelSource from "./funnel.glsl";
import gulpSource from "./gulp.glsl";
import patchSource from "./patch.glsl";
import { RECORDS_WIDTH_BITS, type Records } from "./records";
import recordsSource from "./records.glsl";
import streamedSource from "./streamed.glsl";

export interface Step {
  glsl: string;
  write(records: Records, state: EntityState): void;
}

/** Any other motion might move joints, which only the server would know how to skin. */
const KNOWN_MOTIONS = ["path", "flight", "cleaner", "chain"];

const numbers = (entry: StackEntry, ...names: string[]) => names.map((name) => Number(entry[name]));

function gulpStep(entry: StackEntry, index: number): Step {
  const wave = numbers(entry, "lead", "speed", "length", "size");
  const [radius, fade] = numbers(entry, "radius", "fade");

  return {
    glsl: "swell += gulp(points);",
    write(records, state) {
      const gulp = state.deformers?.[index];
      const swallows = gulp?.type === "gulp" ? gulp.swallows : [];

      records.push(...wave);
      records.push(radius, fade, entry.combine === "max" ? 1 : 0, swallows.length);
      for (const age of swallows) {
        records.push(age);
      }
    },
  };
}

function funnelStep(entry: StackEntry, index: number): Step {
  const [slope, flare, throat] = numbers(entry, "slope", "flare", "throat");
  const twisting = numbers(entry, "twist", "twist_reach");

  return {
    glsl: "funnel(points);",
    write(records, state) {
      const funnel = state.deformers?.[index];

      if (funnel?.type !== "funnel" || !funnel.space || Math.abs(funnel.weight) < 1e-9) {
        records.push();
        return;
      }
      records.push(slope, flare, throat, funnel.weight);
      records.push(...twisting);
      records.pushPose(funnel.space);
    },
  };
}

const placeStep: Step = { glsl: "place(points, pose);", write() {} };

const chainStep: Step = {
  glsl: "chain(points, pose);",
  write(records, state) {
    const { chain } = state;
    if (!chain || chain.links.length < 2) {
      records.push();
      return;
    }
    records.push(chain.start, chain.end, chain.links.length - 1);
    for (const joint of chainJoints(state, chain.links)) {
      records.push(...joint.position);
      records.push(...joint.rotation);
    }
  },
};

const DEFORMERS = new Map([
  ["gulp", { onRestShape: true, step: gulpStep }],
  ["funnel", { onRestShape: false, step: funnelStep }],
]);

const hasChain = ({ motion = [] }: Definition) => motion.some(({ type }) => type === "chain");

/** Whether the shader knows every entry of both stacks. */
export function runsInShader({ motion = [], deformers = [] }: Definition): boolean {
  return (
    motion.every(({ type }) => KNOWN_MOTIONS.includes(type)) &&
    deformers.every(({ type }) => DEFORMERS.has(type))
  );
}

export function changesShape(definition: Definition): boolean {
  return hasChain(definition) || (definition.deformers ?? []).length > 0;
}

/** `definition` must have its defaults filled in, as a stream's does. */
export function shaderSteps(definition: Definition): Step[] {
  const deformers = (onRestShape: boolean) =>
    (definition.deformers ?? []).flatMap((entry, index) => {
      const kind = DEFORMERS.get(entry.type);
      return kind?.onRestShape === onRestShape ? [kind.step(entry, index)] : [];
    });

  return [...deformers(true), hasChain(definition) ? chainStep : placeStep, ...deformers(false)];
}

/** The mean of the normals of each point's triangles, weighted by area. */
function pointNormals(positions: Vector[], corners: Uint32Array): Vector3[] {
  const points = positions.map((position) => new Vector3(...position));
  const normals = positions.map(() => new Vector3(0, 1e-20, 0));
  const [normal, edge] = [new Vector3(), new Vector3()];

  for (let first = 0; first < corners.length; first += 3) {
    const triangle = [...corners.subarray(first, first + 3)];
    const [a, b, c] = triangle.map((point) => points[point]);

    if (a && b && c) {
      normal.subVectors(b, a).cross(edge.subVectors(c, a));
      for (const point of triangle) {
        normals[point]?.add(normal);
      }
    }
  }
  return normals.map((sum) => sum.normalize());
}

/** In place of all other steps. `corners` holds three points for each of the model's triangles. */
export function streamedStep(corners: Uint32Array): Step {
  return {
    glsl: "streamed(points, pose, point);",
    write(records, { positions = [] }) {
      records.push(positions.length);
      for (const [index, normal] of pointNormals(positions, corners).entries()) {
        records.push(...(positions[index] as Vector));
        records.push(normal.x, normal.y, normal.z);
      }
    },
  };
}

export function writeStack(records: Records, steps: Step[], state: EntityState): void {
  records.pushPose(state);
  for (const step of steps) {
    step.write(records, state);
  }
}

/**
 * GLSL for `deform`, which reads a stack's record from `cursor` on. It takes a vertex from the
 * model's space to the world's, and returns how much a gulp has swollen it.
 */
export function stackSource(steps: Step[]): string {
  return `
    #define RECORDS_WIDTH_BITS ${RECORDS_WIDTH_BITS}
    ${[recordsSource, patchSource, gulpSource, chainSource, funnelSource, streamedSource].join("\n")}

    float deform(inout vec3 position, inout vec3 normal, float point) {
      Pose pose = nextPose();
      mat3 points = patchAround(position, normal);
      float swell = 0.0;

      ${steps.map((step) => step.glsl).join("\n")}
      position = points[0];
      normal = normalOf(points, rotate(pose.rotation, normal));
      return swell;
    }`;
}
