// The control for each type of parameter.

import type { Parameter } from "../../../sdk";
import { CurveEditor } from "./curve";
import {
  type Change,
  type Control,
  choiceControl,
  lifetimeControl,
  numberControl,
  switchControl,
  vectorControl,
} from "./fields";
import { NameList, type Subject } from "./names";
import { chainControl, placeControl } from "./reach";

/** Null for what is best left to the document: lists of points, single names, roles and poses. */
export function controlFor(
  parameter: Parameter,
  subject: () => Subject | null,
  change: Change,
): Control | null {
  switch (parameter.type) {
    case "number":
    case "integer":
      return numberControl(parameter, change);
    case "lifetime":
      return lifetimeControl(parameter, change);
    case "boolean":
      return switchControl(parameter, change);
    case "choice":
      return choiceControl(parameter, change);
    case "vector":
      return vectorControl(parameter, change);
    case "curve":
      return new CurveEditor(parameter, change);
    case "place":
      return placeControl(parameter, subject, change);
    case "colliders":
    case "joints":
      return subject()?.type === "two_bone_ik"
        ? chainControl(subject, change)
        : new NameList(parameter, subject, change);
    default:
      return null;
  }
}
