// The skeletons of a sample, as bones to draw and to pick.

import { Vector2, Vector3 } from "three";
import type { JointDescription, Sample, SceneDescription } from "../../sdk";
import { definitionOf } from "../../sdk";
import type { Stage } from "../draw/stage";

export interface JointName {
  entity: string;
  joint: string;
}

/** A joint. As in modelling programs, it owns the bones that lead from it to its children. */
export interface Limb extends JointName {
  head: Vector3;
  tails: Vector3[];
  /** Of the ball that shows it. */
  radius: number;
}

const JOINT_LIMIT = 8192;

/** Of a skeleton's size, and of the distance to a joint's parent. */
const THINNEST = 0.002;
const THICKEST = 0.0075;
const SLENDERNESS = 0.16;

export function jointsOf(scene: SceneDescription, entity: string): JointDescription[] {
  const model = definitionOf(scene, entity)?.model;
  return (model && scene.models[model]?.joints) || [];
}

/** By the median, since rigs have controls that lie far from the body. */
function sizeOf(points: Vector3[]): number {
  const centre = points.reduce((sum, point) => sum.add(point), new Vector3());

  centre.divideScalar(points.length);

  const distances = points.map((point) => point.distanceTo(centre)).sort((a, b) => a - b);
  return 4 * (distances[points.length >> 1] ?? 0);
}

export function limbsOfEntity({ scene, entities }: Sample, entity: string): Limb[] {
  const state = entities.get(entity);
  const limbs = new Map<string | null, Limb>();

  if (!state?.visible || !state.joints) {
    return [];
  }
  for (const { name, parent } of jointsOf(scene, entity)) {
    const head = new Vector3(...(state.joints[name] ?? state).position);
    const above = limbs.get(parent);
    const radius = SLENDERNESS * (above?.head.distanceTo(head) || Infinity);

    limbs.set(name, { entity, joint: name, head, tails: [], radius });
    above?.tails.push(head);
  }

  const size = sizeOf([...limbs.values()].map(({ head }) => head));

  return [...limbs.values()].map((limb) => ({
    ...limb,
    radius: Math.max(Math.min(limb.radius, THICKEST * size), THINNEST * size),
  }));
}

export function limbsOf(sample: Sample): Limb[] {
  const limbs: Limb[] = [];

  for (const entity of sample.entities.keys()) {
    if (limbs.length < JOINT_LIMIT) {
      limbs.push(...limbsOfEntity(sample, entity));
    }
  }
  return limbs;
}

function distanceToSegment(point: Vector2, from: Vector2, to: Vector2): number {
  const along = to.clone().sub(from);
  const share = along.dot(point.clone().sub(from)) / (along.lengthSq() || 1);

  return point.distanceTo(from.clone().addScaledVector(along, Math.min(Math.max(share, 0), 1)));
}

/** The nearest to a pixel, if it is within `reach` pixels. */
export function limbAt(
  limbs: Limb[],
  { camera, canvas }: Stage,
  pixel: Vector2,
  reach: number,
): Limb | undefined {
  const size = new Vector2(canvas.clientWidth, canvas.clientHeight);
  const onScreen = (point: Vector3) => {
    const { x, y, z } = point.clone().project(camera);
    return Math.abs(z) < 1 ? [new Vector2(1 + x, 1 - y).multiply(size).divideScalar(2)] : [];
  };
  let nearest = { limb: undefined as Limb | undefined, distance: reach };

  for (const limb of limbs) {
    for (const head of onScreen(limb.head)) {
      // A joint wins over the bones that meet in it.
      const bones = limb.tails
        .flatMap(onScreen)
        .map((tail) => distanceToSegment(pixel, head, tail));
      const distance = Math.min(pixel.distanceTo(head), Math.min(...bones) + reach / 3);

      nearest = distance < nearest.distance ? { limb, distance } : nearest;
    }
  }
  return nearest.limb;
}
