// Which entities a visitor may drag, and which of them lies under the pointer.

import { Box3, Matrix4, type Ray, Sphere, Vector3 } from "three";
import type { EntityState, Sample } from "../../sdk";
import type { Actor } from "../draw/cast";
import { boundsOf, modelMatrixOf } from "../draw/shapes";
import { matrixOf } from "../matrices";

export interface Target {
  actor: Actor;
  state: EntityState;
}

/** Any other motion would override a position input, or is steered by aiming. */
const LEAVES_IN_PLACE = ["clip", "chain"];

export const isPlane = ({ definition }: Actor) => definition.collider?.shape === "plane";

/**
 * A collider that no motion drives. A plane on a parent is left alone too: it is the face of
 * something larger, whose middle is where visitors take hold to orbit.
 */
export function isFree(actor: Actor): boolean {
  const { motion = [], parent } = actor.definition;

  return (
    actor.collides &&
    motion.every(({ type }) => LEAVES_IN_PLACE.includes(type)) &&
    !(isPlane(actor) && parent)
  );
}

/** Those that are shared or this player's. Planes come last. */
export function targetsIn(actors: Actor[], { entities }: Sample, me: string | null): Target[] {
  return actors
    .filter((actor) => isFree(actor) && (actor.player === null || actor.player === me))
    .sort((a, b) => Number(isPlane(a)) - Number(isPlane(b)))
    .flatMap((actor) => {
      const state = entities.get(actor.name);
      return state?.visible ? [{ actor, state }] : [];
    });
}

const centred = (...size: number[]) =>
  new Box3().setFromCenterAndSize(new Vector3(), new Vector3(...size));

/** A box around it, and the matrix that takes that into the world. */
function boxOf({ actor, state }: Target): [Box3, Matrix4] {
  const { collider } = actor.definition;

  if (collider?.shape === "box") {
    return [centred(...(collider.size ?? [1, 1, 1])), matrixOf(state)];
  }
  if (collider?.shape === "capsule") {
    const { radius = 0.5, height = 2 } = collider;
    return [centred(2 * radius, height, 2 * radius), matrixOf(state)];
  }
  if (actor.drawn && !state.joints && !state.chain) {
    return [actor.drawn.model.bounds.clone(), modelMatrixOf(actor, state)];
  }
  return [boundsOf(actor, state), new Matrix4()];
}

/** A ball around it. A plane has no end, and would leave nowhere to orbit from, so it is a point. */
export function sphereOf(target: Target): Sphere {
  const { actor, state } = target;
  const { collider } = actor.definition;
  const origin = new Vector3(...state.position);

  if (collider?.shape === "sphere") {
    return new Sphere(origin, (collider.radius ?? 0.5) * Math.max(...state.scale.map(Math.abs)));
  }
  if (isPlane(actor)) {
    return new Sphere(origin, 0);
  }

  const [box, matrix] = boxOf(target);
  return box.getBoundingSphere(new Sphere()).applyMatrix4(matrix);
}

function isHit(target: Target, sphere: Sphere, ray: Ray): boolean {
  if (isPlane(target.actor) || target.actor.definition.collider?.shape === "sphere") {
    return ray.intersectsSphere(sphere) && !sphere.containsPoint(ray.origin);
  }

  const [box, matrix] = boxOf(target);
  const local = ray.clone().applyMatrix4(matrix.invert());

  return local.intersectsBox(box) && !box.containsPoint(local.origin);
}

/**
 * The smallest on the ray, so that one in another's box can be reached. A ray that passes a
 * target's middle within the angle `slack` hits it, however small it is.
 */
export function targetOn(ray: Ray, targets: Target[], slack: number): Target | undefined {
  let best = { target: undefined as Target | undefined, size: Infinity };

  for (const target of targets) {
    const sphere = sphereOf(target);
    const toward = sphere.center.clone().sub(ray.origin);
    const size = sphere.radius / toward.length();

    if (size < best.size && (toward.angleTo(ray.direction) < slack || isHit(target, sphere, ray))) {
      best = { target, size };
    }
  }
  return best.target;
}
