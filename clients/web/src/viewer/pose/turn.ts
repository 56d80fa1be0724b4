// A joint's turn: from the gizmo's rotation in the world to an input, and back into the picture.

import type { Matrix4 } from "three";
import type { Pose, Quaternion, Sample } from "../../sdk";
import { definitionOf } from "../../sdk";
import { framesOf } from "../deform/streamed";
import { matrixOf, placementOf, poseOf } from "../matrices";
import { type JointName, jointsOf } from "./skeletons";

export interface Turn extends JointName {
  /** Relative to the parent joint. */
  rotation: Quaternion;
}

/** A joint's pose, and the space that its input is given in. Null if the sample lacks it. */
export function placeOf(
  { scene, entities }: Sample,
  { entity, joint }: JointName,
): { pose: Pose; space: Matrix4 } | null {
  const state = entities.get(entity);
  const parent = jointsOf(scene, entity).find(({ name }) => name === joint)?.parent;
  const pose = state?.joints?.[joint];

  if (!state || !pose || parent === undefined) {
    return null;
  }
  return {
    pose,
    space:
      parent === null
        ? matrixOf(state).multiply(placementOf(definitionOf(scene, entity) ?? {}))
        : matrixOf(state.joints?.[parent] ?? state),
  };
}

function within(space: Matrix4, pose: Pose): Pose {
  return poseOf(space.clone().invert().multiply(matrixOf(pose)));
}

/** The turn that gives a joint this rotation in the world. */
export function turnToward(sample: Sample, name: JointName, rotation: Quaternion): Turn | null {
  const place = placeOf(sample, name);
  return place && { ...name, rotation: within(place.space, { ...place.pose, rotation }).rotation };
}

/** The sample as it will be once the server has the turn. */
export function withTurn(sample: Sample, turn: Turn): Sample {
  const state = sample.entities.get(turn.entity);
  const place = placeOf(sample, turn);
  if (!state?.joints || !place) {
    return sample;
  }

  const { pose, space } = place;
  const turned = matrixOf({ ...within(space, pose), rotation: turn.rotation }).premultiply(space);
  const change = turned.multiply(matrixOf(pose).invert());
  const moved = new Map<string | null, Pose>();

  for (const { name, parent } of jointsOf(sample.scene, turn.entity)) {
    if (name === turn.joint || moved.has(parent)) {
      moved.set(name, poseOf(matrixOf(state.joints[name] ?? pose).premultiply(change)));
    }
  }

  const joints = { ...state.joints, ...Object.fromEntries(moved) };

  // Streamed points stay as the server posed them, and so must what they are measured against.
  const posed = { ...state, joints, between: state.positions && framesOf(state) };
  return { ...sample, entities: new Map(sample.entities).set(turn.entity, posed) };
}
