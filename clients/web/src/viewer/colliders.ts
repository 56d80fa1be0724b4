// What a scene's `collide` deformers say about its entities.

import type { Collider, Definition, SceneDescription, StackEntry } from "../sdk";

type Section = "entities" | "players";

export function collidesOf({ deformers = [] }: Definition): StackEntry[] {
  return deformers.filter(({ type }) => type === "collide");
}

/** The shape that it has when a collide names it. */
export function colliderOf({ collider, model }: Definition): Collider | undefined {
  return collider ?? (model ? { shape: "mesh" } : undefined);
}

/** The entities that some collide names. */
export function collidersIn({ document, entities }: SceneDescription): Set<string> {
  const named = { entities: new Set<string>(), players: new Set<string>() };
  const holds = (section: Section, name: string) =>
    [name, name.replace(/\.\d+$/, "")].some((key) => Object.hasOwn(document[section] ?? {}, key));

  // A name means an entity of the deformer's own section, if there is one.
  for (const [own, other] of [
    ["entities", "players"],
    ["players", "entities"],
  ] as const) {
    for (const { colliders } of Object.values(document[own] ?? {}).flatMap(collidesOf)) {
      for (const name of colliders as string[]) {
        named[holds(own, name) ? own : other].add(name);
      }
    }
  }

  const isNamed = ([name, { definition, player }]: [string, (typeof entities)[string]]) =>
    player === null
      ? named.entities.has(definition) || named.entities.has(name)
      : named.players.has(definition) || named.players.has(name.slice(0, name.indexOf("@")));

  return new Set(
    Object.entries(entities)
      .filter(isNamed)
      .map(([name]) => name),
  );
}
