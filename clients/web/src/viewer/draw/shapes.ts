// Where an actor's model is in the world, near enough to frame it and to give it a shadow.

import { Box3, type Matrix4, Vector3 } from "three";
import type { EntityState, Vector } from "../../sdk";
import { framesOf } from "../deform/streamed";
import { matrixOf } from "../matrices";
import type { Actor, Drawing } from "./cast";

/** Enough vertices for a shadow, in every picture. */
const FEW = 32;

/** Enough streamed points, which need no skinning. */
const SOME = 256;
const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** From the model's space to the world's, for a model that no joint moves. */
export function modelMatrixOf({ drawn }: Actor, state: EntityState): Matrix4 {
  return drawn ? matrixOf(state).multiply(drawn.placement) : matrixOf(state);
}

/** About `limit` of the vertices, skinned. Null unless joints move them. */
export function skinnedPoints(
  { model: { rig, positions }, placement }: Drawing,
  state: EntityState,
  limit: number,
): Vector3[] | null {
  if (!rig || !state.joints) {
    return null;
  }

  const matrices = rig.matrices(state, placement);
  const count = Math.min(limit, positions.count);

  return Array.from({ length: count }, (_, index) => {
    const vertex = Math.floor((index * positions.count) / count);
    return rig.skin(vertex, new Vector3().fromBufferAttribute(positions, vertex), matrices);
  });
}

function boundsOfSome(points: Vector[]): Box3 {
  const count = Math.min(points.length, SOME);
  const box = new Box3();
  const point = new Vector3();

  for (let index = 0; index < count; index++) {
    // The golden ratio falls in step with no grid's rows.
    const at = count < points.length ? Math.floor(((index * GOLDEN) % 1) * points.length) : index;
    box.expandByPoint(point.fromArray(points[at] as Vector));
  }
  return box;
}

export function boundsOf(actor: Actor, state: EntityState): Box3 {
  const { drawn } = actor;
  const skinned = drawn && skinnedPoints(drawn, state, FEW);
  const points = framesOf(state).earlier.positions ?? state.chain?.links;

  if (skinned) {
    return new Box3().setFromPoints(skinned);
  }
  if (points) {
    return boundsOfSome(points);
  }
  if (drawn) {
    return drawn.model.bounds.clone().applyMatrix4(modelMatrixOf(actor, state));
  }
  return new Box3().expandByPoint(new Vector3(...state.position)).expandByScalar(0.25);
}

/** The furthest of the points toward each corner, edge and face of a cube. */
export function extremesOf(points: Vector3[]): Vector3[] {
  return Array.from({ length: points.length > 0 ? 27 : 0 }, (_, digits) => {
    const direction = new Vector3(
      digits % 3,
      Math.floor(digits / 3) % 3,
      Math.floor(digits / 9),
    ).subScalar(1);

    return points.reduce((a, b) => (b.dot(direction) > a.dot(direction) ? b : a));
  });
}
