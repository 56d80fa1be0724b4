// All that the vertex shader knows about the instances of one model, as a list of four-float
// texels. A texture holds it, since a stack's state has no fixed size and uniforms are few.

import { DataTexture, FloatType, type Matrix4, RGBAFormat } from "three";
import type { Pose } from "../../sdk";

export const RECORDS_WIDTH_BITS = 11;
const RECORDS_WIDTH = 2 ** RECORDS_WIDTH_BITS;

export class Records {
  data = new Float32Array(4 * RECORDS_WIDTH);
  /** The texel that is written next. */
  cursor = 0;

  private texture: DataTexture | null = null;

  push(x = 0, y = 0, z = 0, w = 0): void {
    const at = this.claim(4);

    this.data[at] = x;
    this.data[at + 1] = y;
    this.data[at + 2] = z;
    this.data[at + 3] = w;
  }

  /** The texels that are `fraction` of the way from one list to another. */
  pushBlend(from: Float32Array, to: Float32Array, fraction: number): void {
    const at = this.claim(from.length);
    const { data } = this;

    for (let index = 0; index < from.length; index++) {
      const value = from[index] as number;
      data[at + index] = value + ((to[index] as number) - value) * fraction;
    }
  }

  pushPose({ position, rotation, scale }: Pose): void {
    this.push(...position);
    this.push(...rotation);
    this.push(...scale);
  }

  /** The upper three rows. */
  pushMatrix({ elements }: Matrix4): void {
    for (let row = 0; row < 3; row++) {
      this.push(elements[row], elements[row + 4], elements[row + 8], elements[row + 12]);
    }
  }

  /** The texture, up to date. It is a new one whenever the list has grown. */
  upload(): DataTexture {
    if (this.texture?.image.data !== this.data) {
      const height = this.data.length / (4 * RECORDS_WIDTH);

      this.texture?.dispose();
      this.texture = new DataTexture(this.data, RECORDS_WIDTH, height, RGBAFormat, FloatType);
    }
    this.texture.needsUpdate = true;
    return this.texture;
  }

  dispose(): void {
    this.texture?.dispose();
  }

  /** Moves the cursor past so many floats, makes room for them, and gives the first one's index. */
  private claim(floats: number): number {
    const at = 4 * this.cursor;

    if (at + floats > this.data.length) {
      const larger = new Float32Array(2 ** Math.ceil(Math.log2(at + floats)));
      larger.set(this.data);
      this.data = larger;
    }
    this.cursor += floats / 4;
    return at;
  }
}
