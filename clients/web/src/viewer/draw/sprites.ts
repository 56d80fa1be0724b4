// Halos, sparks, mist, and the light and shade on the ground: soft quads, all in one draw call.

import {
  type Color,
  DynamicDrawUsage,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  Mesh,
  PlaneGeometry,
  type ShaderMaterial,
  Vector3,
} from "three";
import { Layer, LIGHT_AND_SHADE, type Night } from "./night";
import spriteFragment from "./shaders/sprite.fragment.glsl";
import spriteVertex from "./shaders/sprite.vertex.glsl";

/** Puddles and pools lie on the ground. The rest face the eye. */
const SHAPES = { halo: 0, spark: 1, mist: 2, puddle: 3, pool: 4, reflection: 5, strand: 6 };

const SPRITE_LIMIT = 8192;
const FLOATS = 12;
const ROUND = new Vector3();

export interface Sprite {
  shape: keyof typeof SHAPES;
  centre: Vector3;
  radius: number;
  color: Color;
  strength: number;
  /** How much it hides of what is behind. At 0 it only adds light. */
  cover?: number;
  /** Draws it out by this much either way. */
  axis?: Vector3;
}

export class Sprites {
  readonly mesh: Mesh<InstancedBufferGeometry, ShaderMaterial>;

  private readonly buffer = new InstancedInterleavedBuffer(
    new Float32Array(FLOATS * SPRITE_LIMIT),
    FLOATS,
  );
  private count = 0;

  constructor(night: Night) {
    const quad = new PlaneGeometry(2, 2);
    const geometry = new InstancedBufferGeometry();
    const defines = Object.fromEntries(
      Object.entries(SHAPES).map(([name, number]) => [`SHAPE_${name.toUpperCase()}`, number]),
    );

    geometry.setIndex(quad.index).setAttribute("position", quad.getAttribute("position"));
    for (const [index, name] of ["place", "color", "form"].entries()) {
      geometry.setAttribute(name, new InterleavedBufferAttribute(this.buffer, 4, 4 * index));
    }

    this.buffer.setUsage(DynamicDrawUsage);
    this.mesh = new Mesh(
      geometry,
      night.material(spriteVertex, spriteFragment, { ...LIGHT_AND_SHADE, defines }),
    );
    this.mesh.frustumCulled = false;
    this.mesh.renderOrder = Layer.sprite;
  }

  add({ shape, centre, radius, color, strength, cover = 0, axis = ROUND }: Sprite): void {
    if (this.count === SPRITE_LIMIT) {
      return;
    }

    const { array } = this.buffer;
    const at = FLOATS * this.count++;

    // Sprites are blended into the finished picture, whose colours are close to square roots.
    const shown = (channel: number) => Math.sqrt(channel) * strength;

    array.set([centre.x, centre.y, centre.z, radius], at);
    array.set([shown(color.r), shown(color.g), shown(color.b), cover], at + 4);
    array.set([axis.x, axis.y, axis.z, SHAPES[shape]], at + 8);
  }

  /** Hands what was added to the GPU, and starts an empty list. */
  flush(): void {
    this.mesh.geometry.instanceCount = this.count;
    this.buffer.clearUpdateRanges();
    this.buffer.addUpdateRange(0, FLOATS * Math.max(this.count, 1));
    this.buffer.needsUpdate = true;
    this.count = 0;
  }

  dispose(): void {
    this.mesh.geometry.dispose();
    this.mesh.material.dispose();
  }
}
