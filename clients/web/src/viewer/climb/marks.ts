// What shows whose each limb is, and which holds the chosen one can take.
//
// Lengths are in metres for an adult, and grow with the climber.

import { Color, type Vector3 } from "three";
import { LIMB_COLORS } from "../palette";
import { isFalling, statusOf } from "./climber";
import type { Climbing } from "./climbing";
import type { Sketch } from "./sketch";

const DOT = 0.022;
const CHOSEN_RING = 0.055;
const HOLD_RING = 0.06;
const CATCHER_RING = 0.1;

const RIM = new Color("#0b1024");
const WITHIN_REACH = new Color(LIMB_COLORS.grips);

export function drawMarks(sketch: Sketch, climbing: Climbing, eye: Vector3): void {
  const { climber, chosen, engaged, carried, steering } = climbing;
  if (!climber || isFalling(climber)) {
    return;
  }

  const { size } = climber;

  for (const limb of Object.values(climber.limbs)) {
    const color = new Color(LIMB_COLORS[statusOf(limb)]);
    const toEye = eye.clone().sub(limb.end).normalize();

    sketch.ball(limb.end, DOT * size, color);
    sketch.ring(limb.end, toEye, 1.15 * DOT * size, RIM);
    if (engaged && limb.name === chosen) {
      sketch.ring(limb.end, toEye, CHOSEN_RING * size, RIM);
    }
  }

  if (engaged && steering?.reach) {
    const { reach, limb } = steering;
    const { normal } = reach.wall.plane;
    const catcher = carried && steering.catcher(carried);

    for (const end of reach.holds()) {
      if (catcher?.equals(end)) {
        sketch.ring(reach.holdUnder(end), normal, CATCHER_RING * size, WITHIN_REACH);
      } else if (!limb.grips || end.distanceTo(limb.target) > DOT * size) {
        sketch.ring(reach.holdUnder(end), normal, HOLD_RING * size, WITHIN_REACH);
      }
    }
  }
}
