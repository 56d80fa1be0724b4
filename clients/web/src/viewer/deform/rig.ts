// What binds a model's vertices to its joints and its morphs. A vertex may have any number of
// either, so they are lists in a texture, and not attributes:
//
//   for each vertex   where its weights begin, how many; where its offsets begin, how many
//   for each weight   the joint, the weight
//   for each offset   x, y, z, the morph

import { Matrix4, type Vector3 } from "three";
import type { EntityState } from "../../sdk";
import { type Glb, item } from "../draw/glb";
import type { Run, Vertices } from "../draw/vertices";
import { isUneven, matrixOf, shearedMatrixOf } from "../matrices";
import { Records } from "./records";

/** Calls `add` for each entry in the lists of a run's vertices. */
type Lister = (glb: Glb, run: Run, add: (vertex: number, ...texel: number[]) => void) => void;

const listWeights: Lister = (glb, { attributes, first }, add) => {
  for (let set = 0; `JOINTS_${set}` in attributes; set++) {
    const joints = glb.attribute(attributes[`JOINTS_${set}`]).array;

    for (const [at, weight] of glb.attribute(attributes[`WEIGHTS_${set}`]).array.entries()) {
      if (weight !== 0) {
        add(first + (at >> 2), joints[at] ?? 0, weight);
      }
    }
  }
};

const listOffsets: Lister = (glb, { targets = [], first }, add) => {
  for (const [morph, target] of targets.entries()) {
    const { vertices, offsets } = glb.target(target.POSITION);

    for (let at = 0; 3 * at < offsets.length; at++) {
      const [x = 0, y = 0, z = 0] = [offsets[3 * at], offsets[3 * at + 1], offsets[3 * at + 2]];
      if (x !== 0 || y !== 0 || z !== 0) {
        add(first + (vertices?.[at] ?? at), x, y, z, morph);
      }
    }
  }
};

/** Goes through each kind of list twice: to count its entries, and to write them. */
function bindingsOf(glb: Glb, { runs, count }: Vertices): Records {
  const bindings = new Records();
  const headers = new Uint32Array(4 * count);
  let end = count;

  for (const [kind, list] of [listWeights, listOffsets].entries()) {
    const startAt = (vertex: number) => 4 * vertex + 2 * kind;
    const lengths = new Uint32Array(count);

    for (const run of runs) {
      list(glb, run, (vertex) => (lengths[vertex] as number)++);
    }
    for (const [vertex, length] of lengths.entries()) {
      headers[startAt(vertex)] = end;
      end += length;
    }
    for (const run of runs) {
      list(glb, run, (vertex, ...texel) => {
        const at = startAt(vertex);

        bindings.cursor = (headers[at] as number) + (headers[at + 1] as number)++;
        bindings.push(...texel);
      });
    }
  }

  // The last header's place makes room for all, even if every list is empty.
  bindings.cursor = count - 1;
  bindings.push();
  bindings.data.set(headers);
  return bindings;
}

export class Rig {
  readonly bindings: Records;
  /** Each morph's index, by name. */
  readonly morphs: Map<string, number>;

  /** One for each joint, and perhaps a last for the points that no joint moves. */
  private readonly inverseBinds: Matrix4[] = [];
  private readonly posed = new WeakMap<EntityState, Matrix4[]>();

  /** `joints` are the stream's names, in the order of the GLB's skin. */
  constructor(
    glb: Glb,
    vertices: Vertices,
    readonly joints: string[],
  ) {
    const { extras } = item(glb.json.meshes, 0);
    const skin = glb.json.skins?.[0];
    const matrices = skin ? glb.attribute(skin.inverseBindMatrices).array : [];

    for (let at = 0; at < matrices.length; at += 16) {
      this.inverseBinds.push(new Matrix4().fromArray(matrices, at));
    }
    this.morphs = new Map(extras?.targetNames?.map((name, index) => [name, index]));
    this.bindings = bindingsOf(glb, vertices);
  }

  /** From the model's space to the world's, by each joint. `placement` is the `model_transform`. */
  matrices(state: EntityState, placement: Matrix4): Matrix4[] {
    const matrices = this.posed.get(state) ?? this.pose(state, placement);

    this.posed.set(state, matrices);
    return matrices;
  }

  /** Skins one vertex as the shader does, for the few that framing and shadows look at. */
  skin(vertex: number, point: Vector3, matrices: Matrix4[]): Vector3 {
    const { data } = this.bindings;
    const [start = 0, count = 0] = data.subarray(4 * vertex, 4 * vertex + 2);
    const sum = point.clone().setScalar(0);

    for (let entry = start; entry < start + count; entry++) {
      const matrix = item(matrices, data[4 * entry]);
      sum.addScaledVector(point.clone().applyMatrix4(matrix), data[4 * entry + 1] ?? 0);
    }
    return sum;
  }

  private pose(state: EntityState, placement: Matrix4): Matrix4[] {
    const place = matrixOf(state).multiply(placement);
    const jointMatrixOf = isUneven(place) ? shearedMatrixOf : matrixOf;

    return this.inverseBinds.map((inverseBind, index) => {
      const name = this.joints[index];
      const joint = name === undefined ? undefined : state.joints?.[name];

      return (joint ? jointMatrixOf(joint, place) : place.clone()).multiply(inverseBind);
    });
  }
}
