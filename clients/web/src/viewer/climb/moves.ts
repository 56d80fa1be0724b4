// Takes limbs to their goals, by inputs.
//
// A target that jumped would jerk the whole body, so a limb glides. A paused scene has no time for
// that: there only the arrival is sent, and costs one tick.

import type { Vector3 } from "three";
import type { LimbInput, LimbName } from "../../sdk";
import { type Link, send } from "../commit";
import { type Climber, isFalling, type Limb, othersOf } from "./climber";

// Distances are in lengths of the limb.
const TOP_SPEED = 3.5;
const ARRIVED = 0.02;
const HIGHEST_ARC = 0.15;
const DROOP = { down: 0.95, outward: 0.2, slack: 0.08 };

/** In seconds: how a glide eases out, and how long the frames may take to show its end. */
const EASE = 0.06;
const ECHO = 1;

export interface Goal {
  point: Vector3;
  /** What the limb does there. One that waits is still in the visitor's hand. */
  arrival: "wait" | "grip" | "hang";
}

interface Move {
  goal: Goal;
  /** The target as it has come so far. */
  at: Vector3;
  /** The last input, as JSON. */
  sent: string;
  /** Seconds since it arrived, or null. */
  rested: number | null;
}

const keyOf = ({ entity }: Climber, limb: LimbName) => `${limb} ${entity}`;

/** Under its root, and a little outward to be clear of the body. */
export function hanging({ centre }: Climber, { root, length }: Limb): Goal {
  const outward = root
    .clone()
    .sub(centre)
    .setY(0)
    .setLength(DROOP.outward * length);
  return { point: outward.add(root).setY(root.y - DROOP.down * length), arrival: "hang" };
}

export class Moves {
  private moves = new Map<string, Move>();

  constructor(
    private readonly link: Link,
    private readonly complain: (error: unknown) => void,
  ) {}

  /** The climber with its limbs as they will be, once the server has caught up with the visitor. */
  foreseen(climber: Climber): Climber {
    const limbs = { ...climber.limbs };

    for (const limb of Object.values(limbs)) {
      const goal = this.moves.get(keyOf(climber, limb.name))?.goal;

      if (goal) {
        limbs[limb.name] = {
          ...limb,
          target: goal.point,
          grips: goal.arrival !== "hang",
          auto: false,
        };
      }
    }
    return { ...climber, limbs };
  }

  aim(climber: Climber, limb: Limb, goal: Goal): void {
    const key = keyOf(climber, limb.name);
    const { at = limb.end.clone(), sent = "" } = this.moves.get(key) ?? {};

    this.moves.set(key, { goal, at, sent, rested: null });
  }

  /** Ends the limbs' moves, with an input for each in their place. */
  override(climber: Climber, limbs: readonly LimbName[], input: { grip: false } | { auto: true }) {
    for (const limb of limbs) {
      this.moves.delete(keyOf(climber, limb));
    }
    this.send(limbs.map((limb) => ({ entity: climber.entity, limb, ...input })));
  }

  /** Call it for each picture, with the climbers as the server has them. */
  update(climbers: Climber[], elapsed: number): void {
    const lasting = new Map<string, Move>();
    const inputs: LimbInput[] = [];
    const { paused } = this.link.stream.clock;

    for (const climber of climbers.filter((each) => !isFalling(each))) {
      for (const limb of Object.values(climber.limbs)) {
        const key = keyOf(climber, limb.name);
        const move = carriedOn(this.moves.get(key), climber, limb, elapsed, paused);

        if (move) {
          inputs.push(...(move.rested === null ? this.glide(climber, limb, move, elapsed) : []));
          lasting.set(key, move);
        }
      }
    }
    this.moves = lasting;
    this.send(inputs);
  }

  private glide(climber: Climber, limb: Limb, move: Move, elapsed: number): LimbInput[] {
    const { goal, at } = move;
    const { paused } = this.link.stream.clock;

    stepToward(at, goal, climber, limb, paused ? 0 : elapsed);
    if (goal.arrival !== "wait" && (paused || at.distanceTo(goal.point) < ARRIVED * limb.length)) {
      at.copy(goal.point);
      move.rested = 0;
    } else if (paused) {
      return [];
    }

    // On its way it draws the body along, but it cannot carry a climber whom nothing else holds.
    const held =
      climber.holds.length === 0 ||
      othersOf(this.foreseen(climber), limb).some(({ grips }) => grips);
    const grip = goal.arrival !== "hang" && (held || move.rested !== null);
    const input = { entity: climber.entity, limb: limb.name, target: at.toArray(), grip };
    const before = move.sent;

    move.sent = JSON.stringify(input);
    return move.sent === before && move.rested === null ? [] : [input];
  }

  private send(inputs: LimbInput[]): void {
    if (inputs.length > 0) {
      send(this.link, inputs).catch(this.complain);
    }
  }
}

function shows({ target, grips, auto, length }: Limb, { point, arrival }: Goal): boolean {
  return !auto && grips === (arrival === "grip") && target.distanceTo(point) < 1e-3 * length;
}

/**
 * A move that has arrived lasts until the frames show it. But a target is fixed in the world, so a
 * hanging limb is taken along under its root, for as long as nobody else moves it.
 */
function carriedOn(
  move: Move | undefined,
  climber: Climber,
  limb: Limb,
  elapsed: number,
  paused: boolean,
): Move | undefined {
  if (!move || move.rested === null) {
    return move;
  }
  if (!shows(limb, move.goal)) {
    return move.rested < ECHO ? { ...move, rested: move.rested + elapsed } : undefined;
  }
  if (move.goal.arrival !== "hang") {
    return undefined;
  }

  const goal = hanging(climber, limb);
  const left = goal.point.distanceTo(move.at) > DROOP.slack * limb.length;

  return left && !paused ? { ...move, goal, rested: null } : { ...move, rested: ECHO };
}

/** On its way to a hold, a limb arcs off the wall. */
function stepToward(at: Vector3, goal: Goal, { wall }: Climber, { length }: Limb, seconds: number) {
  const way = goal.point.clone().sub(at);

  if (wall && goal.arrival === "grip") {
    const along = way.clone().projectOnPlane(wall.plane.normal).length();
    way.addScaledVector(wall.plane.normal, Math.min(along / 2, HIGHEST_ARC * length));
  }
  at.add(
    way.multiplyScalar(1 - Math.exp(-seconds / EASE)).clampLength(0, TOP_SPEED * length * seconds),
  );
}
