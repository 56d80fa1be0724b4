// What a scene's `collide` deformers say about its entities.

import type { Collider, Definition, SceneDescription, StackEntry } from "../sdk";
import { namedIn } from "./links";

export function collidesOf({ deformers = [] }: Definition): StackEntry[] {
  return deformers.filter(({ type }) => type === "collide");
}

/** The shape that it has when a collide names it. */
export function colliderOf({ collider, model }: Definition): Collider | undefined {
  return collider ?? (model ? { shape: "mesh" } : undefined);
}

/** The entities that some collide names. */
export function collidersIn(scene: SceneDescription): Set<string> {
  return namedIn(scene, (definition) =>
    collidesOf(definition).flatMap(({ colliders }) => colliders as string[]),
  );
}
