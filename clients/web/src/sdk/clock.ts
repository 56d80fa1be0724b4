// Three clocks meet here. Probes tie the local clock to the server's, `clock` messages tie the
// server's to the scene's, and the drawn time chases the scene's from a little behind. All are in
// seconds, and the caller supplies the local one.

import { clamp } from "./math";
import type { ClockState } from "./messages";

/** Enough probes to find a quiet moment, and few enough that the clocks barely drift meanwhile. */
const PROBES_KEPT = 16;

/** An error up to this large is made up for by speed. Past it, the drawn time jumps or waits. */
const LARGEST_SLEW = 0.25;
const SLEW_TIME = 0.4;
const FASTEST_SLEW = 0.25;

interface Probe {
  roundTrip: number;
  offset: number;
}

export class SceneClock {
  private probes: Probe[] = [];
  private best: Probe | null = null;
  private state: ClockState | null = null;
  private drawn: { time: number; at: number } | null = null;

  get paused(): boolean {
    return this.state?.paused ?? false;
  }

  /** The shortest of the recent round trips, or 0 before the first. */
  get roundTrip(): number {
    return this.best?.roundTrip ?? 0;
  }

  /** The quickest probe waited least in queues, so its midpoint is the least lopsided. */
  addProbe(sent: number, serverTime: number, received: number): void {
    const probe = { roundTrip: received - sent, offset: serverTime - (sent + received) / 2 };

    this.probes = [...this.probes.slice(1 - PROBES_KEPT), probe];
    this.best = this.probes.reduce((a, b) => (a.roundTrip < b.roundTrip ? a : b));
  }

  /** For a new connection, which may be to a new process with another zero. */
  forgetProbes(): void {
    this.probes = [];
    this.best = null;
  }

  set(state: ClockState): void {
    this.state = state;
  }

  /** For a new epoch: the only way for the drawn time to go back. */
  restart(): void {
    this.drawn = null;
  }

  /** The scene's time on the server at the local time `now`, or null if it is not known yet. */
  sceneTime(now: number): number | null {
    if (this.state?.paused) {
      return this.state.time;
    }
    if (!this.state || !this.best) {
      return null;
    }
    return this.state.time + (now + this.best.offset - this.state.server_time);
  }

  /** Moves the drawn time on and returns it. It stops at `newest`, the last frame's time. */
  advance(now: number, delay: number, newest: number): number {
    const goal = (this.sceneTime(now) ?? newest) - (this.paused ? 0 : delay);
    const last = this.drawn;
    const next = last ? this.chase(last.time, goal, Math.max(now - last.at, 0)) : goal;
    const time = Math.max(Math.min(next, newest), last?.time ?? Number.NEGATIVE_INFINITY);

    this.drawn = { time, at: now };
    return time;
  }

  private chase(time: number, goal: number, elapsed: number): number {
    const coasted = time + elapsed;
    const error = goal - coasted;

    if (Math.abs(error) > LARGEST_SLEW) {
      return goal;
    }
    if (this.paused) {
      return Math.min(coasted, goal);
    }

    const limit = FASTEST_SLEW * elapsed;
    return coasted + clamp(error * Math.min(elapsed / SLEW_TIME, 1), -limit, limit);
  }
}
