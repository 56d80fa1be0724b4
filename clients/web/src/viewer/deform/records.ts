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
    const at = 4 * this.cursor++;

    if (at >= this.data.length) {
      const larger = new Float32Array(2 ** Math.ceil(Math.log2(at + 4)));
      larger.set(this.data);
      this.data = larger;
    }
    this.data[at] = x;
    this.data[at + 1] = y;
    this.data[at + 2] = z;
    this.data[at + 3] = w;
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
}
