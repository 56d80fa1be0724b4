// Between the world, where a drag is seen, and the parent's space, where its input is given.

import { Matrix4, Vector3 } from "three";
import type { EntityState, Sample, Vector } from "../../sdk";
import { definitionOf, parentOf } from "../../sdk";
import { matrixOf } from "../matrices";

/** From an entity's parent to the world. Null if the sample lacks that, or it has no size. */
export function spaceOf({ scene, entities }: Sample, entity: string): Matrix4 | null {
  const name = parentOf(scene, entity);
  if (name === undefined) {
    return new Matrix4();
  }

  const parent = entities.get(name);
  const jointName = definitionOf(scene, entity)?.parent_joint;
  const joint = jointName ? parent?.joints?.[jointName] : undefined;
  if (!parent || (jointName && !joint)) {
    return null;
  }

  // A joint gives its place and its rotation, but the size is the parent's.
  const size = Math.max(...parent.scale.map(Math.abs));
  const space = matrixOf(
    joint ? { ...joint, scale: [joint.scale[0] < 0 ? -size : size, size, size] } : parent,
  );
  return space.determinant() === 0 ? null : space;
}

function shifted(state: EntityState, offset: Vector3): EntityState {
  const shift = (point: Vector) => new Vector3(...point).add(offset).toArray();
  const joints = Object.entries(state.joints ?? {}).map(([name, pose]) => [
    name,
    { ...pose, position: shift(pose.position) },
  ]);

  return {
    ...state,
    position: shift(state.position),
    joints: state.joints && Object.fromEntries(joints),
    chain: state.chain && { ...state.chain, links: state.chain.links.map(shift) },
    positions: state.positions?.map(shift),
    between: undefined,
  };
}

/** The sample with an entity, and all that hangs on it, moved to `goal` in the world. */
export function withPosition(sample: Sample, entity: string, goal: Vector3): Sample {
  const offset = goal.clone().sub(new Vector3(...(sample.entities.get(entity)?.position ?? goal)));
  const entities = new Map(sample.entities);
  const follows = (name: string | undefined): boolean =>
    name !== undefined && (name === entity || follows(parentOf(sample.scene, name)));

  for (const [name, state] of sample.entities) {
    if (follows(name)) {
      entities.set(name, shifted(state, offset));
    }
  }
  return { ...sample, entities };
}
