// All the entities that share a model and a list of steps, in one draw call for each part.

import type { BufferAttribute, Color, DataTexture, ShaderMaterial } from "three";
import {
  DoubleSide,
  FrontSide,
  Group,
  InstancedBufferGeometry,
  MathUtils,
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
import shiftSource from "./shaders/shift.glsl";
import wireFragment from "./shaders/wire.fragment.glsl";
import type { Surface } from "./surfaces";

export interface Instance {
  state: EntityState;
  steps: Step[];
  tint: Color;
  /** Its triangles are turned over. */
  mirrored: boolean;
}

export interface Role {
  occluder: boolean;
  /** It shines in its own colours, which the night would otherwise swallow. */
  luminous: boolean;
  /** Its steps measure how far the deformers moved it. */
  measured: boolean;
  /** Only its edges are drawn, as a collider's. */
  wire: boolean;
}

/** As a share of its model's size, how deep a dent is when it has lost most of its light. */
const DENT_DEPTH = 0.015;

type PartMesh = Mesh<InstancedBufferGeometry, ShaderMaterial>;

const WIRES = { wireframe: true, transparent: true, depthWrite: false, defines: { WIRE: "" } };

function modelUniforms({ bounds: { min, max }, rig }: Model) {
  const reach = Math.max(min.length(), max.length(), 1e-6);

  return {
    heights: { value: new Vector2(min.y, Math.max(max.y - min.y, 1e-6)) },
    patchSide: { value: MathUtils.clamp(0.004, reach / 2000, reach / 100) },
    dentDepth: { value: DENT_DEPTH * min.distanceTo(max) },
    bindings: { value: rig?.bindings.upload() ?? null },
  };
}

function surfaceUniforms(surface: Surface) {
  return {
    baseColor: { value: new Vector4(...surface.color.toArray(), surface.opacity) },
    baseTexture: { value: surface.texture ?? null },
    cutoff: { value: surface.cutoff },
    emissive: { value: surface.emissive },
    roughness: { value: surface.roughness },
    metalness: { value: surface.metalness },
  };
}

function definesOf({ look, texture, cutoff, blends }: Surface) {
  const names = [
    `LOOK_${look.toUpperCase()}`,
    ...(texture ? ["TEXTURED"] : []),
    ...(cutoff > 0 ? ["CUTS"] : []),
    ...(blends ? ["BLENDS"] : []),
  ];
  return Object.fromEntries(names.map((name) => [name, ""]));
}

export class Batch {
  readonly group = new Group();

  private readonly records = new Records();
  private readonly texture: { value: DataTexture | null } = { value: null };
  private readonly meshes: Map<Part, PartMesh>;
  private instances: Instance[] = [];

  constructor(model: Model, steps: Step[], role: Role, night: Night) {
    const { occluder, luminous, measured, wire } = role;
    const vertexShader = `${stackSource(steps)}\n${modelVertex}`;
    const layer = wire ? Layer.line : model.isGhost ? Layer.ghost : Layer.solid;
    const defines = { STUDIO: night.studio, LUMINOUS: luminous, MEASURED: measured };
    const uniforms = { ...modelUniforms(model), records: this.texture };

    // Batches must not share attributes: disposing of one frees its buffers.
    const copies = new Map<object, BufferAttribute>();

    const meshOf = (part: Part): PartMesh => {
      const { surface } = part;
      const geometry = new InstancedBufferGeometry();
      const material = wire
        ? night.material(vertexShader, wireFragment, { ...WIRES, uniforms })
        : night.material(vertexShader, `${shiftSource}\n${modelFragment}`, {
            defines: { ...definesOf(surface), ...defines },
            uniforms: { ...uniforms, ...surfaceUniforms(surface) },
            transparent: !occluder && (model.isGhost || surface.blends),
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
      mesh.renderOrder = occluder ? Layer.occluder : layer + (surface.look === "ghost" ? 0.5 : 0);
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
    const mirrored = instances.some((instance) => instance.mirrored);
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
      material.side = mirrored || part.surface.doubleSided ? DoubleSide : FrontSide;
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
