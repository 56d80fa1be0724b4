// The state and the inputs of docs/scenes.md. All state is in world space.

import type { Pose, Quaternion, Vector } from "./math";

export interface FlightState {
  phase: "waiting" | "flying" | "captured";
  from: string | null;
  to: string | null;
  target: Vector;
  outside: boolean;
  cleaner: string | null;
}

export interface ChainState {
  links: Vector[];
  start: number;
  end: number;
}

export interface ClipState {
  name: string;
  time: number;
  weight: number;
}

export type LimbName = "left_hand" | "right_hand" | "left_foot" | "right_foot";

/** What a `two_bone_ik` reaches for. */
export interface ReachState {
  joints: [root: string, middle: string, end: string];
  target: Vector;
  reached: boolean;
}

export interface LimbState extends ReachState {
  grip: boolean;
  /** Whether the climber moves it by itself. */
  auto: boolean;
  /** The index of the hold that the climber has put it on. */
  hold: number | null;
  /** The shoulder or the hip, where `force` acts on the body. */
  root: Vector;
  force: Vector;
}

/** For a unit mass. */
export interface Load {
  force: Vector;
  torque: Vector;
}

/** With the net load on it. */
export interface BodyState extends Load {
  position: Vector;
  rotation: Quaternion;
  velocity: Vector;
  spin: Vector;
}

export interface ClimberState {
  phase: "holding" | "climbing" | "descending" | "falling" | "rising";
  body: BodyState;
  /** The part of the body's load that keeps it upright and centred. */
  balance: Load;
  wall?: { point: Vector; normal: Vector };
}

export interface RagdollState {
  limp: boolean;
  /** How much of the physics shows now. */
  weight: number;
  resting: boolean;
  center: Vector;
  source: string;
  bodies: number;
}

export interface SpringsState {
  weight: number;
  source: string | null;
  /** How many joints it moves. */
  swinging: number;
}

export interface FunnelState {
  type: "funnel";
  weight: number;
  nozzle: string | null;
  space?: Pose;
}

export interface GulpState {
  type: "gulp";
  /** Ages in seconds, oldest first. */
  swallows: number[];
}

export interface CollideState {
  type: "collide";
}

/** A newer server may send other types too. */
export type DeformerState = FunnelState | GulpState | CollideState;

/** What one `collide` did. */
export interface Contact {
  /** How many points were inside a collider. */
  pushed: number;
  /** Of the deepest, in metres. */
  depth: number;
  /** The height of the rim, in metres. */
  bulge: number;
}

export interface Between {
  earlier: EntityState;
  later: EntityState;
  /** From 0 at the earlier frame to 1 at the later. */
  fraction: number;
}

export interface EntityState extends Pose {
  visible: boolean;
  path?: { distance: number; length: number };
  flight?: FlightState;
  cleaner?: { on: boolean; count: number };
  chain?: ChainState;
  clips?: ClipState[];
  /** One for each `two_bone_ik` in the stack. */
  ik?: ReachState[];
  climber?: ClimberState;
  /** Beside `climber`. */
  limbs?: Record<LimbName, LimbState>;
  ragdoll?: RagdollState;
  springs?: SpringsState;
  /** For a model with a skeleton, unless a chain bends it. */
  joints?: Record<string, Pose>;
  /** Only the weights that are not zero. */
  morphs?: Record<string, number>;
  deformers?: DeformerState[];
  /** The model's deformed points, for the entities in a stream's `vertices`. */
  positions?: Vector[];
  /** Beside `positions`: one for each `collide` in the stack. */
  contacts?: Contact[];
  /** Beside `contacts`: what the deformers could not do. */
  warnings?: string[];
  /** In a sample, the frames that `positions` is a blend of, for a renderer to blend by itself. */
  between?: Between;
}

export interface SceneState {
  epoch: number;
  tick: number;
  time: number;
  hash: string;
  entities: Record<string, EntityState>;
}

export interface EntityInput {
  entity: string;
  joint?: undefined;
  limb?: undefined;
  /** Relative to the parent, as is `rotation`. */
  position?: Vector;
  rotation?: Quaternion;
  teleport?: boolean;
  on?: boolean;
  gulp?: boolean;
  /** Collapses a ragdoll, or blends it back. */
  limp?: boolean;
}

/** Holds a joint at a rotation, whatever the clips say. */
export interface JointInput {
  entity: string;
  joint: string;
  limb?: undefined;
  /** Relative to the parent joint. Null lets go. */
  rotation: Quaternion | null;
}

/** Takes a climber's limb over, or hands it back. */
export type LimbInput = { entity: string; joint?: undefined; limb: LimbName } & (
  | { target: Vector; grip?: boolean; auto?: undefined }
  | { target?: Vector; grip: boolean; auto?: undefined }
  | { target?: undefined; grip?: undefined; auto: true }
);

export type Input = EntityInput | JointInput | LimbInput;
