// The scene's entities, each joined to its definition, its model and the batch that draws it.

import { type Color, Group, type Matrix4, Vector3 } from "three";
import type { Definition, Sample, SceneDescription } from "../../sdk";
import { definitionOf } from "../../sdk";
import {
  changesShape,
  runsInShader,
  type Step,
  shaderSteps,
  shearsJoints,
  streamedStep,
} from "../deform/stack";
import { placementOf } from "../matrices";
import { ghostColor, playerColor } from "../palette";
import { Batch } from "./batch";
import { coarseModel } from "./coarse";
import type { Model, Models } from "./models";
import type { Stage } from "./stage";

export interface Actor {
  name: string;
  definition: Definition;
  player: string | null;
  tint: Color;
  /** Nothing else shows where it is: it has no model, and nor has its parent or a child. */
  bare: boolean;
  drawn?: Drawing;
}

export interface Drawing {
  model: Model;
  /** It is the built-in ghost, or any model that flies as one. */
  haunts: boolean;
  /** From the model's space to the entity's. */
  placement: Matrix4;
  steps: Step[];
  batch: Batch;
  /** Only for a crowd, and used beyond `farFrom` times an instance's scale. */
  coarseBatch?: Batch;
  farFrom: number;
}

const CROWD_TRIANGLES = 250_000;

/** Past this many points, a skin without its shear is better than frames that large. */
const SHEARED_POINTS = 20_000;

/** A model counts as far away at this many times its own size. */
const FAR = 6;

/** The names of those whose place is shown by a child's model, or by their parent's. */
function dressedIn({ document }: SceneDescription): Set<string> {
  const definitions = [
    ...Object.entries(document.entities),
    ...Object.entries(document.players ?? {}),
  ];
  const modelled = new Set(definitions.filter(([, { model }]) => model).map(([name]) => name));

  return new Set(
    definitions.flatMap(([name, { model, parent }]) => {
      return parent && model ? [parent] : parent && modelled.has(parent) ? [name] : [];
    }),
  );
}

export class Cast {
  readonly group = new Group();
  actors: Actor[] = [];

  private batches = new Map<string, Batch>();
  private builtFor: unknown[] = [];

  constructor(
    private readonly models: Models,
    private readonly stage: Stage,
    private readonly deformOnServer: boolean,
  ) {}

  /** The patterns for a stream's `vertices`: the entities whose shape the shader cannot give. */
  streamedIn(scene: SceneDescription): string[] {
    const { document } = scene;
    const patterns = (definitions: Record<string, Definition>, suffix: string) =>
      Object.entries(definitions)
        .filter(([, definition]) => this.isStreamed(definition, scene))
        .map(([name, { count }]) => name.replaceAll(",", "*") + (count ? ".*" : "") + suffix);

    return [...patterns(document.entities, ""), ...patterns(document.players ?? {}, "@*")];
  }

  update({ scene, entities }: Sample, me: string | null): void {
    const inputs = [scene, me, this.models.revision, this.stage.night.studio];

    if (inputs.some((input, index) => input !== this.builtFor[index])) {
      this.builtFor = inputs;
      this.rebuild(scene, me);
    }
    for (const { name, drawn, tint } of this.actors) {
      const state = entities.get(name);
      if (drawn && state?.visible) {
        const distance = this.stage.camera.position.distanceTo(new Vector3(...state.position));
        const far = distance > drawn.farFrom * Math.abs(state.scale[1]);
        const [x, y, z] = state.scale;
        const mirrored = x * y * z * drawn.placement.determinant() < 0;

        ((far && drawn.coarseBatch) || drawn.batch).add({
          state,
          steps: drawn.steps,
          tint,
          mirrored,
        });
      }
    }
    for (const batch of this.batches.values()) {
      batch.flush();
    }
  }

  dispose(): void {
    this.group.removeFromParent();
    for (const batch of this.batches.values()) {
      batch.dispose();
    }
  }

  private isStreamed(definition: Definition, { models }: SceneDescription): boolean {
    if (!definition.model) {
      return false;
    }

    const { joints = [], points = 0 } = models[definition.model] ?? {};
    const skinned = joints.length > 0;
    const affordable = points * (definition.count ?? 1) <= SHEARED_POINTS;

    return (
      !runsInShader(definition) ||
      (skinned && shearsJoints(definition) && affordable) ||
      (this.deformOnServer && (skinned || changesShape(definition)))
    );
  }

  private rebuild(scene: SceneDescription, me: string | null): void {
    const spare = this.batches;
    const drawings = new Map<Definition, Drawing | undefined>();
    const dressed = dressedIn(scene);

    this.batches = new Map();
    this.actors = Object.entries(scene.entities).map(([name, origin]) => {
      const definition = definitionOf(scene, name) ?? {};
      const drawn = drawings.get(definition) ?? this.drawingOf(definition, scene, spare);
      const { player } = origin;
      const tint = drawn?.haunts ? ghostColor(name) : playerColor(player, me);
      const bare = !drawn && !dressed.has(origin.definition) && !dressed.has(name);

      drawings.set(definition, drawn);
      return { name, definition, player, tint, bare, drawn };
    });

    for (const [key, batch] of spare) {
      if (!this.batches.has(key)) {
        batch.dispose();
      }
    }
  }

  private drawingOf(definition: Definition, scene: SceneDescription, spare: Map<string, Batch>) {
    const name = definition.model;
    const model = name ? this.models.get(name) : undefined;
    if (!name || !model) {
      return undefined;
    }

    const occluder = definition.occluder ?? false;
    const flies = definition.motion?.some(({ type }) => type === "flight") ?? false;
    const role = { occluder, luminous: flies && !model.isGhost };
    const steps = this.isStreamed(definition, scene)
      ? [streamedStep(model.corners)]
      : shaderSteps(definition, model.rig);
    const placement = placementOf(definition);
    const crowded = ((definition.count ?? 0) * model.corners.length) / 3 > CROWD_TRIANGLES;

    const batchFor = (coarse: boolean) => {
      const glsl = steps.map((step) => step.glsl);
      const key = JSON.stringify([model.id, coarse, role, this.stage.night.studio, glsl]);
      const batch =
        this.batches.get(key) ??
        spare.get(key) ??
        new Batch(coarse ? coarseModel(model) : model, steps, role, this.stage.night);

      this.batches.set(key, batch);
      this.group.add(batch.group);
      return batch;
    };

    return {
      model,
      haunts: flies || model.isGhost,
      placement,
      steps,
      batch: batchFor(false),
      coarseBatch: crowded ? batchFor(true) : undefined,
      farFrom: FAR * model.bounds.clone().applyMatrix4(placement).getSize(new Vector3()).length(),
    };
  }
}
