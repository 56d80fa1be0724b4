// The vertices of all a GLB's primitives, end to end, so that one index reaches any of them.

import { BufferAttribute } from "three";
import { type Glb, item, type Primitive } from "./glb";

export interface Run extends Primitive {
  /** The index, among all, of the primitive's first vertex. */
  first: number;
}

export class Vertices {
  readonly runs: Run[] = [];
  readonly count: number = 0;

  constructor(private readonly glb: Glb) {
    for (const primitive of item(glb.json.meshes, 0).primitives) {
      this.runs.push({ ...primitive, first: this.count });
      this.count += item(glb.json.accessors, primitive.attributes.POSITION).count;
    }
  }

  /** `absent` fills in for a primitive that lacks it. */
  attribute(name: string, width: number, absent = 0): BufferAttribute {
    const values = new Float32Array(width * this.count).fill(absent);

    for (const { attributes, first } of this.runs) {
      if (name in attributes) {
        values.set(this.glb.attribute(attributes[name]).array, width * first);
      }
    }
    return new BufferAttribute(values, width);
  }

  indicesOf({ indices, first }: Run): BufferAttribute {
    const own = this.glb.attribute(indices).array;
    return new BufferAttribute(
      Uint32Array.from(own, (vertex) => first + vertex),
      1,
    );
  }
}
