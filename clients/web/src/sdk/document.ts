// The scene document of docs/scenes.md.

import type { Quaternion, Vector } from "./math";

/** A motion or a deformer. `Client.kinds` lists the parameters of each type. */
export interface StackEntry {
  type: string;
  [parameter: string]: unknown;
}

export type Collider =
  | { shape: "sphere"; radius?: number }
  | { shape: "capsule"; radius?: number; height?: number }
  | { shape: "box"; size?: Vector }
  | { shape: "plane" }
  /** The entity's own model. */
  | { shape: "mesh" };

/** Keys joined by smoothstep. `x` goes from 0 to 1, and never falls. */
export type Curve = [x: number, y: number][];

/** Seconds. */
export type Lifetime = number | "never";

export interface Placement {
  position?: Vector;
  rotation?: Quaternion;
  scale?: number | Vector;
}

export interface Definition extends Placement {
  parent?: string | null;
  /** The joint of the parent's model that this entity hangs on. */
  parent_joint?: string | null;
  count?: number | null;
  model?: string | null;
  /** Moves the model within the entity, after its morphs and before all else. */
  model_transform?: Placement | null;
  occluder?: boolean;
  collider?: Collider | null;
  motion?: StackEntry[];
  deformers?: StackEntry[];
}

export interface SceneDocument {
  entities: Record<string, Definition>;
  players?: Record<string, Definition> | null;
  max_players?: number;
  tick_rate?: number;
  seed?: number;
  paused?: boolean;
  anchors?: Record<string, { position: Vector; label?: string }>;
}

/** One step of a JSON Patch (RFC 6902). */
export type PatchOperation =
  | { op: "add" | "replace" | "test"; path: string; value: unknown }
  | { op: "move" | "copy"; path: string; from: string }
  | { op: "remove"; path: string };
