// Skeletons over the picture: a ball for each joint, and a spindle from it to each child.

import type { BufferGeometry, Vector3 } from "three";
import {
  Color,
  Group,
  IcosahedronGeometry,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  LatheGeometry,
  Mesh,
  ShaderMaterial,
  Vector2,
} from "three";
import { Layer } from "../draw/night";
import fragmentShader from "./bone.fragment.glsl";
import vertexShader from "./bone.vertex.glsl";
import type { Limb } from "./skeletons";

export const BONE_COLORS = {
  free: new Color("#8fd8ff"),
  held: new Color("#ff8fdf"),
  picked: new Color("#ffc233"),
};

const SPINDLE = [new Vector2(0, 0), new Vector2(1, 0.15), new Vector2(0, 1)];
const STRIDE = 10;

/** Many of one shape, each stretched between two points. */
class Pieces {
  readonly mesh: Mesh<InstancedBufferGeometry, ShaderMaterial>;

  private values: number[] = [];
  private buffer = new InstancedInterleavedBuffer(new Float32Array(0), STRIDE);

  constructor(shape: BufferGeometry) {
    const geometry = new InstancedBufferGeometry();

    geometry.setIndex(shape.index).setAttribute("position", shape.getAttribute("position"));
    this.mesh = new Mesh(
      geometry,
      new ShaderMaterial({ vertexShader, fragmentShader, transparent: true }),
    );
    this.mesh.frustumCulled = false;
    this.mesh.renderOrder = Layer.bone;
  }

  add(head: Vector3, tail: Vector3, radius: number, { r, g, b }: Color): void {
    this.values.push(head.x, head.y, head.z, radius, tail.x, tail.y, tail.z, r, g, b);
  }

  flush(): void {
    const { geometry } = this.mesh;

    if (this.values.length > this.buffer.array.length) {
      this.buffer = new InstancedInterleavedBuffer(new Float32Array(this.values.length), STRIDE);
      geometry.dispose();
      geometry.setAttribute("head", new InterleavedBufferAttribute(this.buffer, 4, 0));
      geometry.setAttribute("tail", new InterleavedBufferAttribute(this.buffer, 3, 4));
      geometry.setAttribute("tint", new InterleavedBufferAttribute(this.buffer, 3, 7));
    }
    this.buffer.set(this.values, 0).needsUpdate = true;
    geometry.instanceCount = this.values.length / STRIDE;
    this.mesh.visible = this.values.length > 0;
    this.values = [];
  }
}

export class Bones {
  readonly group = new Group();

  private readonly balls = new Pieces(new IcosahedronGeometry(1, 1));
  private readonly spindles = new Pieces(new LatheGeometry(SPINDLE, 4));

  constructor() {
    this.group.add(this.balls.mesh, this.spindles.mesh);
    this.update([], () => BONE_COLORS.free);
  }

  update(limbs: Limb[], colorOf: (limb: Limb) => Color): void {
    for (const limb of limbs) {
      const { head, tails, radius } = limb;
      const color = colorOf(limb);

      this.balls.add(head, head, radius, color);
      for (const tail of tails) {
        this.spindles.add(head, tail, Math.min(1.6 * radius, 0.12 * head.distanceTo(tail)), color);
      }
    }
    this.balls.flush();
    this.spindles.flush();
  }

  dispose(): void {
    this.group.removeFromParent();
    for (const { mesh } of [this.balls, this.spindles]) {
      mesh.geometry.dispose();
      mesh.material.dispose();
    }
  }
}
