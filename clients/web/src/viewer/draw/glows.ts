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

/** For each triangle's first vertex, a number that it shares with all that it is joined to. */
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

export function findGlows(part: Part): Glow[] {
  const { geometry, material, look } = part;
  if (look !== "window" && look !== "glow") {
    return [];
  }

  const islandOf = islandsOf(part);
  const islands = new Map<number, { box: Box3; normal: Vector3; paint: Vector3; area: number }>();
  const vertices = geometry.index?.array ?? [];
  const triangle = new Triangle();
  const scratch = new Vector3();

  for (let corner = 0; corner < vertices.length; corner += 3) {
    const [a = 0, b = 0, c = 0] = vertices.slice(corner, corner + 3);
    const key = islandOf(a);
    const sum = islands.get(key) ?? {
      box: new Box3(),
      normal: new Vector3(),
      paint: new Vector3(),
      area: 1e-12,
    };
    const area = triangle
      .setFromAttributeAndIndices(geometry.getAttribute("position"), a, b, c)
      .getArea();

    sum.box.expandByPoint(triangle.a).expandByPoint(triangle.b).expandByPoint(triangle.c);
    sum.normal.addScaledVector(triangle.getNormal(scratch), area);
    for (const vertex of [a, b, c]) {
      sum.paint.addScaledVector(
        scratch.fromBufferAttribute(geometry.getAttribute("paint"), vertex),
        area / 3,
      );
    }
    sum.area += area;
    islands.set(key, sum);
  }

  return [...islands.values()].map(({ box, normal, paint, area }) => ({
    look,
    centre: box.getCenter(new Vector3()),
    normal: normal.divideScalar(area),
    size: box.getSize(new Vector3()),
    color: new Color().setFromVector3(paint.divideScalar(area)).multiply(material.color),
  }));
}
