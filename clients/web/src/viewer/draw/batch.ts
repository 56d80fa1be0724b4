// All the entities that share a model and a list of steps, in one draw call for each part.

import type { BufferAttribute, Color, DataTexture, ShaderMaterial, Side } from "three";
import { BackSide, DoubleSide, FrontSide, Group, InstancedBufferGeometry, Mesh } from "three";
import type { EntityState } from "../../sdk";
import { Records } from "../deform/records";
import { type Step, writeStack } from "../deform/stack";
import { Materials, type Role } from "./materials";
import type { Model, Part } from "./models";
import { Layer, type Night } from "./night";
import { CASTERS } from "./shade";

export interface Instance {
  state: EntityState;
  steps: Step[];
  tint: Color;
  /** Its triangles are turned over. */
  mirrored: boolean;
}

type PartMesh = Mesh<InstancedBufferGeometry, ShaderMaterial>;

function layerOf({ isGhost }: Model, { surface }: Part, { occluder, wire }: Role): number {
  if (wire || occluder) {
    return wire ? Layer.line : Layer.occluder;
  }
  return (isGhost ? Layer.ghost : Layer.solid) + (surface.look === "ghost" ? 0.5 : 0);
}

export class Batch {
  readonly group = new Group();

  private readonly records = new Records();
  private readonly texture: { value: DataTexture | null } = { value: null };
  /** With the side that each shows, unless some instance is mirrored. */
  private readonly meshes = new Map<PartMesh, Side>();
  private instances: Instance[] = [];

  constructor(model: Model, steps: Step[], role: Role, night: Night) {
    const materials = new Materials(night, model, steps, this.texture);

    // Batches must not share attributes: disposing of one frees its buffers.
    const copies = new Map<object, BufferAttribute>();

    for (const part of model.parts) {
      const { surface } = part;
      const geometry = new InstancedBufferGeometry().setIndex(part.geometry.index?.clone() ?? null);
      const material = role.wire ? materials.wire() : materials.solid(surface, role);
      const mesh = this.addMesh(geometry, material, surface.doubleSided ? DoubleSide : FrontSide);

      for (const [name, attribute] of Object.entries(part.geometry.attributes)) {
        const copy = copies.get(attribute) ?? attribute.clone();

        copies.set(attribute, copy);
        geometry.setAttribute(name, copy);
      }
      mesh.renderOrder = layerOf(model, part, role);

      // A part with holes would cast the shadow of its whole outline.
      if (role.shaded && surface.cutoff === 0) {
        this.addMesh(geometry, materials.caster(), BackSide).layers.set(CASTERS);
      }
    }
  }

  add(instance: Instance): void {
    this.instances.push(instance);
  }

  /** Hands what was added to the GPU, and starts an empty list. */
  flush(): void {
    const { records, instances } = this;
    const mirrored = instances.some((instance) => instance.mirrored);
    let end = instances.length;

    for (const [index, { state, steps, tint }] of instances.entries()) {
      records.cursor = index;
      records.push(tint.r, tint.g, tint.b, end);
      records.cursor = end;
      writeStack(records, steps, state);
      end = records.cursor;
    }

    for (const [{ geometry, material }, side] of this.meshes) {
      geometry.instanceCount = instances.length;
      material.side = mirrored ? DoubleSide : side;
    }
    this.group.visible = instances.length > 0;
    this.texture.value = records.upload();
    this.instances = [];
  }

  dispose(): void {
    this.group.removeFromParent();
    this.records.dispose();
    for (const { geometry, material } of this.meshes.keys()) {
      geometry.dispose();
      material.dispose();
    }
  }

  private addMesh(geometry: InstancedBufferGeometry, material: ShaderMaterial, side: Side) {
    const mesh = new Mesh(geometry, material);

    mesh.frustumCulled = false;
    this.meshes.set(mesh, side);
    this.group.add(mesh);
    return mesh;
  }
}
