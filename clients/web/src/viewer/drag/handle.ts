// What the dragger needs to know of a thing, be it an entity or a climber's limb.

import type { Ray, Sphere, Vector3 } from "three";

export interface Handle {
  /** Handles are made anew for each picture. This stays the same. */
  id: string;
  label: string;
  /** Nothing else shows where to take hold of it. */
  unseen?: boolean;
  /** It has keys of its own, so Enter and the arrows pass it by. */
  ownKeys?: boolean;
  /** The unit normal of a plane that it keeps to. */
  surface?: Vector3;

  /** A ball around where it is being taken, which is a little ahead of the picture. */
  place(): Sphere;
  covers(ray: Ray): boolean;
  press?(): void;
  moveBy(offset: Vector3): void;
  release(): void;
}

/**
 * The smallest on the ray, so that one in another's box can be reached, and of two alike the one
 * whose middle is nearer to it. A ray that passes a middle within the angle `slack` is on that
 * handle, however small it is.
 */
export function handleOn(ray: Ray, handles: Handle[], slack: number): Handle | undefined {
  let best = { handle: undefined as Handle | undefined, spread: Infinity };

  for (const handle of handles) {
    const { center, radius } = handle.place();
    const toward = center.clone().sub(ray.origin);
    const miss = toward.angleTo(ray.direction);
    const spread = radius / toward.length() + miss / 2;

    if (spread < best.spread && (miss < slack || handle.covers(ray))) {
      best = { handle, spread };
    }
  }
  return best.handle;
}
