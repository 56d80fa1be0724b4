import { Matrix4, Quaternion, Vector3 } from "three";
import type { Definition, Pose } from "../sdk";

const scratch = { position: new Vector3(), rotation: new Quaternion(), scale: new Vector3() };

export function matrixOf({ position, rotation, scale }: Pose): Matrix4 {
  return new Matrix4().compose(
    scratch.position.fromArray(position),
    scratch.rotation.fromArray(rotation),
    scratch.scale.fromArray(scale),
  );
}

export function poseOf(matrix: Matrix4): Pose {
  const { position, rotation, scale } = scratch;

  matrix.decompose(position, rotation, scale);
  return {
    position: position.toArray(),
    rotation: rotation.normalize().toArray(),
    scale: scale.toArray(),
  };
}

/** From the model's space to its entity's. */
export function placementOf({ model_transform }: Definition): Matrix4 {
  const { position = [0, 0, 0], rotation = [0, 0, 0, 1], scale = 1 } = model_transform ?? {};

  return matrixOf({
    position,
    rotation,
    scale: typeof scale === "number" ? [scale, scale, scale] : scale,
  });
}
