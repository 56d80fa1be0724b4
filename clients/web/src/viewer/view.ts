// What the viewer asks of a scene's stream: whose points, and how many frames a second.

import type { Definition, SceneDescription, View } from "../sdk";
import { definitionOf } from "../sdk";
import { changesShape, runsInShader, shearsJoints } from "./deform/stack";

/** About this many joints, or this many points, cost as much as one entity in a frame. */
const JOINTS_AN_ENTITY = 3;
const POINTS_AN_ENTITY = 25;

/** Past this many points, a skin that wavers between frames is better than frames that large. */
const SHEARED_POINTS = 20_000;

/** Whether the server is to send its points, since the shader cannot give its shape. */
export function isStreamed(
  definition: Definition,
  { models }: SceneDescription,
  deformOnServer: boolean,
): boolean {
  if (!definition.model) {
    return false;
  }

  const { joints = [], points = 0 } = models[definition.model] ?? {};
  const skinned = joints.length > 0;
  const affordable = points * (definition.count ?? 1) <= SHEARED_POINTS;

  return (
    !runsInShader(definition) ||
    (skinned && shearsJoints(definition) && affordable) ||
    (deformOnServer && (skinned || changesShape(definition)))
  );
}

/** Frames are JSON, so a large scene gets fewer of them. Few rates keep the views shared. */
function rateFor(scene: SceneDescription, streamed: (definition: Definition) => boolean): number {
  let load = 0;

  for (const name of Object.keys(scene.entities)) {
    const definition = definitionOf(scene, name) ?? {};
    const { joints = [], points = 0 } = (definition.model && scene.models[definition.model]) || {};

    load += 1 + joints.length / JOINTS_AN_ENTITY;
    load += streamed(definition) ? points / POINTS_AN_ENTITY : 0;
  }
  return load <= 300 ? 30 : load <= 2000 ? 12 : 3;
}

export function viewOf(scene: SceneDescription, deformOnServer: boolean): View {
  const { entities, players } = scene.document;
  const streamed = (definition: Definition) => isStreamed(definition, scene, deformOnServer);
  const patterns = (definitions: Record<string, Definition>, suffix: string) =>
    Object.entries(definitions)
      .filter(([, definition]) => streamed(definition))
      .map(([name, { count }]) => name.replaceAll(",", "*") + (count ? ".*" : "") + suffix);

  return {
    rate: rateFor(scene, streamed),
    vertices: [...patterns(entities, ""), ...patterns(players ?? {}, "@*")],
  };
}
