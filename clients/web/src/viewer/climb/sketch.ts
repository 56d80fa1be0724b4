// The strokes that diagrams of a climber are drawn with. They lie in front of the picture.

import {
  type Color,
  ConeGeometry,
  CylinderGeometry,
  Group,
  IcosahedronGeometry,
  Quaternion,
  TorusGeometry,
  Vector3,
} from "three";
import { Pieces } from "../draw/pieces";

const X = new Vector3(1, 0, 0);
const Y = new Vector3(0, 1, 0);
const STEPS_A_TURN = 10;

/** In half heights of the picture. */
const THINNEST = 0.003;

/** An arrow's head, in radii of its shaft. */
const HEAD = { length: 7, radius: 2.8 };

/** A unit vector across a unit axis, so many turns around it. */
function spoke(axis: Vector3, turns: number): Vector3 {
  const first = X.clone().applyQuaternion(new Quaternion().setFromUnitVectors(Y, axis));
  return first.applyAxisAngle(axis, 2 * Math.PI * turns);
}

export class Sketch {
  readonly group = new Group();

  private readonly pieces = {
    balls: new Pieces(new IcosahedronGeometry(1, 1), THINNEST),
    rods: new Pieces(new CylinderGeometry(1, 1, 1, 5, 1, true).translate(0, 0.5, 0), THINNEST),
    cones: new Pieces(new ConeGeometry(1, 1, 10).translate(0, 0.5, 0), THINNEST),
    rings: new Pieces(new TorusGeometry(1, 0.14, 5, 24).rotateX(Math.PI / 2), THINNEST),
  };

  constructor() {
    this.group.add(...Object.values(this.pieces).map(({ mesh }) => mesh));
  }

  ball(centre: Vector3, radius: number, color: Color): void {
    this.pieces.balls.add(centre, centre, radius, color);
  }

  /** Around a unit axis. */
  ring(centre: Vector3, axis: Vector3, radius: number, color: Color): void {
    this.pieces.rings.add(centre, centre.clone().addScaledVector(axis, radius), radius, color);
  }

  line(points: Vector3[], radius: number, color: Color): void {
    for (const [index, point] of points.slice(1).entries()) {
      this.pieces.rods.add(points[index] as Vector3, point, radius, color);
    }
  }

  /** One too short for its head is all head, and a smaller one. */
  arrow(from: Vector3, way: Vector3, radius: number, color: Color): void {
    const head = Math.min(HEAD.length * radius, way.length());
    const tip = from.clone().add(way);
    const neck = tip.clone().sub(way.clone().setLength(head));

    this.line([from, neck], radius, color);
    this.pieces.cones.add(neck, tip, (head * HEAD.radius) / HEAD.length, color);
  }

  /** An arrow that runs for so many turns around an axis, as far from it as that is long. */
  swirl(centre: Vector3, axis: Vector3, turns: number, radius: number, color: Color): void {
    const unit = axis.clone().normalize();
    const steps = Math.ceil(3 * STEPS_A_TURN * turns);
    const points = Array.from({ length: steps + 1 }, (_, step) =>
      spoke(unit, (turns * step) / steps)
        .multiplyScalar(axis.length())
        .add(centre),
    );
    const onward = spoke(unit, turns + 0.25).multiplyScalar(HEAD.length * radius);

    this.line(points, radius, color);
    this.arrow(points[steps] as Vector3, onward, radius, color);
  }

  /** It has so many turns at any length, between two straight ends. */
  coil(
    from: Vector3,
    to: Vector3,
    turns: number,
    width: number,
    radius: number,
    color: Color,
  ): void {
    const axis = to.clone().sub(from).normalize();
    const steps = turns * STEPS_A_TURN;
    const points = Array.from({ length: steps + 1 }, (_, step) =>
      from
        .clone()
        .lerp(to, 0.12 + (0.76 * step) / steps)
        .addScaledVector(spoke(axis, step / STEPS_A_TURN), step % steps === 0 ? 0 : width),
    );

    this.line([from, ...points, to], radius, color);
  }

  /** Shows what was drawn since the last time. */
  flush(): void {
    for (const pieces of Object.values(this.pieces)) {
      pieces.flush();
    }
  }

  dispose(): void {
    for (const pieces of Object.values(this.pieces)) {
      pieces.dispose();
    }
  }
}
