// Keeps a climber in the picture. It only ever slides the camera, so an orbit, a zoom or a pan of
// the visitor's stays as it is.

import { Box3, Vector3 } from "three";
import type { Night } from "../draw/night";
import { type Content, cornersOf } from "./content";

export interface Subject {
  centre: Vector3;
  /** 1 for an adult. */
  size: number;
  /** The unit direction that it is best seen from. */
  front?: Vector3;
  /** From it to a diagram of it, which is to be in the picture too. */
  beside: Vector3;
}

// Lengths are in metres for an adult.

/** Room for its limbs, and for the holds that they may go to next. */
const ROOM = new Vector3(1.65, 2.3, 0.4);

/** The least height over the ground that the camera looks at. */
const LOWEST = 0.85;

/** How far it may sway before the camera follows, and the most that the camera lags. */
const SLACK = 0.08;
const LEASH = 0.7;

/** Seconds. */
const EASE = 0.45;

export class Follower {
  /** Where the camera takes the subject to be. */
  private readonly anchor = new Vector3();

  constructor(private readonly night: Night) {}

  /** What to frame. From then on, the subject is followed from where it is now. */
  start(subject: Subject): Content {
    const { size, front, beside } = subject;
    const centre = this.focusOf(subject);
    const heading = front ? Math.atan2(front.x, front.z) : 0;
    const room = new Box3().setFromCenterAndSize(new Vector3(), ROOM.clone().multiplyScalar(size));
    const points = cornersOf(room)
      .map((corner) => corner.applyAxisAngle(new Vector3(0, 1, 0), heading).add(centre))
      .flatMap((corner) => [corner, corner.clone().add(beside)]);

    this.anchor.copy(centre);
    return { points, bounds: new Box3().setFromPoints(points), heading: front && heading };
  }

  /** How far to slide the camera for this picture. */
  advance(subject: Subject, elapsed: number): Vector3 {
    const { size } = subject;
    const slide = this.focusOf(subject).sub(this.anchor);
    const lag = slide.length();
    const eased = (lag - SLACK * size) * (1 - Math.exp(-elapsed / EASE));

    this.anchor.add(slide.setLength(Math.max(eased, lag - LEASH * size, 0)));
    return slide;
  }

  private focusOf({ centre, size }: Subject): Vector3 {
    return centre.clone().setY(Math.max(centre.y, this.night.groundLevel + LOWEST * size));
  }
}
