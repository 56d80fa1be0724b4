// A GLB's materials and textures.

import type { Wrapping } from "three";
import {
  ClampToEdgeWrapping,
  Color,
  MirroredRepeatWrapping,
  RepeatWrapping,
  SRGBColorSpace,
  Texture,
} from "three";
import { type Glb, item, type Material } from "./glb";

export type Look = "ghost" | "glow" | "window" | "unlit" | "lit";

export interface Surface {
  look: Look;
  color: Color;
  opacity: number;
  emissive: Color;
  roughness: number;
  metalness: number;
  texture?: Texture;
  doubleSided: boolean;
  blends: boolean;
  /** What is less opaque than this is not drawn. */
  cutoff: number;
}

/** Materials with these names get a look of their own. */
const LOOKS = new Map<string, Look>([
  ["ghost-body", "ghost"],
  ["nozzle-glow", "glow"],
  ["canister-glow", "glow"],
  ["window-glow", "window"],
]);

const WRAPPINGS: Record<number, Wrapping> = {
  33071: ClampToEdgeWrapping,
  33648: MirroredRepeatWrapping,
};

/** Blended parts write depth, so their clear texels must not hide what is drawn after them. */
const FAINTEST = 0.02;

/** Undefined for each texture whose image the browser cannot decode. */
export function texturesOf(glb: Glb): Promise<(Texture | undefined)[]> {
  const { images = [], textures = [], samplers = [] } = glb.json;
  const options = { premultiplyAlpha: "none", colorSpaceConversion: "none" } as const;
  const bitmaps = images.map((_, index) =>
    createImageBitmap(glb.image(index), options).catch(() => undefined),
  );

  return Promise.all(
    textures.map(async ({ source, sampler = -1 }) => {
      const bitmap = await item(bitmaps, source);
      const { wrapS = 0, wrapT = 0 } = samplers[sampler] ?? {};

      return (
        bitmap &&
        Object.assign(new Texture(bitmap), {
          wrapS: WRAPPINGS[wrapS] ?? RepeatWrapping,
          wrapT: WRAPPINGS[wrapT] ?? RepeatWrapping,
          colorSpace: SRGBColorSpace,
          flipY: false,
          needsUpdate: true,
        })
      );
    }),
  );
}

export function surfaceOf(material: Material, textures: (Texture | undefined)[]): Surface {
  const { name = "", pbrMetallicRoughness: pbr = {}, alphaMode, alphaCutoff = 0.5 } = material;
  const [red, green, blue, opacity] = pbr.baseColorFactor ?? [1, 1, 1, 1];

  return {
    look: LOOKS.get(name) ?? (material.extensions?.KHR_materials_unlit ? "unlit" : "lit"),
    color: new Color(red, green, blue),
    opacity,
    emissive: new Color().fromArray(material.emissiveFactor ?? [0, 0, 0]),
    roughness: pbr.roughnessFactor ?? 1,
    metalness: pbr.metallicFactor ?? 1,
    texture: textures[pbr.baseColorTexture?.index ?? -1],
    doubleSided: material.doubleSided ?? false,
    blends: alphaMode === "BLEND",
    cutoff: alphaMode === "MASK" ? alphaCutoff : alphaMode === "BLEND" ? FAINTEST : 0,
  };
}
