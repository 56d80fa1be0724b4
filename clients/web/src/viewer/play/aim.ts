// Turns the pointer into inputs. The eye is not at the nozzle, so a point on the screen is a whole
// line of places to aim at: a ghost on that line decides which, and else the content's depth does.

import { type PerspectiveCamera, Quaternion, Raycaster, type Vector2, Vector3 } from "three";
import type { Input, Sample, SceneStream } from "../../sdk";
import { aimAlong, parentOf } from "../../sdk";
import type { Stand } from "./player";
import type { Pointer } from "./pointer";

/** How far from the pointer a ghost still counts as under it: metres, plus an angle. */
const GHOST_REACH = 0.7;
const POINTER_SLACK = 0.02;

/** The nozzle swings as if on an arm this long, which sets the hose swaying. */
const ARM = 0.8;
const TURN_RATE = 22;

export class Aim {
  /** The ghost under the pointer. */
  target: string | null = null;

  private readonly raycaster = new Raycaster();
  private direction: Vector3 | null = null;
  private lastSent = "";
  private on = false;

  constructor(
    private readonly stream: SceneStream,
    private readonly camera: PerspectiveCamera,
  ) {
    stream.on("hello", () => {
      this.lastSent = "";
      this.on = false;
    });
  }

  /** `focus` is the middle of the content. With `elapsed` infinite, the nozzle turns at once. */
  update(stand: Stand, pointer: Pointer, sample: Sample, focus: Vector3, elapsed: number): void {
    const { position, held } = pointer;
    const goal = position ? this.goalUnder(position, sample, focus) : focus;
    const rest = focus.clone().sub(stand.mouth).normalize();
    const wanted = goal
      .clone()
      .sub(this.mouthFor(stand, goal, rest))
      .normalize();
    const switched = held !== this.on;

    this.direction ??= wanted;
    this.direction.lerp(wanted, 1 - Math.exp(-TURN_RATE * elapsed)).normalize();

    // Inputs would pile up in a paused scene, and a shared cleaner is not fought over by hovering.
    const idle = this.stream.clock.paused || (this.stream.player === null && !held);
    const input = this.inputFor(stand, rest, this.direction, held);
    const text = JSON.stringify(input, (_, value) =>
      typeof value === "number" ? value.toFixed(4) : value,
    );

    if ((switched || (!idle && text !== this.lastSent)) && this.stream.send(input)) {
      this.lastSent = text;
      this.on = held;
    }
  }

  /** Switches the cleaner off, if this visitor left it on. */
  release({ cleaner }: Stand): void {
    if (this.on && this.stream.send({ entity: cleaner, on: false })) {
      this.on = false;
    }
  }

  private mouthFor({ cleaner, mouth, inHand }: Stand, goal: Vector3, rest: Vector3): Vector3 {
    if (!inHand) {
      return new Vector3(...(this.stream.newest?.entities.get(cleaner)?.position ?? []));
    }
    return goal.clone().sub(mouth).normalize().sub(rest).multiplyScalar(ARM).add(mouth);
  }

  private inputFor(
    { cleaner, mouth, inHand }: Stand,
    rest: Vector3,
    direction: Vector3,
    on: boolean,
  ): Input {
    const rotation = this.parentRotation(cleaner)
      .invert()
      .multiply(new Quaternion(...aimAlong(direction.toArray())));
    const position = direction.clone().sub(rest).multiplyScalar(ARM).add(mouth).toArray();

    return { entity: cleaner, rotation: rotation.toArray(), on, ...(inHand && { position }) };
  }

  private parentRotation(cleaner: string): Quaternion {
    const { scene, newest } = this.stream;
    const parent = scene && parentOf(scene, cleaner);
    const state = parent ? newest?.entities.get(parent) : undefined;

    return new Quaternion(...(state?.rotation ?? []));
  }

  private goalUnder(pointer: Vector2, { entities }: Sample, focus: Vector3): Vector3 {
    const { ray } = this.raycaster;
    const centre = new Vector3();
    let closest = 1;

    this.raycaster.setFromCamera(pointer, this.camera);
    this.target = null;
    for (const [name, { flight, position, scale }] of entities) {
      if (flight?.phase === "flying" && flight.outside) {
        const slack = POINTER_SLACK * centre.fromArray(position).distanceTo(ray.origin);
        const miss = ray.distanceToPoint(centre) / (GHOST_REACH * Math.abs(scale[1]) + slack);

        if (miss < closest) {
          closest = miss;
          this.target = name;
        }
      }
    }

    // The picture is a little behind, so aim at where the ghost has got to since.
    const latest = this.target === null ? undefined : this.stream.newest?.entities.get(this.target);
    if (latest?.flight?.phase === "flying") {
      return new Vector3(...latest.position);
    }
    return ray.at(0.85 * focus.distanceTo(ray.origin), centre);
  }
}
