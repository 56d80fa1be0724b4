// What a collide is doing now, above its controls.

import type { Contact, Sample } from "../../../sdk";
import { collidesOf } from "../../colliders";
import { counted, inUnits } from "../dom";

/** Of the deformer at `index` in a definition's stack: one for each of its entities. */
export function contactsOf(
  { scene, entities }: Sample,
  section: "entities" | "players",
  key: string,
  index: number,
): Contact[] {
  const deformers = scene.document[section]?.[key]?.deformers?.slice(0, index);
  const among = collidesOf({ deformers }).length;

  return [...entities].flatMap(([name, { contacts }]) => {
    const { definition, player } = scene.entities[name] ?? {};
    const own = definition === key && (player === null) === (section === "entities");

    return (own && contacts?.[among]) || [];
  });
}

/** All their points, and the deepest dent and the highest rim among them. */
export function summaryOf(contacts: Contact[]): string {
  const pushed = contacts.reduce((sum, each) => sum + each.pushed, 0);
  const most = (field: "depth" | "bulge") =>
    inUnits(
      contacts.reduce((a, each) => (Math.abs(each[field]) > Math.abs(a) ? each[field] : a), 0),
    );

  return pushed === 0
    ? "No contact"
    : `${counted(pushed, "point")} · ${most("depth")} deep · rim ${most("bulge")}`;
}
