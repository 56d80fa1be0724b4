// Which entities a scene's motions and deformers name.

import type { Definition, SceneDescription } from "../sdk";

type Section = "entities" | "players";

/** The entities that `namesIn` finds named in any definition. */
export function namedIn(
  { document, entities }: SceneDescription,
  namesIn: (definition: Definition) => string[],
): Set<string> {
  const named = { entities: new Set<string>(), players: new Set<string>() };
  const holds = (section: Section, name: string) =>
    [name, name.replace(/\.\d+$/, "")].some((key) => Object.hasOwn(document[section] ?? {}, key));

  // A name means an entity of its own section, if there is one.
  for (const [own, other] of [
    ["entities", "players"],
    ["players", "entities"],
  ] as const) {
    for (const name of Object.values(document[own] ?? {}).flatMap(namesIn)) {
      named[holds(own, name) ? own : other].add(name);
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

/** The entities that some `two_bone_ik` reaches for. */
export function goalsIn(scene: SceneDescription): Set<string> {
  return namedIn(scene, ({ motion = [] }) =>
    motion.flatMap(({ type, target }) =>
      type === "two_bone_ik" && typeof target === "string" ? [target] : [],
    ),
  );
}
