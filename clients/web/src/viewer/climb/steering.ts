// The ways to move one limb: from hold to hold, or in the visitor's hand.

import { MathUtils, type Vector3 } from "three";
import type { Climber, Limb } from "./climber";
import { type Goal, hanging } from "./moves";
import { nearest, nextAlong, Reach } from "./reach";

// Distances are in metres for an adult, and grow with the climber.

/** How far a hold draws a limb that passes it, and how far it catches one that is dropped. */
const MAGNET = 0.2;
const CATCH = 0.35;
/** How far off the wall a limb is carried, between holds. */
const HOVER = 0.06;
/** A step where there are no holds, and the least way to the next where there are. */
const STEP = 0.1;
/** From farther off the wall than this, its holds play no part. */
const AT_WALL = 1;

/** Each method gives the limb's new goal, or undefined if it finds no hold. */
export class Steering {
  /** Without it, the limb goes and grips wherever it is sent. */
  readonly reach: Reach | undefined;

  constructor(
    readonly climber: Climber,
    readonly limb: Limb,
  ) {
    const { wall, holds, centre, size } = climber;

    if (wall && holds.length > 0 && wall.plane.distanceToPoint(centre) < AT_WALL * size) {
      this.reach = new Reach(climber, limb, wall);
    }
  }

  /** The hold that would catch the limb, if it were dropped at a point. */
  catcher(point: Vector3): Vector3 | undefined {
    const { reach, climber } = this;
    return reach && nearest(reach.holds(), reach.toward(point), CATCH * climber.size);
  }

  carry(point: Vector3): Goal {
    const { reach, climber } = this;
    if (!reach) {
      return { point: point.clone(), arrival: "wait" };
    }

    const [free, hold] = [reach.toward(point), this.catcher(point)];
    const gap = (hold?.distanceTo(free) ?? Infinity) / (MAGNET * climber.size);

    free.addScaledVector(reach.wall.plane.normal, HOVER * climber.size);
    return {
      point: free.lerp(hold ?? free, 1 - MathUtils.smoothstep(gap, 0.3, 1)),
      arrival: "wait",
    };
  }

  drop(point: Vector3): Goal | undefined {
    return gripAt(this.reach ? this.catcher(point) : point);
  }

  stay(): Goal {
    return this.limb.grips ? { point: this.limb.target, arrival: "grip" } : this.letGo();
  }

  /** Along a unit direction. */
  step(direction: Vector3): Goal | undefined {
    const { reach, limb, climber } = this;
    const from = limb.grips ? limb.target : limb.end;
    const step = STEP * climber.size;

    return reach
      ? gripAt(nextAlong(reach.holds(), reach.toward(from), direction, step))
      : gripAt(from.clone().addScaledVector(direction, step));
  }

  grip(): Goal | undefined {
    const { reach, limb } = this;
    return gripAt(reach ? nearest(reach.holds(), reach.ease()) : limb.end);
  }

  letGo(): Goal {
    return hanging(this.climber, this.limb);
  }
}

function gripAt(point: Vector3 | undefined): Goal | undefined {
  return point && { point, arrival: "grip" };
}
