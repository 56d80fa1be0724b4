// Normals for points that the server moved. Vertices that lie together and face the same way at
// rest share one, so a seam in the points or the UVs does not show, and a hard edge stays hard.

import { type BufferAttribute, Vector3 } from "three";
import type { Model } from "../draw/models";

/** As a share of the model's size: a seam's two sides may differ by their rounding. */
const SAME_PLACE = 1e-5;
const SAME_WAY = Math.cos((5 * Math.PI) / 180);

/** For each vertex, the first one with its place and its normal. */
function leadersOf(positions: BufferAttribute, normals: BufferAttribute, size: number) {
  const byPlace = new Map<string, number[]>();
  const [place, own, other] = [new Vector3(), new Vector3(), new Vector3()];
  const facesAlike = (leader: number) =>
    own.dot(other.fromBufferAttribute(normals, leader)) > SAME_WAY;

  return Uint32Array.from({ length: positions.count }, (_, vertex) => {
    place.fromBufferAttribute(positions, vertex).divideScalar(SAME_PLACE * size);
    own.fromBufferAttribute(normals, vertex);

    const key = place.round().toArray().join();
    const leaders = byPlace.get(key) ?? [];
    const leader = leaders.find(facesAlike);

    if (leader === undefined) {
      leaders.push(vertex);
      byPlace.set(key, leaders);
    }
    return leader ?? vertex;
  });
}

export class Smoothing {
  private readonly leaders: Uint32Array;

  constructor(private readonly model: Model) {
    const size = model.bounds.getSize(new Vector3()).length() || 1;
    this.leaders = leadersOf(model.positions, model.normals, size);
  }

  /**
   * `texels` has two for each vertex: its position, and zeros that become its normal. That is the
   * mean of the normals of the triangles around it, weighted by their angles, as in the mesh route.
   */
  addNormals(texels: Float32Array): void {
    const { leaders } = this;
    const { corners } = this.model;
    const [a, ab, ac, normal] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];

    const add = (corner: number, weight: number) => {
      const at = 8 * (leaders[corners[corner] as number] as number) + 4;

      (texels[at] as number) += weight * normal.x;
      (texels[at + 1] as number) += weight * normal.y;
      (texels[at + 2] as number) += weight * normal.z;
    };

    for (let first = 0; first < corners.length; first += 3) {
      a.fromArray(texels, 8 * (corners[first] as number));
      ab.fromArray(texels, 8 * (corners[first + 1] as number)).sub(a);
      ac.fromArray(texels, 8 * (corners[first + 2] as number)).sub(a);

      const span = normal.crossVectors(ab, ac).length();

      if (span > 0) {
        const atA = Math.atan2(span, ab.dot(ac));
        const atB = Math.atan2(span, ab.lengthSq() - ab.dot(ac));

        add(first, atA / span);
        add(first + 1, atB / span);
        add(first + 2, (Math.PI - atA - atB) / span);
      }
    }

    for (let vertex = 0; vertex < leaders.length; vertex++) {
      normal.fromArray(texels, 8 * (leaders[vertex] as number) + 4).normalize();
      normal.toArray(texels, 8 * vertex + 4);
    }
  }
}
