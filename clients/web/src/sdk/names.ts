// From an entity's name, such as `ghost.3` or `cleaner@ID`, to the document and to its parent.

import type { Definition } from "./document";
import type { SceneDescription } from "./messages";

function originOf({ entities }: SceneDescription, entity: string) {
  return Object.hasOwn(entities, entity) ? entities[entity] : undefined;
}

/** What the document says about an entity. */
export function definitionOf(scene: SceneDescription, entity: string): Definition | undefined {
  const origin = originOf(scene, entity);
  const { entities, players } = scene.document;

  return origin && (origin.player === null ? entities : players)?.[origin.definition];
}

/** The entity that `entity` hangs on: its player's own if there is one, and else a shared one. */
export function parentOf(scene: SceneDescription, entity: string): string | undefined {
  const origin = originOf(scene, entity);
  const parent = definitionOf(scene, entity)?.parent;
  if (!origin || !parent) {
    return undefined;
  }

  const instance = entity.slice(origin.definition.length).match(/^\.\d+/)?.[0] ?? ".0";
  const owners = origin.player === null ? [""] : [`@${origin.player}`, ""];

  return owners
    .flatMap((owner) => [parent + owner, parent + instance + owner])
    .find((name) => originOf(scene, name));
}
