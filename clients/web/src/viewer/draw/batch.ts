// All the entities that share a model and a list of steps, in one draw call for each part.

import type { BufferAttribute, Color, DataTexture, ShaderMaterial } from "three";
import {
  DoubleSide,
  FrontSide,
  Group,
  InstancedBufferGeometry,
  Mesh,
  Vector2,
  Vector4,
} from "three";
import type { EntityState } from "../../sdk";
import { Records } from "../deform/records";
import { type Step, stackSource, writeStack } from "../deform/stack";
import type { Model, Part } from "./models";
import { Layer, type Night } from "./night";
import modelFragment from "./shaders/model.fragment.glsl";
import modelVertex from "./shaders/model.vertex.glsl";

export interface Instance {
  state: EntityState;
  steps: Step[];
  tint: Color;
}

type PartMesh = Mesh<InstancedBufferGeometry, ShaderMaterial>;

function surfaceUniforms({ material }: Part, { bounds }: Model) {
  const standard = "roughness" in material ? material : undefined;

  return {
    baseColor: { value: new Vector4(...material.color.toArray(), material.opacity) },
    emissive: { value: standard?.emissive ?? [0, 0, 0] },
    roughness: { value: standard?.roughness ?? 1 },
    metalness: { value: standard?.metalness ?? 0 },
    heights: { value: new Vector2(bounds.min.y, Math.max(bounds.max.y - bounds.min.y, 1e-6)) },
  };
}

export class Batch {
  readonly group = new Group();

  private readonly records = new Records();
  private readonly texture: { value: DataTexture | null } = { value: null };
  private readonly meshes: Map<Part, PartMesh>;
  private instances: Instance[] = [];

  constructor(model: Model, steps: Step[], occluder: boolean, night: Night) {
    const vertexShader = `${stackSource(steps)}\n${modelVertex}`;
    const layer = model.isGhost ? Layer.ghost : Layer.solid;

    // Parts share their vertices, but batches must not: disposing of one frees its buffers.
    const copies = new Map<object, BufferAttribute>();

    const meshOf = (part: Part): PartMesh => {
      const geometry = new InstancedBufferGeometry();
      const material = night.material(vertexShader, modelFragment, {
        defines: { [`LOOK_${part.look.toUpperCase()}`]: "" },
        uniforms: { ...surfaceUniforms(part, model), records: this.texture },
        transparent: !occluder && (model.isGhost || part.material.transparent),
        colorWrite: !occluder,
      });
      const mesh = new Mesh(geometry, material);

      geometry.setIndex(part.geometry.index?.clone() ?? null);
      for (const [name, attribute] of Object.entries(part.geometry.attributes)) {
        const copy = copies.get(attribute) ?? attribute.clone();

        copies.set(attribute, copy);
        geometry.setAttribute(name, copy);
      }
      mesh.frustumCulled = false;
      mesh.renderOrder = occluder ? Layer.occluder : layer + (part.look === "ghost" ? 0.5 : 0);
      this.group.add(mesh);
      return mesh;
    };

    this.meshes = new Map(model.parts.map((part) => [part, meshOf(part)]));
  }

  add(instance: Instance): void {
    this.instances.push(instance);
  }

  /** Hands what was added to the GPU, and starts an empty list. */
  flush(): void {
    const { records, instances } = this;
    const mirrored = instances.some(({ state: { scale } }) => scale[0] * scale[1] * scale[2] < 0);
    let end = instances.length;

    for (const [index, { state, steps, tint }] of instances.entries()) {
      records.cursor = index;
      records.push(tint.r, tint.g, tint.b, end);
      records.cursor = end;
      writeStack(records, steps, state);
      end = records.cursor;
    }

    for (const [part, { geometry, material }] of this.meshes) {
      geometry.instanceCount = instances.length;
      material.side = mirrored || part.material.side === DoubleSide ? DoubleSide : FrontSide;
    }
    this.group.visible = instances.length > 0;
    this.texture.value = records.upload();
    this.instances = [];
  }

  dispose(): void {
    this.group.removeFromParent();
    this.records.dispose();
    for (const { geometry, material } of this.meshes.values()) {
      geometry.dispose();
      material.dispose();
    }
  }
}
