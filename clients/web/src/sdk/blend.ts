// An entity between two frames. What cannot be blended (a phase, a count) is the earlier frame's.

import { blendFigure } from "./figures";
import { mix, mixPoses, mixVectors, type Pose, type Vector } from "./math";
import type { Contact, DeformerState, EntityState, FunnelState, GulpState } from "./state";

export interface Interval {
  /** From 0 at the earlier frame to 1 at the later. */
  fraction: number;
  /** Seconds between the two. */
  duration: number;
  jumped(entity: string): boolean;
}

const SWALLOW_LIMIT = 128;

/** Well under the shortest tick, and well over the rounding of an age. */
const AGE_TOLERANCE = 1e-3;

function mixPoints(a: Vector[], b: Vector[] | undefined, t: number): Vector[] {
  if (a.length !== b?.length) {
    return a;
  }
  return a.map((point, index) => mixVectors(point, b[index] ?? point, t));
}

/** There can be very many points, and a renderer that uses `between` never reads them. */
function blendWhenRead(blended: EntityState, a: Vector[], b: Vector[], t: number): void {
  let positions: Vector[] | undefined;

  Object.defineProperty(blended, "positions", {
    get: () => (positions ??= mixPoints(a, b, t)),
    set: (value) => {
      positions = value;
    },
  });
}

function mixContacts(a: Contact, b: Contact | undefined, t: number): Contact {
  return b ? { ...a, depth: mix(a.depth, b.depth, t), bulge: mix(a.bulge, b.bulge, t) } : a;
}

/** `constructor` is a name like any other. */
function own<T>(values: Record<string, T>, name: string): T | undefined {
  return Object.hasOwn(values, name) ? values[name] : undefined;
}

function mixJoints(a: Record<string, Pose>, b: Record<string, Pose>, t: number) {
  return Object.fromEntries(
    Object.entries(a).map(([name, pose]) => [name, mixPoses(pose, own(b, name) ?? pose, t)]),
  );
}

/** A morph that a frame leaves out has no weight in it. */
function mixMorphs(a: Record<string, number>, b: Record<string, number>, t: number) {
  return Object.fromEntries(
    Object.keys({ ...a, ...b }).map((name) => [name, mix(own(a, name) ?? 0, own(b, name) ?? 0, t)]),
  );
}

function blendFunnel(a: FunnelState, b: FunnelState, interval: Interval): FunnelState {
  const weight = mix(a.weight, b.weight, interval.fraction);

  if (!a.space && b.space) {
    return { ...b, weight: b.weight * interval.fraction };
  }
  if (!a.space || !b.space || a.nozzle !== b.nozzle || interval.jumped(a.nozzle ?? "")) {
    return a;
  }
  return { ...a, weight, space: mixPoses(a.space, b.space, interval.fraction) };
}

/** Swallows have no identity, but all age alike: count back from `b`, and on from `a`. */
function blendGulp(a: GulpState, b: GulpState, { fraction, duration }: Interval): GulpState {
  const oldest = b.swallows[0] ?? Number.NEGATIVE_INFINITY;
  const ending = a.swallows
    .filter((age) => age + duration > oldest + AGE_TOLERANCE)
    .map((age) => age + duration * fraction);
  const lasting = b.swallows.map((age) => age - duration * (1 - fraction));

  return {
    ...a,
    swallows: [...ending, ...lasting.filter((age) => age >= 0)].slice(-SWALLOW_LIMIT),
  };
}

function blendDeformer(a: DeformerState, b: DeformerState | undefined, interval: Interval) {
  if (a.type === "funnel" && b?.type === "funnel") {
    return blendFunnel(a, b, interval);
  }
  if (a.type === "gulp" && b?.type === "gulp") {
    return blendGulp(a, b, interval);
  }
  return a;
}

export function blendEntity(a: EntityState, b: EntityState, interval: Interval): EntityState {
  const t = interval.fraction;
  const blended = { ...a, ...mixPoses(a, b, t), ...blendFigure(a, b, t) };

  if (a.chain) {
    blended.chain = { ...a.chain, links: mixPoints(a.chain.links, b.chain?.links, t) };
  }
  if (a.joints && b.joints) {
    blended.joints = mixJoints(a.joints, b.joints, t);
  }
  if (a.morphs && b.morphs) {
    blended.morphs = mixMorphs(a.morphs, b.morphs, t);
  }
  if (a.deformers) {
    blended.deformers = a.deformers.map((deformer, index) =>
      blendDeformer(deformer, b.deformers?.[index], interval),
    );
  }
  if (a.contacts) {
    blended.contacts = a.contacts.map((each, index) => mixContacts(each, b.contacts?.[index], t));
  }
  if (a.positions && a.positions.length === b.positions?.length) {
    blended.between = { earlier: a, later: b, fraction: t };
    blendWhenRead(blended, a.positions, b.positions, t);
  }
  return blended;
}
