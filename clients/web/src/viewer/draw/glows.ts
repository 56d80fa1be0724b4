// Finds the patches of a model that shine, so that each can have a halo and light the ground.

import { Box3, Color, Triangle, Vector3 } from "three";
import type { Part } from "./models";

export interface Glow {
  look: "window" | "glow";
  centre: Vector3;
  /** The mean of its triangles', so it is short for a ring or a tube. */
  normal: Vector3;
  size: Vector3;
  color: Color;
}

const NEIGHBOURLY = 0.1;

/** Gives each vertex a number that it shares with all that triangles join it to. */
function islandsOf({ geometry }: Part): (vertex: number) => number {
  const points = geometry.getAttribute("point");
  const vertices = geometry.index?.array ?? [];
  const parents = new Map<number, number>();

  const islandOf = (vertex: number) => {
    let root = points.getX(vertex);
    for (let parent = parents.get(root); parent !== undefined; parent = parents.get(root)) {
      root = parent;
    }
    return root;
  };

  for (let corner = 0; corner < vertices.length; corner++) {
    const first = islandOf(vertices[corner - (corner % 3)] ?? 0);
    const other = islandOf(vertices[corner] ?? 0);

    if (first !== other) {
      parents.set(Math.max(first, other), Math.min(first, other));
    }
  }
  return islandOf;
}

/** Sums over triangles, the normal and the paint weighted by area. */
class Island {
  readonly box = new Box3();
  readonly normal = new Vector3();
  readonly paint = new Vector3();
  area = 1e-12;

  addTriangle({ geometry }: Part, a: number, b: number, c: number): void {
    const triangle = new Triangle().setFromAttributeAndIndices(
      geometry.getAttribute("position"),
      a,
      b,
      c,
    );
    const area = triangle.getArea();
    const scratch = new Vector3();

    this.box.expandByPoint(triangle.a).expandByPoint(triangle.b).expandByPoint(triangle.c);
    this.normal.addScaledVector(triangle.getNormal(scratch), area);
    for (const vertex of [a, b, c]) {
      scratch.fromBufferAttribute(geometry.getAttribute("paint"), vertex);
      this.paint.addScaledVector(scratch, area / 3);
    }
    this.area += area;
  }

  absorb(other: Island): void {
    this.box.union(other.box);
    this.normal.add(other.normal);
    this.paint.add(other.paint);
    this.area += other.area;
  }
}

/** The panes and curtains of one window come one after another, and all but touch. */
function joinNeighbours(islands: Iterable<Island>): Island[] {
  const joined: Island[] = [];

  for (const island of islands) {
    const last = joined.at(-1);

    if (last?.box.clone().expandByScalar(NEIGHBOURLY).intersectsBox(island.box)) {
      last.absorb(island);
    } else {
      joined.push(island);
    }
  }
  return joined;
}

export function findGlows(part: Part): Glow[] {
  const { geometry, surface } = part;
  const { look } = surface;
  if (look !== "window" && look !== "glow") {
    return [];
  }

  const islandOf = islandsOf(part);
  const islands = new Map<number, Island>();
  const vertices = geometry.index?.array ?? [];

  for (let corner = 0; corner < vertices.length; corner += 3) {
    const [a = 0, b = 0, c = 0] = vertices.slice(corner, corner + 3);
    const island = islands.get(islandOf(a)) ?? new Island();

    island.addTriangle(part, a, b, c);
    islands.set(islandOf(a), island);
  }

  return joinNeighbours(islands.values()).map(({ box, normal, paint, area }) => ({
    look,
    centre: box.getCenter(new Vector3()),
    normal: normal.divideScalar(area),
    size: box.getSize(new Vector3()),
    color: new Color().setFromVector3(paint.divideScalar(area)).multiply(surface.color),
  }));
}
