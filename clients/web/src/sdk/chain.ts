import type { Pose, Quaternion, Vector } from "./math";
import { cross, dot, forwardOf, multiply, normalized, subtract } from "./math";

export interface ChainJoint {
  position: Vector;
  rotation: Quaternion;
}

/** Turns `rotation` the shortest way until its +Z lies along `direction`. */
function turnedAlong(rotation: Quaternion, direction: Vector): Quaternion {
  const forward = forwardOf(rotation);
  const length = Math.hypot(...direction);
  const w = length + dot(forward, direction);

  if (length < 1e-9) {
    return rotation;
  }
  if (w < 1e-9 * length) {
    // Straight back: every half turn is as short as any other.
    return multiply(rotation, [1, 0, 0, 0]);
  }
  return normalized(multiply([...cross(forward, direction), w], rotation));
}

/** The world-space joints that bend a chain's mesh, from its entity's pose and its links. */
export function chainJoints({ rotation, scale }: Pose, links: Vector[]): ChainJoint[] {
  const mirrored = scale[2] < 0;
  let turned = rotation;

  return links.map((position, index) => {
    const before = links[index - 1];
    if (before) {
      const after = links[index + 1] ?? position;
      turned = turnedAlong(turned, mirrored ? subtract(before, after) : subtract(after, before));
    }
    return { position, rotation: turned };
  });
}
