// The sheet that a dragged entity slides on. It stands upright and faces the eye, so that a drag
// down the picture presses straight down, unless the eye looks down too steeply for that.
// A thing that keeps to a surface slides on that, unless it is seen nearly edge on.

import { MathUtils, type PerspectiveCamera, Plane, type Ray, Vector3 } from "three";

const STEEPEST = Math.sin(MathUtils.degToRad(55));
const EDGE_ON = Math.sin(MathUtils.degToRad(15));

export class Sheet {
  /** Unit directions in the world. `away` leads through the sheet, from the eye. */
  readonly right: Vector3;
  readonly up: Vector3;
  readonly away: Vector3;
  /** The picture's height, in metres, where the entity is. */
  readonly height: number;

  constructor(
    camera: PerspectiveCamera,
    private readonly through: Vector3,
    surface?: Vector3,
  ) {
    const forward = camera.getWorldDirection(new Vector3());
    const depth = Math.max(forward.dot(through.clone().sub(camera.position)), camera.near);
    const facing = surface?.dot(forward) ?? 0;

    if (surface && Math.abs(facing) > EDGE_ON) {
      this.away = surface.clone().multiplyScalar(Math.sign(facing));
    } else {
      this.away = Math.abs(forward.y) < STEEPEST ? forward.setY(0).normalize() : forward;
    }
    this.right = new Vector3().setFromMatrixColumn(camera.matrixWorld, 0);
    this.right.projectOnPlane(this.away).normalize();
    this.up = new Vector3().crossVectors(this.right, this.away);
    this.height = 2 * depth * Math.tan(MathUtils.degToRad(camera.fov / 2));
  }

  /** From where one ray meets it to where another does. Zero if either passes it by. */
  between(from: Ray, to: Ray): Vector3 {
    const plane = new Plane().setFromNormalAndCoplanarPoint(this.away, this.through);
    const [start, end] = [from, to].map((ray) => ray.intersectPlane(plane, new Vector3()));

    return start && end ? end.sub(start) : new Vector3();
  }

  /** So many heights of the picture along a direction. */
  along(direction: "right" | "up" | "away", heights: number): Vector3 {
    return this[direction].clone().multiplyScalar(heights * this.height);
  }
}
