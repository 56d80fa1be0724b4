import { Matrix3, Matrix4, Quaternion, Vector3 } from "three";
import type { Definition, Pose } from "../sdk";

type Triple = [Vector3, Vector3, Vector3];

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

/** Whether a model's triangles are turned over. `placement` is its `model_transform`. */
export function mirrors({ scale: [x, y, z] }: Pose, placement: Matrix4): boolean {
  return x * y * z * placement.determinant() < 0;
}

/**
 * A joint's matrix, with the shear that an uneven scale in `place` (from the model's space to the
 * world's) gave it. The server squares a joint's axes up, keeping the longest and the plane of the
 * next. They were square in the model's space, so doing the same there brings them back.
 */
export function shearedMatrixOf(joint: Pose, place: Matrix4): Matrix4 {
  const matrix = matrixOf(joint);
  const forth = new Matrix3().setFromMatrix4(place);
  const back = forth.clone().invert();
  const sizes = joint.scale.map(Math.abs);
  const order = [0, 1, 2].map((step) => (sizes.indexOf(Math.max(...sizes)) + step) % 3);
  const squared: Vector3[] = [];

  for (const column of order) {
    const axis = new Vector3().setFromMatrixColumn(matrix, column).applyMatrix3(back);

    for (const earlier of squared) {
      axis.addScaledVector(earlier, -axis.dot(earlier));
    }
    squared.push(axis.normalize().clone());
    axis.applyMatrix3(forth).setLength(sizes[column] as number);
    axis.toArray(matrix.elements, 4 * column);
  }
  return matrix;
}

/** Whether it stretches some directions more than others. */
export function isUneven({ elements }: Matrix4): boolean {
  const [x, y, z] = [0, 4, 8].map((at) => new Vector3().fromArray(elements, at)) as Triple;
  const unit = x.lengthSq();
  const errors = [y.lengthSq() - unit, z.lengthSq() - unit, x.dot(y), y.dot(z), z.dot(x)];

  return errors.some((error) => Math.abs(error) > 1e-5 * unit);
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
