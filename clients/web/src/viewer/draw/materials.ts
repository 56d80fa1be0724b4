// The materials that a batch draws a model's parts with.

import type { IUniform } from "three";
import { MathUtils, type ShaderMaterial, Vector2, Vector4 } from "three";
import { type Step, stackSource } from "../deform/stack";
import type { Model } from "./models";
import type { Night } from "./night";
import modelFragment from "./shaders/model.fragment.glsl";
import modelVertex from "./shaders/model.vertex.glsl";
import shadeSource from "./shaders/shade.glsl";
import shiftSource from "./shaders/shift.glsl";
import wireFragment from "./shaders/wire.fragment.glsl";
import type { Surface } from "./surfaces";

export interface Role {
  occluder?: boolean;
  /** It shines in its own colours, which the night would otherwise swallow. */
  luminous?: boolean;
  /** Its steps measure how far the deformers moved it. */
  measured?: boolean;
  /** It casts shadows, and takes them. */
  shaded?: boolean;
  /** Only its edges are drawn, as a collider's. */
  wire?: boolean;
}

function modelUniforms({ bounds: { min, max }, rig }: Model) {
  const reach = Math.max(min.length(), max.length(), 1e-6);

  return {
    heights: { value: new Vector2(min.y, Math.max(max.y - min.y, 1e-6)) },
    patchSide: { value: MathUtils.clamp(0.004, reach / 2000, reach / 100) },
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

export class Materials {
  private readonly vertexShader: string;
  private readonly uniforms: Record<string, IUniform>;

  constructor(
    private readonly night: Night,
    private readonly model: Model,
    steps: Step[],
    records: IUniform,
  ) {
    this.vertexShader = `${stackSource(steps)}\n${modelVertex}`;
    this.uniforms = { ...modelUniforms(model), records };
  }

  solid(surface: Surface, role: Role): ShaderMaterial {
    const { occluder = false, luminous = false, measured = false, shaded = false } = role;
    const { night, model } = this;

    return night.material(this.vertexShader, [shadeSource, shiftSource, modelFragment].join("\n"), {
      defines: {
        ...definesOf(surface),
        STUDIO: night.studio,
        LUMINOUS: luminous,
        MEASURED: measured,
        SHADED: shaded,
      },
      uniforms: { ...this.uniforms, ...surfaceUniforms(surface), ...night.shade.uniforms },
      transparent: !occluder && (model.isGhost || surface.blends),
      colorWrite: !occluder,
    });
  }

  wire(): ShaderMaterial {
    return this.night.material(this.vertexShader, wireFragment, {
      defines: { WIRE: true },
      uniforms: this.uniforms,
      wireframe: true,
      transparent: true,
      depthWrite: false,
    });
  }

  caster(): ShaderMaterial {
    return this.night.material(this.vertexShader, "void main() { gl_FragColor = vec4(0.0); }", {
      uniforms: this.uniforms,
      colorWrite: false,
    });
  }
}
