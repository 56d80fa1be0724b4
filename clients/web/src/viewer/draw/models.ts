// Models, from the server's GLB files to the plain parts that batches draw.

import type { Texture } from "three";
import { Box3, type BufferAttribute, BufferGeometry, MathUtils, Vector3 } from "three";
import type { Client, ModelDescription, SceneDescription } from "../../sdk";
import { Rig } from "../deform/rig";
import { Glb, item } from "./glb";
import { findGlows, type Glow } from "./glows";
import { extremesOf } from "./shapes";
import { type Surface, surfaceOf, texturesOf } from "./surfaces";
import { Vertices } from "./vertices";

export interface Part {
  /** Indexed, with `position`, `normal`, `paint`, `uv` and `point`. */
  geometry: BufferGeometry;
  surface: Surface;
}

export interface Model {
  id: string;
  parts: Part[];
  /** Of the vertices, which all parts share. Like `bounds` and `extremes`, before any skinning. */
  positions: BufferAttribute;
  normals: BufferAttribute;
  /** Each vertex's index among the `pointCount` points that a stream sends. */
  points: BufferAttribute;
  pointCount: number;
  bounds: Box3;
  /** Its outermost points, which frame it more tightly than its bounds. */
  extremes: Vector3[];
  glows: Glow[];
  isGhost: boolean;
  /** Three vertices for each triangle. */
  corners: Uint32Array;
  /** For a model with joints or morphs. */
  rig?: Rig;
  textures: (Texture | undefined)[];
}

const RETRY_MS = 5000;
const SEARCHED_VERTICES = 50_000;

function attributesOf(vertices: Vertices) {
  return {
    position: vertices.attribute("POSITION", 3),
    normal: vertices.attribute("NORMAL", 3),
    point: vertices.attribute("_POINT", 1),
    paint: vertices.attribute("COLOR_0", 3, 1),
    uv: vertices.attribute("TEXCOORD_0", 2),
  };
}

function someOf(positions: BufferAttribute): Vector3[] {
  const stride = Math.ceil(positions.count / SEARCHED_VERTICES);

  return Array.from({ length: Math.ceil(positions.count / stride) }, (_, index) =>
    new Vector3().fromBufferAttribute(positions, index * stride),
  );
}

async function parseModel(file: ArrayBuffer, { joints, points }: ModelDescription): Promise<Model> {
  const glb = new Glb(file);
  const vertices = new Vertices(glb);
  const attributes = attributesOf(vertices);
  const textures = await texturesOf(glb);

  const parts = vertices.runs.map((run): Part => {
    const geometry = new BufferGeometry().setIndex(vertices.indicesOf(run));

    Object.assign(geometry.attributes, attributes);
    return { geometry, surface: surfaceOf(item(glb.json.materials, run.material), textures) };
  });
  const corners = parts.flatMap(({ geometry }) => Array.from(geometry.index?.array ?? []));
  const names = joints.map(({ name }) => name);
  const moves = names.length > 0 || vertices.runs.some(({ targets }) => targets);

  return {
    id: MathUtils.generateUUID(),
    parts,
    positions: attributes.position,
    normals: attributes.normal,
    points: attributes.point,
    pointCount: points,
    bounds: new Box3().setFromBufferAttribute(attributes.position),
    extremes: extremesOf(someOf(attributes.position)),
    glows: parts.flatMap(findGlows),
    isGhost: parts.some(({ surface }) => surface.look === "ghost"),
    corners: Uint32Array.from(corners),
    rig: moves ? new Rig(glb, vertices, names) : undefined,
    textures,
  };
}

interface Entry {
  hash: string;
  model?: Model;
  failedAt?: number;
}

/** The models of one scene, each fetched once for each hash. */
export class Models {
  /** Rises whenever a model arrives, or fails to. */
  revision = 0;

  private readonly entries = new Map<string, Entry>();

  constructor(
    private readonly client: Client,
    private readonly complain: (error: unknown) => void,
  ) {}

  get loading(): boolean {
    return [...this.entries.values()].some(({ model, failedAt }) => !model && !failedAt);
  }

  get(name: string): Model | undefined {
    return this.entries.get(name)?.model;
  }

  get failed(): boolean {
    return [...this.entries.values()].some(({ failedAt }) => failedAt);
  }

  /** Fetches what is missing, and forgets what the scene no longer uses. */
  follow({ models }: SceneDescription): void {
    for (const name of this.entries.keys()) {
      if (!Object.hasOwn(models, name)) {
        this.forget(name);
      }
    }
    for (const [name, description] of Object.entries(models)) {
      const entry = this.entries.get(name);

      if (
        entry?.hash !== description.hash ||
        (entry.failedAt && performance.now() > entry.failedAt + RETRY_MS)
      ) {
        this.load(name, description);
      }
    }
  }

  dispose(): void {
    for (const name of this.entries.keys()) {
      this.forget(name);
    }
  }

  private forget(name: string): void {
    const model = this.get(name);

    this.entries.delete(name);
    model?.rig?.bindings.dispose();
    for (const texture of model?.textures ?? []) {
      texture?.dispose();
    }
  }

  private async load(name: string, description: ModelDescription): Promise<void> {
    const entry: Entry = { hash: description.hash };

    this.forget(name);
    this.entries.set(name, entry);
    try {
      entry.model = await parseModel(await this.client.model(name), description);
      if (entry.model.textures.includes(undefined)) {
        this.complain(new Error(`This browser cannot read a texture of the model ${name}.`));
      }
    } catch (error) {
      entry.failedAt = performance.now();
      this.complain(new Error(`The model ${name} did not load. ${(error as Error).message}`));
    }
    this.revision += 1;
  }
}
