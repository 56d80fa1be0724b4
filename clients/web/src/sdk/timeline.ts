// The recent frames of one epoch, and the scene at any time among them. Each frame remembers the
// description that it arrived under, so an edit shows when the drawn time reaches it, like all else.

import { blendEntity } from "./blend";
import type { Frame, SceneDescription, SceneEvent } from "./messages";
import type { EntityState } from "./state";

export interface Sample {
  time: number;
  /** What `entities` are. It is the same object until the scene changes. */
  scene: SceneDescription;
  entities: ReadonlyMap<string, EntityState>;
  /** What happened since the previous sample, in order. */
  events: SceneEvent[];
}

interface Keyframe {
  frame: Frame;
  scene: SceneDescription;
  /** Who must not be blended into this frame from the one before. */
  jumped: Set<string>;
  allJumped: boolean;
}

const FRAME_LIMIT = 1024;
const EVENT_LIMIT = 4096;

function blendFrames(earlier: Frame, later: Keyframe, time: number): Map<string, EntityState> {
  const duration = later.frame.time - earlier.time;
  const interval = {
    fraction: (time - earlier.time) / duration,
    duration,
    jumped: (entity: string) => later.jumped.has(entity),
  };
  const entities = new Map<string, EntityState>();

  for (const [name, from] of earlier.entities) {
    const to = later.frame.entities.get(name);
    const moves = to && from.visible && to.visible && !later.jumped.has(name);

    entities.set(name, moves ? blendEntity(from, to, interval) : from);
  }
  return entities;
}

export class Timeline {
  /** Seconds of frames to keep when nobody samples them, as in a hidden tab. */
  horizon = 2;

  private keyframes: Keyframe[] = [];
  private events: { event: SceneEvent; due: number }[] = [];

  get newest(): Frame | null {
    return this.keyframes.at(-1)?.frame ?? null;
  }

  /** How much is being held. */
  get size(): { frames: number; events: number } {
    return { frames: this.keyframes.length, events: this.events.length };
  }

  /** Forgets everything, for a new epoch. */
  clear(): void {
    this.keyframes = [];
    this.events = [];
  }

  /** Forgets the frames and reports a gap, for a new connection to the same epoch. */
  interrupt(tick: number): void {
    this.keyframes = [];
    this.queue({ type: "gap", tick }, 0);
  }

  add(frame: Frame, scene: SceneDescription): void {
    const replaced = this.newest?.tick === frame.tick ? this.keyframes.pop() : undefined;
    const keyframe = { jumped: new Set<string>(), allJumped: false, ...replaced, frame, scene };

    for (const event of frame.events) {
      // A jump shows only with the frame that holds it, so its event waits for that frame.
      let due = frame.time;

      if (event.type === "gap") {
        keyframe.allJumped = true;
      } else if (["spawn", "removal", "teleport"].includes(event.type)) {
        keyframe.jumped.add(event.entity);
      } else {
        due -= (frame.tick - event.tick) / scene.tick_rate;
      }
      this.queue(event, due);
    }

    this.keyframes.push(keyframe);
    this.keyframes.splice(0, this.keyframes.length - FRAME_LIMIT);
    this.dropBefore(frame.time - this.horizon);
  }

  /** The scene at `time`, or at the nearest frame. Each event is handed out once. */
  sample(time: number): Sample | null {
    this.dropBefore(time);

    const [earlier, later] = this.keyframes;
    if (!earlier) {
      return null;
    }

    const { frame, scene } = earlier;
    const shown = later ? Math.max(time, frame.time) : frame.time;
    const between = later && !later.allJumped && shown > frame.time;
    const entities = between ? blendFrames(frame, later, shown) : frame.entities;

    return { time: shown, scene, entities, events: this.takeEvents(shown) };
  }

  /** Keeps the last frame at or before `time`, and all after it. */
  private dropBefore(time: number): void {
    while (this.keyframes[1] && this.keyframes[1].frame.time <= time) {
      this.keyframes.shift();
    }
  }

  private queue(event: SceneEvent, due: number): void {
    if (this.events.length >= EVENT_LIMIT) {
      const lost = this.events.splice(0, EVENT_LIMIT / 2);
      this.events.unshift({ event: { type: "gap", tick: lost.at(-1)?.event.tick ?? 0 }, due: 0 });
    }
    this.events.push({ event, due });
  }

  private takeEvents(time: number): SceneEvent[] {
    const waiting = this.events.findIndex(({ due }) => due > time);
    return this.events.splice(0, waiting < 0 ? EVENT_LIMIT : waiting).map(({ event }) => event);
  }
}
