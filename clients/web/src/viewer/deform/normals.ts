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

/** Whether any corner of the triangle that starts at `first` has its flag set. */
function anyOf(flags: Uint8Array, corners: Uint32Array, first: number): boolean {
  return (
    flags[corners[first] as number] === 1 ||
    flags[corners[first + 1] as number] === 1 ||
    flags[corners[first + 2] as number] === 1
  );
}

/**
 * Works on texels, two for each vertex: its position, and its normal. That is the mean of the
 * normals of the triangles around it, weighted by their angles, as in the mesh route.
 */
export class Smoothing {
  private readonly corners: Uint32Array;
  private readonly leaders: Uint32Array;
  /** The leader of each of `corners`. */
  private readonly cornerLeaders: Uint32Array;
  /** By leader: three floats, and whether a triangle around it has changed. */
  private readonly sums: Float64Array;
  private readonly stale: Uint8Array;

  constructor({ bounds, positions, normals, corners }: Model) {
    const leaders = leadersOf(positions, normals, bounds.getSize(new Vector3()).length() || 1);

    this.corners = corners;
    this.leaders = leaders;
    this.cornerLeaders = corners.map((vertex) => leaders[vertex] as number);
    this.sums = new Float64Array(3 * leaders.length);
    this.stale = new Uint8Array(leaders.length);
  }

  /** Renews the normals around the vertices that have `moved`. In a field of snow those are few. */
  renew(texels: Float32Array, moved: Uint8Array): void {
    const { corners, leaders, cornerLeaders, sums, stale } = this;

    sums.fill(0);
    stale.fill(0);
    for (let first = 0; first < corners.length; first += 3) {
      if (anyOf(moved, corners, first)) {
        for (let corner = first; corner < first + 3; corner++) {
          stale[cornerLeaders[corner] as number] = 1;
        }
      }
    }
    for (let first = 0; first < corners.length; first += 3) {
      if (anyOf(stale, cornerLeaders, first)) {
        this.addTriangle(texels, first);
      }
    }
    for (let vertex = 0; vertex < leaders.length; vertex++) {
      const leader = leaders[vertex] as number;

      if (stale[leader]) {
        const x = sums[3 * leader] as number;
        const y = sums[3 * leader + 1] as number;
        const z = sums[3 * leader + 2] as number;
        const length = Math.sqrt(x * x + y * y + z * z) || 1;

        texels[8 * vertex + 4] = x / length;
        texels[8 * vertex + 5] = y / length;
        texels[8 * vertex + 6] = z / length;
      }
    }
  }

  /** In plain numbers, since three.js's vectors would take several times as long. */
  private addTriangle(texels: Float32Array, first: number): void {
    const { corners, cornerLeaders, sums } = this;
    const a = 8 * (corners[first] as number);
    const b = 8 * (corners[first + 1] as number);
    const c = 8 * (corners[first + 2] as number);

    // The edges from the first corner.
    const ux = (texels[b] as number) - (texels[a] as number);
    const uy = (texels[b + 1] as number) - (texels[a + 1] as number);
    const uz = (texels[b + 2] as number) - (texels[a + 2] as number);
    const vx = (texels[c] as number) - (texels[a] as number);
    const vy = (texels[c + 1] as number) - (texels[a + 1] as number);
    const vz = (texels[c + 2] as number) - (texels[a + 2] as number);

    const x = uy * vz - uz * vy;
    const y = uz * vx - ux * vz;
    const z = ux * vy - uy * vx;
    const span = Math.sqrt(x * x + y * y + z * z);
    const along = ux * vx + uy * vy + uz * vz;
    const atA = Math.atan2(span, along);
    const atB = Math.atan2(span, ux * ux + uy * uy + uz * uz - along);

    for (let corner = 0; corner < 3 && span > 0; corner++) {
      const weight = (corner === 0 ? atA : corner === 1 ? atB : Math.PI - atA - atB) / span;
      const at = 3 * (cornerLeaders[first + corner] as number);

      (sums[at] as number) += weight * x;
      (sums[at + 1] as number) += weight * y;
      (sums[at + 2] as number) += weight * z;
    }
  }
}
