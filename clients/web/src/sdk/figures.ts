// Limbs, climbers and ragdolls between two frames.

import { mix, mixVectors, slerp, type Vector } from "./math";
import type { ClimberState, EntityState, LimbName, RagdollState } from "./state";

type Limbs = NonNullable<EntityState["limbs"]>;

export const LIMBS: readonly LimbName[] = ["left_hand", "right_hand", "left_foot", "right_foot"];

/** `a`, with the vectors in `fields` moved toward those of `b`. */
function mixFields<Field extends string, State extends Record<Field, Vector>>(
  a: State,
  b: State,
  t: number,
  ...fields: Field[]
): State {
  const mixed = fields.map((field) => [field, mixVectors(a[field], b[field], t)]);
  return { ...a, ...Object.fromEntries(mixed) };
}

function mixLimbs(a: Limbs, b: Limbs, t: number): Limbs {
  return Object.fromEntries(
    LIMBS.map((limb) => [limb, mixFields(a[limb], b[limb], t, "target", "root", "force")]),
  ) as Limbs;
}

function mixClimbers(a: ClimberState, b: ClimberState, t: number): ClimberState {
  const body = mixFields(a.body, b.body, t, "position", "velocity", "spin", "force", "torque");

  return {
    ...a,
    body: { ...body, rotation: slerp(a.body.rotation, b.body.rotation, t) },
    balance: mixFields(a.balance, b.balance, t, "force", "torque"),
  };
}

function mixRagdolls(a: RagdollState, b: RagdollState, t: number): RagdollState {
  return { ...mixFields(a, b, t, "center"), weight: mix(a.weight, b.weight, t) };
}

/** Only the parts that both frames have. */
export function blendFigure(a: EntityState, b: EntityState, t: number): Partial<EntityState> {
  const blended: Partial<EntityState> = {};

  if (a.ik && a.ik.length === b.ik?.length) {
    blended.ik = a.ik.map((each, index) => mixFields(each, b.ik?.[index] ?? each, t, "target"));
  }
  if (a.limbs && b.limbs) {
    blended.limbs = mixLimbs(a.limbs, b.limbs, t);
  }
  if (a.climber && b.climber) {
    blended.climber = mixClimbers(a.climber, b.climber, t);
  }
  if (a.ragdoll && b.ragdoll) {
    blended.ragdoll = mixRagdolls(a.ragdoll, b.ragdoll, t);
  }
  return blended;
}
