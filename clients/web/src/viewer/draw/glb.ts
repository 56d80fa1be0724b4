// Reads the server's own GLB files, and no others. three.js's loader would keep only four weights,
// and would fill in every sparse morph target: hundreds of megabytes, for a face.

import { BufferAttribute } from "three";

interface Span {
  bufferView?: number;
  byteOffset?: number;
}

interface Accessor extends Span {
  componentType: number;
  type: string;
  count: number;
  sparse?: { count: number; indices: Span & { componentType: number }; values: Span };
}

export interface Primitive {
  attributes: Record<string, number>;
  indices: number;
  material: number;
  targets?: { POSITION: number }[];
}

export interface Material {
  name?: string;
  pbrMetallicRoughness?: {
    baseColorFactor?: [number, number, number, number];
    baseColorTexture?: { index: number };
    metallicFactor?: number;
    roughnessFactor?: number;
  };
  emissiveFactor?: [number, number, number];
  alphaMode?: "OPAQUE" | "MASK" | "BLEND";
  alphaCutoff?: number;
  doubleSided?: boolean;
  extensions?: { KHR_materials_unlit?: object };
}

interface Description {
  accessors?: Accessor[];
  bufferViews?: { byteOffset?: number; byteLength: number }[];
  meshes?: { primitives: Primitive[]; extras?: { targetNames?: string[] } }[];
  materials?: Material[];
  textures?: { source: number; sampler?: number }[];
  samplers?: { wrapS?: number; wrapT?: number }[];
  images?: { bufferView: number; mimeType: string }[];
  skins?: { inverseBindMatrices: number }[];
}

const ARRAYS = { 5121: Uint8Array, 5123: Uint16Array, 5125: Uint32Array, 5126: Float32Array };
const WIDTHS: Record<string, number> = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 };

const JSON_START = 20;
const CHUNK_HEADER = 8;

export function item<T>(list: T[] | undefined, index: number | undefined): T {
  const found = list?.[index ?? -1];

  if (found === undefined) {
    throw new RangeError("Its GLB file lacks a part.");
  }
  return found;
}

export class Glb {
  readonly json: Description;

  private readonly binaryStart: number;

  constructor(private readonly file: ArrayBuffer) {
    const size = new DataView(file).getUint32(JSON_START - CHUNK_HEADER, true);

    this.json = JSON.parse(new TextDecoder().decode(new Uint8Array(file, JSON_START, size)));
    this.binaryStart = JSON_START + size + CHUNK_HEADER;
  }

  attribute(index: number | undefined): BufferAttribute {
    const accessor = item(this.json.accessors, index);
    const width = WIDTHS[accessor.type] ?? 1;
    const values = this.array(accessor, accessor.componentType, width * accessor.count);

    return new BufferAttribute(values, width);
  }

  /** A morph target: three offsets for each of its `vertices`, or for all if they are not listed. */
  target(index: number): { vertices?: ArrayLike<number>; offsets: ArrayLike<number> } {
    const { sparse, bufferView, componentType } = item(this.json.accessors, index);

    if (!sparse) {
      return { offsets: bufferView === undefined ? [] : this.attribute(index).array };
    }
    return {
      vertices: this.array(sparse.indices, sparse.indices.componentType, sparse.count),
      offsets: this.array(sparse.values, componentType, 3 * sparse.count),
    };
  }

  image(index: number): Blob {
    const image = item(this.json.images, index);
    const { byteLength } = item(this.json.bufferViews, image.bufferView);

    return new Blob([new Uint8Array(this.file, this.startOf(image), byteLength)], {
      type: image.mimeType,
    });
  }

  private startOf({ bufferView, byteOffset = 0 }: Span): number {
    const view = item(this.json.bufferViews, bufferView);
    return this.binaryStart + (view.byteOffset ?? 0) + byteOffset;
  }

  private array(span: Span, componentType: number, length: number) {
    return new ARRAYS[componentType as keyof typeof ARRAYS](this.file, this.startOf(span), length);
  }
}
