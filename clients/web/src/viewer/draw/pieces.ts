// Diagrams in front of the picture, such as bones and springs, are made of these.

import type { BufferGeometry, Color, Vector3 } from "three";
import {
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  Mesh,
  ShaderMaterial,
} from "three";
import { Layer } from "./night";
import fragmentShader from "./shaders/piece.fragment.glsl";
import vertexShader from "./shaders/piece.vertex.glsl";

const STRIDE = 10;

/** Many of one shape, each stretched between two points. */
export class Pieces {
  readonly mesh: Mesh<InstancedBufferGeometry, ShaderMaterial>;

  private values: number[] = [];
  private buffer = new InstancedInterleavedBuffer(new Float32Array(0), STRIDE);

  /** However far away, a piece's radius is at least `thinnest` of half the picture's height. */
  constructor(shape: BufferGeometry, thinnest = 0.006) {
    const geometry = new InstancedBufferGeometry();
    const uniforms = { thinnest: { value: thinnest } };

    geometry.setIndex(shape.index).setAttribute("position", shape.getAttribute("position"));
    this.mesh = new Mesh(
      geometry,
      new ShaderMaterial({ vertexShader, fragmentShader, uniforms, transparent: true }),
    );
    this.mesh.frustumCulled = false;
    this.mesh.renderOrder = Layer.piece;
    this.mesh.visible = false;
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

  dispose(): void {
    this.mesh.geometry.dispose();
    this.mesh.material.dispose();
  }
}
