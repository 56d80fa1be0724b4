// A climber as one picture has it, measured from its state.

import { Plane, Vector3 } from "three";
import type { ClimberState, EntityState, LimbName, LimbState, StackEntry, Vector } from "../../sdk";
import { LIMBS } from "../../sdk";
import type { Actor } from "../draw/cast";

/** In metres. */
const ADULT_LEG = 0.81;
const UP = new Vector3(0, 1, 0);

export interface Limb {
  name: LimbName;
  isHand: boolean;
  root: Vector3;
  /** The wrist or the ankle, where it is drawn. */
  end: Vector3;
  target: Vector3;
  force: Vector3;
  /** When it is straight. */
  length: number;
  grips: boolean;
  auto: boolean;
}

export interface Wall {
  plane: Plane;
  /** Unit directions along it. `right` is the climber's. */
  up: Vector3;
  right: Vector3;
}

export interface Climber {
  entity: string;
  player: string | null;
  /** Its entry in the document. */
  settings: StackEntry;
  state: ClimberState;
  /** Of mass. */
  centre: Vector3;
  /** 1 for an adult. */
  size: number;
  limbs: Record<LimbName, Limb>;
  wall?: Wall;
  holds: Vector[];
}

export const labelOf = (limb: LimbName) => limb.replace("_", " ");
export const isFalling = ({ state }: Climber) => state.phase === "falling";
export const statusOf = ({ auto, grips }: Limb) => (auto ? "auto" : grips ? "grips" : "loose");

export function othersOf({ limbs }: Climber, { name }: Limb): Limb[] {
  return Object.values(limbs).filter((other) => other.name !== name);
}

function limbOf(name: LimbName, limb: LimbState, state: EntityState): Limb {
  const [root, middle, end] = limb.joints.map(
    (joint) => new Vector3(...(state.joints?.[joint] ?? state).position),
  ) as [Vector3, Vector3, Vector3];

  return {
    name,
    isHand: name.endsWith("hand"),
    root: new Vector3(...limb.root),
    end,
    target: new Vector3(...limb.target),
    force: new Vector3(...limb.force),
    length: root.distanceTo(middle) + middle.distanceTo(end),
    grips: limb.grip,
    auto: limb.auto,
  };
}

function wallOf(point: Vector, facing: Vector): Wall {
  const normal = new Vector3(...facing);
  const up = UP.clone().projectOnPlane(normal).normalize();

  return {
    plane: new Plane().setFromNormalAndCoplanarPoint(normal, new Vector3(...point)),
    up,
    right: up.clone().cross(normal),
  };
}

export function climberOf(
  { name, definition, player }: Actor,
  state?: EntityState,
): Climber | undefined {
  const settings = definition.motion?.find(({ type }) => type === "climber");
  const { climber, limbs: reported } = state ?? {};
  if (!settings || !state?.visible || !climber || !reported) {
    return undefined;
  }

  const limbs = Object.fromEntries(
    LIMBS.map((limb) => [limb, limbOf(limb, reported[limb], state)]),
  ) as Climber["limbs"];

  return {
    entity: name,
    player,
    settings,
    state: climber,
    centre: new Vector3(...climber.body.position),
    size: limbs.left_foot.length / ADULT_LEG,
    limbs,
    wall: climber.wall && wallOf(climber.wall.point, climber.wall.normal),
    holds: (settings.holds as Vector[] | null | undefined) ?? [],
  };
}
