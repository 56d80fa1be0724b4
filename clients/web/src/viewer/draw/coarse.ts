// A model with far fewer triangles, for the distant members of a crowd. Vertices that share a cell
// of a grid are merged into one of them, so only the index changes and deformers work as before.

import { Box3, BufferGeometry, Vector3 } from "three";
import type { Model, Part } from "./models";

const CELLS_ACROSS = 7;

function coarsePart(part: Part): Part {
  const positions = part.geometry.getAttribute("position");
  const vertices = Array.from(part.geometry.index?.array ?? []);
  const point = new Vector3();
  const box = new Box3();

  // Each part has a grid of its own size, so that small features such as eyes survive.
  for (const vertex of vertices) {
    box.expandByPoint(point.fromBufferAttribute(positions, vertex));
  }

  const cellSize = Math.max(...box.getSize(point).toArray(), 1e-9) / CELLS_ACROSS;
  const delegates = new Map<string, number>();
  const merged = vertices.map((vertex) => {
    const cell = point
      .fromBufferAttribute(positions, vertex)
      .divideScalar(cellSize)
      .round()
      .toArray()
      .join();
    const delegate = delegates.get(cell) ?? vertex;

    delegates.set(cell, delegate);
    return delegate;
  });

  const geometry = new BufferGeometry().setIndex(
    merged.filter((_, corner) => {
      const first = corner - (corner % 3);
      return new Set(merged.slice(first, first + 3)).size === 3;
    }),
  );

  Object.assign(geometry.attributes, part.geometry.attributes);
  return { ...part, geometry };
}

export function coarseModel(model: Model): Model {
  return { ...model, parts: model.parts.map(coarsePart) };
}
