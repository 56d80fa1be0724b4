// The camera: over a player's shoulder, or in front of the whole scene, until the visitor moves it.

import {
  Box3,
  MathUtils,
  MOUSE,
  type PerspectiveCamera,
  TOUCH,
  type Vector2,
  Vector3,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { type Content, cornersOf } from "./content";
import type { Stand } from "./player";

/** From the middle of the player's gear: to the right, up and back. */
const SHOULDER = new Vector3(-2.2, 0.8, 4.9);
const BUILDING_HEIGHT = 8;
const UPRIGHT_SHOULDER = new Vector3(0, 1.5, 5.4);
/** Room around the gear for its bulk, and for a hose to hang in. */
const GEAR_MARGIN = new Vector3(0.4, 0.8, 0.4);

/** Toward the eye; the lens, in degrees; and the shares of the picture that the content may fill. */
const OVERVIEWS = {
  night: { direction: new Vector3(0.25, 0.16, 1).normalize(), angle: 42, high: 0.76, wide: 0.912 },
  studio: { direction: new Vector3(0.55, 0.26, 1).normalize(), angle: 30, high: 0.66, wide: 0.82 },
  table: { direction: new Vector3(0.3, 0.6, 1).normalize(), angle: 30, high: 0.74, wide: 0.92 },
  wall: { direction: new Vector3(0.36, 0.1, 1).normalize(), angle: 30, high: 0.8, wide: 0.98 },
};

/** Content lower than this share of its width is looked down on, to show what is on top of it. */
const FLAT = 0.8;

/** In half heights of the picture. An upright one has a climber's buttons at the bottom too. */
const LIFT = { studio: 0.08, uprightWall: 0.22 };
const SMALLEST = 1e-5;
const UP = new Vector3(0, 1, 0);

export class Director {
  /** Whether the visitor has taken the camera over. */
  moved = false;

  private readonly controls: OrbitControls;
  private framing = false;

  constructor(
    private readonly camera: PerspectiveCamera,
    canvas: HTMLCanvasElement,
  ) {
    this.controls = new OrbitControls(camera, canvas);
    this.controls.rotateSpeed = 0.5;
    this.controls.addEventListener("change", () => {
      this.moved ||= !this.framing;
    });
  }

  /** While the first button and finger aim, the others orbit. */
  setAiming(aiming: boolean): void {
    this.controls.mouseButtons = {
      LEFT: aiming ? null : MOUSE.ROTATE,
      MIDDLE: MOUSE.PAN,
      RIGHT: aiming ? MOUSE.ROTATE : MOUSE.PAN,
    };
    this.controls.touches = {
      ONE: aiming ? null : TOUCH.ROTATE,
      TWO: aiming ? TOUCH.DOLLY_ROTATE : TOUCH.DOLLY_PAN,
    };
  }

  /** While something else is being dragged, the camera keeps still. */
  setStill(still: boolean): void {
    this.controls.enabled = !still;
  }

  frame(content: Content, stand: Stand | null, studio: boolean): void {
    const { camera, controls } = this;
    const size = Math.max(content.bounds.getSize(new Vector3()).length(), SMALLEST);

    if (stand) {
      this.overShoulder(content, stand);
    } else {
      this.overview(content, studio);
    }

    const distance = camera.position.distanceTo(controls.target);

    camera.near = distance / 100;
    camera.far = 20 * (distance + size);
    camera.updateProjectionMatrix();
    controls.minDistance = distance / 25;
    controls.maxDistance = 5 * distance;

    controls.maxPolarAngle = Math.PI;
    this.updateQuietly();
    controls.maxPolarAngle = Math.max(controls.getPolarAngle(), Math.PI / 2);
    this.moved = false;
  }

  /** Moves the eye and what it looks at together. It does not count as the visitor's doing. */
  slide(offset: Vector3): void {
    this.camera.position.add(offset);
    this.controls.target.add(offset);
    this.updateQuietly();
  }

  /** In radians, to the right and up. */
  orbit({ x, y }: Vector2): void {
    this.controls.rotateLeft(-x);
    this.controls.rotateUp(y);
  }

  /** The backdrop has no underside, so the eye stays above the ground. */
  keepAbove(groundLevel: number): void {
    const { camera, controls } = this;

    if (camera.position.y < groundLevel + camera.near) {
      camera.position.y = groundLevel + camera.near;
      camera.lookAt(controls.target);
    }
    camera.updateMatrixWorld();
  }

  dispose(): void {
    this.controls.dispose();
  }

  private updateQuietly(): void {
    this.framing = true;
    this.controls.update();
    this.framing = false;
  }

  private overview({ points, bounds, heading }: Content, studio: boolean): void {
    const { camera, controls } = this;
    const centre = bounds.getCenter(controls.target);
    const { x: width, y: height, z: depth } = bounds.getSize(new Vector3());
    const flat = height < FLAT * Math.min(width, depth);
    const setting = heading !== undefined ? "wall" : studio ? (flat ? "table" : "studio") : "night";
    const { angle, high, wide } = OVERVIEWS[setting];
    const direction = OVERVIEWS[setting].direction.clone().applyAxisAngle(UP, heading ?? 0);

    camera.fov = camera.aspect < 1 ? 1.5 * angle : angle;
    camera.position.copy(centre).add(direction);
    camera.lookAt(centre);

    const slope = Math.tan(MathUtils.degToRad(camera.fov / 2));
    const back = camera.quaternion.clone().invert();
    const inView = points.map((point) => point.clone().sub(centre).applyQuaternion(back));

    // From above, the near edge looms and the far one shrinks, so the middle is not the centre.
    const reach = (side: number) =>
      Math.max(...inView.map(({ y, z }) => side * y + high * slope * z));
    const rise = setting === "table" ? (reach(1) - reach(-1)) / 2 : 0;
    const distances = inView.map(
      ({ x, y, z }) =>
        z + Math.max(Math.abs(x) / camera.aspect / wide, Math.abs(y - rise) / high) / slope,
    );

    centre.addScaledVector(UP.clone().applyQuaternion(camera.quaternion), rise);
    camera.position.copy(centre).addScaledVector(direction, Math.max(...distances, SMALLEST));

    if (setting !== "night") {
      // The model stands above the middle, clear of the hint and the buttons.
      const lift = setting === "wall" && camera.aspect < 0.75 ? LIFT.uprightWall : LIFT.studio;
      const drop = lift * slope * camera.position.distanceTo(centre);

      camera.position.y -= drop;
      centre.y -= drop;
    } else if (height > BUILDING_HEIGHT) {
      // A building looks best from the street, against the sky.
      camera.position.y = MathUtils.lerp(bounds.min.y, bounds.max.y, 0.2);
    }
  }

  /** The eye's place is fixed by the stand, so the lens is chosen to take everything in. */
  private overShoulder({ points, bounds }: Content, { mouth, belongings }: Stand): void {
    const { camera, controls } = this;
    const centre = bounds.getCenter(new Vector3());
    const gear = new Box3().setFromPoints([mouth, ...belongings]);
    const shoulder = camera.aspect < 1 ? UPRIGHT_SHOULDER : SHOULDER;
    const facing = (from: Vector3) => Math.atan2(from.x - centre.x, from.z - centre.z);

    gear.getCenter(camera.position).add(shoulder.clone().applyAxisAngle(UP, facing(mouth)));

    const heading = facing(camera.position);
    const ahead = [...points, ...cornersOf(gear.expandByVector(GEAR_MARGIN))]
      .map((point) => point.clone().sub(camera.position).applyAxisAngle(UP, -heading))
      .filter(({ z }) => z < -1);
    const pitches = ahead.map(({ y, z }) => Math.atan2(y, -z));
    const [lowest, highest] = [Math.min(0, ...pitches), Math.max(0, ...pitches)];
    const widest = Math.max(0, ...ahead.map(({ x, z }) => Math.abs(x / z)));
    const slope = 1.06 * Math.max(Math.tan((highest - lowest) / 2), widest / camera.aspect);
    const depth = Math.max(centre.distanceTo(camera.position), shoulder.z);

    camera.fov = MathUtils.clamp(MathUtils.radToDeg(2 * Math.atan(slope)), 45, 100);
    controls.target.set(0, Math.tan((lowest + highest) / 2), -1).applyAxisAngle(UP, heading);
    controls.target.multiplyScalar(depth).add(camera.position);
  }
}
