// Models, from the server's GLB files to the plain parts that batches draw.

import type {
  BufferGeometry,
  InterleavedBufferAttribute,
  MeshBasicMaterial,
  MeshStandardMaterial,
} from "three";
import { Box3, BufferAttribute, MathUtils, Mesh, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import type { Client, SceneDescription } from "../../sdk";
import { findGlows, type Glow } from "./glows";

export type Look = "ghost" | "glow" | "window" | "unlit" | "lit";

export interface Part {
  /** Indexed, with `position`, `normal`, `paint` and `point`. */
  geometry: BufferGeometry;
  material: MeshStandardMaterial | MeshBasicMaterial;
  look: Look;
}

export interface Model {
  id: string;
  parts: Part[];
  bounds: Box3;
  /** Its outermost points, which frame it more tightly than its bounds. */
  extremes: Vector3[];
  glows: Glow[];
  isGhost: boolean;
  /** Three points for each triangle. */
  corners: Uint32Array;
}

/** Materials with these names get a look of their own. */
const LOOKS = new Map<string, Look>([
  ["ghost-body", "ghost"],
  ["nozzle-glow", "glow"],
  ["canister-glow", "glow"],
  ["window-glow", "window"],
]);

const RETRY_MS = 5000;

function partOf({ geometry, material }: Mesh<BufferGeometry, Part["material"]>): Part {
  const { count } = geometry.getAttribute("position");
  const white = () => new BufferAttribute(new Uint8Array(4 * count).fill(255), 4, true);

  geometry.setAttribute("paint", geometry.getAttribute("color") ?? white());
  geometry.setAttribute("point", geometry.getAttribute("_point"));
  for (const unused of ["color", "_point", "uv", "skinIndex", "skinWeight"]) {
    geometry.deleteAttribute(unused);
  }

  const look = LOOKS.get(material.name) ?? ("roughness" in material ? "lit" : "unlit");
  return { geometry, material, look };
}

/** The furthest vertex toward each corner, edge and face of a cube. */
function extremesOf(positions: BufferAttribute | InterleavedBufferAttribute): Vector3[] {
  const stride = Math.ceil(positions.count / 50_000);
  const vertex = new Vector3();

  return Array.from({ length: 27 }, (_, digits) => {
    const direction = new Vector3(
      digits % 3,
      Math.floor(digits / 3) % 3,
      Math.floor(digits / 9),
    ).subScalar(1);
    const furthest = new Vector3().fromBufferAttribute(positions, 0);

    for (let index = 0; index < positions.count; index += stride) {
      if (vertex.fromBufferAttribute(positions, index).dot(direction) > furthest.dot(direction)) {
        furthest.copy(vertex);
      }
    }
    return furthest;
  });
}

async function parseModel(file: ArrayBuffer): Promise<Model> {
  const parts: Part[] = [];
  const bounds = new Box3();

  (await new GLTFLoader().parseAsync(file, "")).scene.traverse((object) => {
    if (object instanceof Mesh) {
      parts.push(partOf(object));
      object.geometry.computeBoundingBox();
      bounds.union(object.geometry.boundingBox);
    }
  });

  const corners = parts.flatMap(({ geometry }) => {
    const points = geometry.getAttribute("point");
    return Array.from(geometry.index?.array ?? [], (vertex) => points.getX(vertex));
  });

  return {
    id: MathUtils.generateUUID(),
    parts,
    bounds,
    extremes: [...new Set(parts.map(({ geometry }) => geometry.getAttribute("position")))].flatMap(
      extremesOf,
    ),
    glows: parts.flatMap(findGlows),
    isGhost: parts.some(({ look }) => look === "ghost"),
    corners: Uint32Array.from(corners),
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
        this.entries.delete(name);
      }
    }
    for (const [name, { hash }] of Object.entries(models)) {
      const entry = this.entries.get(name);

      if (
        entry?.hash !== hash ||
        (entry.failedAt && performance.now() > entry.failedAt + RETRY_MS)
      ) {
        this.load(name, { hash });
      }
    }
  }

  private async load(name: string, entry: Entry): Promise<void> {
    this.entries.set(name, entry);
    try {
      entry.model = await parseModel(await this.client.model(name));
    } catch (error) {
      entry.failedAt = performance.now();
      this.complain(new Error(`The model ${name} did not load. ${(error as Error).message}`));
    }
    this.revision += 1;
  }
}
