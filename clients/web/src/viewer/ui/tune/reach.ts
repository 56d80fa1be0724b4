// The controls of a `two_bone_ik`: its three joints, and what it reaches for.

import type { Parameter } from "../../../sdk";
import { element } from "../dom";
import { type Change, type Control, vectorControl } from "./fields";
import { jointsFor, MENU_LIMIT, type Subject } from "./names";

const A_POINT = "";

/** It leaves the page alone if nothing has changed, or an open menu would close. */
function offer(menu: HTMLSelectElement, names: string[], chosen: string): void {
  const values = [...new Set([...names.slice(0, MENU_LIMIT), chosen])];

  if (JSON.stringify(values) !== JSON.stringify([...menu.options].map(({ value }) => value))) {
    menu.replaceChildren(...values.map((name) => new Option(name || "A point", name)));
  }
  menu.value = chosen;
}

/** The server refuses the three unless each is below the one before. */
export function chainControl(subject: () => Subject | null, change: Change): Control {
  const menus = ["root", "middle", "end"].map((role) =>
    element("select", { ariaLabel: `${role} joint` }),
  );

  for (const menu of menus) {
    menu.addEventListener("change", () => change(menus.map(({ value }) => value)));
  }

  let shown = "";

  return {
    inputs: [element("span", { className: "chain" }, ...menus)],
    show(value) {
      const now = subject();

      // A refused choice stays, as the first of the three that make another limb.
      if (now && Array.isArray(value) && JSON.stringify([now.definition.model, value]) !== shown) {
        shown = JSON.stringify([now.definition.model, value]);
        for (const [index, menu] of menus.entries()) {
          offer(menu, jointsFor(now), String(value[index]));
        }
      }
    },
  };
}

/** An entity, or a point. Going back to a point brings back the one that there was. */
export function placeControl(
  parameter: Parameter,
  subject: () => Subject | null,
  change: Change,
): Control {
  const menu = element("select", { className: "place", ariaLabel: parameter.name });
  const vector = vectorControl(parameter, change);
  const boxes = element("span", { className: "point" }, ...vector.inputs);
  let point: unknown = [0, 1, 0];

  menu.addEventListener("change", () => change(menu.value === A_POINT ? point : menu.value));
  return {
    inputs: [menu, boxes],
    show(value) {
      const { scene, definition } = subject() ?? {};
      const others = Object.entries({ ...scene?.document.entities, ...scene?.document.players })
        .filter(([, other]) => other !== definition)
        .map(([name]) => name);

      point = Array.isArray(value) ? value : point;
      offer(menu, [A_POINT, ...others], typeof value === "string" ? value : A_POINT);
      boxes.hidden = typeof value === "string";
      vector.show(point);
    },
  };
}
