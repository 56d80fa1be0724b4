// Which scenes are shown in white light, until the visitor chooses.

import type { SceneDescription } from "../sdk";
import { collidesOf } from "./colliders";

const PEOPLE = ["builtin:humanoid", "builtin:scarfed"];

/** A scene with no ghost to hunt, and with an uploaded model, a person or dents to look at. */
export function suitsStudio({ document }: SceneDescription): boolean {
  const definitions = Object.values({ ...document.entities, ...document.players });
  const motions = definitions.flatMap(({ motion = [] }) => motion.map(({ type }) => type));
  const special = (model?: string | null) =>
    model && (PEOPLE.includes(model) || !model.startsWith("builtin:"));

  return (
    !motions.some((type) => type === "flight" || type === "cleaner") &&
    definitions.some((each) => special(each.model) || collidesOf(each).length > 0)
  );
}
