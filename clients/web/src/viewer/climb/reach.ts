// Where one limb can go while the other three stay, and which holds it finds there.
//
// The server lets a limb grip anywhere. That a wall is climbed by its holds is the viewer's rule.

import { Vector3 } from "three";
import { type Climber, type Limb, othersOf, type Wall } from "./climber";

// Distances are in lengths of the limb.

/** How far a wrist or an ankle is above the hold that it is on, and off the wall. */
const PERCH = { hand: { rise: -0.126, standoff: 0.194 }, foot: { rise: 0.142, standoff: 0.263 } };

/** How far above its root a limb's end may be put on a hold, and where it is most at ease. */
const HEIGHTS = {
  hand: { lowest: -0.45, easy: 0.5, highest: 1 },
  foot: { lowest: -1, easy: -0.7, highest: -0.2 },
};

const LONGEST = 0.95;
const SHORTEST = 0.3;
const TOLERANCE = 0.01;

/** No lean of the body brings anything farther within reach. */
const FARTHEST = 2.5;

/** Two ends that are nearer than this are on one hold. */
const CROWDED = 0.15;

/**
 * For an adult, in metres: the least height of hands over feet. With less, the hips sink below the
 * feet, and the legs push the body down.
 */
const HEADROOM = 0.72;

export class Reach {
  private readonly kind: "hand" | "foot";
  /** The other limbs that grip, but for any that is hopelessly far from its target. */
  private readonly anchors: Limb[];

  constructor(
    private readonly climber: Climber,
    private readonly limb: Limb,
    readonly wall: Wall,
  ) {
    this.kind = limb.isHand ? "hand" : "foot";
    this.anchors = othersOf(climber, limb).filter(
      ({ grips, root, target, length }) => grips && root.distanceTo(target) < FARTHEST * length,
    );
  }

  /** Where the limb's end would be on each of the holds that it can take. */
  holds(): Vector3[] {
    const { limb, wall } = this;
    const rise = PERCH[this.kind].rise * limb.length;

    return this.climber.holds
      .map((hold) => this.onWall(new Vector3(...hold)).addScaledVector(wall.up, rise))
      .filter((end) => end.distanceTo(limb.root) < FARTHEST * limb.length && this.suits(end));
  }

  /** The hold's own place, from that of an end on it. */
  holdUnder(end: Vector3): Vector3 {
    const rise = PERCH[this.kind].rise * this.limb.length;
    return this.wall.plane.projectPoint(end, new Vector3()).addScaledVector(this.wall.up, -rise);
  }

  /** Where the limb would look for a hold by itself. */
  ease(): Vector3 {
    const { root, length } = this.limb;

    return this.onWall(root)
      .addScaledVector(this.wall.up, HEIGHTS[this.kind].easy * length)
      .addScaledVector(this.outward, 0.15 * length);
  }

  /** As far toward a point as the limb gets along the wall. */
  toward(point: Vector3): Vector3 {
    const far = this.onWall(point);
    if (this.leanFor(far)) {
      return far;
    }

    const near = this.onWall(this.limb.root);

    for (let halving = 0; halving < 12; halving++) {
      const middle = near.clone().lerp(far, 0.5);
      (this.leanFor(middle) ? near : far).copy(middle);
    }
    return near;
  }

  /** Along the wall, from the middle of the body to this limb's side. */
  private get outward(): Vector3 {
    const { right } = this.wall;
    return right
      .clone()
      .multiplyScalar(Math.sign(right.dot(this.limb.root.clone().sub(this.twin.root))));
  }

  private get twin(): Limb {
    const { climber, limb } = this;
    return othersOf(climber, limb).find(({ isHand }) => isHand === limb.isHand) as Limb;
  }

  /** As far off the wall as an end on a hold is. */
  private onWall(point: Vector3): Vector3 {
    const { plane } = this.wall;
    const standoff = PERCH[this.kind].standoff * this.limb.length;

    return point.clone().addScaledVector(plane.normal, standoff - plane.distanceToPoint(point));
  }

  /**
   * A shift of the body along the wall that brings `end` within reach, and leaves every anchor so.
   * Each limb in turn pulls the body as far as it needs. If they never agree, there is none.
   */
  private leanFor(end: Vector3): Vector3 | null {
    const limbs = [{ ...this.limb, target: end }, ...this.anchors];
    const [lean, span] = [new Vector3(), new Vector3()];

    for (let round = 0; round < 12; round++) {
      let agreed = true;

      for (const { root, target, length } of limbs) {
        const excess = span.subVectors(target, root).sub(lean).length() - LONGEST * length;

        if (excess > TOLERANCE * length) {
          agreed = false;
          lean.add(span.projectOnPlane(this.wall.plane.normal).setLength(excess));
        }
      }
      if (agreed) {
        return this.anchors.length > 0 || round === 0 ? lean : null;
      }
    }
    return null;
  }

  private leavesHeadroom(end: Vector3): boolean {
    const { climber, limb, wall } = this;
    const opposite = this.anchors.filter(({ isHand }) => isHand !== limb.isHand);
    const over = opposite.reduce(
      (sum, { target }) => sum + end.dot(wall.up) - target.dot(wall.up),
      0,
    );

    return (limb.isHand ? over : -over) >= HEADROOM * climber.size * opposite.length;
  }

  /** The hold is free and within reach, and the limb is neither cramped nor across its twin. */
  private suits(end: Vector3): boolean {
    const { limb, wall, twin } = this;
    const lean = this.leanFor(end);
    if (!lean || !this.leavesHeadroom(end)) {
      return false;
    }

    const { lowest, highest } = HEIGHTS[this.kind];
    const span = end.clone().sub(limb.root).sub(lean).divideScalar(limb.length);
    const height = span.dot(wall.up);
    const crossed = twin.grips && end.clone().sub(twin.target).dot(this.outward) < 0;
    const taken = this.anchors.some(({ target }) => target.distanceTo(end) < CROWDED * limb.length);

    return span.length() > SHORTEST && height > lowest && height < highest && !crossed && !taken;
  }
}

/** The one with the least cost, unless that is infinite. */
function cheapest(points: Vector3[], costOf: (point: Vector3) => number): Vector3 | undefined {
  const costs = points.map(costOf);
  const least = Math.min(...costs);

  return least < Infinity ? points[costs.indexOf(least)] : undefined;
}

export function nearest(points: Vector3[], to: Vector3, within = Infinity): Vector3 | undefined {
  return cheapest(points, (point) =>
    point.distanceTo(to) < within ? point.distanceTo(to) : Infinity,
  );
}

/** The next that lies at least `least` along a unit direction, and within 60° of it. */
export function nextAlong(points: Vector3[], from: Vector3, direction: Vector3, least: number) {
  return cheapest(points, (point) => {
    const way = point.clone().sub(from);
    const ahead = way.dot(direction);

    return ahead > Math.max(least, way.length() / 2) ? way.length() ** 2 / ahead : Infinity;
  });
}
